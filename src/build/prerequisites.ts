import { Failure } from '../system/failure.ts';
import { findProgram } from '../system/files.ts';
import { isRoot, operatingSystem } from '../system/machine.ts';

/** Something that a build needs from the system, and the package that has it. */
export interface SystemNeed {
  readonly what: string;
  readonly apt: string;
  readonly yum: string;
}

const YUM_NAMES: Readonly<Record<string, string>> = { 'g++': 'gcc-c++' };

export function missingPrograms(names: readonly string[]): SystemNeed[] {
  return names
    .filter((name) => !findProgram(name))
    .map((name) => ({ what: name, apt: name, yum: YUM_NAMES[name] ?? name }));
}

export function requirePrograms(names: readonly string[]): void {
  failIfMissing(missingPrograms(names));
}

/** Names all that is missing at once, with the one line that installs it. */
export function failIfMissing(needs: readonly SystemNeed[]): void {
  if (needs.length === 0) return;
  const { id, like } = operatingSystem();
  const usesApt = [id, ...like].some((name) => name === 'debian' || name === 'ubuntu');
  const sudo = isRoot() ? '' : 'sudo ';
  const packages = [...new Set(needs.map((need) => (usesApt ? need.apt : need.yum)))].join(' ');
  const line = usesApt ? `${sudo}apt-get update && ${sudo}apt-get install -y` : `${sudo}yum install -y`;
  throw new Failure(`This machine lacks ${needs.map(({ what }) => what).join(', ')}.`, {
    cause: 'build-prerequisite-missing',
    blame: 'environment',
    fix: `Add to the image or the host: ${line} ${packages}`,
  });
}
