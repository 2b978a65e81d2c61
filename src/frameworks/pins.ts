// How the pins in a framework's table meet the user's own versions, and what is said when another version stays.
import { askedInPlaceOf } from '../pip/guard/asked-versions.ts';
import { STACK_PACKAGES } from '../pip/quirks.ts';
import { versionFits } from '../python/requirement.ts';
import { frameworkPins } from '../stack/framework-pins.ts';
import { Failure } from '../system/failure.ts';
import type { SetupRequest } from '../train/recipe.ts';

/** Makes the user's own versions of the pinned packages outrank the framework's lists. Returns their names. */
export async function holdAskedVersions({ job, installer, stack, tables }: SetupRequest): Promise<string[]> {
  const held: string[] = [];
  for (const [name, specifier] of Object.entries(frameworkPins(tables, stack).pins)) {
    const asked = await askedInPlaceOf(job, installer, { name, specifier });
    if (asked === undefined) continue;
    await installer.hold(name, asked);
    held.push(name);
  }
  return held;
}

/**
 * Reports each pin of a release that the environment does not meet, and returns whether there was one. `asked` names
 * the packages whose version the user chose. The resolver grades the stack's own packages, and a checkout has its own lists.
 */
export function reportUnmetPins(request: SetupRequest, title: string, asked: readonly string[], strict: boolean) {
  const { job, installer, stack, tables, sourceDir } = request;
  const { pins, areBinding } = frameworkPins(tables, stack);
  if (sourceDir !== undefined || !areBinding) return false;
  const packages = installer.packages();
  const unmet = Object.entries(pins).filter(
    ([name, pin]) =>
      !STACK_PACKAGES.includes(name) && packages.has(name) && !versionFits(packages.get(name)?.version, pin),
  );
  for (const [name, pin] of unmet) {
    const published = `${title} ${stack.frameworkVersion} is published with ${name}${pin}`;
    const present = `${name} ${packages.get(name)?.version}`;
    if (asked.includes(name)) {
      job.notice(`${published}. This job asks for ${present}, which stays, so the stack is unverified.`);
      continue;
    }
    const message = `${published}. This environment came with ${present}, which stays, so the stack is unverified.`;
    const fix = `Give setup-packages the version that you want, such as ${name}${pin}.`;
    if (strict) throw new Failure(message, { cause: 'unverified-stack', fix });
    job.warning(`${message} ${fix}`);
  }
  return unmet.length > 0;
}
