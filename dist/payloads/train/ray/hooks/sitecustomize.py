"""Runs in each Python process of a Ray job, after the step witness's sitecustomize and before any other."""

from __future__ import annotations

import importlib
import os
import sys

from ascend_ci_imports import after_import, load_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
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


def _accept_builtin_lists(supported: dict[object, str]) -> None:
    """vLLM annotates its operators with list[int]; before 2.7, torch's infer_schema knows only typing.List[int]."""
    import types
    import typing

    def respelt(annotation: object) -> object:
        origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
        if origin is typing.Union:
            return typing.Union[tuple(respelt(argument) for argument in arguments)]
        return types.GenericAlias(list, arguments) if origin is list else annotation

    supported.update({respelt(annotation): schema for annotation, schema in supported.items()})


def _mend_infer_schema(module: ModuleType) -> None:
    _accept_builtin_lists(module.SUPPORTED_PARAM_TYPES)
    _accept_builtin_lists(module.SUPPORTED_RETURN_TYPES)


def _ask_about_a_present_card(module: ModuleType) -> None:
    """verl reads the driver's version from card 1, and raises where there is none. Any card gives the same answer."""
    import re
    import shutil
    import subprocess
    import types

    def run(command: list[str], **options: Any) -> object:
        if command == ["npu-smi", "info", "-t", "board", "-i", "1"]:
            smi = shutil.which("npu-smi") or os.environ["ASCEND_CI_NPU_SMI"]
            listed = subprocess.run([smi, "info", "-l"], capture_output=True, text=True, check=False).stdout
            cards = re.findall(r"NPU ID\s*:\s*(\d+)", listed)
            command = [smi, *command[1:-1], cards[0] if cards else "1"]
        return subprocess.run(command, **options)

    vars(module)["subprocess"] = types.SimpleNamespace(**{**vars(subprocess), "run": run})


_sign_in()
importlib.import_module("ascend_ci_fast_imports").freeze_imports()
# The variable is removed, so that what the trainer sets for its own children stands.
if os.environ.pop("ASCEND_CI_FOREIGN_WORKER", None):
    _set_up_foreign_worker()
if os.environ.get("ASCEND_CI_HIDE_TORCH_NPU"):
    modules: dict[str, Any] = sys.modules
    modules["torch_npu"] = None
if os.environ.get("ASCEND_CI_MEND_INFER_SCHEMA"):
    after_import("torch._library.infer_schema", _mend_infer_schema)
if os.environ.get("ASCEND_CI_NPU_SMI"):
    after_import("verl.utils.device", _ask_about_a_present_card)
if os.path.exists(os.path.join(HERE, "ascend_ci_trainer_hooks.py")):
    for _name, _patch in importlib.import_module("ascend_ci_trainer_hooks").AFTER_IMPORT.items():
        after_import(_name, _patch)
_entries = [os.path.abspath(entry) for entry in sys.path]
load_from(_entries[_entries.index(HERE) + 1 :], "sitecustomize")
