import { join } from 'node:path';
import { listFolder, readJsonIfPresent, readTextIfPresent } from '../../system/files.ts';

const CALLS_SHOWN = 8;

/** What the witness made of one optimizer step. */
export type Outcome =
  | 'proven'
  | 'wrong-device'
  | 'non-finite-gradients'
  | 'non-finite-weights'
  | 'non-finite-loss'
  | 'skipped'
  | 'zero-gradients'
  | 'no-weight-change'
  | 'weights-swapped-out';

export type Fault = Exclude<Outcome, 'proven'> | 'witness-error';

interface StepFacts {
  readonly optimizer: string;
  readonly devices: readonly string[];
  readonly dtypes: readonly string[];
  readonly parameters: number;
  readonly gradientNorm?: number;
  /** The last single value that the script called `backward` on. */
  readonly loss?: number;
  /** Since the step before, or since the optimizer was made. */
  readonly seconds: number;
}

/** One training process's own account, as ascend_ci_proof.py writes it. */
export interface Proof {
  readonly format: 1;
  readonly host: string;
  readonly pid: number;
  readonly rank: number;
  readonly worldSize: number;
  readonly seenSteps: number;
  readonly provenSteps: number;
  readonly lastOutcome?: Outcome;
  /** Set for good: the witness has given up on this process. */
  readonly fault?: Fault;
  readonly detail?: string;
  /** The faulty step, else the last proven one, else the last one. */
  readonly step?: StepFacts;
  /** Every optimizer in use has proven its steps, so the process may be stopped. */
  readonly done: boolean;
  /** It was told to stop, and has run its own clean-up. */
  readonly left: boolean;
  readonly peakHostMemory: number;
  readonly peakNpuMemory?: number;
}

/** A proof, with the rank of the node that it was read on. */
export interface NodeProof extends Proof {
  readonly node: number;
}

/** The witness replaces its files whole, so they can be read at any moment. */
export function readProofs(folder: string): Proof[] {
  return listFolder(folder).flatMap(
    (name) => (name.endsWith('.json') && readJsonIfPresent<Proof>(join(folder, name))) || [],
  );
}

/** The innermost calls of each training process at the moment when it was ended. */
export function readStacks(folder: string): string[] {
  return readProofs(folder).flatMap(({ host, pid, rank }) => {
    const lines = readTextIfPresent(join(folder, `${host}-${pid}.stack`))?.split('\n') ?? [];
    const calls = lines.filter((line) => line.startsWith('  File ')).slice(0, CALLS_SHOWN);
    return calls.length > 0 ? [`Rank ${rank} was here (innermost call first):\n${calls.join('\n')}`] : [];
  });
}
