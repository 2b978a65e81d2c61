"""Which part of the step an operator belongs to, and which line of Python asked for it."""

from __future__ import annotations

import re
import threading
from typing import Callable

import torch
from torch.optim.optimizer import register_optimizer_step_post_hook, register_optimizer_step_pre_hook

from ..frames import LIBRARY_FILE, stack
from ..patching import Function, Isolator, wrap
from .proof import Phase

TORCH_FILE = re.compile(r"/(?:torch|torch_npu|ascend_ci_witness|python3[\d.]*(?!.*-packages/))/|^<")


def _current_lines(outer: list[str]) -> list[str]:
    """The script's own line, then the library's line beneath it, if there is one. `outer` stands in for the former."""
    lines: list[str] = []
    for frame in stack():
        file = frame.f_code.co_filename
        if not LIBRARY_FILE.search(file) and not file.startswith("<"):
            return [f"{file}:{frame.f_lineno}", *lines]
        if not lines and not TORCH_FILE.search(file):
            lines.append(f"{file}:{frame.f_lineno}")
    return [*outer[:1], *lines]


class _Thread(threading.local):
    def __init__(self) -> None:
        # The lines that made each autograd node, by the node's number, which each thread counts by itself.
        self.lines: dict[int, list[str]] = {}
        self.is_in_optimizer = False


class Origins:
    def __init__(self, isolator: Isolator, on_training: Callable[[], None]) -> None:
        self._on_training = isolator(on_training)
        self._thread = _Thread()
        # For each running backward pass, the lines of its nodes and of its call. The device's own thread reads them.
        self._backward_passes: list[tuple[dict[int, list[str]], list[str]]] = [(self._thread.lines, [])]
        wrap(torch.autograd, "backward", self._around_backward)
        register_optimizer_step_pre_hook(isolator(lambda *_: self._note_optimizer(True)))
        register_optimizer_step_post_hook(isolator(lambda *_: self._note_optimizer(False)))

    def _note_optimizer(self, is_running: bool) -> None:
        self._thread.is_in_optimizer = is_running
        self._on_training()

    def _around_backward(self, backward: Function, /, *args: object, **kwargs: object) -> object:
        self._on_training()
        self._backward_passes.append((self._thread.lines, self._here()))
        try:
            return backward(*args, **kwargs)
        finally:
            self._backward_passes.pop()

    def _here(self) -> list[str]:
        """On the device's thread, the script is where it called backward()."""
        return _current_lines(self._backward_passes[-1][1])

    def note_operator(self) -> None:
        """Keeps the current lines for the operator's autograd node, which torch made just before this call."""
        node = torch.autograd._get_sequence_nr() - 1
        if node not in self._thread.lines:
            self._thread.lines[node] = self._here()

    def forget(self) -> None:
        self._thread.lines.clear()

    def phase(self) -> Phase:
        if torch._C._current_autograd_node() is not None:
            return "backward"
        # A closure runs the model inside the optimizer's step.
        return "optimizer" if self._thread.is_in_optimizer and not torch.is_grad_enabled() else "forward"

    def lines(self) -> list[str]:
        """The lines that asked for the running operator; for a gradient, those of its forward operator."""
        node = torch._C._current_autograd_node()
        of_nodes, of_call = self._backward_passes[-1]
        is_gradient = node is not None and not torch.is_grad_enabled()  # else a checkpoint is computed again
        lines = of_nodes.get(node._sequence_nr()) if is_gradient else self._here()  # type: ignore[attr-defined]
        return lines or of_call
