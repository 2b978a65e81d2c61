import { readProcess } from '../system/process/process-tree.ts';
import { SECOND } from '../system/text/units.ts';
import type { ClusterConnection } from './nodes/cluster.ts';
import type { StepRequest } from './recipe.ts';
import type { Watchdog } from './watchdog.ts';
import { isAllowed } from './witness/allow.ts';
import { type Expectation, findMissingProof, ranksAmong } from './witness/judge.ts';
import { type NodeProof, readProofs } from './witness/proof.ts';
import { findDifferingReplicas } from './witness/replicas.ts';
import { requestAnotherStep, requestStop, type Witness } from './witness/witness.ts';

export interface Stop {
  readonly isOnOneNode: boolean;
  isRequested(): boolean;
  /** Settles once this node's ranks have run their clean-up, or have had their time for it. */
  readonly unwound: Promise<void>;
}

/** How long a stopped script's `finally` blocks and exit handlers may take. */
const UNWIND_MS = 20 * SECOND;
/** How long ranks that have not stepped yet may trail those that are done. */
const SLOW_RANK_MS = 120 * SECOND;
/** Local SGD looks like a forgotten all-reduce until its ranks first average their weights. */
const STEPS_AWAITING_AVERAGE = 50;

/** Has every rank unwind its script as soon as the head holds proof from all. */
export function stopWhenProven(
  { job, allow, steps, topology }: StepRequest,
  witness: Witness,
  cluster: ClusterConnection,
  watchdog: Watchdog,
  expected: Expectation,
): Stop {
  let doneSince = Number.POSITIVE_INFINITY;
  const goOn = (ranks: readonly NodeProof[]) => {
    for (const seen of new Set(ranks.map((proof) => proof.seenSteps))) requestAnotherStep(witness, seen);
  };
  let runsToEnd = false;
  const isProven = () => {
    // A shell loop may report a crashed script only at its end, and a retry may get over the crash.
    const crash = cluster.proofs().find((proof) => proof.crash)?.crash;
    const isAnotherDone = cluster.proofs().some((proof) => proof.done && !proof.crash);
    if (crash && isAnotherDone && !runsToEnd) {
      runsToEnd = true;
      job.warning(`A process failed with ${crash.line}, so the command is not stopped: its exit code decides.`);
    }
    if (runsToEnd) return false;
    const ranks = ranksAmong(cluster.proofs());
    const allDone = ranks.length > 0 && ranks.every((proof) => proof.done && !proof.testRunner);
    doneSince = allDone ? Math.min(doneSince, performance.now()) : Number.POSITIVE_INFINITY;
    if (!allDone) {
      // A rank that needs another step needs the others in its collectives.
      if (ranks.some((proof) => proof.done)) goOn(ranks.filter((proof) => !proof.done));
      return false;
    }
    const missing = findMissingProof(ranks, expected);
    if (missing) {
      const allAreHere = ranks.every((proof) => ranks.length >= Math.max(proof.worldSize, expected.devices));
      if (allAreHere || performance.now() - doneSince > SLOW_RANK_MS) watchdog.fail(missing);
      return false;
    }
    const differing = findDifferingReplicas(ranks);
    if (!differing || isAllowed(allow, differing)) return true;
    if (ranks.every((proof) => proof.seenSteps >= steps + STEPS_AWAITING_AVERAGE)) watchdog.fail(differing);
    else goOn(ranks);
    return false;
  };
  let isRequested = false;
  const unwound = (async () => {
    await cluster.agree('stop', () => watchdog.until(isProven));
    isRequested = true;
    requestStop(witness);
    const deadline = performance.now() + UNWIND_MS;
    const hasUnwound = () =>
      readProofs(witness.proofFolder).every((proof) => proof.seenSteps === 0 || proof.left || !readProcess(proof.pid));
    await watchdog.until(() => hasUnwound() || performance.now() > deadline);
  })();
  unwound.catch(() => {}); // the watchdog has the failure
  return { isOnOneNode: topology.nodes === 1, isRequested: () => isRequested, unwound };
}
