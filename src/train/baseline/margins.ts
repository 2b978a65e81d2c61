// How far the loss and the norms may be from the baseline's when `tolerance` does not say.
import { counted } from '../witness/explain-finding.ts';
import { sum } from '../witness/records.ts';
import { DEFAULT_MARGINS, type Margin, NUMERICS, type Numeric } from './tolerance.ts';
import type { Trace, TraceStep } from './trace-file.ts';

/** The finest first. */
export const PRECISIONS = ['float32', 'float16', 'bfloat16'] as const;
export type Precision = (typeof PRECISIONS)[number];

/**
 * The shares by which another order of the same sums can move a figure; docs/baseline.md says how they were found.
 * Once two runs have other weights, a unit may fall on the other side of a ReLU, which moves only the gradient.
 */
const ROUNDING: Record<Precision, { loss: number; gradient: number; gradientOnceApart: number; update: number }> = {
  float32: { loss: 1e-5, gradient: 1e-4, gradientOnceApart: 1e-2, update: 2e-2 },
  float16: { loss: 3e-4, gradient: 3e-3, gradientOnceApart: 2e-2, update: 3e-2 },
  bfloat16: { loss: 1e-3, gradient: 1e-2, gradientOnceApart: 5e-2, update: 5e-2 },
};
/** A loss that is itself in half precision has so few digits that its last one is this many times that margin. */
const ROUNDED_LOSS_FACTOR = 10;
/** Training amplifies a difference, so a step may differ this many times as much as any before it did. */
const GROWTH = 5;
/** Amplified rounding seldom leaves the margins before this step, or grows this many times in one step. */
const AMPLIFIED = { firstStep: 4, growth: 20 };
/** Two runs are one sample of the noise, which a third may exceed this many times. */
const SPREAD_FACTOR = 5;
/** The steps ahead whose spread counts too, since a single step's may be small by chance. */
const SPREAD_STEPS_AHEAD = 5;
/** Other dropout or batch statistics move a figure less than another batch does, which is at most this many times the mean move. */
const SCATTER_FACTOR = 3;

export function isSameChip(one: Trace, other: Trace): boolean {
  return one.device === other.device && one.chip === other.chip;
}

/** Changes of device and stack, which may explain a difference as well as the code does. */
export function stackChanges(trace: Trace, baseline: Trace): string[] {
  const factsOf = ({ device, chip, stack }: Trace): Record<string, string | undefined> => ({
    device: chip ?? device,
    ...stack,
    // Python's patch releases do not touch arithmetic.
    python: stack.python?.split('.', 2).join('.'),
  });
  const [now, then] = [factsOf(trace), factsOf(baseline)];
  return Object.keys({ ...now, ...then })
    .filter((name) => now[name] !== then[name])
    .map((name) => `${name} ${then[name] ?? 'none'} to ${now[name] ?? 'none'}`);
}

/** A batch that is split among other ranks or passes gets other random numbers. */
function hasOtherDropout(trace: Trace, baseline: Trace): boolean {
  const [ours, theirs] = [trace, baseline].map(({ steps }) => steps.find(({ random }) => random)?.passes);
  return !!ours && !!theirs && (ours !== theirs || trace.ranks !== baseline.ranks);
}

/** What makes the same batch give other results, as it is split in another way. */
export function scatterFrom(trace: Trace, baseline: Trace): string | undefined {
  if (hasOtherDropout(trace, baseline)) return 'other dropout';
  const hasOtherStatistics = trace['batch-norm'] && baseline['batch-norm'] && trace.ranks !== baseline.ranks;
  return hasOtherStatistics ? "batch normalisation over each rank's share" : undefined;
}

/** Why more than rounding lies between the runs, if it does. */
export function reasonForWideMargins(trace: Trace, baseline: Trace): string | undefined {
  if (!baseline.precision) return 'an earlier release wrote the baseline';
  const changes = stackChanges(trace, baseline);
  if (changes.length > 0) return `the chip or the stack has changed (${changes.join(', ')})`;
  if (trace.ranks !== baseline.ranks) return `the baseline had ${counted(baseline.ranks, 'rank')}`;
  return hasOtherDropout(trace, baseline) ? 'the batch is split in another way' : undefined;
}

export function precisionOf({ precision = 'float32', chip }: Trace): Precision {
  // These chips multiply float32 in float16.
  return precision === 'float32' && (chip === '910' || chip === '310p') ? 'float16' : precision;
}

/** A loss may be what is left of terms that cancel, as a policy's is. Its gradient then shows how large they are. */
export function scaleOf(step: TraceStep, figure: Numeric): number {
  const terms = figure === 'loss' ? Math.min(1, step['unclipped-norm'] ?? step['gradient-norm'] ?? 1) : 0;
  return Math.max(Math.abs(step[figure] ?? 0), terms);
}

const shortened = (value: number) => Number(value.toPrecision(2));

