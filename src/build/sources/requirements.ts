import { join } from 'node:path';
import { parseRequirement, type Requirement } from '../../python/requirement.ts';
import { readTextIfPresent } from '../../system/files.ts';

export function parseRequirements(lines: readonly string[]): Requirement[] {
  return lines.flatMap((line) => parseRequirement(line) ?? []);
}

/** The requirements of a requirements file. Its options, such as an index, are left out, as setup.py leaves them. */
export function readRequirementsFile(root: string, name = 'requirements.txt'): Requirement[] {
  return (readTextIfPresent(join(root, name)) ?? '').split('\n').flatMap((written) => {
    const line = written.replace(/(^|\s)#.*/, '').trim();
    const included = /^-r\s+(\S+)/.exec(line)?.[1];
    return included && included !== name ? readRequirementsFile(root, included) : parseRequirements([line]);
  });
}

/** `build-system.requires` of a pyproject.toml: one array of strings, which needs no whole TOML parser. */
export function parseBuildRequirements(pyproject: string): Requirement[] {
  const table = pyproject.split(/^\s*\[build-system\]/m)[1] ?? '';
  const start = /^\s*requires\s*=\s*\[/m.exec(table);
  const strings: string[] = [];
  const tokens = table
    .slice(start ? start.index + start[0].length : table.length)
    .matchAll(/"((?:[^"\\]|\\.)*)"|'([^']*)'|#.*|\]/g);
  for (const [token, basic, literal] of tokens) {
    if (token === ']') break;
    const text = basic?.replace(/\\(.)/g, '$1') ?? literal;
    if (text !== undefined) strings.push(text);
  }
  return parseRequirements(strings);
}
