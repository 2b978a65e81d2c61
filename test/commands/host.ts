import { join } from 'node:path';
import { simulateCann } from '../support/cann.ts';
import { type RunOptions, sandbox } from '../support/cli.ts';
import { replayingSmi } from '../support/npu-smi.ts';
import { pythonVariables, versionsIn } from '../support/python.ts';
import { buildWheel } from '../support/wheels.ts';
import { buildStandInStack } from '../support/wheels-torch.ts';

/** A card, CANN 8.5.0 and 9.1.0 side by side, and a folder that serves a stand-in stack and two releases of `trainer`. */
export async function hostWithTwoCanns() {
  const box = sandbox();
  replayingSmi(box.bin);
  const index = box.folder('index');
  buildStandInStack(index);
  for (const version of ['1.0', '2.0']) buildWheel(index, { name: 'trainer', version });
  const [older, newer] = ['8.5.0', '9.1.0'].map((version) => simulateCann(box.folder('Ascend'), { version }));
  const { PATH, ...python } = await pythonVariables();
  const venv = join(box.root, 'venv');
  Object.assign(box.env, python, {
    PATH: `${box.bin}:${PATH}`,
    ASCEND_CI_CANN_ROOT: newer.prefix,
    ASCEND_CI_INDEX_URL: index,
    ASCEND_CI_VENV: venv,
    ASCEND_CI_LOCK_DIR: box.folder('locks'),
    STAND_IN_NPU_COUNT: '1',
  });
  /** Runs a line of words, which must pass. */
  async function pass(line: string, options?: RunOptions) {
    const result = await box.cli(line.split(' '), options);
    if (result.code !== 0) throw new Error(`${line} failed:\n${result.output}`);
    return result;
  }
  return { box, index, venv, older, newer, pass, installed: () => versionsIn(join(venv, 'bin/python')) };
}

export const TORCH = '--torch-npu-version=2.9.0.post6 --verify=none';
