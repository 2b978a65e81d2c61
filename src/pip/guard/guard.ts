import { basename, join } from 'node:path';
import type { Python } from '../../python/interpreter.ts';
import { type InstalledPackages, installedPackages, versionsOf } from '../../python/packages.ts';
import { TORCH_LIBRARIES, TORCH_PAIR } from '../../stack/stack.ts';
import { tablesWith } from '../../stack/tables/index.ts';
import { minorVersion, publicVersion } from '../../stack/versions/wheel-version.ts';
import { isFile, writeAtomically } from '../../system/files.ts';
import type { Job } from '../../system/job/job.ts';
import { environmentState, noteEnvironment } from '../../system/job/state.ts';
import { listSetting, type PipSettings } from '../indexes/settings.ts';
import { asListItem, isUrl, trustedHosts, words } from '../indexes/sources.ts';
import { cudaBans, torchNeedsCuda } from './cuda.ts';

export const GUARDED: readonly string[] = [...TORCH_PAIR, ...TORCH_LIBRARIES];
const CONSTRAINTS_NAME = 'ascend-ci-guard.txt';
export const PINS_NAME = 'ascend-ci-pins.txt';

export function guardedVersions(packages: InstalledPackages): Record<string, string> {
  return versionsOf(new Map([...packages].filter(([name]) => GUARDED.includes(name))));
}

/** The specifiers of the torchvision and torchaudio that go with the installed torch, for those that are not installed. */
export function companionPins(packages: InstalledPackages): [string, string][] {
  const torch = publicVersion(packages.get('torch')?.version ?? '');
  const row = tablesWith().torch.find(({ version }) => version === torch);
  return TORCH_LIBRARIES.flatMap((name): [string, string][] => {
    const version = row?.[name];
    if (version === undefined || packages.has(name)) return [];
    // A torchaudio that has stopped following torch's numbers serves later ones too.
    return [[name, name === 'torchaudio' && version !== torch ? `==${minorVersion(version)}.*` : `==${version}`]];
  });
}

/**
 * Holds the torch packages. Nothing else is pinned, because pip before 26.2 applies constraints to isolated builds too.
 * For the same reason a `+cpu` label is held only when `exact`, that is, when such a build can fetch it. `chosen`
 * names the packages for which the user has picked a build.
 */
export function guardConstraints(
  packages: InstalledPackages,
  exact = false,
  chosen: readonly unknown[] = [],
): string[] {
  const pins = [
    ...Object.entries(guardedVersions(packages)).map(
      ([name, version]) => `${name}==${exact && name === 'torch' ? version : publicVersion(version)}`,
    ),
    ...companionPins(packages).flatMap(([name, specifier]) => (chosen.includes(name) ? [] : name + specifier)),
  ];
  return packages.has('torch') && !torchNeedsCuda(packages) ? [...pins, ...cudaBans(packages)] : pins;
}

/** The runner's own constraint files, from a list that may also hold ours. */
export function runnersConstraints(list: readonly string[]): string[] {
  return list.filter((file) => ![CONSTRAINTS_NAME, PINS_NAME].includes(basename(file))).map(asListItem);
}

/** Adds a file to the constraints of later steps, in place of another job's of the same name. */
export function exportConstraintsFile(job: Job, pip: PipSettings, file: string): void {
  // A variable replaces pip.conf's value, so that is carried along.
  const lists = {
    PIP_CONSTRAINT: job.env.PIP_CONSTRAINT || pip.get('constraint'),
    UV_CONSTRAINT: job.env.UV_CONSTRAINT,
  };
  for (const [name, list] of Object.entries(lists)) {
    const others = words(list).filter((other) => basename(other) !== basename(file));
    job.exportVariable(name, [...others, file].map(asListItem).join(' '));
  }
}

/** Where the held builds can be had again, for isolated builds and for a torchvision that is installed later. */
export interface GuardLinks {
  /** Folders and pages that have just served them. Undefined keeps those of an earlier run. */
  readonly links: readonly string[] | undefined;
  /** Given to pip alone, which passes over a dead link. uv would stop, and its builds are not constrained. */
  readonly untried: readonly string[];
}

/** Exports the constraints for later steps, and returns their file. */
export function exportGuard(job: Job, python: Python, pip: PipSettings, origins: GuardLinks): string {
  const packages = installedPackages(python);
  const links = origins.links ?? environmentState(job, python).guard?.links ?? [];
  const servesTorch = links.some((link) => !isUrl(link) || link.endsWith('/torch/'));
  const file = join(job.folder, CONSTRAINTS_NAME);
  const heading = '# Holds the torch stack in place. To lift it, run setup-torch-npu with guard: false.';
  writeAtomically(file, [heading, ...guardConstraints(packages, servesTorch), ''].join('\n'));
  noteEnvironment(job, python, {
    guard: { versions: guardedVersions(packages), links },
    vllm: packages.get('vllm')?.version,
  });

  exportConstraintsFile(job, pip, file);
  const merge = (name: string, theirs: readonly string[], ours: readonly string[], separator = ' ') =>
    job.exportVariable(name, [...new Set([...theirs, ...ours.map(asListItem)])].join(separator));
  const forPip = links.length > 0 ? links : origins.untried;
  if (forPip.length > 0) merge('PIP_FIND_LINKS', listSetting(pip, 'find-links'), forPip);
  if (links.length > 0) merge('UV_FIND_LINKS', words(process.env.UV_FIND_LINKS, ','), links, ',');
  if (forPip.some((link) => link.startsWith('http://'))) merge('PIP_TRUSTED_HOST', trustedHosts(forPip, pip), []);
  return file;
}

/** Empties a guard that an earlier step exported; its variables may still name the file. */
export function liftGuard(job: Job, python: Python): void {
  const file = join(job.folder, CONSTRAINTS_NAME);
  if (isFile(file)) writeAtomically(file, '');
  noteEnvironment(job, python, { guard: undefined });
}

/** Notes the vLLM that is there now as the one that the job means to have. */
export function watchVllm(job: Job, python: Python): void {
  noteEnvironment(job, python, { vllm: installedPackages(python).get('vllm')?.version });
}
