import { BadInput, errorCode, Failure, messageOf } from '../system/failure.ts';
import type { ErrorRecord } from '../system/record.ts';

/** What happened, whose fault it is and what to do, for any error that a command can throw. */
export async function describeFailure(error: unknown): Promise<ErrorRecord> {
  const { message, details } = asFailure(error);
  const { cause = 'none', blame = 'unknown', fix, retry = false, logFile, tail } = details;
  const described = { cause, blame, message, fix, retry, log: logFile };
  if (error instanceof BadInput) return described;
  const { explainFailure } = await import('../diagnose/explain.ts');
  return explainFailure(described, tail);
}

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
