import { lstatSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { type InstalledPackages, installedFrom, isEditable } from '../../python/packages.ts';
import type { ProjectSource } from '../../python/project-files/entry.ts';
import { changedAt } from '../../python/unfinished.ts';
import { ifPossible, isFile, listFolder, realPathIfPresent } from '../../system/files.ts';
import { isUrl } from '../indexes/sources.ts';

/** What an editable install does not pick up by itself: metadata, and code that is compiled. */
const BUILD_INPUT = /^setup\.py$|\.(?:toml|cfg|txt|in|cmake|c|cc|cpp|h|hpp|cu|pyx|rs)$/;
const GENERATED = /^\.|\.egg-info$|^(?:build|dist|node_modules|__pycache__)$/;

/** As pip and uv take it. */
export function sourceTarget({ location, extras }: ProjectSource): string {
  return extras.length === 0 ? location : `${location}[${extras}]`;
}

/** The name of the package that was installed from it. */
export function installedName({ location }: ProjectSource, packages: InstalledPackages): string | undefined {
  // The installers note a repository without its revision and credentials.
  const bare = (url: string) =>
    url.startsWith('file:')
      ? ifPossible(() => resolve(fileURLToPath(url)))
      : url.replace(/^git\+|(?<=\/\/)[^/]*@|#.*/g, '').replace(/(?:\.git)?\/?(?:@[^@]*)?$/, '');
  const urls = isUrl(location)
    ? [location]
    : [location, realPathIfPresent(location) ?? location].map((path) => pathToFileURL(path).href);
  return [...packages].find(([, installed]) => urls.map(bare).includes(bare(installedFrom(installed) ?? '')))?.[0];
}

/** Whether installing it again would change nothing. Only an editable install can tell. */
export function isCurrent(source: ProjectSource, packages: InstalledPackages): boolean {
  const installed = packages.get(installedName(source, packages) ?? '');
  if (!source.editable || installed === undefined || !isEditable(installed)) return false;
  return !hasNewerBuildInput(source.location, changedAt(installed.metadataFolder) ?? 0);
}

function hasNewerBuildInput(folder: string, since: number): boolean {
  if (isFile(join(folder, 'pyvenv.cfg'))) return false;
  return listFolder(folder).some((name) => {
    const stats = GENERATED.test(name) ? undefined : lstatSync(join(folder, name), { throwIfNoEntry: false });
    return stats?.isDirectory()
      ? hasNewerBuildInput(join(folder, name), since)
      : stats && BUILD_INPUT.test(name) && stats.ctimeMs > since;
  });
}
