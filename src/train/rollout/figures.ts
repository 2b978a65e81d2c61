/** Each line that `report` in ray/hooks/ascend_ci_rollout.py prints holds this. */
export const ROLLOUT_MARKER = 'ascend-ci rollout sums:';

/** How one step's sampled tokens look to the rollout engine and to the trainer. A figure may be NaN. */
export interface RolloutFigures {
  /** From 1. */
  readonly step: number;
  readonly tokens: number;
  /** How much higher the engine's log-probability of a token typically is than the actor's. Never below 0. */
  readonly shift: number;
  /** The mean distance between the two, apart from that shift. */
  readonly logProbDiff: number;
  /** The mean distance between the probabilities themselves, with the shift. */
  readonly probDiff: number;
  /** As `logProbDiff`, but from the reference model, which has the first weights. */
  readonly referenceDiff?: number;
  /** The mean of the actor's log-probabilities, and their standard deviation. */
  readonly mean: number;
  readonly spread: number;
  /** The mean of the engine's log-probabilities. */
  readonly engineMean: number;
}

interface Report {
  readonly step: number;
  readonly tokens: number;
  /** Null stands for a sum that is not finite. */
  readonly sums: Readonly<Record<string, number | null>>;
}

function merge(step: number, reports: readonly Report[]): RolloutFigures {
  const tokens = reports.reduce((total, report) => total + report.tokens, 0);
  const meanOf = (name: string) => reports.reduce((total, { sums }) => total + (sums[name] ?? Number.NaN), 0) / tokens;
  const mean = meanOf('actor');
  return {
    step,
    tokens,
    shift: meanOf('shift'),
    logProbDiff: meanOf('logProbDiff'),
    probDiff: meanOf('probDiff'),
    referenceDiff: reports.every(({ sums }) => 'referenceDiff' in sums) ? meanOf('referenceDiff') : undefined,
    mean,
    spread: Math.sqrt(Math.max(0, meanOf('actorSquares') - mean ** 2)),
    engineMean: meanOf('engine'),
  };
}

/** The figures of each step that sampled any token, in order. */
export function readRolloutFigures(lines: readonly string[]): RolloutFigures[] {
  const pattern = new RegExp(`${ROLLOUT_MARKER} (\\{[^{}]*\\{[^{}]*\\}\\})`);
  // A line arrives twice: from the worker's log, and through the driver.
  const texts = new Set(lines.flatMap((line) => pattern.exec(line)?.[1] ?? []));
  const reports = [...texts].map((text): Report => JSON.parse(text)).filter(({ tokens }) => tokens > 0);
  const steps = [...new Set(reports.map(({ step }) => step))].sort((a, b) => a - b);
  return steps.map((step) =>
    merge(
      step,
      reports.filter((report) => report.step === step),
    ),
  );
}
