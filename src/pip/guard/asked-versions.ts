// The versions that the user has named for this job, which outrank those that a framework or vLLM pins.

import { existsSync } from 'node:fs';
import type { Python } from '../../python/interpreter.ts';
import { installedFrom } from '../../python/packages.ts';
import { type Requirement, versionFits } from '../../python/requirement.ts';
import type { Job } from '../../system/job/job.ts';
import { environmentState, noteEnvironment } from '../../system/job/state.ts';
import type { Installer } from '../installers/installer.ts';

type Limit = Pick<Requirement, 'name' | 'specifier'>;

/** Keeps what a step's inputs asked for, for the job's later steps. */
export function noteAskedVersions(job: Job, python: Python, asked: readonly Limit[]): void {
  if (asked.length === 0) return;
  const joined = ({ name }: Limit) =>
    [...new Set(asked.flatMap((other) => (other.name === name && other.specifier) || []))].join(',');
  const added = Object.fromEntries(asked.map((limit) => [limit.name, joined(limit)]));
  noteEnvironment(job, python, { asked: { ...environmentState(job, python).asked, ...added } });
}

/**
 * The user's own specifier for a package, if it takes the place of `pin`: that of the leg, of `constraints`, of an
 * earlier step's inputs, or of a wheel or checkout that the package came from. A range that admits the pin does not.
 */
export async function askedInPlaceOf(job: Job, installer: Installer, pin: Limit): Promise<string | undefined> {
  const held = (await installer.pins()).find(({ name }) => name === pin.name);
  if (held && (held.outranks || replaces(held.specifier, pin.specifier))) return held.specifier;
  const installed = installer.packages().get(pin.name);
  if (installed === undefined) return undefined;
  const noted = environmentState(job, installer.python).asked?.[pin.name];
  const isNoted = noted && versionFits(installed.version, noted) && replaces(noted, pin.specifier);
  const origin = installedFrom(installed);
  // conda's packages name the folder that they were built in, on another machine.
  const isOwnBuild = origin !== undefined && (!origin.startsWith('file:') || existsSync(new URL(origin)));
  return isNoted || isOwnBuild ? `==${installed.version}` : undefined;
}

export function exactVersionIn(specifier: string): string | undefined {
  return /(?:^|,)===?([^,*]+)(?:,|$)/.exec(specifier)?.[1];
}

function replaces(asked: string, pinned: string): boolean {
  const pinnedVersion = exactVersionIn(pinned);
  return exactVersionIn(asked) !== undefined || (pinnedVersion !== undefined && !versionFits(pinnedVersion, asked));
}
