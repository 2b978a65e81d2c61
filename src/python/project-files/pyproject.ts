import { dirname, resolve } from 'node:path';
import * as v from 'valibot';
import { type MarkerTarget, markerHolds } from '../markers.ts';
import { projectName } from '../requirement.ts';
import { readToml } from './documents.ts';
import { asConstraints, type ProjectDocument, type ProjectEntry, parseEntry, releasedTorch } from './entry.ts';
import { LOCATION, POETRY, poetryLists, poetrySpecifier, tableLocation } from './poetry.ts';
import { readRequirementsTxt } from './requirements-txt.ts';
import { listOf, readAs, TEXT, tableOf, textOr } from './shapes.ts';

const REQUIREMENTS = listOf(v.string());
const FILES = listOf(v.object({ file: listOf(v.string()) }));
const UV_SOURCE = v.object({
  ...LOCATION.entries,
  extra: TEXT,
  group: TEXT,
  marker: TEXT,
  editable: v.optional(v.boolean()),
});
const PYPROJECT = v.object({
  project: v.optional(
    v.object({
      name: TEXT,
      'requires-python': TEXT,
      dependencies: REQUIREMENTS,
      'optional-dependencies': tableOf(REQUIREMENTS),
    }),
    {},
  ),
  'dependency-groups': tableOf(listOf(textOr(v.object({ 'include-group': v.string() })))),
  tool: v.optional(
    v.object({
      setuptools: v.optional(
        v.object({ dynamic: v.optional(v.object({ dependencies: FILES, 'optional-dependencies': tableOf(FILES) })) }),
      ),
      poetry: v.optional(POETRY, {}),
      uv: v.optional(v.object({ sources: tableOf(listOf(UV_SOURCE)), 'constraint-dependencies': REQUIREMENTS }), {}),
    }),
    {},
  ),
});
const BUILD_SYSTEM = v.object({ 'build-system': v.optional(v.object({ requires: REQUIREMENTS }), {}) });

/** The main dependencies, among the extras and groups. */
const MAIN = '';

/** The standard tables, setuptools' `dynamic` files, Poetry's tables, and uv's sources and constraints. */
export function readPyproject(file: string, document: unknown): ProjectDocument {
  const folder = dirname(file);
  const parse = (text: string) => parseEntry(text, file, [folder]);
  const { project, 'dependency-groups': groups, tool } = readAs(PYPROJECT, document, file);
  const ownName = projectName(project.name ?? '');
  const dynamic = tool.setuptools?.dynamic;
  const lists = [
    [MAIN, project.dependencies] as const,
    [MAIN, dynamic?.dependencies ?? []] as const,
    ...Object.entries(project['optional-dependencies']),
    ...Object.entries(dynamic?.['optional-dependencies'] ?? {}),
    ...Object.entries(groups),
    ...poetryLists(tool.poetry, project.dependencies.length > 0),
  ].map(([name, items]) => ({ name: projectName(name), items }));

  function entries(chosen: readonly string[], target: MarkerTarget): ProjectEntry[] {
    // A set's loop also visits what is added during it: the lists that a list includes.
    const open = new Set([MAIN, ...chosen]);
    const found: ProjectEntry[] = [];
    for (const list of open) {
      for (const item of lists.flatMap(({ name, items }) => (name === list ? [...items] : []))) {
        if (typeof item !== 'string') {
          if ('file' in item) found.push(...item.file.flatMap((path) => readRequirementsTxt(resolve(folder, path))));
          else open.add(projectName(item['include-group']));
          continue;
        }
        const entry = parse(item);
        if (!markerHolds(entry.marker, target, [...open])) continue;
        if (entry.kind !== 'requirement' || entry.name !== ownName) found.push({ ...entry, marker: undefined });
        else for (const extra of entry.extras) open.add(extra);
      }
    }
    const constraints = asConstraints(tool.uv['constraint-dependencies'].map(parse));
    return [...found.map((entry) => withUvSource(entry, [...open], target)), ...constraints];
  }

  function withUvSource(entry: ProjectEntry, chosen: readonly string[], target: MarkerTarget): ProjectEntry {
    if (entry.kind !== 'requirement') return entry;
    const [, sources] = Object.entries(tool.uv.sources).find(([name]) => projectName(name) === entry.name) ?? [];
    const source = sources?.find(
      ({ extra, group, marker }) =>
        chosen.includes(projectName(extra ?? group ?? MAIN)) && markerHolds(marker, target, chosen),
    );
    const location = source && tableLocation(source);
    if (location === undefined) return entry;
    if (releasedTorch(location)) return parse(`${entry.name}==${releasedTorch(location)}`);
    const extras = entry.extras.length > 0 ? `[${entry.extras}]` : '';
    return parse(`${source?.editable ? '-e ' : ''}${entry.name}${extras} @ ${location}`);
  }

  const poetryPython = tool.poetry.dependencies.python?.[0]?.version;
  return {
    python: project['requires-python'] ?? (poetryPython && poetrySpecifier(poetryPython)),
    lists: [...new Set(lists.map(({ name }) => name))].filter((name) => name !== MAIN),
    entries,
  };
}

/** What a checkout's build needs; nothing if it has no such file. */
export async function readBuildRequirements(file: string): Promise<string[]> {
  return readAs(BUILD_SYSTEM, await readToml(file), file)['build-system'].requires;
}
