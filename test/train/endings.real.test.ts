import { readdirSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { isAlive, readJson, Sandbox, sandbox } from '../support/cli.ts';
import { readyNpuHost } from '../support/npu-sim.ts';
import { rankProcesses, rehearse, SCRIPTS, startRehearsal } from './support.ts';

// The long trainings mostly sleep, so their 30 s pass while the other tests run.
const [endlessBox, failedBox, driverBox] = [new Sandbox(), new Sandbox(), new Sandbox()];
let endless: Awaited<ReturnType<typeof startRehearsal>>;
let afterFailure: typeof endless;
let underDriver: typeof endless;
beforeAll(async () => {
  const command = 'torchrun --nproc-per-node 2 "$SCRIPTS/plain.py" --seconds-a-batch 0.3; touch uploaded';
  endless = await startRehearsal(endlessBox, ['--command', command, '--steps', '2']);
  const line = `sh -c 'exit 3' || rc=5; python "$SCRIPTS/plain.py" --seconds-a-batch 1 --batches 34; exit $rc`;
  afterFailure = await startRehearsal(failedBox, ['--command', `bash ${failedBox.write('ci.sh', line)}`]);
  const driver = `import subprocess, sys
commands = ["exit 3", 'python "$SCRIPTS/plain.py" --seconds-a-batch 1 --batches 34']
sys.exit(max(subprocess.call(command, shell=True) for command in commands))`;
  underDriver = await startRehearsal(driverBox, ['--command', `python ${driverBox.write('ci.py', driver)}`]);
});
afterAll(() => Promise.all([endlessBox.remove(), failedBox.remove(), driverBox.remove()]));

test('a rank that aborts is named with its line, and not the rank that lost it', async () => {
  const command = 'torchrun --nproc-per-node 2 "$SCRIPTS/deaths.py" abort';
  const { outputs, stderr } = await rehearse(sandbox(), ['--command', command]);
  expect(outputs.error, stderr).toMatchObject({ cause: 'rank-died', retry: false });
  expect(outputs.error.message).toMatch(/Rank 1 died of SIGABRT\..*deaths\.py", line \d+ in train/s);
  expect(outputs.error.message).not.toContain('Rank 0');
});

test('at the deadline each rank shows where it waits, also one that handles SIGTERM itself', async () => {
  const command =
    'export LOCAL_RANK=0; for rank in 0 1; do RANK=$rank python "$SCRIPTS/hang.py" & done; RANK=2 python "$SCRIPTS/hang.py" || touch ended-$?';
  // The deadline must fall after all ranks have begun to wait, however slow this machine is.
  for (let minutes = 0.3; ; minutes *= 2) {
    const box = sandbox();
    const { outputs, stderr } = await rehearse(box, ['--command', command, '--timeout-minutes', `${minutes}`]);
    expect(outputs.error?.cause, stderr).toBe('timeout');
    if (readdirSync(box.work).length < 3) continue;
    expect(stderr).toMatch(/Rank 0 was here.*\n.* in waits_for_data\n.* in <module>\n.*Rank 1 was here/);
    expect(stderr).toMatch(/Rank 1 was here.*\n.* in waits_with_own_handler\n.* in <module>/);
    expect(readdirSync(box.work)).not.toContain(`ended-${128 + constants.signals.SIGPWR}`);
    return;
  }
});

test('memory that grows in every step fails on an NPU, and a cache, a bounded buffer or longer batches do not', async () => {
  const { smokeTest } = await readyNpuHost();
  const script = join(SCRIPTS, 'memory.py');
  const { outputs, stderr } = await smokeTest([
    '--command',
    `for how in healthy buffer leak; do python ${script} $how; done`,
  ]);
  expect(outputs.error, stderr).toMatchObject({ cause: 'memory-grows', blame: 'code' });
  expect(outputs.error.message).toMatch(/grows in every step, by about (1\.9|2\.0) MiB/);
});

test('without `until`, ranks that still train long after their proof are stopped, and the result says so', async () => {
  const { outputs, stderr } = await endless.finished;
  expect(outputs, stderr).toMatchObject({ verdict: 'rehearsed', metrics: { ranks: 2 } });
  expect(outputs.metrics.steps).toBeGreaterThan(10);
  expect(readJson(outputs.trace).steps).toHaveLength(2);
  expect(stderr).toMatch(/stopped, at .*plain\.py:\d+\. What follows did not run/);
  expect(stderr.match(/cleans up/g)).toHaveLength(2);
  expect(readdirSync(endlessBox.work)).toEqual([]);
  expect(rankProcesses(stderr).map(isAlive)).toEqual([false, false]);
});

test('a script that has kept a failure for its end is not stopped, whatever program failed', async () => {
  const { outputs, stderr } = await afterFailure.finished;
  expect(outputs.error?.message, stderr).toBe('The command exited with code 5.');
  expect(stderr).toMatch(/failed with exit code 3, so the command is not stopped/);
});

test('nor is a Python driver that has kept one', async () => {
  const { outputs, stderr } = await underDriver.finished;
  expect(outputs.error?.message, stderr).toBe('The command exited with code 3.');
  expect(stderr).toMatch(/failed with exit code 3, so the command is not stopped/);
});
