import type { Device } from '../../stack/chips.ts';
import type { Cause } from '../../system/causes/index.ts';
import type { Failure } from '../../system/failure.ts';
import { counted, explainFault } from './explain-fault.ts';
import { describeZeroRate } from './judge.ts';
import type { Fault, NodeProof } from './proof.ts';

/** What a training may do on purpose. No step at all, or too few, is never a pass. */
export const ALLOWABLE_CAUSES = [
  'baseline-mismatch',
  'baseline-not-comparable',
  'model-unchanged',
  'no-weight-change',
  'non-finite-gradients',
  'non-finite-loss',
  'non-finite-weights',
  'npu-patches-failed',
  'replicas-differ',
  'wrong-kernel',
  'wrong-rollout',
  'zero-gradients',
] as const satisfies readonly Cause[];

const NAMES_SHOWN = 6;

export function allowedWarning({ message, details }: Failure): string {
  return `${message} This is ${details.cause}, which \`allow\` makes a warning.`;
}

function listed(names: readonly string[]): string {
  const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : '';
  return names.slice(0, NAMES_SHOWN).join(', ') + more;
}

/** What is suspect in a run that passed. Each is told once, however many ranks saw it. */
export function findWarnings(ranks: readonly NodeProof[], device: Device, steps: number): string[] {
  const warnings = new Map<string, string>();
  for (const proof of [...ranks].reverse()) {
    for (const [fault, seenSteps] of Object.entries(proof.allowed ?? {}))
      warnings.set(fault, allowedWarning(explainFault(fault as Fault, { ...proof, seenSteps }, device)));
    for (const { optimizer, steps: taken, tensors } of proof.idleOptimizers ?? []) {
      const what = taken ? `changed no weight in ${counted(taken, 'step')}` : 'never took a step';
      const holds = tensors.length > 0 ? ` It holds ${listed(tensors)}.` : '';
      warnings.set(
        optimizer + holds,
        `The optimizer ${optimizer} ${what}.${holds} Look for a detach(), or a missing step().`,
      );
    }
    if (proof.provenSteps < steps)
      warnings.set(
        'rate',
        `Only ${proof.provenSteps} of ${steps} steps changed the weights: ${describeZeroRate(proof)}.`,
      );
    if (proof.stalledAfter)
      warnings.set(
        'stall',
        `The weights stopped changing after step ${proof.stalledAfter}. Unless the training had converged, check its learning rate and gradients.`,
      );
    if (proof.errorFromStop)
      warnings.set(
        'stop',
        `Being stopped made the script end with ${proof.errorFromStop}. \`until: exit\` lets it finish.`,
      );
  }
  const names = [...new Set(ranks.flatMap((proof) => proof.withoutGradient ?? []))];
  const withoutGradient = `${counted(names.length, 'trainable tensor')} never got a gradient: ${listed(names)}. Look for a detach(), or freeze what is not meant to learn.`;
  return [...warnings.values(), ...(names.length > 0 ? [withoutGradient] : [])];
}
