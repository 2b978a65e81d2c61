"""Runs in each Python process of a Ray job, after the step witness's sitecustomize and before any other."""

from __future__ import annotations

import importlib.machinery
import importlib.util
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HERE = os.path.dirname(os.path.abspath(__file__))


def _sign_in() -> None:
    """Tells courier.py that this process belongs to our job, and to which node: a cluster may be shared."""
    raylet = os.environ.get("RAY_RAYLET_PID")
    folder = os.path.join(os.path.dirname(HERE), "processes")
    if raylet and os.path.isdir(folder):
        open(os.path.join(folder, f"{raylet}-{os.getpid()}"), "w").close()


def _accept_builtin_lists(supported: dict[Any, str]) -> None:
    """vLLM annotates its operators with list[int]; before 2.7, torch's infer_schema knows only typing.List[int]."""
    import types
    import typing

    def respelt(annotation: Any) -> Any:
        origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
        if origin is typing.Union:
            return typing.Union[tuple(respelt(argument) for argument in arguments)]
        return types.GenericAlias(list, arguments) if origin is list else annotation

    supported.update({respelt(annotation): schema for annotation, schema in supported.items()})


class _InferSchemaWatcher:
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        spec: Any = (
            importlib.machinery.PathFinder.find_spec(name, path) if name == "torch._library.infer_schema" else None
        )
        if spec is None:
            return None
        execute = spec.loader.exec_module

        def execute_and_mend(module: Any) -> None:
            execute(module)
            _accept_builtin_lists(module.SUPPORTED_PARAM_TYPES)
            _accept_builtin_lists(module.SUPPORTED_RETURN_TYPES)

        spec.loader.exec_module = execute_and_mend
        return spec


def _run_next_sitecustomize() -> None:
    entries = [os.path.abspath(entry) for entry in sys.path]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", entries[entries.index(HERE) + 1 :])
    if spec is not None and spec.loader is not None:
        sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)


_sign_in()
if os.environ.get("ASCEND_CI_MEND_INFER_SCHEMA"):
    sys.meta_path.insert(0, _InferSchemaWatcher())
_run_next_sitecustomize()
