import { Failure } from '../../system/failure.ts';
import type { Job } from '../../system/job/job.ts';
import { escapeMarkdown } from '../../system/text/markdown.ts';
import { type Allowance, failUnlessAllowed } from '../witness/allow.ts';
import { counted } from '../witness/explain-finding.ts';
import { compareRuns } from './compare-runs.ts';
import { isSameChip, stackChanges } from './margins.ts';
import { comparisonPlot, comparisonTable } from './render.ts';
import { isOff, type Tolerance } from './tolerance.ts';
import type { Trace } from './trace-file.ts';

const ACCEPT = 'If the change is meant, accept it: run again with `update-baseline`, and commit the file.';

function notComparable(obstacle: string, trace: Trace, baseline: Trace): Failure {
  const hasSameTensors = trace.tensors.length === baseline.tensors.length || baseline.format === 1;
  const mayBeUnseeded = hasSameTensors && (trace.seed === undefined || trace.seed !== baseline.seed);
  const advice = [
    trace.ranks !== baseline.ranks && 'Run both on as many devices, or with the same whole batch.',
    mayBeUnseeded && 'Give both runs the same `seed`, or seed the script.',
    !isSameChip(trace, baseline) && 'Weights that are drawn on the device differ between the CPU and an NPU.',
  ];
  return new Failure(`This run's figures cannot be compared with the baseline's. ${obstacle}`, {
    cause: 'baseline-not-comparable',
    fix: [...advice, ACCEPT].filter(Boolean).join(' '),
  });
}

function mismatch(result: string, trace: Trace, baseline: Trace, mayBeRounding: boolean): Failure {
  const seeds = trace.seed === baseline.seed ? [] : [`seed ${baseline.seed ?? 'none'} to ${trace.seed ?? 'none'}`];
  const changes = [...stackChanges(trace, baseline), ...seeds];
  const also = changes.length > 0 ? ` Also changed since the baseline: ${changes.join(', ')}.` : '';
  const because = also ? 'The stack has changed too.' : mayBeRounding && 'Rounding alone can cause this.';
  return new Failure(`The run differs from its baseline. ${result}${also}`, {
    cause: 'baseline-mismatch',
    fix: `${ACCEPT} That also measures how far two runs of the same code differ, and widens the margins to fit.`,
    ...(because && { override: { blame: 'unknown', because } }),
  });
}

/** A run that was stopped, or was asked for fewer steps, has not ended early. */
function endedEarly(trace: Trace, baseline: Trace): string[] {
  const [taken, expected] = [trace['ended-after'], baseline['ended-after'] ?? baseline.steps.length];
  const wasAskedForFewer = (trace['steps-asked'] ?? expected) < (baseline['steps-asked'] ?? expected);
  if (taken === undefined || taken >= expected || wasAskedForFewer) return [];
  const who = baseline['ended-after'] ? 'Both ran to their end, and this one' : 'It ran to its end, and';
  return [`${who} took ${taken} of ${expected} steps.`];
}

function tellWhatWasLeftOut(job: Job, trace: Trace, baseline: Trace, tolerance: Tolerance, proven: number): void {
  const [ours, theirs] = [trace.steps.length, baseline.steps.length];
  const [taken, expected] = [
    trace['ended-after'] ?? Math.max(ours, ours < theirs ? 0 : proven),
    baseline['ended-after'] ?? theirs,
  ];
  if (ours < theirs && endedEarly(trace, baseline).length === 0)
    job.warning(
      `Only ${ours} of the baseline's ${theirs} steps were taken and compared. Leave out \`steps\` to compare all.`,
    );
  if (taken > expected && baseline['ended-after'])
    job.warning(`The run went on past its baseline, which ended after ${counted(expected, 'step')}: it took ${taken}.`);
  else if (taken > expected)
    job.notice(
      `The run went on past its baseline, which has ${counted(expected, 'step')}. The rest were not compared.`,
    );
  else if (ours >= theirs && taken > theirs)
    job.notice(
      `Steps ${theirs + 1} to ${taken} were not compared: the baseline holds only the first ${theirs}. Record it with \`steps\` to hold up to 1,000.`,
    );
  const hasInputs = ({ steps }: Trace) => steps.some(({ inputs }) => inputs);
  if (hasInputs(baseline) && !hasInputs(trace) && !isOff(tolerance, 'inputs'))
    job.notice("The inputs were not compared: no module's arguments could be seen in this run.");
  if (!isSameChip(trace, baseline) && (tolerance.time || tolerance.memory || tolerance['cpu-fallbacks']))
    job.notice('Time, memory and CPU fall-backs were not compared: the baseline is from another chip.');
}

/** Compares, shows the result, and throws unless the run agrees with the baseline or the difference is allowed. */
export function checkBaseline(
  { job, allow }: Allowance,
  trace: Trace,
  baseline: Trace,
  tolerance: Tolerance = {},
  provenSteps = 0,
) {
  const { obstacle, comparisons, warnings, basis, ...found } = compareRuns(trace, baseline, tolerance);
  for (const warning of warnings) job.warning(warning);
  tellWhatWasLeftOut(job, trace, baseline, tolerance, provenSteps);

  const difference = [...found.differences, ...endedEarly(trace, baseline)].join(' ');
  const steps = counted(Math.min(trace.steps.length, baseline.steps.length), 'step');
  const result = [obstacle, difference].filter(Boolean).join(' ');
  const headline = result || `The run agrees with its baseline over ${steps}.`;
  const table = comparisonTable(comparisons);
  const first = comparisons.find(({ status }) => status === 'fails');
  const plot = first && comparisonPlot(comparisons, first.figure);
  job.summary([`**${escapeMarkdown(headline)}**`, escapeMarkdown(basis), table, plot].filter(Boolean).join('\n\n'));
  job.info(result ? `${table}\n${basis}` : `${headline} ${basis}`);
  if (obstacle)
    failUnlessAllowed(
      { job, allow },
      notComparable(allow.includes('baseline-not-comparable') ? obstacle : result, trace, baseline),
    );
  const mayBeRounding = found.mayBeRounding && endedEarly(trace, baseline).length === 0;
  if (difference) failUnlessAllowed({ job, allow }, mismatch(difference, trace, baseline, mayBeRounding));
}
