import { expect, test } from 'vitest';
import { REPOSITORY, sandbox } from '../support/cli.ts';
import { basePython, buildOnce, testUv } from '../support/python.ts';
import { trainingVenv } from './support.ts';

test("the witness's pytest unit tests pass, on the real torch", async () => {
  const install = '"$2" pip install -q --python "$3" --target "$1" pytest';
  const PYTHONPATH = await buildOnce('pytest', install, [await testUv(), await basePython()]);
  const { python } = await trainingVenv();
  const { code, output } = await sandbox().run(python, ['-m', 'pytest', '-q'], {
    cwd: REPOSITORY,
    env: { PYTHONPATH, PYTHONDONTWRITEBYTECODE: '1' },
  });
  expect(code, output).toBe(0);
});
