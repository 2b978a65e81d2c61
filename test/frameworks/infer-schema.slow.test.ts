import { join } from 'node:path';
import { expect, it } from 'vitest';
import { sandbox } from '../support/cli.ts';
import { isolatedNetwork } from '../support/isolated-network.ts';
import { canIsolateNetwork } from '../support/namespaces.ts';
import { copyOfVenv, realTorchVenv, uvInstall } from '../support/python.ts';
import { assembleByHand } from './stand-in.ts';

/** An operator annotated as vLLM's are. */
const OPERATOR = `
import torch
from typing import Optional
def matmul(x: torch.Tensor, block_size: list[int], shape: Optional[list[int]] = None) -> torch.Tensor: ...
print("schema", torch.library.infer_schema(matmul, mutates_args=[]))
`;

it.skipIf(!canIsolateNetwork)(
  "lets the real torch 2.5.1 describe vLLM's operators, in the driver and the workers",
  async () => {
    const box = sandbox();
    const venv = await copyOfVenv(await realTorchVenv('ray[default]', 'hydra-core'), join(box.root, 'venv'));
    // It loads against the newer torch's CUDA libraries, which saves gigabytes.
    await uvInstall(venv, '--no-deps', 'torch==2.5.1', 'sympy==1.13.1');
    expect((await box.run(venv.python, ['-c', OPERATOR])).stderr).toContain(
      'block_size has unsupported type list[int]',
    );

    assembleByHand(box);
    box.write('work/mindspeed_rl/__init__.py', OPERATOR);
    const { outputs, stderr } = await box.cli(
      ['smoke-test', '--framework', 'mindspeed-rl', '--config', 'grpo_tiny', '--device', 'cpu', '--venv', venv.folder],
      await isolatedNetwork(box),
    );
    expect(outputs.verdict, stderr).toBe('rehearsed');
    expect(stderr).toContain('schema (Tensor x, SymInt[] block_size, SymInt[]? shape=None) -> Tensor');
  },
);
