import { type ChildProcess, spawn } from 'node:child_process';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { classify } from '../causes/index.ts';
import { Failure, type FailureDetails } from '../failure.ts';
import type { Job } from '../job/job.ts';
import type { Lock } from '../store/lock.ts';
import { shownCommand } from '../text/shell.ts';
import { formatDuration, LONGEST_TIMER, MIB, MINUTE, SECOND } from '../text/units.ts';
import { childEnvironment, type EnvironmentChanges, gitRepositoryVariables } from './child-environment.ts';
import { ChildLog } from './child-log.ts';
import { endTree, surveyTree, TAGS_VARIABLE, withMark } from './process-tree.ts';
import { TreeNote } from './tree-note.ts';

export interface ChildSpec {
  /** What it is, as the subject of a sentence: "The toolkit installer". */
  readonly label: string;
  readonly program: string;
  readonly args: readonly string[];
  /** The words to put before the program. */
  readonly launcher?: readonly string[];
  readonly timeoutMs: number;
  readonly cwd?: string;
  readonly env?: EnvironmentChanges;
  /** Keeps its output out of the job's log; the log file and the tail still get it. */
  readonly quiet?: boolean;
  /** It serves other work, so its still running is no news. */
  readonly isService?: boolean;
  /** Sends its stdout to `job.print` instead of the log, for a user's own command. */
  readonly printsResult?: boolean;
  /** The user's own command, in the user's own folder, keeps the `GIT_DIR` and the like of a hook that runs it. */
  readonly keepsGitRepository?: boolean;
  readonly onLine?: (line: string) => void;
  /** Locks that stay taken for as long as the child lives, even if this process is killed. */
  readonly holding?: readonly Lock[];
}

export interface Outcome {
  readonly label: string;
  /** It exited 0 by itself. */
  readonly ok: boolean;
  readonly exitCode: number | null;
  readonly signal: NodeJS.Signals | null;
  /** Why we ended it, if we did. */
  readonly endedBy?: 'deadline' | 'stop';
  /** Set when the program could not be started. */
  readonly startError?: string;
  readonly durationMs: number;
  readonly tail: string;
  readonly logFile: string;
}

export interface Child {
  readonly logFile: string;
  /** Settles, and never rejects, once the child and every descendant have ended. */
  readonly finished: Promise<Outcome>;
  /** Of the child and its descendants that live now. */
  pids(): number[];
  stop(): Promise<Outcome>;
}

// With the wait after SIGKILL, this fits in the 7.5 s that the runner allows a cancelled step.
const GRACE = 3 * SECOND;

const running = new Set<Child>();

const wordsOf = ({ launcher = [], program, args }: ChildSpec) => [...launcher, program, ...args];

/** Starts a long child in a session of its own, with closed stdin and a deadline. */
export function startChild(job: Job, spec: ChildSpec): Child {
  job.signal.throwIfAborted();
  const startedAt = performance.now();
  const note = new TreeNote(job);
  const { tree } = note;

  const [program = '', ...args] = wordsOf(spec);
  const subprocess = withMark(tree, () =>
    spawn(program, args, {
      cwd: spec.cwd,
      env: childEnvironment(
        {
          ...(spec.keepsGitRepository && gitRepositoryVariables(job.env)),
          ...spec.env,
          [TAGS_VARIABLE]: `${job.env[TAGS_VARIABLE] ?? ''} ${tree.tag}`.trim(),
        },
        job.env,
      ),
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe', ...(spec.holding ?? []).map((lock) => lock.descriptor)],
    }),
  );
  if (subprocess.pid) note.follow(subprocess.pid);
  const output = relayOutput(job, spec, subprocess, tree.tag);

  let endedBy: Outcome['endedBy'];
  let ending: { exitCode: number | null; signal: NodeJS.Signals | null; startError?: string } | undefined;
  let finish = () => {};
  const isOver = new Promise<void>((resolve) => {
    finish = resolve;
  });
  const end = (reason: Outcome['endedBy']) => {
    if (!ending) endedBy ??= reason;
    finish();
  };
  subprocess.once('exit', (exitCode, signal) => {
    ending = { exitCode, signal };
    finish();
  });
  subprocess.on('error', (error) => {
    ending ??= { exitCode: null, signal: null, startError: error.message };
    finish();
  });
  const deadline = setTimeout(() => end('deadline'), Math.min(spec.timeoutMs, LONGEST_TIMER));

  const finished = isOver.then(async (): Promise<Outcome> => {
    clearTimeout(deadline);
    const survivors = await endTree(tree, GRACE);
    note.close(survivors.length > 0);
    if (survivors.length > 0)
      job.warning(`${spec.label} left processes that ignore SIGKILL: ${survivors.map(({ pid }) => pid).join(', ')}.`);
    const tail = await output.drain();
    running.delete(child);
    const { exitCode = null, signal = null, startError } = ending ?? {};
    const durationMs = performance.now() - startedAt;
    const ok = exitCode === 0 && endedBy === undefined;
    return { label: spec.label, ok, exitCode, signal, endedBy, startError, durationMs, tail, logFile: output.path };
  });
  const child: Child = {
    logFile: output.path,
    finished,
    pids: () => surveyTree(tree).map(({ pid }) => pid),
    stop() {
      end('stop');
      return finished;
    },
  };
  running.add(child);
  return child;
}

