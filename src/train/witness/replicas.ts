import { Failure } from '../../system/failure.ts';
import type { NodeProof, WeightChecksums } from './proof.ts';

/** Cards may round an update differently, so replicas may differ by this share of the distance that they moved. */
const ROUNDING = 1e-3;

/** The ranks of each launch, for a command that makes several: a launch has each rank's n-th process. */
function launchesAmong(ranks: readonly NodeProof[]): NodeProof[][] {
  const launches = new Map<string, NodeProof[]>();
  const processes = new Map<string, number>();
  for (const proof of [...ranks].sort((a, b) => (a.startedAt ?? 0) - (b.startedAt ?? 0))) {
    const place = `${proof.rank} of ${proof.worldSize}`;
    processes.set(place, (processes.get(place) ?? 0) + 1);
    const launch = `${proof.worldSize} ${processes.get(place)}`;
    launches.set(launch, [...(launches.get(launch) ?? []), proof]);
  }
  return [...launches.values()].map((launch) => launch.sort((a, b) => a.rank - b.rank));
}

function differ(
  one: WeightChecksums | undefined,
  other: WeightChecksums | undefined,
  side: 'before' | 'after',
): boolean {
  if (!one || !other || one.start !== other.start) return false;
  const distance = Math.hypot(...one[side].map((sum, index) => sum - (other[side][index] ?? sum)));
  return distance > ROUNDING * Math.max(one.moved, other.moved) && one.moved + other.moved > 0;
}

/** Ranks that began with the same weights, exchange no more than gradients, and have different weights now. */
export function findDifferingReplicas(ranks: readonly NodeProof[]): Failure | undefined {
  for (const launch of launchesAmong(ranks)) {
    if (!launch.every((proof) => proof.weights)) continue;
    const steps = Object.keys(launch[0]?.weights ?? {}).filter((step) =>
      launch.every((proof) => proof.weights?.[step]),
    );
    const last = steps.at(-1) ?? '';
    for (const other of launch) {
      const one = launch.find((proof) => proof.weights?.[last]?.start === other.weights?.[last]?.start);
      const differsAfter = (step: string) => differ(one?.weights?.[step], other.weights?.[step], 'after');
      // Local SGD, by whatever means: they differed after one step, and no longer did before the next.
      const wereAveraged = (step: string) =>
        differsAfter(String(Number(step) - 1)) && !differ(one?.weights?.[step], other.weights?.[step], 'before');
      if (!one || !differsAfter(last) || steps.some(wereAveraged)) continue;
      return new Failure(
        `Ranks ${one.rank} and ${other.rank} began with the same weights, but have different ones after step ${last}; they first differed after step ${steps.find(differsAfter)}.`,
        {
          cause: 'replicas-differ',
          fix: 'Their gradients are not averaged, or not all of them. Check that the forward pass goes through the DistributedDataParallel wrapper, and that no_sync() ends before the step. If the ranks are meant to differ, set `allow: replicas-differ`.',
        },
      );
    }
  }
  return undefined;
}