function marginOf(share: number, step: TraceStep, figure: Numeric): Margin {
  const amount = figure === 'loss' ? Math.max(DEFAULT_MARGINS.loss.amount, share * scaleOf(step, figure)) : 0;
  const isAtFloor = amount > 1.001 * share * Math.abs(step[figure] ?? 0);
  return { share: shortened(share), amount: isAtFloor ? shortened(amount) : 0 };
}

/** What rounding explains in a step whose weights are the same in both runs. */
export function roundingMargin(precision: Precision, step: TraceStep, figure: Numeric, isLossRounded = false): Margin {
  return marginOf(leastShare(precision, figure, isLossRounded, false), step, figure);
}

function leastShare(precision: Precision, figure: Numeric, isLossRounded: boolean, areApart: boolean): number {
  const { loss, gradient, gradientOnceApart, update } = ROUNDING[precision];
  if (figure === 'loss') return isLossRounded ? ROUNDED_LOSS_FACTOR * loss : loss;
  return figure === 'update-norm' ? update : areApart ? gradientOnceApart : gradient;
}

/** How far two runs have come apart in the steps so far, and what rounding therefore explains in the next. */
export class Drift {
  /** For each figure, the largest shares by which the run was above and below the baseline. */
  private readonly extremes = new Map(NUMERICS.map((figure) => [figure, { above: 0, below: 0 }]));

  constructor(private readonly baseline: Trace) {}

  note(ours: TraceStep, theirs: TraceStep, figure: Numeric): void {
    const share = ((ours[figure] ?? 0) - (theirs[figure] ?? 0)) / (scaleOf(theirs, figure) || 1);
    const { above = 0, below = 0 } = this.extremes.get(figure) ?? {};
    this.extremes.set(figure, { above: Math.max(above, share), below: Math.max(below, -share) });
  }

  largest(...figures: Numeric[]): number {
    return Math.max(...figures.flatMap((figure) => Object.values(this.extremes.get(figure) ?? {})));
  }

  margin(step: TraceStep, figure: Numeric): Margin {
    const { baseline } = this;
    const least = leastShare(precisionOf(baseline), figure, !!baseline['rounded-loss'], this.largest(...NUMERICS) > 0);
    const ofGradient = this.largest('unclipped-norm', 'gradient-norm');
    const grown = GROWTH * Math.max(this.largest('loss', figure), figure === 'loss' ? ofGradient / 2 : ofGradient);
    // A bug pulls a figure one way, so only a difference that has gone both ways may outgrow the wide margins.
    const { above = 0, below = 0 } = this.extremes.get(figure) ?? {};
    const most = Math.max(DEFAULT_MARGINS[figure].share, 2 * GROWTH * Math.min(above, below));
    return marginOf(Math.min(Math.max(least, grown), most), step, figure);
  }
}

/** Whether a step's difference grew out of earlier ones. Rounding does that, but so does a bug that sets in slowly. */
export function hasGrownGradually(trace: Trace, baseline: Trace, step: number): boolean {
  const largestUpTo = (last: number) => {
    const drift = new Drift(baseline);
    for (const [index, theirs] of baseline.steps.slice(0, last).entries()) {
      const ours = trace.steps[index] ?? {};
      for (const figure of NUMERICS)
        if (ours[figure] !== undefined && theirs[figure] !== undefined) drift.note(ours, theirs, figure);
    }
    return drift.largest(...NUMERICS);
  };
  return step >= AMPLIFIED.firstStep && largestUpTo(step) < AMPLIFIED.growth * largestUpTo(step - 1);
}

/** The mean share by which a figure moves from step to step. Clipping would hide how far the gradient's norm does. */
function scatterOf(steps: readonly TraceStep[], figure: Numeric): number {
  const free = figure === 'gradient-norm' && steps[0]?.['unclipped-norm'] ? 'unclipped-norm' : figure;
  const moves = steps.flatMap((step, index) => {
    const earlier = steps[index - 1];
    if (step[free] === undefined || earlier?.[free] === undefined) return [];
    return Math.abs(step[free] - earlier[free]) / (Math.max(scaleOf(step, free), scaleOf(earlier, free)) || 1);
  });
  return sum(moves) / (moves.length || 1);
}

/** For each step, the margin that the baseline's own two runs call for, and another split of the batch if that matters. */
export function noiseMargins(trace: Trace, baseline: Trace, figure: Numeric): Margin[] {
  const { steps } = baseline;
  const ofSplit = scatterFrom(trace, baseline) ? SCATTER_FACTOR * scatterOf(steps, figure) : 0;
  const spreads = steps.map((step) => (step.spread?.[figure] ?? 0) / (scaleOf(step, figure) || 1));
  return steps.map((step, index) => {
    const share = SPREAD_FACTOR * Math.max(...spreads.slice(0, index + 1 + SPREAD_STEPS_AHEAD));
    return marginOf(Math.max(share, ofSplit), step, figure);
  });
}
