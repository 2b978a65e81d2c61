import { dirname, resolve } from 'node:path';
import type { Arch } from '../stack/hardware.ts';
import { BadInput } from '../system/failure.ts';
import { readTextIfPresent } from '../system/files.ts';
import { parseRequirement } from './requirement.ts';

const STACK_PROJECTS = ['torch', 'torch-npu', 'torchvision', 'torchaudio', 'triton-ascend'];

/** The specifiers that a requirements file or a `pyproject.toml` gives the stack's packages, by name. */
export function readVersionFile(file: string, arch: Arch): Map<string, string> {
  const clauses = new Map<string, Set<string>>();
  for (const line of requirementLines(file, new Set())) {
    const requirement = parseRequirement(line);
    if (!requirement || !STACK_PROJECTS.includes(requirement.name) || !appliesTo(line, arch)) continue;
    const own = requirement.specifier.split(',').filter(Boolean);
    const known = clauses.get(requirement.name) ?? [];
    clauses.set(requirement.name, new Set([...known, ...own.map((clause) => clause.replace('+cpu', ''))]));
  }
  if (clauses.size === 0) {
    throw new BadInput(`${file} names none of ${STACK_PROJECTS.join(', ')}.`, 'Give the file that pins torch.');
  }
  return new Map([...clauses].map(([name, all]) => [name, oneSpecifier(file, name, [...all])]));
}

function oneSpecifier(file: string, name: string, clauses: readonly string[]): string {
  const pins = clauses.filter((clause) => /^==[^*]+$/.test(clause));
  if (pins.length > 1) {
    throw new BadInput(
      `${file} pins ${name} in more than one way: ${pins.join(' and ')}.`,
      "Give a file with the NPU's pins alone, or set torch-version and torch-npu-version instead.",
    );
  }
  return pins[0] ?? clauses.join(',');
}

function requirementLines(file: string, seen: Set<string>): string[] {
  if (seen.has(file)) return [];
  seen.add(file);
  const text = readTextIfPresent(file);
  if (text === undefined) {
    throw new BadInput(`${file} cannot be read.`, 'Check version-file, and that the repository is checked out first.');
  }
  const lines = text
    .replace(/\\\r?\n/g, ' ')
    .split(/\r?\n/)
    .map((line) => line.replace(/(^|\s)#.*/, '').trim());
  if (file.endsWith('.toml')) {
    const strings = lines.flatMap((line) => [...line.matchAll(/"((?:[^"\\]|\\.)*)"|'([^']*)'/g)]);
    // A bare name there may as well be a keyword or the name of an index.
    return strings.map(([, double, single]) => double ?? single ?? '').filter((item) => /[=<>~]/.test(item));
  }
  return lines.flatMap((line) => {
    const included = /^(?:-r\s*|--requirement[=\s]+)(\S+)$/.exec(line)?.[1];
    return included ? requirementLines(resolve(dirname(file), included), seen) : line.replace(/\s+--hash[=\s].*/, '');
  });
}

/** Of a marker, only the platform is judged: that is what projects vary their torch by. */
function appliesTo(line: string, arch: Arch): boolean {
  const here: Record<string, string> = { platform_machine: arch, sys_platform: 'linux', platform_system: 'Linux' };
  const holds = (conjunction: string) =>
    [...conjunction.matchAll(/(platform_machine|sys_platform|platform_system)\s*([=!]=)\s*\\?["'](\w+)/g)].every(
      ([, variable = '', operator, value]) => (here[variable] === value) === (operator === '=='),
    );
  return (line.split(';')[1] ?? '').split(/\bor\b/).some(holds);
}
