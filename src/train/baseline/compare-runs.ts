// Decides what can be compared between two runs, and which of their differences count.
import { counted } from '../witness/explain-finding.ts';
import type { Change } from './change.ts';
import { type Comparison, compareCosts, compareSteps, newFallbacks } from './compare.ts';
import { findLayerChanges } from './layer-changes.ts';
import { hasGrownGradually, precisionOf, reasonForWideMargins, scatterFrom } from './margins.ts';
import { pairTensors } from './pair-tensors.ts';
import { describeDifference, TITLES } from './render.ts';
import { compareStarts, type StartComparison } from './starting-weights.ts';
import { findStepChanges } from './step-changes.ts';
import { findTensorChanges } from './tensor-changes.ts';
import { DEFAULT_MARGINS, type Figure, isOff, NUMERICS, type Tolerance } from './tolerance.ts';
import type { Trace } from './trace-file.ts';

export interface RunComparison {
  /** Why the figures could not be compared. All else still was. */
  readonly obstacle?: string;
  readonly comparisons: readonly Comparison[];
  readonly changes: readonly Change[];
  /** What fails the run, as sentences: the earliest changes, and then the first figure that shows them. */
  readonly differences: readonly string[];
  /** The only difference is one that the same code could show. */
  readonly mayBeRounding: boolean;
  readonly warnings: readonly string[];
  /** Which margins applied, and what was left out, as sentences. */
  readonly basis: string;
}

const CHANGES_TOLD = 3;
const CAME_APART =
  'The runs came apart gradually. The cause is a small change to the loss or the gradients, or only rounding that training has amplified, as after another split or order of the batch or a fused optimizer.';

function describeMargins(trace: Trace, baseline: Trace, tolerance: Tolerance, whyWide: string | undefined): string {
  const isGiven = (figure: Figure) => tolerance[figure] || (figure === 'unclipped-norm' && tolerance['gradient-norm']);
  if (NUMERICS.every(isGiven)) return 'The margins are those of `tolerance`.';
  const kind = whyWide ? `the wide ones, since ${whyWide}` : `those of rounding in ${precisionOf(baseline)}`;
  const spread = baseline.steps.some(({ spread }) => spread)
    ? ", or wider where the baseline's own two runs differed"
    : '';
  const cause = scatterFrom(trace, baseline);
  const scatter = cause ? `, or wider where ${cause} calls for it` : '';
  return `The margins are ${kind}${scatter}${spread}${NUMERICS.some(isGiven) ? ', but for those of `tolerance`' : ''}.`;
}

function describeOutgrown(comparisons: readonly Comparison[], tolerance: Tolerance): string {
  const first = comparisons.find(
    ({ figure, margin }) =>
      !tolerance[figure] && figure !== 'unclipped-norm' && margin.share > DEFAULT_MARGINS[figure].share,
  );
  return first
    ? ` From step ${first.step} the noise is so large that only a gross change would show in the ${TITLES[first.figure]}.`
    : '';
}

/** Where all that goes into a step is the same, the first figure that differs tells which part of it has changed. */
function partAtFault({ figure, step = 0 }: Comparison, { steps, groups }: Trace, baseline: Trace): string[] {
  const hasSeenAll = groups.length > 0 && steps[step - 1]?.inputs && baseline.steps[step - 1]?.inputs;
  const loss =
    (steps[step - 1]?.passes ?? 1) > 1
      ? 'the loss, or how micro-batches are weighted and gradients zeroed'
      : 'or the loss and its weighting';
  const parts: Partial<Record<Figure, string>> = {
    loss: `the forward pass, the order of those values, the labels, ${loss}${step > 1 ? ', or at the update before it' : ''}`,
    'unclipped-norm': 'the backward pass, or how micro-batches are weighted and gradients zeroed',
    'gradient-norm': 'the clipping, or how gradients are summed and averaged',
    'update-norm': "the optimizer's code or its state",
  };
  return hasSeenAll && parts[figure]
    ? [`The settings and the values in the inputs are the same, so look at ${parts[figure]}.`]
    : [];
}

/** Nothing in the figures tells rounding from a bug that sets in slowly, so the run fails and both are named. */
function isGradual({ figure, step = 0, found }: Comparison, trace: Trace, baseline: Trace): boolean {
  return found !== undefined && NUMERICS.some((name) => name === figure) && hasGrownGradually(trace, baseline, step);
}

