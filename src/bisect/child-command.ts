import { variableName } from '../inputs/kinds.ts';
import { bundlePath } from '../system/bundle.ts';
import { classify } from '../system/causes/index.ts';
import { JOB_FOLDER_VARIABLE } from '../system/job/folder.ts';
import type { Job } from '../system/job/job.ts';
import { type JobOutcome, outcomeOf } from '../system/job/outcome.ts';
import { RecordFile } from '../system/job/record.ts';
import type { EnvironmentChanges } from '../system/process/child-environment.ts';
import { describeEnding, runChild } from '../system/process/supervisor.ts';

export interface ChildCommand {
  readonly args: readonly string[];
  readonly timeoutMs: number;
  /** Inputs that are passed as `ASCEND_CI_` variables, since they may hold credentials. */
  readonly settings: Readonly<Record<string, string | readonly string[] | undefined>>;
  /** Its job's folder, where a later command finds the CANN that an earlier one chose. */
  readonly folder: string;
  /** A shell file to source before the command. */
  readonly envFile?: string;
  readonly cwd?: string;
  readonly env?: EnvironmentChanges;
  readonly quiet?: boolean;
}

export interface ChildResult extends Pick<JobOutcome, 'error' | 'suspects'> {
  /** Its deadline ended it, so it has no result. */
  readonly isCutShort: boolean;
}

/** Runs `ascend-ci` as a job of its own, so that nothing it exports or records reaches this one. */
export async function runCommandAsJob(job: Job, child: ChildCommand): Promise<ChildResult> {
  const { args, folder, timeoutMs, envFile = '/dev/null', cwd, quiet } = child;
  const earlier = new RecordFile(folder).read().steps.map(({ id }) => id);
  const settings = Object.entries(child.settings)
    .map(([name, value]) => [variableName(name), [value ?? []].flat().join('\n')])
    .filter(([, text]) => text);
  const ending = await runChild(job, {
    label: `ascend-ci ${args[0]}`,
    program: 'sh',
    args: [
      '-c',
      `. "$1"; export ${JOB_FOLDER_VARIABLE}="$2"; shift 2; exec "$@"`,
      ...['sh', envFile, folder, process.execPath, '--', bundlePath('cli.mjs'), ...args],
    ],
    env: { ...Object.fromEntries(settings), ...child.env },
    timeoutMs,
    cwd,
    quiet,
  });
  const isCutShort = ending.endedBy === 'deadline';
  if (ending.ok) return { isCutShort };
  const record = new RecordFile(folder).read();
  const { error, suspects } = outcomeOf({ ...record, steps: record.steps.filter(({ id }) => !earlier.includes(id)) });
  const killed = { ...classify({ cause: 'cancelled' }), message: `${ending.label} ${describeEnding(ending)}.` };
  return { error: { fix: 'Run it again.', ...(error ?? killed), log: ending.logFile }, suspects, isCutShort };
}
