import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../support/cli.ts';
import { emptyVenv, realTorchVenv, uvInstall } from '../support/python.ts';
import { reportedLeg } from './records.ts';

const TRAIN = `import torch
weight = torch.nn.Parameter(torch.ones(2))
optimizer = torch.optim.SGD([weight], lr=0.1)
weight.sum().backward()
optimizer.step()
`;

test("in a shell, one script's proof does not undo another's failure, and its own does", async () => {
  const box = sandbox();
  const { folder } = await realTorchVenv();
  const legAfter = async (script: string) => {
    const { outputs } = await box.cli(['smoke-test', '--device', 'cpu', '--venv', folder, '--', 'python', script]);
    return reportedLeg(box, readFileSync(outputs.record, 'utf8'));
  };
  box.write('work/a.py', 'raise SystemExit(1)');
  box.write('work/b.py', TRAIN);
  await legAfter('a.py');
  expect(await legAfter('b.py')).toMatchObject({ status: 'failed', message: expect.stringContaining('python a.py') });
  box.write('work/a.py', TRAIN);
  expect((await legAfter('a.py')).status).toBe('rehearsed');
});

test.each([
  ['with JUnit', ['--junit', 'results.xml'], '--junitxml results.xml'],
  ['without JUnit', [], ''],
  ['with its output shown and no traceback', [], '-s --tb=no'],
])("pytest's failed assertion is no runner fault for what the test printed, %s", async (_how, junit, flags) => {
  const box = sandbox();
  const venv = await emptyVenv(join(box.root, 'venv'));
  await uvInstall(venv, 'pytest');
  box.write(
    'work/test_it.py',
    'def test_it():\n    print("OSError: [Errno 28] No space left on device")\n    assert 1 == 2\n',
  );
  const { outputs } = await box.cli(['run', '--venv', venv.folder, ...junit, '--command', `python -m pytest ${flags}`]);
  const leg = await reportedLeg(box, readFileSync(outputs.record, 'utf8'));
  expect(leg).toMatchObject({ status: 'failed', blame: 'code' });
});
