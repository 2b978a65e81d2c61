import { dirname } from 'node:path';
import * as v from 'valibot';
import { parse } from 'yaml';
import { readProjectText, unreadable } from './documents.ts';
import { type ProjectDocument, type ProjectEntry, parseEntry } from './entry.ts';
import { parseRequirementsLine } from './requirements-txt.ts';
import { listOf, readAs, textOr } from './shapes.ts';

const ENVIRONMENT = v.object({ dependencies: listOf(textOr(v.object({ pip: listOf(v.string()) }))) });

/** An export of a large environment is a tenth of this, and the YAML parser is slow on junk. */
const LARGEST_FILE = 256 * 1024;
/** conda's names for the packages of the torch stack. */
const STACK_NAMES: ReadonlyMap<string, string> = new Map([
  ['pytorch', 'torch'],
  ['pytorch-cpu', 'torch'],
  ['torchvision', 'torchvision'],
  ['torchaudio', 'torchaudio'],
]);

/** Undefined for YAML that is no conda environment. */
export function readCondaEnvironment(file: string): ProjectDocument | undefined {
  const text = readProjectText(file, LARGEST_FILE);
  let document: { dependencies?: unknown } | null;
  try {
    document = parse(text, { schema: 'failsafe', logLevel: 'error' });
  } catch (error) {
    throw unreadable(file, error);
  }
  if (!Array.isArray(document?.dependencies)) return undefined;

  const { dependencies } = readAs(ENVIRONMENT, document, file);
  const specs = dependencies.filter((item) => typeof item === 'string').map(readMatchSpec);
  const ofConda = specs.flatMap(({ name, specifier }): ProjectEntry[] => {
    const project = STACK_NAMES.get(name);
    if (project) return [parseEntry(project + specifier, file, [dirname(file)])];
    return name === 'python' || name === 'pip' ? [] : [{ kind: 'unused', text: `${name} (a conda package)` }];
  });
  const ofPip = dependencies
    .flatMap((item) => (typeof item === 'string' ? [] : item.pip))
    .flatMap((line) => parseRequirementsLine(line, file, file, new Set()));
  return {
    python: specs.find(({ name }) => name === 'python')?.specifier,
    lists: [],
    entries: () => [...ofConda, ...ofPip],
  };
}

function readMatchSpec(written: string): { name: string; specifier: string } {
  const spec = written
    .replace(/\s+/g, ' ')
    .replace(/([,|]) ?([<>=!~]+) ?/g, '$1$2')
    .trim();
  const [, name = spec, rest = ''] = /^(?:\S*::)?([\w.-]+) ?(.*)$/.exec(spec) ?? [];
  // After the version may come a build, as in 2.7.1=cpu_0. pip has no `|`, so of alternatives the last one is kept.
  const range =
    rest
      .replace(/^([<>=!~]+) /, '$1')
      .replace(/(?<=[\w*])[ =].*/, '')
      .split('|')
      .at(-1) ?? '';
  const series = /^=?(\d[\w.]*?)\.?\*?$/.exec(range)?.[1];
  const specifier =
    series === undefined ? range.replace(/^=?\*$/, '') : `==${series}${/^[\d.]+$/.test(series) ? '.*' : ''}`;
  return { name: name.toLowerCase(), specifier };
}
