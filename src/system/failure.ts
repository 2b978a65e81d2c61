/** Whose fault a failure is: the machine's, the installed stack's, or the code under test's. */
export const BLAMES = ['runner', 'environment', 'code', 'unknown'] as const;
export type Blame = (typeof BLAMES)[number];

export interface FailureDetails {
  /** A stable kebab-case id. Left out, the diagnosis rules look for one in the child's log. */
  readonly cause?: string;
  readonly blame?: Blame;
  /** What the user should do next. */
  readonly fix: string;
  /** Whether running the job again, unchanged, can help. */
  readonly retry?: boolean;
  /** The last lines of the child that failed, shown with the error. */
  readonly tail?: string;
  /** The whole output of that child. */
  readonly logFile?: string;
  /** The exit code of a user's own command that we wrap, to end with in place of 1. */
  readonly exitCode?: number;
}

/** An expected failure: the message says what happened and why, the details say what to do. Exit code 1. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly details: FailureDetails,
  ) {
    super(message);
  }
}

/** A mistake in what the user wrote. Exit code 2. */
export class BadInput extends Failure {
  constructor(message: string, fix: string) {
    super(message, { cause: 'bad-input', blame: 'code', fix });
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a Node system error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error ? (error as NodeJS.ErrnoException).code : undefined;
}

/** Any error as a Failure: the system's refusals get their cause, and the rest are faults of ours. */
export function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  const code = errorCode(error);
  if (code === 'ENOSPC' || code === 'EDQUOT') {
    return new Failure(`The disk is full: ${messageOf(error)}`, {
      cause: 'disk-full',
      blame: 'runner',
      fix: 'Free some space (`ascend-ci prune` empties the store), or choose a folder on a larger disk.',
    });
  }
  if (code === 'EACCES' || code === 'EPERM' || code === 'EROFS') {
    return new Failure(`Access was refused: ${messageOf(error)}`, {
      cause: 'runner-user-permissions',
      blame: 'runner',
      fix: 'Give this user access to that path, or choose another.',
    });
  }
  if (code === 'ENOTDIR' || code === 'EISDIR' || code === 'EEXIST') {
    return new Failure(`A path cannot be used: ${messageOf(error)}`, {
      cause: 'unusable-path',
      blame: 'environment',
      fix: 'Check that no input names a file where a folder belongs, or the reverse.',
    });
  }
  return new Failure(`Unexpected error: ${messageOf(error)}`, {
    cause: 'internal-error',
    fix: 'This is a fault in ascend-ci. Please report it with the log above.',
    tail: error instanceof Error ? error.stack : undefined,
  });
}
