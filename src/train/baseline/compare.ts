import { DEFAULT_MARGINS, type Figure, type Margin, type Tolerance } from './tolerance.ts';
import type { Trace, TraceStep } from './trace-file.ts';

export const STEP_FIGURES = ['loss', 'gradient-norm', 'update-norm', 'tensors'] as const;

export interface Comparison {
  readonly figure: Figure;
  /** Left out for a figure of the whole run. */
  readonly step?: number;
  readonly expected: number;
  /** Left out where it was not finite, or not seen. */
  readonly found?: number;
  readonly margin: Margin;
  readonly status: 'agrees' | 'warns' | 'fails';
}

function allowance({ share, amount }: Margin, expected: number): number {
  return Math.max(share * Math.abs(expected), amount);
}

/** The first step includes the warm-up, and counts only where it is the only one. */
function typicalSeconds(steps: readonly TraceStep[]): number | undefined {
  const seconds = steps.slice(steps.length > 1 ? 1 : 0).flatMap((step) => step.seconds ?? []);
  return seconds.sort((a, b) => a - b)[Math.floor(seconds.length / 2)];
}

export function isSameChip(one: Trace, other: Trace): boolean {
  return one.device === other.device && one.chip === other.chip;
}

export function newFallbacks(trace: Trace, baseline: Trace): string[] {
  return trace['cpu-fallbacks'].filter((operator) => !baseline['cpu-fallbacks'].includes(operator));
}

/** Each figure that the baseline has, in the steps that both have: step by step, and then the run's costs. */
export function compareTraces(trace: Trace, baseline: Trace, tolerance: Tolerance): Comparison[] {
  const [ours, theirs] = [trace.steps.slice(0, baseline.steps.length), baseline.steps.slice(0, trace.steps.length)];
  const numerics = theirs.flatMap((step, index) =>
    STEP_FIGURES.flatMap((figure): Comparison | [] => {
      const [expected, found, margin] = [
        step[figure],
        ours[index]?.[figure],
        tolerance[figure] ?? DEFAULT_MARGINS[figure],
      ];
      if (expected === undefined) return [];
      const agrees = Math.abs((found ?? Number.POSITIVE_INFINITY) - expected) <= allowance(margin, expected);
      return { figure, step: index + 1, expected, found, margin, status: agrees ? 'agrees' : 'fails' };
    }),
  );
  const cost = (figure: Figure, found: number | undefined, expected: number | undefined): Comparison[] => {
    if (found === undefined || expected === undefined || !isSameChip(trace, baseline)) return [];
    const margin = tolerance[figure] ?? DEFAULT_MARGINS[figure];
    const isWorse = found - expected > allowance(margin, expected);
    return [{ figure, expected, found, margin, status: !isWorse ? 'agrees' : tolerance[figure] ? 'fails' : 'warns' }];
  };
  const knownFallbacks = baseline['cpu-fallbacks'].length;
  return [
    ...numerics,
    ...cost('time', typicalSeconds(ours), typicalSeconds(theirs)),
    ...cost('memory', ours.at(-1)?.['peak-memory-bytes'], theirs.at(-1)?.['peak-memory-bytes']),
    ...cost('cpu-fallbacks', knownFallbacks + newFallbacks(trace, baseline).length, knownFallbacks),
  ];
}
