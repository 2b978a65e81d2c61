import { hostname, machine } from 'node:os';
import { join } from 'node:path';
import type { Classification } from '../causes/index.ts';
import { isFile, listFolder, randomId, readJsonIfPresent, writeAtomically } from '../files.ts';
import { oomKills } from '../limits.ts';
import { inContainer, operatingSystem } from '../machine.ts';
import { maskedJson } from '../text/mask.ts';
import { withJobFolderLock } from './folder-lock.ts';

export const RECORD_FORMAT = 1;

/** What one job did. Users keep these files, so fields are only ever added. */
export interface JobRecord {
  format: typeof RECORD_FORMAT;
  /** The release of ascend-ci that wrote it last. */
  version?: string;
  /** The project's checkout, and the commit that it was at. */
  workspace?: string;
  commit?: string;
  /** The matrix row that the job was given. */
  leg?: Readonly<Record<string, unknown>>;
  host: HostRecord;
  /** What the job's commands found or installed, under the shared names (`cann-version`, `chip`, `grade`...). */
  stack: Record<string, string>;
  /** Every distribution in the job's Python environment, when last seen. */
  packages?: Record<string, string>;
  /** The Python that had them. */
  interpreter?: string;
  /** Of the packages that did not come from an index. */
  sources?: Record<string, PackageSource>;
  /** In order of their start. In a shell, a command can appear again: its last run counts. */
  steps: StepRecord[];
}

export interface PackageSource {
  /** A `python-path` package was not installed, but found through `PYTHONPATH`. */
  kind: 'git' | 'editable' | 'folder' | 'archive' | 'python-path';
  url?: string;
  commit?: string;
  subdirectory?: string;
}

export interface HostRecord {
  name: string;
  arch: string;
  os: string;
  container: boolean;
  runner?: string;
  runUrl?: string;
  jobUrl?: string;
  /** The leg's image, in a container job. */
  image?: string;
  /** The cgroup's count when the job began. */
  oomKills?: number;
}

export interface StepRecord {
  id: string;
  command: string;
  startedAt: string;
  /** A step that was killed stays `running`. */
  status: 'running' | 'succeeded' | 'failed' | 'cancelled';
  dryRun: boolean;
  seconds: number;
  phases: { title: string; seconds: number }[];
  warnings: string[];
  outputs: Record<string, unknown>;
  error?: ErrorRecord;
  /** The runner's `job.status` when the step began. */
  jobStatus?: string;
  /** For a step that can be replayed: where it ran, and the text of its inputs, with secrets masked. */
  cwd?: string;
  inputs?: Record<string, string>;
  /** The packages that its traceback passed through, innermost first. */
  suspects?: string[];
}

export interface ErrorRecord extends Classification {
  message: string;
  fix: string;
  /** The whole output of the child that failed. */
  log?: string;
  /** The line of that output which shows the cause, or else its first error. */
  line?: string;
}

const RECORD_NAME = /^record-\w+\.json$/;
// A working directory is one job for ever, so its history needs an end.
const MOST_STEPS = 200;

export class RecordFile {
  /** Differs between jobs, so that their records can be copied into one folder. */
  path: string;

  constructor(private readonly jobFolder: string) {
    this.path = this.existingPath() ?? join(jobFolder, `record-${randomId()}.json`);
  }

  read(): JobRecord {
    return readRecord(this.path) ?? { format: RECORD_FORMAT, host: describeHost(), stack: {}, steps: [] };
  }

  /** `change` must be quick: commands that run side by side wait for it. */
  update(change: (record: JobRecord) => void): void {
    withJobFolderLock(this.jobFolder, () => {
      // Another first command may have begun the record since this one looked.
      if (!isFile(this.path)) this.path = this.existingPath() ?? this.path;
      const record = this.read();
      change(record);
      record.steps = record.steps.slice(-MOST_STEPS);
      writeAtomically(this.path, `${maskedJson(record, 2)}\n`);
    });
  }

  private existingPath(): string | undefined {
    return listFolder(this.jobFolder)
      .filter((name) => RECORD_NAME.test(name))
      .map((name) => join(this.jobFolder, name))
      .find((path) => readRecord(path) !== undefined);
  }
}

function readRecord(path: string): JobRecord | undefined {
  const record = readJsonIfPresent<Partial<JobRecord> | null>(path);
  const isWhole = record?.format === RECORD_FORMAT && Array.isArray(record.steps) && record.stack && record.host;
  return isWhole ? (record as JobRecord) : undefined;
}

function describeHost(): HostRecord {
  const { RUNNER_NAME, GITHUB_SERVER_URL, GITHUB_REPOSITORY, GITHUB_RUN_ID } = process.env;
  const { id, version } = operatingSystem();
  return {
    name: hostname(),
    arch: machine(),
    os: `${id} ${version}`.trim(),
    container: inContainer(),
    oomKills: oomKills(),
    runner: RUNNER_NAME,
    runUrl: GITHUB_RUN_ID && `${GITHUB_SERVER_URL}/${GITHUB_REPOSITORY}/actions/runs/${GITHUB_RUN_ID}`,
  };
}

/** The one line that a maintainer wants: whose fault, and whether to run it again. */
export function verdictLine({ cause, blame, retry }: ErrorRecord): string {
  const rerun = retry ? 'A re-run may help.' : blame === 'unknown' ? '' : 'A re-run alone will not help.';
  return `Cause: ${cause === 'none' ? 'not recognised' : cause}. Blame: ${blame}. ${rerun}`.trimEnd();
}
