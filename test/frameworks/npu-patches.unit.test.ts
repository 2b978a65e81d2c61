import { expect, test } from 'vitest';
import { watchingPatches } from '../../src/frameworks/verl/npu-patches.ts';

const WORKER = '\x1b[36m(WorkerDict pid=4021)\x1b[0m WARNING:2026-05-01 10:00:00,000:';
const ALL = `${WORKER}Failed to apply NPU patches: No module named 'transformers.models.qwen3_5'\x1b[0m`;

/** A step whose trainer prints the lines and ends well. */
async function train(lines, allow = []) {
  const [warnings, heard] = [[], []];
  const request = { job: { warning: (text) => warnings.push(text) }, allow };
  const plan = { run: (session) => session.launch({ onLine: (line) => heard.push(line) }) };
  await watchingPatches(request, plan).run({ launch: async ({ onLine }) => lines.forEach(onLine) });
  expect(heard).toEqual(lines);
  return warnings;
}

test('a step without the patches fails, or warns if that is allowed', async () => {
  await expect(train(['step:1', ALL])).rejects.toMatchObject({
    message: expect.stringMatching(/No module named 'transformers.models.qwen3_5'\.$/),
    details: { cause: 'npu-patches-failed' },
  });
  expect(await train([ALL], ['npu-patches-failed'])).toEqual([expect.stringContaining('`allow` makes a warning')]);
});

test.each(['Failed to apply qwen3_5 patches: no attribute forward', 'Failed to apply patches for 2 model(s)'])(
  'from verl 0.9, "%s" is a warning',
  async (line) => expect(await train([WORKER + line])).toEqual([expect.stringContaining(line)]),
);

test('patches that were applied are no news', async () => {
  expect(await train([`${WORKER}Applied NPU patches for FSDP backend`])).toEqual([]);
});
