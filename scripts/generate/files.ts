import { join } from 'node:path';
import { isFolder, listFolder } from '../../src/system/files.ts';

/** The text of each generated file, by its path in the repository. */
export type GeneratedFiles = Record<string, string>;

export function filesUnder(folder: string): string[] {
  return listFolder(folder)
    .filter((name) => name !== '__pycache__')
    .map((name) => join(folder, name))
    .flatMap((path) => (isFolder(path) ? filesUnder(path) : path));
}
