import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import * as v from 'valibot';
import { Unacceptable } from '../../inputs/kinds.ts';
import { messageOf } from '../../system/failure.ts';
import { isFile, isFolder } from '../../system/files.ts';
import { MIB } from '../../system/text/units.ts';

export const TRACE_NAME = 'trace.json';
const LARGEST_TRACE = MIB;

/** A figure that was not finite, or could not be seen, is left out. */
const figure = v.optional(v.pipe(v.number(), v.finite()));
const STEP = v.object({
  loss: figure,
  'gradient-norm': figure,
  'update-norm': figure,
  tensors: figure,
  seconds: figure,
  'peak-memory-bytes': figure,
});

/** What a smoke test measured, as it is stored. It names no host, path or date, so that a diff shows only changes. */
const TRACE = v.object({
  format: v.literal(1),
  /** The run was not proven, so this is evidence, and no baseline. */
  failed: v.optional(v.boolean()),
  'starting-weights': v.string(),
  device: v.string(),
  chip: v.optional(v.string()),
  ranks: v.pipe(v.number(), v.integer()),
  seed: v.optional(v.number()),
  stack: v.record(v.string(), v.string()),
  'cpu-fallbacks': v.array(v.string()),
  steps: v.pipe(v.array(v.pipe(STEP, v.minEntries(1))), v.nonEmpty()),
});

export type TraceStep = v.InferOutput<typeof STEP>;
export type Trace = v.InferOutput<typeof TRACE>;

/** Indented, but with a step on each line. */
export function formatTrace({ steps, ...rest }: Trace): string {
  const lines = steps.map((step, index) => `\n    ${JSON.stringify({ step: index + 1, ...step })}`);
  return `${JSON.stringify(rest, undefined, 2).slice(0, -2)},\n  "steps": [${lines.join(',')}\n  ]\n}\n`;
}

function refuse(problem: string): never {
  throw new Unacceptable(`${problem} Give the file that the \`trace\` output of a smoke test names.`);
}

/** A folder, such as a downloaded artifact, stands for the trace in it. */
export function readTrace(given: string): Trace {
  const path = isFolder(given) ? join(given, TRACE_NAME) : given;
  if (!isFile(path)) refuse(`There is no file at ${path}.`);
  if (statSync(path).size > LARGEST_TRACE) refuse('It is larger than 1 MB, which no trace is.');
  return parseTrace(legacyHookDecode(readFileSync(path)));
}

function parseJson(text: string): unknown {
  if (text.trim() === '') refuse('It is empty.');
  if (text.startsWith('version https://git-lfs')) refuse('It is a Git LFS pointer, whose file was not fetched.');
  if (/^<{7} /m.test(text)) refuse('It holds an unresolved merge conflict.');
  try {
    return JSON.parse(text);
  } catch (error) {
    return refuse(`It is not JSON: ${messageOf(error)}.`);
  }
}

/** The only place that knows which formats releases have written. It returns the trace in today's. */
function upgradeTrace(stored: { format: number }): unknown {
  return stored.format === 1 ? stored : refuse('Its format is not 1: a newer release may have written it.');
}

export function parseTrace(text: string): Trace {
  const stored = parseJson(text);
  if (!v.is(v.looseObject({ format: v.number() }), stored)) refuse('It is not a trace.');
  if (stored.failed) refuse('It is the trace of a run that failed.');
  const { success, output, issues } = v.safeParse(TRACE, upgradeTrace(stored));
  if (success) return output;
  const [field, index] = issues[0].path?.map(({ key }) => key) ?? [];
  if (field === 'steps' && typeof index === 'number') refuse(`The figures of its step ${index + 1} are not numbers.`);
  return refuse(`It is not a trace: "${field}" is missing or wrong.`);
}
