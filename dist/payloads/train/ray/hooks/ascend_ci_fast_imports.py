"""Keeps the garbage collector off what imports create, in each of the many Pythons of a Ray job.

torch, transformers and vLLM leave about a million objects that live as long as the process. Python would search them
again and again while they load, and so would every `gc.collect()` with which a trainer frees the device's memory.
"""

from __future__ import annotations

import gc
import sys

OBJECTS_BETWEEN_COLLECTIONS = 50_000


def _is_importing() -> bool:
    frame = sys._getframe()
    while frame.f_back is not None and not frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame.f_back is not None


def _may_hold_tensors() -> bool:
    """Calls nothing in these modules, which may be half imported."""
    world = getattr(sys.modules.get("torch.distributed.distributed_c10d"), "_world", None)
    return bool(getattr(sys.modules.get("torch_npu.npu"), "_initialized", None) or getattr(world, "default_pg", None))


def freeze_imports() -> None:
    """A frozen cycle is never freed, so this ends when the process opens a device or joins a process group."""
    usual = gc.get_threshold()

    def after_collection(phase: str, _: object) -> None:
        if phase != "stop":
            return
        if _may_hold_tensors():
            gc.callbacks.remove(after_collection)
            gc.set_threshold(*usual)
        elif _is_importing():
            gc.freeze()

    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    gc.callbacks.append(after_collection)
