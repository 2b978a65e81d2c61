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
    """Tells node_monitor.py that this process belongs to our job, and to which node: a cluster may be shared."""
    raylet = os.environ.get("RAY_RAYLET_PID")
    folder = os.path.join(os.path.dirname(HERE), "processes")
    if raylet and os.path.isdir(folder):
        open(os.path.join(folder, f"{raylet}-{os.getpid()}"), "w").close()


def _set_up_foreign_worker() -> None:
    """Gives a worker of somebody else's cluster the variables that Ray could not carry, and its own venv on PATH."""
    import json

    with open(os.path.join(HERE, "variables.json"), "rb") as file:
        for name, value in json.load(file).items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value
    if sys.prefix != sys.base_prefix or os.path.isdir(os.path.join(sys.prefix, "conda-meta")):
        os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), *os.get_exec_path()])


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


def _mend_infer_schema(module: Any) -> None:
    _accept_builtin_lists(module.SUPPORTED_PARAM_TYPES)
    _accept_builtin_lists(module.SUPPORTED_RETURN_TYPES)


def _ask_about_a_present_card(module: Any) -> None:
    """verl reads the driver's version from card 1, and raises where there is none. Any card gives the same answer."""
    import re
    import shutil
    import subprocess
    import types

    def run(command: Any, **options: Any) -> Any:
        if command == ["npu-smi", "info", "-t", "board", "-i", "1"]:
            smi = shutil.which("npu-smi") or os.environ["ASCEND_CI_NPU_SMI"]
            listed = subprocess.run([smi, "info", "-l"], capture_output=True, text=True, check=False).stdout
            cards = re.findall(r"NPU ID\s*:\s*(\d+)", listed)
            command = [smi, *command[1:-1], cards[0] if cards else "1"]
        return subprocess.run(command, **options)

    module.subprocess = types.SimpleNamespace(**{**vars(subprocess), "run": run})


class _AfterImport:
    def __init__(self, name: str, mend: Any) -> None:
        self.name, self.mend = name, mend

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        spec: Any = importlib.machinery.PathFinder.find_spec(name, path) if name == self.name else None
        if spec is None:
            return None
        execute = spec.loader.exec_module

        def execute_and_mend(module: Any) -> None:
            execute(module)
            self.mend(module)

        spec.loader.exec_module = execute_and_mend
        return spec


def _run_next_sitecustomize() -> None:
    entries = [os.path.abspath(entry) for entry in sys.path]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", entries[entries.index(HERE) + 1 :])
    if spec is not None and spec.loader is not None:
        sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)


_sign_in()
importlib.import_module("ascend_ci_fast_imports").freeze_imports()
# The variable is removed, so that what the trainer sets for its own children stands.
if os.environ.pop("ASCEND_CI_FOREIGN_WORKER", None):
    _set_up_foreign_worker()
if os.environ.get("ASCEND_CI_HIDE_TORCH_NPU"):
    modules: dict[str, Any] = sys.modules
    modules["torch_npu"] = None
if os.environ.get("ASCEND_CI_MEND_INFER_SCHEMA"):
    sys.meta_path.insert(0, _AfterImport("torch._library.infer_schema", _mend_infer_schema))
if os.environ.get("ASCEND_CI_NPU_SMI"):
    sys.meta_path.insert(0, _AfterImport("verl.utils.device", _ask_about_a_present_card))
if os.path.exists(os.path.join(HERE, "ascend_ci_trainer_hooks.py")):
    for _name, _patch in importlib.import_module("ascend_ci_trainer_hooks").AFTER_IMPORT.items():
        sys.meta_path.insert(0, _AfterImport(_name, _patch))
_run_next_sitecustomize()
