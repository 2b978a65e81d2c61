import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { oomKills } from '../../src/system/limits.ts';
import { WorkflowJob } from '../support/action.ts';
import { readJson, sandbox, waitFor } from '../support/cli.ts';
import { emptyVenv } from '../support/python.ts';

test.each([
  ['v2', '0::/runner/job', 'cgroup2 cgroup2 rw', 'memory.events'],
  ['v1', '4:memory:/runner/job', 'cgroup cgroup rw,memory', 'memory.oom_control'],
])("the kills of this cgroup are read, and not its neighbours', under %s", (_version, membership, mount, file) => {
  const box = sandbox();
  expect(oomKills(box.root)).toBeUndefined();
  box.write('proc/self/cgroup', `${membership}\n`);
  box.write('proc/self/mountinfo', `30 20 0:26 / /sys/fs/cgroup rw - ${mount}\n`);
  box.write(`sys/fs/cgroup/runner/${file}`, 'oom_kill 9\n');
  box.write(`sys/fs/cgroup/runner/job/${file}`, 'oom_kill_disable 0\noom_kill 2\n');
  expect(oomKills(box.root)).toBe(2);
});

/** A job whose Python has only the names and versions of these packages. */
async function jobWith(...packages: string[]) {
  const box = sandbox();
  const venv = await emptyVenv(join(box.root, 'venv'));
  const metadata = (name: string) => join(venv.sitePackages, `${name}.dist-info`);
  for (const name of packages) mkdirSync(metadata(name));
  const job = new WorkflowJob(box, { VIRTUAL_ENV: venv.folder });
  return { box, job, metadata, train: (command: string) => job.start('smoke-test', { device: 'cpu', command }) };
}

test('a trainer that was killed is blamed on memory only if the counter grew during the job', async () => {
  const { job, train } = await jobWith();
  const { record } = (await train('kill -9 $$').finished).outputs;
  expect((await job.step('diagnose')).outputs.cause).toBe('none');

  const lowered = readJson(record);
  lowered.host.oomKills = (oomKills() ?? 0) - 1;
  writeFileSync(record, JSON.stringify(lowered));
  expect((await job.step('diagnose')).outputs).toMatchObject({ cause: 'host-out-of-memory', blame: 'runner' });
});

test("a failing command's annotation and summary name the root cause, far above the end of its log", async () => {
  const { train } = await jobWith();
  const { code, stdout, summary } = await train("printf 'EJ%s: HCCP failed\\n' 0001; seq 500; exit 1").finished;
  expect(code).toBe(1);
  expect(stdout).toMatch(/^::error title=Cause%3A hccl-stale-process. Blame%3A runner. A re-run may help.::/m);
  expect(summary).toContain('The log shows: EJ0001: HCCP failed');
});

test("a step that hung until it was cancelled is explained from its child's log", async () => {
  const { job, train } = await jobWith();
  const step = train("printf 'EI%s: waiting\\n' 0006; sleep 600");
  await waitFor('the child to write', () => step.output().includes('EI0006'));
  step.child.kill('SIGTERM');
  await step.finished;
  expect((await job.step('diagnose')).outputs.cause).toBe('hccl-peer-timeout');
});

test("a torch that the user's own step replaced is found, and reaches the record", async () => {
  const { job, train, metadata } = await jobWith('torch-2.9.0', 'torch_npu-2.9.0');
  await train('exit 1').finished;
  renameSync(metadata('torch-2.9.0'), metadata('torch-2.5.1'));
  const { outputs } = await job.step('diagnose');
  expect(outputs).toMatchObject({ cause: 'torch-npu-mismatch', message: expect.stringContaining('torch is 2.5.1') });
  expect(readJson(outputs.record).packages.torch).toBe('2.5.1');
});
