"""Applies verl's NPU patches to transformers, as each of its workers will. It needs neither CANN nor a card."""

from __future__ import annotations

import builtins
import importlib.util
from collections.abc import Callable
from typing import Any
from unittest.mock import MagicMock

MODULE = "verl.models.transformers.npu_patch"


def import_without_torch_npu(name: str, *args: Any, **kwargs: Any) -> Any:
    return MagicMock() if name.partition(".")[0] == "torch_npu" else builtins.__import__(name, *args, **kwargs)


def errors_of(attempt: Callable[[], object]) -> list[str]:
    try:
        attempt()
    except Exception as error:
        return [f"{type(error).__name__}: {error}"]
    return []


def probe() -> list[str]:
    """The errors that verl would log and carry on from."""
    try:
        spec = importlib.util.find_spec(MODULE)
    except ModuleNotFoundError:
        return []
    if spec is None or (loader := spec.loader) is None:
        return []
    module = importlib.util.module_from_spec(spec)
    # Only this module gets the stand-in: transformers would take one in sys.modules for the real torch_npu.
    vars(module)["__builtins__"] = {**vars(builtins), "__import__": import_without_torch_npu}
    errors = errors_of(lambda: loader.exec_module(module))
    # Before 0.9 the import itself patches.
    for model, patch in getattr(module, "NPU_PATCHES", {}).items():
        errors += [f"{model}: {error}" for error in errors_of(patch)]
    return errors
