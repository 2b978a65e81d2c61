"""What the witness's sitecustomize shares with that of Ray's hooks. Every Python loads it, so it imports little."""

from __future__ import annotations

import importlib.util
import sys
from importlib.machinery import ModuleSpec, PathFinder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Callable, Sequence

_actions: dict[str, list[Callable[[ModuleType], object]]] = {}


class _AfterImport:
    """An import finder that lets the real one find a module, and runs the module's actions once it has loaded."""

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in _actions else None
        if spec is None or spec.loader is None:
            return None
        execute = spec.loader.exec_module

        def execute_and_act(module: ModuleType) -> None:
            execute(module)
            for action in _actions[name]:
                action(module)

        vars(spec.loader)["exec_module"] = execute_and_act
        return spec


def after_import(name: str, action: Callable[[ModuleType], object]) -> None:
    if not _actions:
        sys.meta_path.insert(0, _AfterImport())
    _actions.setdefault(name, []).append(action)
    if sys.modules.get(name):
        action(sys.modules[name])


def load_from(folders: list[str], name: str) -> None:
    """Runs the first module of that name in those folders, if there is one, in place of any that is loaded."""
    spec = PathFinder.find_spec(name, folders)
    if spec is not None and spec.loader is not None:
        sys.modules[name] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
