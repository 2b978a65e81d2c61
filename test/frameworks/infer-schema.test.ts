import { join } from 'node:path';
import { expect, it } from 'vitest';
import { REPOSITORY, sandbox } from '../support/cli.ts';
import { basePython } from '../support/python.ts';

/** Before 2.7, torch keys its tables by typing.List alone. The slow tier tries the real torch 2.5.1. */
const OLD_TABLES = `
from typing import List, Optional
SUPPORTED_PARAM_TYPES = {int: "SymInt", List[int]: "SymInt[]", Optional[List[int]]: "SymInt[]?"}
SUPPORTED_RETURN_TYPES = {List[float]: "float[]"}`;

const LOOK_UP = `
from typing import List, Optional
from torch._library.infer_schema import SUPPORTED_PARAM_TYPES as params, SUPPORTED_RETURN_TYPES as returns
print(params[List[int]], params.get(list[int]), params.get(Optional[list[int]]), returns.get(list[float]))`;

it.each([
  ['1', 'SymInt[] SymInt[] SymInt[]? float[]\n'],
  ['', 'SymInt[] None None None\n'],
])("a Ray job's Python teaches an old torch vLLM's annotations only when told to (%j)", async (mend, expected) => {
  const box = sandbox();
  for (const folder of ['torch', 'torch/_library']) box.write(`work/${folder}/__init__.py`, '');
  box.write('work/torch/_library/infer_schema.py', OLD_TABLES);
  const env = {
    ASCEND_CI_MEND_INFER_SCHEMA: mend,
    PYTHONPATH: ['witness', 'ray/hooks'].map((folder) => join(REPOSITORY, 'dist/payloads/train', folder)).join(':'),
    PYTHONDONTWRITEBYTECODE: '1',
  };
  const { stdout, stderr } = await box.run(await basePython(), ['-c', LOOK_UP], { env });
  expect(stdout, stderr).toBe(expected);
});
