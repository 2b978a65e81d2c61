import { join } from 'node:path';
import { cannLogFolder, chosenLogFolder, sharedLogFolder } from '../cann/log-folder.ts';
import { findOverwrites, requireSameTorch } from '../pip/guard/drift.ts';
import { findPython } from '../python/environment.ts';
import type { Python } from '../python/interpreter.ts';
import { recordPackages } from '../python/packages.ts';
import { classify } from '../system/causes/index.ts';
import { Failure } from '../system/failure.ts';
import type { Job } from '../system/job/job.ts';
import type { JobRecord, StepRecord } from '../system/job/record.ts';
import { oomKills } from '../system/limits.ts';
import { MINUTE, SECOND } from '../system/text/units.ts';
import { type Diagnosis, diagnoseScans, diagnosisFor, isConclusive } from './diagnosis.ts';
import { isGeneric } from './explain-failure.ts';
import { readLogsUnder, type ScannedLog } from './log-file.ts';
import { readJobFacts } from './read-job-facts.ts';
import type { JobFacts } from './rules/job-facts.ts';

export interface DiagnosedLogs {
  readonly diagnosis: Diagnosis;
  readonly logs: readonly ScannedLog[];
}

const LOOK_BACK_WITHOUT_A_RECORD = 60 * MINUTE;
const SHARED_FOLDER =
  "This is from ~/ascend/log, which the user's other jobs write to as well. setup-cann gives a job its own folder.";

/** Why this job failed, from what it left behind. The more direct a sign, the more it counts. */
export async function diagnoseJob(job: Job): Promise<DiagnosedLogs> {
  const record = job.record.read();
  const earlier = record.steps.filter(({ command }) => command !== 'diagnose');
  // A shell's record goes back for ever, and only its last command is of interest.
  const steps = process.env.RUNNER_TEMP ? earlier : earlier.slice(-1);
  // File times come from a coarser clock than ours.
  const since = steps[0] ? Date.parse(steps[0].startedAt) - SECOND : Date.now() - LOOK_BACK_WITHOUT_A_RECORD;
  const ownLogs = await readLogsUnder(job, join(job.folder, 'logs'), since);
  const stopped = steps.findLast(({ status }) => status !== 'succeeded');
  // Only a step of the user's own, with no setup-cann before it, writes to the folder that all jobs share.
  const isShared = !stopped && !chosenLogFolder(job);
  const cannLogs = await readLogsUnder(job, isShared ? sharedLogFolder() : cannLogFolder(job), since);
  const logs = [...ownLogs, ...cannLogs];

  const python = await findPython(job, { python: record.interpreter }).catch(() => undefined);
  // The user's own steps may have installed more since.
  if (python && record.packages) recordPackages(job, python);

  const facts = readJobFacts(job);
  const recorded = stopped && diagnoseStep(stopped, ownLogs, facts);
  if (recorded && !isGeneric(recorded.cause) && recorded.cause !== 'cancelled') return { diagnosis: recorded, logs };

  const drift = python && diagnoseDrift(job, python);
  if (drift) return { diagnosis: drift, logs };
  if (recorded?.blame === 'code') return { diagnosis: recorded, logs };
  const inCann = diagnoseScans(cannLogs, facts);
  const caveat = isShared && inCann.line ? `\n${SHARED_FOLDER}` : '';
  const fromCann = { ...inCann, message: inCann.message + caveat };
  const [overwrite] = python ? findOverwrites(job, python) : [];
  const indirect = overwrite ? { ...overwrite, ...classify(overwrite) } : (recorded ?? fromCann);
  const diagnosis = killedForMemory(record, stopped) ?? (isConclusive(inCann) ? fromCann : indirect);
  return { diagnosis, logs };
}

function diagnoseStep(step: StepRecord, logs: readonly ScannedLog[], facts: JobFacts): Diagnosis {
  if (step.error && step.status === 'failed') {
    const { cause, blame, retry, fix, message, line = message.split('\n', 1)[0] } = step.error;
    return { cause, blame, retry, fix, line, message: `${step.command} failed. ${message}` };
  }
  // It never got to read its children's logs itself. A hang often has its cause there.
  const inLogs = diagnoseScans(logs.slice(-1), facts);
  if (isConclusive(inLogs)) return inLogs;
  const message = `${step.command} was ${step.status === 'cancelled' ? 'cancelled' : 'killed'} before it finished.`;
  return {
    cause: 'none',
    blame: 'unknown',
    retry: true,
    message,
    line: inLogs.line,
    fix: 'Run it again. If a time limit ended it, raise the limit.',
  };
}

/** The counter covers the cgroup's whole life, so only its growth since the job's first command counts. */
function killedForMemory(record: JobRecord, stopped: StepRecord | undefined): Diagnosis | undefined {
  const kills = (oomKills() ?? 0) - (record.host.oomKills ?? Number.POSITIVE_INFINITY);
  if (kills <= 0) return undefined;
  // A build that succeeded may have lost compilers on the way and carried on with fewer.
  if (record.steps.some(({ command, status }) => command.startsWith('build-') && status === 'succeeded'))
    return undefined;
  const cause = stopped?.command.startsWith('build-') ? 'compile-out-of-memory' : 'host-out-of-memory';
  return diagnosisFor(cause, `Processes that the kernel killed for memory during this job: ${kills}.`);
}

/** A torch that a later step replaced, or that does not match torch_npu. */
function diagnoseDrift(job: Job, python: Python): Diagnosis | undefined {
  try {
    requireSameTorch(job, python);
    return undefined;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { ...classify(error.details), message: error.message, line: error.message, fix: error.details.fix };
  }
}
