import { dirname, resolve } from 'node:path';
import { BadInput } from '../system/failure.ts';
import { isFile, readTextIfPresent } from '../system/files.ts';
import { parseRequirement, parseRequirements, type Requirement } from './requirement.ts';

/** A file's lines, with continuations joined and without `#` comments. */
export function uncommentedLines(file: string): string[] {
  const text = readTextIfPresent(file);
  if (text === undefined) {
    throw new BadInput(`${file} cannot be read.`, 'Check the path, and that the repository is checked out first.');
  }
  return text
    .replace(/\\\r?\n/g, ' ')
    .split(/\r?\n/)
    .map((line) => line.replace(/(^|\s)#.*/, '').trim())
    .filter((line) => line !== '');
}

/** The entries of a requirements file and of those it includes. Options are left out: indexes are the runner's to choose. */
export function requirementLines(file: string, seen = new Set<string>()): string[] {
  if (seen.has(file)) return [];
  seen.add(file);
  return uncommentedLines(file).flatMap((line) => {
    const included = /^(?:-r\s*|--requirement[=\s]+)(\S+)$/.exec(line)?.[1];
    if (included) return requirementLines(resolve(dirname(file), included), seen);
    return /^-(?!e|-editable)/.test(line) ? [] : line.replace(/\s+--hash[=\s].*/, '');
  });
}

/** A project's requirements; none if it has no such file. */
export function readRequirements(file: string): Requirement[] {
  const entries = isFile(file) ? requirementLines(file) : [];
  const unread = entries.find((line) => parseRequirement(line) === undefined);
  if (unread === undefined) return parseRequirements(entries);
  throw new BadInput(`${file} has a line that names no package: ${unread}`, 'Write it as name==version or name @ URL.');
}
