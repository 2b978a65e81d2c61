"""Writes a folder that repeats one call with nothing but torch and torch_npu."""

from __future__ import annotations

import os
import shutil
import sys
import tempfile

import torch

from ..proof_file import rank_and_world_size
from .cpu_check.call import Call
from .proof import Reproduction

HERE = os.path.dirname(os.path.abspath(__file__))
ITEMS_SHOWN = 3


def _describe(value: object) -> str:
    if isinstance(value, torch.Tensor):
        return f"{value.dtype}{list(value.shape)}".replace("torch.", "")
    if not isinstance(value, (list, tuple)):
        return str(value).replace("torch.", "")
    shown = len(value) if all(isinstance(item, int) for item in value) else ITEMS_SHOWN
    more = [f"and {len(value) - shown} more"] if len(value) > shown else []
    return f"[{', '.join([*map(_describe, value[:shown]), *more])}]"


def describe_arguments(call: Call) -> str:
    return ", ".join(f"{name}={_describe(value)}" for name, value in call.arguments.items() if value is not None)


def _storable(call: Call, before: Call) -> dict[str, object]:
    """The arguments, as torch.load takes them with weights_only. A fault may depend on a layout, so that is kept."""
    values = iter(before.tensors())
    torch_npu = sys.modules["torch_npu"]

    def store(value: object) -> object:
        if isinstance(value, (torch.dtype, torch.layout, torch.memory_format)):
            return {"constant": str(value).replace("torch.", "")}
        if not isinstance(value, torch.Tensor):
            return value
        copy = next(values)
        # `out=` may have been resized since.
        layout = value if value.shape == copy.shape else copy
        stored = {"values": copy, "strides": list(layout.stride()), "offset": layout.storage_offset()}
        return {**stored, "format": int(torch_npu.get_npu_format(value))} if value.device.type == "npu" else stored

    arguments = call.map(store).arguments
    return {**arguments, "device": "npu"} if arguments.get("device") else arguments


def save_reproduction(parent: str, call: Call, before: Call, error: str) -> Reproduction:
    """`before` has the values that the tensors of `call` had. Returns the folder, or why there is none."""
    torch_npu = sys.modules["torch_npu"]
    saved = {
        "operator": str(call.operator),
        "arguments": _storable(call, before),
        "error": error,
        "stack": f"{torch_npu.npu.get_device_name()}, torch {torch.__version__}, torch_npu {torch_npu.__version__}",
        "deterministic": torch.are_deterministic_algorithms_enabled(),
        "hf32": {kind: getattr(torch_npu.npu, kind).allow_hf32 for kind in ("conv", "matmul")},
    }
    try:
        # A Ray cluster's other nodes do not have this step's folder.
        parent = parent if os.path.isdir(os.path.dirname(parent)) else tempfile.mkdtemp(prefix="wrong-kernel-")
        os.makedirs(parent, exist_ok=True)
        folder = tempfile.mkdtemp(prefix=f"{call.name.strip('_')}-rank{rank_and_world_size()[0]}-", dir=parent)
        os.chmod(folder, os.stat(parent).st_mode)
        shutil.copy(os.path.join(HERE, "reproduce.py"), folder)
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(os.path.join(HERE, "cpu_check"), os.path.join(folder, "cpu_check"), ignore=ignored)
        torch.save(saved, os.path.join(folder, "call.pt"))
    except (OSError, RuntimeError) as refusal:
        return {"notSaved": str(refusal)}
    return {"reproduction": folder}
