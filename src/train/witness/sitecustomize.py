"""Starts the step witness in each Python process of a smoke test, then hands over to the sitecustomize it hides.

Launchers and Ray start many processes that never train, so nothing is loaded until torch's optimizers are.
"""

from __future__ import annotations

import importlib.machinery
import importlib.util
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any

HERE = os.path.dirname(os.path.abspath(__file__))
OPTIMIZER_MODULE = "torch.optim.optimizer"


def _load(spec: Any) -> Any:
    module = importlib.util.module_from_spec(spec)
    sys.modules[spec.name] = module
    spec.loader.exec_module(module)
    return module


class _OptimizerImportWatcher:
    """An import finder that lets the real one find torch's optimizer module, and acts once that has run."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name != OPTIMIZER_MODULE:
            return None
        spec: Any = importlib.machinery.PathFinder.find_spec(name, path)
        if spec is None:
            return None
        execute = spec.loader.exec_module

        def execute_and_watch(module: ModuleType) -> None:
            execute(module)
            # Loaded by path: the script may have rearranged sys.path by now.
            for own in ("ascend_ci_tensors", "ascend_ci_proof", "ascend_ci_witness"):
                loaded = _load(importlib.util.spec_from_file_location(own, os.path.join(HERE, own + ".py")))
            loaded.watch(module)

        spec.loader.exec_module = execute_and_watch
        return spec


def _run_hidden_sitecustomize() -> None:
    elsewhere = [entry for entry in sys.path if not os.path.isfile(os.path.join(entry, "ascend_ci_witness.py"))]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", elsewhere)
    if spec is not None and spec.loader is not None:
        _load(spec)


if os.environ.get("ASCEND_CI_WITNESS"):
    sys.meta_path.insert(0, _OptimizerImportWatcher())
_run_hidden_sitecustomize()
