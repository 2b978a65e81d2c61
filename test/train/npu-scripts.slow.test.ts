import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readyNpuHost } from '../support/npu-sim.ts';
import { SCRIPTS, UNTIL_PROOF } from './support.ts';

async function gate(command: string, ...args: string[]) {
  const { smokeTest } = await readyNpuHost();
  return smokeTest(['--command', command, ...UNTIL_PROOF, ...args], { env: { S: join(SCRIPTS, 'npu') } });
}
const onTwo = (command: string, ...args: string[]) => gate(command, '--device-count', '2', ...args);

test("a step's time includes the work that it left queued on the device", async () => {
  const { outputs, stderr } = await gate('python $S/queued_work.py', '--steps', '3');
  expect(outputs.verdict, stderr).toBe('passed');
  const took = Number([...stderr.matchAll(/the step took ([\d.]+) s/g)][2][1]);
  expect(outputs.metrics['step-seconds']).toBeGreaterThan(took / 2);
});

test('two ranks on one card are not two devices', async () => {
  const { outputs, stderr } = await onTwo('torchrun $S/classifier.py');
  expect(outputs.error, stderr).toMatchObject({ cause: 'missing-ranks', fix: expect.stringContaining('set_device') });
  expect(outputs.error.message).toContain('2 ranks shared 1 card');
});

test('two ranks that each see one card, and call it npu:0, are', async () => {
  const { outputs, stderr } = await onTwo('torchrun $S/classifier.py own-card');
  expect(outputs.verdict, stderr).toBe('passed');
});

test('DDP with transfer_to_npu, a fused optimizer and a scaler passes, and its fall-back is listed', async () => {
  const command = 'torchrun $S/classifier.py ddp transfer fused scaler fallback';
  const { outputs, stderr } = await onTwo(command, '--seed', '1');
  expect(outputs, stderr).toMatchObject({ verdict: 'passed', metrics: { ranks: 2 } });
  expect(outputs.metrics['cpu-fallbacks']).toEqual([expect.stringContaining('bessel_j0')]);
  const again = await onTwo(command, '--seed', '1', '--baseline', outputs.trace, '--tolerance', 'exact, cpu-fallbacks');
  expect(again.outputs.verdict, again.stderr).toBe('passed');
});

test('a model left on the CPU fails although its loss is on the NPU; weights that are streamed there pass', async () => {
  const forgotten = await gate('python $S/weights_on_cpu.py forgotten');
  expect(forgotten.outputs.error?.cause, forgotten.stderr).toBe('wrong-device');
  const streamed = await gate('python $S/weights_on_cpu.py streamed');
  expect(streamed.outputs.verdict, streamed.stderr).toBe('passed');
});

test("a hung collective shows each rank's own line first, and none of ours", async () => {
  // The deadline must fall after the ranks have met, however slow this machine is.
  for (let minutes = 0.4; ; minutes *= 2) {
    const { outputs, stderr } = await onTwo('torchrun $S/mistakes.py hang', '--timeout-minutes', `${minutes}`);
    expect(outputs.verdict).toBe('failed');
    if (!stderr.includes('Rank 1 was here')) continue;
    expect(outputs.error.cause).toBe('timeout');
    expect(stderr).toMatch(/Rank 0 was here.*\n.*mistakes\.py", line \d+/);
    expect(stderr).toMatch(/Rank 1 was here.*\n.*mistakes\.py", line \d+/);
    expect(stderr).not.toContain('ascend_ci_');
    return;
  }
}, 900_000);

test.each([
  ['torchrun $S/classifier.py ddp forget', 'HCCL function error'],
  ['python $S/mistakes.py oom', 'npu-out-of-memory'],
  ['python $S/mistakes.py index', 'invalid-device-id'],
  ['python $S/mistakes.py mixed', 'tensor-on-wrong-device'],
  ['python $S/mistakes.py fork', 'fork-after-npu-init'],
  ['python $S/mistakes.py cpu-collective', 'device type cpu'],
])('%s fails, and says %s', async (command, said) => {
  const { outputs, stderr } = await onTwo(command);
  expect(outputs.verdict, stderr).toBe('failed');
  expect(JSON.stringify(outputs.error)).toContain(said);
});