/** The changes, the earliest first, and why the figures cannot be compared, if they cannot. */
function findChanges(trace: Trace, baseline: Trace, tolerance: Tolerance, isResharded: boolean) {
  const tensors = pairTensors(trace, baseline);
  const start: StartComparison = isResharded ? { changes: [] } : compareStarts(trace, baseline, tensors);
  const runs = { trace, baseline, tensors, haveSameWeights: !start.obstacle };
  const changes = [...start.changes, ...findStepChanges(runs), ...findTensorChanges(runs), ...findLayerChanges(runs)]
    .filter(({ subject }) => !isOff(tolerance, subject as Figure))
    .filter(({ subject, step }) => step < (baseline.unrepeatable?.[subject] ?? step + 1))
    .sort((a, b) => a.step - b.step);
  const ranks =
    trace.ranks !== baseline.ranks && `It has ${counted(trace.ranks, 'rank')}, and the baseline had ${baseline.ranks}`;
  if (ranks && baseline.format === 1) return { changes, obstacle: `${ranks}.` };
  if (start.obstacle) return { changes, obstacle: start.obstacle };
  const otherBatch = ranks && changes.find(({ subject, step }) => subject === 'inputs' && step === 1);
  if (!otherBatch) return { changes };
  const obstacle = `${ranks}, which did not share the same batches among them. ${otherBatch.text}`;
  return { changes: changes.filter((change) => change !== otherBatch), obstacle };
}

/** What led up to the first figure that differs, and that figure. Without such a cause, the first change follows it. */
function tellDifferences(
  changes: readonly Change[],
  figure: Comparison | undefined,
  describe: (hasCause: boolean) => string[],
): string[] {
  const failing = changes.filter(({ effect }) => effect === 'fails');
  const textsOf = (told: readonly Change[]) => told.slice(0, CHANGES_TOLD).map(({ text }) => text);
  const earliest = failing.filter(({ step }) => step === failing[0]?.step);
  if (!figure) return textsOf(earliest);
  const leadingUp = changes.filter(({ effect, step }) => effect !== 'warns' && step <= (figure.step ?? 0));
  // Other inputs or modes also draw other random numbers, which is then not worth telling.
  const causes = leadingUp.filter(({ subject }) => subject !== 'random' || leadingUp.length === 1);
  return [
    ...textsOf(causes),
    ...describe(causes.length > 0),
    ...textsOf(earliest.filter((change) => !causes.includes(change))),
  ];
}

/** A `repeat` is of steps that one run took twice. Nothing tells how exactly a card repeats them. */
export function compareRuns(trace: Trace, baseline: Trace, tolerance: Tolerance, kind?: 'repeat'): RunComparison {
  // Shards of another size have other samples, and a tensor that each rank holds whole counts once for each.
  const isResharded = trace.ranks !== baseline.ranks && (trace.sharded === true || baseline.sharded === true);
  const { changes, obstacle } = findChanges(trace, baseline, tolerance, isResharded);
  const whyWide = kind && trace.device === 'npu' ? 'it ran on a card' : reasonForWideMargins(trace, baseline);
  const isCompared = ({ figure }: Comparison) => !obstacle && (!isResharded || figure === 'loss');
  const comparisons = [
    ...compareSteps(trace, baseline, tolerance, whyWide !== undefined),
    ...(kind ? [] : compareCosts(trace, baseline, tolerance)),
  ].map((each): Comparison => (isCompared(each) ? each : { ...each, status: 'shown' }));
  const describe = (each: Comparison) =>
    describeDifference(each, kind && "the earlier one's") +
    (each.figure === 'cpu-fallbacks' ? ` New: ${newFallbacks(trace, baseline).join(', ')}.` : '');
  const figure = comparisons.find(({ status }) => status === 'fails');
  const suspects = (first: Comparison) =>
    isGradual(first, trace, baseline) ? [CAME_APART] : partAtFault(first, trace, baseline);
  const describeFigure = (hasCause: boolean) =>
    figure ? [describe(figure), ...(hasCause || whyWide ? [] : suspects(figure))] : [];
  const margins = describeMargins(trace, baseline, tolerance, whyWide) + describeOutgrown(comparisons, tolerance);
  const leftOut = ' The ranks hold other shards, so the starting weights and the norms were not compared.';
  const differences = tellDifferences(changes, figure, describeFigure);
  return {
    obstacle,
    comparisons,
    changes,
    differences,
    mayBeRounding: differences.at(-1) === CAME_APART,
    warnings: [
      ...changes.filter(({ effect }) => effect === 'warns').map(({ text }) => text),
      ...comparisons.filter(({ status }) => status === 'warns').map(describe),
    ],
    basis: obstacle ? 'The figures were not compared.' : margins + (isResharded ? leftOut : ''),
  };
}
