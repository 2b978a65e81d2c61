import { setTimeout as sleep } from 'node:timers/promises';
import * as core from '@actions/core';
import { distance } from 'fastest-levenshtein';
import { allInputs, type Command, RUNNER_INPUTS } from '../commands/definition.ts';
import { BadInput, messageOf } from '../system/failure.ts';
import { randomId } from '../system/files.ts';
import { causeLine } from '../system/job/record.ts';
import { handToRunner } from '../system/job/runner-temp.ts';
import { inContainer } from '../system/machine.ts';
import { releaseHeldLocks } from '../system/process/holder.ts';
import { endNotedTrees } from '../system/process/process-tree.ts';
import { childNotesFolder } from '../system/process/tree-note.ts';
import { secretsIn } from '../system/text/mask.ts';
import { SECOND } from '../system/text/units.ts';
import { inertLine } from './output.ts';
import { ensureHome, runCommand } from './run-command.ts';
import { type JobHost, RunningJob } from './running-job.ts';
import { keepDiskBounded } from './upkeep.ts';

const log = (text: string) => void process.stdout.write(inertLine(text));

const workflowHost: JobHost = {
  kind: 'action',
  verbose: core.isDebug(),
  log,
  print: log,
  annotate: (level, text) => (level === 'warning' ? core.warning(text) : core.notice(text)),
  startGroup: core.startGroup,
  endGroup: core.endGroup,
  exportVariable: core.exportVariable,
  changePath({ prepend, remove }) {
    const path = process.env.PATH;
    // The runner puts the last line first.
    for (const folder of prepend.toReversed()) core.addPath(folder);
    // `addPath` has prepended to our own PATH once more.
    process.env.PATH = path;
    // GITHUB_PATH cannot remove, but in a container the front entries must do: Docker steps ignore an exported PATH,
    // and in Kubernetes steps it overrides GITHUB_PATH for the rest of the job.
    if (remove.length > 0 && !inContainer()) core.exportVariable('PATH', path);
  },
};

/** The main step of an action. Returns the exit code. */
export async function runAction(command: Command): Promise<number> {
  ensureHome();
  const { given, mistake } = takeInputs(command);
  const runnerSettings = Object.entries(process.env).filter(([name]) => name.startsWith('ASCEND_CI_'));
  for (const [, text] of [...given, ...runnerSettings]) secretsIn(text ?? '').forEach(core.setSecret);

  const stepId = randomId();
  const { exitCode, error } = await runCommand(workflowHost, {
    command,
    stepId,
    given,
    rest: [],
    mistake,
    onStart(jobFolder) {
      core.saveState('stepId', stepId);
      core.saveState('jobFolder', jobFolder);
    },
    onEnd(outputs, _succeeded, storeUse) {
      core.saveState('storeUse', storeUse);
      for (const [name, value] of Object.entries(outputs)) core.setOutput(name, value);
    },
  });
  if (error) core.error(`${error.message}\nFix: ${error.fix}`, { title: causeLine(error) });
  return exitCode;
}

/** Moves the inputs out of the environment, which children inherit. */
function takeInputs(command: Command): { given: Map<string, string>; mistake?: BadInput } {
  const known = Object.keys({ ...allInputs(command), ...RUNNER_INPUTS });
  const given = new Map<string, string>();
  let mistake: BadInput | undefined;
  for (const [variable, value = ''] of Object.entries(process.env)) {
    if (!variable.startsWith('INPUT_')) continue;
    const name = variable.slice('INPUT_'.length).toLowerCase();
    if (known.includes(name)) {
      given.set(name, value);
      delete process.env[variable];
      continue;
    }
    // The runner only warns of a misspelt input, and the job would pass on another stack than the one meant.
    // An INPUT_ variable that resembles no input may be the user's own.
    const suggestion = known.find(
      (input) => distance(name.replaceAll('_', '-'), input) <= Math.floor(input.length / 6),
    );
    if (suggestion && value !== '')
      mistake ??= new BadInput(`${command.name} has no input ${name}.`, `Did you mean ${suggestion}?`);
  }
  return { given, mistake };
}

// After a cancellation the runner allows all post steps together as little as 45 s.
const POST_DEADLINE = 30 * SECOND;

/** Ends what the main step left behind. It warns, and never fails the job. */
export async function runPostStep(command: Command): Promise<void> {
  const [stepId, folder] = [core.getState('stepId'), core.getState('jobFolder')];
  if (!stepId || !folder) return;
  ensureHome();
  const job = new RunningJob(workflowHost, folder, stepId, AbortSignal.timeout(POST_DEADLINE));
  const warn = (error: unknown) => job.warning(`Cleaning up after ${command.name}: ${messageOf(error)}`);

  const cleanUp = async () => {
    // In a container job a cancellation never reaches the main step, so its children may still hold the NPU.
    const leftovers = await endNotedTrees(childNotesFolder(job), 3 * SECOND);
    if (leftovers > 0) job.info(`Ended what ${command.name} had left running.`);
    await command.post?.(job, job.record.read().steps.find(({ id }) => id === stepId)?.outputs ?? {});
  };
  const deadline = sleep(POST_DEADLINE, 'overdue');
  if ((await Promise.race([cleanUp().catch(warn), deadline])) === 'overdue')
    warn('it took too long, and was given up.');
  await releaseHeldLocks(job).catch(warn);
  handToRunner(folder);
  // What is not removed in time is left to the next job.
  const storeUse = core.getState('storeUse');
  if (storeUse) await Promise.race([keepDiskBounded(job, JSON.parse(storeUse)), deadline]);
}
