import { join } from 'node:path';
import { expect, it } from 'vitest';
import { REPOSITORY, sandbox } from '../support/cli.ts';
import { basePython } from '../support/python.ts';

const SCRIPT = `
import gc, sys, types, weakref
import before_training
print(gc.get_freeze_count() > 100_000)

class Tensor: pass
sys.modules["torch_npu.npu"] = types.SimpleNamespace(_initialized=True)
tensor = Tensor()
tensor.cycle, watcher = tensor, weakref.ref(tensor)
import during_training
del tensor
gc.collect()
print(watcher() is None, gc.callbacks)`;

it("a Ray job's Python freezes what it imports, and nothing once it has opened a device", async () => {
  const box = sandbox();
  for (const name of ['before', 'during']) box.write(`work/${name}_training.py`, 'kept = [[] for _ in range(200_000)]');
  const env = {
    PYTHONPATH: ['witness', 'ray/hooks'].map((folder) => join(REPOSITORY, 'dist/payloads/train', folder)).join(':'),
    PYTHONDONTWRITEBYTECODE: '1',
  };
  const { stdout, stderr } = await box.run(await basePython(), ['-c', SCRIPT], { env });
  expect(stdout, stderr).toBe('True\nTrue []\n');
});
