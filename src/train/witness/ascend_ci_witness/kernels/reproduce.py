"""Repeats one operator call on the NPU, and compares it with the CPU in higher precision.

Run `python reproduce.py`. It needs torch and torch_npu, and exits with 1 if the two disagree.
call.pt holds the operator's name and the inputs that it had in the training.
"""

from __future__ import annotations

import importlib
import os
import sys
from typing import TYPE_CHECKING

import torch
import torch_npu

if TYPE_CHECKING:
    from .cpu_check import Call, compare_with_cpu
else:
    from cpu_check import Call, compare_with_cpu

# The formats that are only names for torch's own layout: NCHW, NHWC, ND and NCDHW.
PLAIN_FORMATS = (0, 1, 2, 30)
ALIGNMENT = 512


def restore(stored: object) -> object:
    if not isinstance(stored, dict):
        return stored
    if "constant" in stored:
        return getattr(torch, stored["constant"])
    values = stored["values"]
    if "format" not in stored:
        return values
    if stored["format"] not in PLAIN_FORMATS:
        return torch_npu.npu_format_cast(values.npu(), stored["format"])
    layout = values.shape, stored["strides"], stored["offset"] % ALIGNMENT
    length = 1 + layout[2] + sum(max(size - 1, 0) * stride for size, stride in zip(*layout[:2]))
    memory = values.new_zeros(length)
    memory[torch.arange(length).as_strided(*layout)] = values
    return memory.npu().as_strided(*layout)


def main() -> int:
    saved = torch.load(os.path.join(os.path.dirname(os.path.abspath(__file__)), "call.pt"), weights_only=True)
    library, name, overload = saved["operator"].split(".")
    if not hasattr(getattr(torch.ops, library), name):
        importlib.import_module(library)
    torch_npu.npu.set_device(0)
    torch.use_deterministic_algorithms(saved["deterministic"], warn_only=True)
    for kind, is_allowed in saved["hf32"].items():
        getattr(torch_npu.npu, kind).allow_hf32 = is_allowed

    call = Call(getattr(getattr(getattr(torch.ops, library), name), overload), saved["arguments"]).map(restore)
    before = call.map_tensors(lambda tensor: tensor.to("cpu", copy=True))
    results = [result if result is None else result.cpu() for result in call.results(call.run())]
    error = compare_with_cpu(before, results).error

    print(f"torch.ops.{saved['operator']}")
    print(f"In the training ({saved['stack']}): {saved['error']}.")
    stack = f"{torch_npu.npu.get_device_name()}, torch {torch.__version__}, torch_npu {torch_npu.__version__}"
    print(f"Here ({stack}): {error or 'the NPU agrees with the CPU'}.")
    return 1 if error else 0


if __name__ == "__main__":
    sys.exit(main())
