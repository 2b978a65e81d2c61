import { asFailure, BadInput } from '../system/failure.ts';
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
