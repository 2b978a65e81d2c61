import type { LegResult } from './leg-schema.ts';
import { type LegStatus, STATUS_NAMES, STATUSES } from './statuses.ts';

export type { LegResult, ReplayStep, Snapshot } from './leg-schema.ts';

export interface Change {
  readonly name: string;
  /** Left out for a package that was added; `to`, for one that was removed. */
  readonly from?: string;
  readonly to?: string;
}

export interface Regression {
  readonly name: string;
  /** False on the later nights of one regression. */
  readonly new: boolean;
  readonly lastPassed: string;
  readonly predecessor?: string;
  /** The likeliest culprit comes first. */
  readonly changes: readonly Change[];
}

export interface FixedLeg {
  readonly name: string;
  readonly failingSince: string;
  readonly lastPassed?: string;
  /** Since it last passed; none for a leg that never had. */
  readonly changes: readonly Change[];
  readonly changesSinceFailure: readonly Change[];
}

/** Users keep these files and hand them back as `previous`, so fields are only ever added. */
export interface Report {
  readonly format: 1;
  readonly date: string;
  readonly legs: readonly LegResult[];
  readonly regressions: readonly Regression[];
  readonly fixes: readonly FixedLeg[];
}

/** The statuses that occur, each with its number of legs. */
export function countStatuses(legs: readonly LegResult[]): [LegStatus, number][] {
  return STATUSES.map((status): [LegStatus, number] => [
    status,
    legs.filter((leg) => leg.status === status).length,
  ]).filter(([, count]) => count > 0);
}

export function headline(legs: readonly LegResult[]): string {
  return countStatuses(legs)
    .map(([status, count]) => `${STATUS_NAMES[status].label}: ${count}`)
    .join(' · ');
}

/** The word in a leg's cell, in the summary and the picture alike. */
export function resultLabel({ name, status }: LegResult, regressions: readonly Regression[]): string {
  return regressions.some((regression) => regression.name === name) ? 'Regressed' : STATUS_NAMES[status].label;
}
