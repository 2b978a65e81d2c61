/** From best to worst. Only `failed` says that a stack does not work. */
export const STATUS_NAMES = {
  passed: { mark: '✅', label: 'Passed on NPU' },
  rehearsed: { mark: '🔵', label: 'CPU rehearsal' },
  tested: { mark: '☑️', label: 'Tested' },
  skipped: { mark: '🚫', label: 'Impossible' },
  missing: { mark: '❔', label: 'No report' },
  incomplete: { mark: '⏹️', label: 'Ended early' },
  'runner-fault': { mark: '⚠️', label: 'Runner fault' },
  failed: { mark: '❌', label: 'Failed' },
};
export type LegStatus = keyof typeof STATUS_NAMES;
export const STATUSES = Object.keys(STATUS_NAMES) as LegStatus[];

export function isProof(status: LegStatus): boolean {
  return status === 'passed' || status === 'rehearsed';
}

/** A leg that was `tested` is good, but has proven no training step. */
export function isGood(status: LegStatus): boolean {
  return isProof(status) || status === 'tested';
}