/** Runs a child to its end. Throws only if the job is cancelled. */
export async function runChild(job: Job, spec: ChildSpec): Promise<Outcome> {
  const outcome = await startChild(job, spec).finished;
  job.signal.throwIfAborted();
  return outcome;
}

/** Runs a child that has to succeed. */
export async function runOrFail(job: Job, spec: ChildSpec, details: FailureDetails): Promise<Outcome> {
  const outcome = await runChild(job, spec);
  if (!outcome.ok) throw childFailure(outcome, details);
  return outcome;
}

/** The failure of a child, with its log. */
export function childFailure(outcome: Outcome, details: FailureDetails): Failure {
  const { tail, logFile } = outcome;
  const override = details.cause ? { ...classify(details), because: 'The slow part is to blame.' } : details.override;
  const timeout = outcome.endedBy === 'deadline' ? ({ cause: 'timeout', override } as const) : {};
  return new Failure(`${outcome.label} ${describeEnding(outcome)}.`, { tail, logFile, ...details, ...timeout });
}

export function describeEnding({ startError, endedBy, signal, exitCode, durationMs }: Outcome): string {
  if (startError) return `could not be started (${startError})`;
  if (endedBy === 'deadline') return `timed out, and was stopped after ${formatDuration(durationMs)}`;
  if (endedBy === 'stop') return 'was stopped';
  return signal ? `was killed by ${signal}` : `exited with code ${exitCode}`;
}

export async function stopAllChildren(): Promise<void> {
  await Promise.all([...running].map((child) => child.stop()));
}

function relayOutput(job: Job, spec: ChildSpec, subprocess: ChildProcess, tag: string) {
  const startedAt = performance.now();
  const heartbeat = setInterval(
    () =>
      spec.isService || job.info(`${spec.label} is still running (${formatDuration(performance.now() - startedAt)}).`),
    MINUTE / 2,
  );
  const name = spec.label
    .toLowerCase()
    .replace(/^the /, '')
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, 60);
  let isRunning = true;
  const commandLine = shownCommand(wordsOf(spec));
  job.debug(`${spec.label}, in ${spec.cwd ?? process.cwd()}: ${commandLine}`);
  const log = new ChildLog(join(job.folder, 'logs', `${name}-${tag}.log`), commandLine, (lines, stream) => {
    if (spec.printsResult && stream === subprocess.stdout) job.print(lines.join('\n'));
    else if (!spec.quiet) job.info(lines.join('\n'));
    if (!spec.quiet) heartbeat.refresh();
    for (const line of lines) spec.onLine?.(line);
    if (isRunning) pauseWhileReaderLags(stream);
  });
  const streams = [subprocess.stdout, subprocess.stderr].flatMap((stream) => stream ?? []);
  for (const stream of streams) log.follow(stream);
  const closed = new Promise((resolve) => subprocess.once('close', resolve));
  return {
    path: log.path,
    async drain(): Promise<string> {
      clearInterval(heartbeat);
      isRunning = false;
      for (const stream of streams) stream.resume();
      // A process that we cannot end may keep the pipes open.
      await Promise.race([closed, sleep(2 * SECOND, undefined, { ref: false })]);
      for (const stream of streams) stream.destroy();
      return log.close();
    },
  };
}

/** Node would otherwise keep in memory all that our own reader has not taken yet. */
async function pauseWhileReaderLags(stream: Readable): Promise<void> {
  const isLagging = () => process.stdout.writableLength + process.stderr.writableLength > MIB;
  if (stream.isPaused() || !isLagging()) return;
  stream.pause();
  while (isLagging()) await sleep(10);
  stream.resume();
}
