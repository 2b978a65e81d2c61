import { Failure } from '../../system/failure.ts';
import { escapeMarkdown } from '../../system/text/markdown.ts';
import type { StepRequest } from '../recipe.ts';
import { failUnlessAllowed } from '../witness/allow.ts';
import { counted } from '../witness/explain-finding.ts';
import { type Comparison, compareTraces, isSameChip, newFallbacks } from './compare.ts';
import { comparisonPlot, comparisonTable, describeDifference } from './render.ts';
import type { Tolerance } from './tolerance.ts';
import type { Trace } from './trace-file.ts';

const REFRESH = "If the change is meant, keep this run's `trace` as the baseline.";

function whyNotComparable(trace: Trace, baseline: Trace): Failure | undefined {
  const failure = (why: string, fix: string) =>
    new Failure(`This run cannot be compared with the baseline: ${why}.`, { cause: 'baseline-not-comparable', fix });
  if (trace.ranks !== baseline.ranks) {
    const why = `it has ${counted(trace.ranks, 'rank')}, and the baseline had ${baseline.ranks}`;
    return failure(why, `Run both on as many devices. ${REFRESH}`);
  }
  if (trace['starting-weights'] === baseline['starting-weights']) return undefined;
  const seeds =
    trace.seed === baseline.seed ? '' : ` (seed: ${trace.seed ?? 'none'} here, ${baseline.seed ?? 'none'} there)`;
  return failure(
    `they did not start from the same weights${seeds}`,
    `Give both runs the same \`seed\`, or seed the script. Weights that are drawn on the device differ between the CPU and an NPU. ${REFRESH}`,
  );
}

/** Changes of device, seed and stack, which may explain a difference as well as the code does. */
function otherChanges(trace: Trace, baseline: Trace): string[] {
  const factsOf = ({ device, chip, seed, stack }: Trace): Record<string, unknown> => ({
    device: chip ?? device,
    seed,
    ...stack,
  });
  const [now, then] = [factsOf(trace), factsOf(baseline)];
  return Object.keys({ ...now, ...then })
    .filter((name) => now[name] !== then[name])
    .map((name) => `${name} ${then[name] ?? 'none'} to ${now[name] ?? 'none'}`);
}

function mismatch(difference: string, changes: readonly string[]): Failure {
  const also = changes.length > 0 ? ` Also changed since the baseline: ${changes.join(', ')}.` : '';
  return new Failure(`The run differs from its baseline. ${difference}${also}`, {
    cause: 'baseline-mismatch',
    fix: `Look at what changed in the training. ${REFRESH} If the figure varies from run to run, set \`seed\` or widen \`tolerance\`.`,
    ...(also && { override: { blame: 'unknown', because: 'The stack has changed too.' } }),
  });
}

/** Compares, shows the result, and throws unless the run agrees with the baseline or the difference is allowed. */
export function checkBaseline(
  { job, allow, steps: asked }: StepRequest,
  trace: Trace,
  baseline: Trace,
  tolerance: Tolerance = {},
) {
  const obstacle = whyNotComparable(trace, baseline);
  if (obstacle) return failUnlessAllowed({ job, allow }, obstacle);

  const comparisons = compareTraces(trace, baseline, tolerance);
  const describe = (each: Comparison) =>
    describeDifference(each) +
    (each.figure === 'cpu-fallbacks' ? ` New: ${newFallbacks(trace, baseline).join(', ')}.` : '');
  for (const each of comparisons) if (each.status === 'warns') job.warning(describe(each));
  if (trace.steps.length < baseline.steps.length) {
    job.warning(
      `Only ${trace.steps.length} of the baseline's ${baseline.steps.length} steps were taken and compared. Give both runs the same \`steps\` and \`until\`.`,
    );
  }
  if (baseline.steps.length < Math.min(asked, trace.steps.length)) {
    job.warning(
      `The baseline has only ${baseline.steps.length} of the ${asked} steps asked for, so the rest were not compared. Make it again with the same \`steps\`.`,
    );
  }
  if (!isSameChip(trace, baseline) && (tolerance.time || tolerance.memory || tolerance['cpu-fallbacks']))
    job.notice('Time, memory and CPU fall-backs were not compared: the baseline is from another chip.');

  const first = comparisons.find(({ status }) => status === 'fails');
  const steps = counted(Math.min(trace.steps.length, baseline.steps.length), 'step');
  const result = first ? describe(first) : `The run agrees with its baseline over ${steps}.`;
  const table = comparisonTable(comparisons);
  const plot = first && comparisonPlot(comparisons, first.figure);
  job.summary([`**${escapeMarkdown(result)}**`, table, plot].filter(Boolean).join('\n\n'));
  job.info(first ? table : result);
  if (first) failUnlessAllowed({ job, allow }, mismatch(result, otherChanges(trace, baseline)));
}
