import { createHash } from 'node:crypto';
import type { NodeProof, StepFigures } from '../witness/proof.ts';
import type { Trace, TraceStep } from './trace-file.ts';

/** The part of a trace that comes from the ranks. */
export type Measurements = Pick<Trace, 'ranks' | 'starting-weights' | 'steps'>;

/** Nine significant digits tell any two float32 values apart. */
const DIGITS = 9;

const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);
const mean = (values: readonly number[]) => sum(values) / values.length;
const rounded = (value: number, digits = DIGITS) =>
  Number.isFinite(value) ? Number(value.toPrecision(digits)) : undefined;

/** Replicas hold the same part of the model, and count once; shards and stages add up. */
function combineStep(parts: readonly (readonly StepFigures[])[]): TraceStep {
  const all = parts.flat();
  const perPart = (name: keyof StepFigures) => parts.map((part) => mean(part.map((step) => step[name] ?? Number.NaN)));
  return {
    loss: rounded(mean(all.flatMap((step) => step.loss ?? []))),
    'gradient-norm': rounded(Math.hypot(...perPart('gradientNorm'))),
    'update-norm': rounded(Math.hypot(...perPart('updateNorm'))),
    tensors: rounded(sum(perPart('tensors'))),
    seconds: rounded(Math.max(...all.map((step) => step.seconds)), 3),
    'peak-memory-bytes': Math.max(...all.map((step) => step.peakMemory)),
  };
}

export function combineRanks(ranks: readonly NodeProof[]): Measurements {
  const parts = new Map<unknown, NodeProof[]>();
  for (const proof of ranks) {
    const part = Object.values(proof.weights ?? {})[0]?.start ?? proof;
    parts.set(part, [...(parts.get(part) ?? []), proof]);
  }
  const length = ranks.length && Math.min(...ranks.map((proof) => proof.trace?.length ?? 0));
  const starts = [...new Set(ranks.map((proof) => proof.startingWeights))].sort();
  return {
    ranks: ranks.length,
    'starting-weights': createHash('sha256').update(starts.join()).digest('hex').slice(0, 16),
    steps: Array.from({ length }, (_, index) =>
      combineStep([...parts.values()].map((part) => part.flatMap((proof) => proof.trace?.[index] ?? []))),
    ),
  };
}
