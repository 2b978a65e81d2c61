import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Sandbox, sandbox } from '../support/cli.ts';
import { rehearse, SCRIPTS, trainingVenv } from './support.ts';

const offline = (box: Sandbox) => ({
  HF_HUB_OFFLINE: '1',
  HF_HOME: box.folder('hf'),
  HF_HUB_CACHE: undefined,
  MODELSCOPE_CACHE: undefined,
});

test("a name is found in ModelScope's cache with no hub in reach, and its loss is held to expected-loss", async () => {
  const box = sandbox();
  const folder = join(box.home, '.cache/modelscope/hub/models/tiny/Qwen2___5');
  await box.run((await trainingVenv()).python, [join(SCRIPTS, 'save_tiny_model.py'), folder]);
  const { outputs, stderr } = await rehearse(box, ['--model', 'tiny/Qwen2.5', '--expected-loss', '4 +- 0.5'], {
    env: offline(box),
  });
  expect(stderr).toContain(`Found in the cache of ModelScope: ${folder}`);
  // A random model over 256 tokens has a loss near ln 256.
  expect(outputs.error).toMatchObject({
    cause: 'unexpected-loss',
    message: expect.stringMatching(/The loss is 5\.[456]\d+, but 4 ± 0.5/),
  });
});

test('the remains of a cut download are no model, and each hub says why it cannot help', async () => {
  const box = sandbox();
  const remains = 'home/.cache/modelscope/hub/models/tiny/cut';
  for (const name of ['config.json', 'tokenizer.json', 'one.safetensors']) box.write(`${remains}/${name}`, '{}');
  box.write(
    `${remains}/model.safetensors.index.json`,
    '{"weight_map": {"a": "one.safetensors", "b": "two.safetensors"}}',
  );
  const { outputs } = await rehearse(box, ['--model', 'tiny/cut'], { env: offline(box) });
  expect(outputs).toMatchObject({ verdict: 'failed', error: { cause: 'model-download-failed' } });
  expect(outputs.error.message).toMatch(/\nHugging Face: .+\nModelScope: the modelscope package is not installed/);
});

test('a prefix asks one hub only', async () => {
  const box = sandbox();
  box.write(
    'site/modelscope.py',
    'def snapshot_download(name, **options):\n    raise ValueError(name + " is private")\n',
  );
  const { outputs } = await rehearse(box, ['--model', 'modelscope:org/secret'], {
    env: { ...offline(box), PYTHONPATH: box.folder('site') },
  });
  expect(outputs.error.message).toMatch(/downloaded.\nModelScope: org\/secret is private$/);
});
