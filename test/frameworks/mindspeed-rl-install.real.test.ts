import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { mustRun, sandbox } from '../support/cli.ts';
import { copyOfVenv, realTorchVenv, versionsIn } from '../support/python.ts';
import { mirror, setUp, statesIn } from './mindspeed-rl-mirror.ts';
import { STAND_IN } from './stand-in.ts';

it("MindSpeed-RL is assembled around a checkout, at its own guide's commits, without writing into it", async () => {
  const box = sandbox();
  const venv = await copyOfVenv(await realTorchVenv(), join(box.root, 'venv'));
  await mirror(box);
  cpSync(STAND_IN, box.work, { recursive: true });
  // Upstream pins this av, which PyPI no longer has.
  box.write('work/requirements.txt', 'omegaconf\nav==14.3.0\n');
  box.write('work/docs/install_guide.md', 'cd MindSpeed-LLM\ngit checkout later  # bumped\ncp -r mindspeed_llm ..\n');
  const listing = () => mustRun('find', [box.work]);
  const before = await listing();
  await setUp(box, venv.folder, '--source-dir', '.', '--framework-version', '2.3.0');
  expect(await listing()).toBe(before);
  expect(await statesIn(box, venv.python)).toBe('checkout pinned pinned later');
  expect((await versionsIn(venv.python)).av).toMatch(/^14\.[23]\./);
});
