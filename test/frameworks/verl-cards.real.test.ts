import { join } from 'node:path';
import { expect, test } from 'vitest';
import { simulateCann } from '../support/cann.ts';
import { REPOSITORY, sandbox } from '../support/cli.ts';
import { replayingSmi } from '../support/npu-smi.ts';
import { realTorchVenv, uvInstall } from '../support/python.ts';

const HOOKS = ['witness', 'ray/hooks'].map((folder) => join(REPOSITORY, 'dist/payloads/train', folder)).join(':');

// verl's own __init__ imports Ray and much else that the query does not need.
const ASK = `
import sys, types
sys.path.append(sys.argv[1])
sys.modules["verl"] = types.ModuleType("verl")
sys.modules["verl"].__path__ = [sys.argv[1] + "/verl"]
sys.modules["verl.utils"] = types.ModuleType("verl.utils")
sys.modules["verl.utils"].__path__ = [sys.argv[1] + "/verl/utils"]
from verl.utils.device import get_npu_versions
print(get_npu_versions()[-2])`;

test.each(['0.7.1', '0.9.1'])("verl %s finds the driver's version on a job that has only card 5", async (version) => {
  const box = sandbox();
  const venv = await realTorchVenv();
  const verl = box.folder('verl');
  await uvInstall(venv, '--no-deps', '--target', verl, `verl==${version}`, 'packaging');
  const smi = replayingSmi(box.bin);
  smi.reply('\tTotal Count : 1\n\n\tNPU ID : 5\n\tChip Count : 1\n', 'info -l');
  smi.reply('\tNPU ID : 5\n\tSoftware Version : 25.5.1\n', 'info -t board -i 5');
  const env = { PYTHONPATH: HOOKS, ASCEND_HOME_PATH: simulateCann(box.folder('Ascend')).home };
  const ask = (more = {}) => box.run(venv.python, ['-c', ASK, verl], { env: { ...env, ...more } });

  expect((await ask()).stderr).toMatch(/'-i', '1'\]' returned non-zero/);
  const mended = await ask({ ASCEND_CI_NPU_SMI: join(smi.bin, 'npu-smi') });
  expect(mended.stdout, mended.stderr).toBe('25.5.1\n');
});
