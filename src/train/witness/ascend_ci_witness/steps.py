"""Finds the trainer's whole steps among the calls of its optimizers.

A trainer such as DeepSpeed calls its optimizer once for each parameter group, or not at all on an overflow, and
gathers the new weights afterwards. A step is over when the outermost step() returns, or the next backward pass begins.
"""

from __future__ import annotations

import inspect
import threading
import weakref
from typing import Any, Protocol

import torch

from .frames import stack
from .losses import Losses
from .patching import Isolator, with_subclasses, wrap
from .update import Update


class Listener(Protocol):
    def on_backward(self, roots: list[Any], is_nested: bool) -> None: ...
    def has_gradients(self) -> bool: ...
    def on_update_begins(self, optimizer: Any) -> Update: ...
    def on_update_ends(self, update: Update, has_closure: bool) -> None: ...
    def on_redundant(self, optimizer: Any) -> None:
        """Its work is measured as part of another optimizer's."""

    def on_step(self, updates: dict[Any, list[Update]]) -> None:
        """By optimizer. One without updates was skipped for an overflow."""


class _Call:
    def __init__(self, optimizer: Any, update: Update | None) -> None:
        self.optimizer, self.update = optimizer, update
        self.backward_passes = 0


class _ThreadState(threading.local):
    def __init__(self) -> None:
        self.calls: list[_Call] = []
        self.outer_steps = 0
        self.updates: dict[Any, list[Update]] = {}


def _is_inside_step(optimizer: Any) -> bool:
    return any("step" in frame.f_code.co_name and frame.f_locals.get("self") is optimizer for frame in stack())


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, (list, tuple)) else [] if value is None else [value]


def may_wrap_optimizer(kind: type) -> bool:
    has_step = any(inspect.isfunction(vars(base).get("step")) for base in kind.__mro__)
    return has_step and not any(word in base.__name__ for base in kind.__mro__ for word in ("Scheduler", "GradScaler"))


def _optimizers_in(holder: Any) -> list[Any]:
    values = list(getattr(holder, "__dict__", {}).values())
    return [value for value in values if issubclass(type(value), torch.optim.Optimizer)]


class StepFinder:
    def __init__(self, optimizer_module: Any, listener: Listener, isolator: Isolator, losses: Losses) -> None:
        self._listener, self._isolator, self._losses = listener, isolator, losses
        self._state = _ThreadState()
        self._backward_depth = 0
        self._wrapped: set[type] = set()
        self._delegating: weakref.WeakSet[Any] = weakref.WeakSet()
        self._calls_seen = 0
        self.has_scaler = False
        optimizer_module.register_optimizer_step_pre_hook(isolator(self._before_call))
        optimizer_module.register_optimizer_step_post_hook(isolator(self._after_call))
        wrap(torch.autograd, "backward", self._around_backward)
        for scaler in with_subclasses(getattr(torch.amp, "GradScaler", None) or torch.cuda.amp.GradScaler):
            if "step" in vars(scaler):
                wrap(scaler, "step", self._around_scaled_step)

    def wrap_outer_steps(self, candidates: list[Any]) -> None:
        """Of the objects that have a step(), those that hold an optimizer or pass for one."""
        for holder in candidates:
            kind = type(holder)
            passes_for_one = hasattr(kind, "zero_grad") and not issubclass(kind, torch.nn.Module)
            is_hooked_by_torch = getattr(kind.step, "hooked", False)
            if kind not in self._wrapped and not is_hooked_by_torch and (passes_for_one or _optimizers_in(holder)):
                self._wrapped.add(kind)
                if inspect.isfunction(inspect.getattr_static(kind, "step")):
                    wrap(kind, "step", self._around_outer_step)

    def _running_calls(self) -> list[_Call]:
        """A step that raised never fired its second hook."""
        self._state.calls = [call for call in self._state.calls if _is_inside_step(call.optimizer)]
        return self._state.calls

    def _before_call(self, optimizer: Any, args: Any, kwargs: Any) -> None:
        self._calls_seen += 1
        calls = self._running_calls()
        # A subclass that calls its parent fires the hooks twice, as does an optimizer built around another.
        outer = next((call for call in calls if call.update), None)
        if outer and outer.update and outer.optimizer is not optimizer:
            if outer.update.gradient_norm == 0:  # it hands the gradients to the inner one
                self._delegating.add(outer.optimizer)
                self._listener.on_redundant(outer.optimizer)
                outer.update = None
                outer = None
            else:
                self._listener.on_redundant(optimizer)
        is_measured = outer is None and optimizer not in self._delegating
        calls.append(_Call(optimizer, self._listener.on_update_begins(optimizer) if is_measured else None))

    def _after_call(self, optimizer: Any, args: Any, kwargs: Any) -> None:
        calls = self._state.calls
        while calls:
            call = calls.pop()
            if call.optimizer is optimizer:
                if call.update:
                    self._listener.on_update_ends(call.update, any(map(callable, (*args[1:], *kwargs.values()))))
                    self._state.updates.setdefault(optimizer, []).append(call.update)
                break
        self._end_step_unless_enclosed()

    def _end_step_unless_enclosed(self) -> None:
        if self._state.outer_steps == 0 and not self._running_calls():
            self._end_step()

    def _end_step(self) -> None:
        updates, self._state.updates = self._state.updates, {}
        if updates:
            self._listener.on_step(updates)

    def _around_outer_step(self, step: Any, holder: Any, /, *args: Any, **kwargs: Any) -> Any:
        calls_seen = self._calls_seen
        self._isolator(self._read_loss_scale)(holder)
        self._state.outer_steps += 1
        try:
            result = step(holder, *args, **kwargs)
        finally:
            self._state.outer_steps -= 1
        has_overflowed = self._calls_seen == calls_seen and getattr(holder, "__dict__", {}).get("overflow")
        self._isolator(self._after_outer_step)(_optimizers_in(holder)[:1] if has_overflowed else [])
        return result

    def _read_loss_scale(self, holder: Any) -> None:
        """As DeepSpeed and Megatron give it."""
        kind = type(holder)
        if hasattr(kind, "get_loss_scale") or hasattr(kind, "loss_scale"):
            scale = holder.get_loss_scale() if hasattr(kind, "get_loss_scale") else getattr(holder, "loss_scale", None)
            if isinstance(scale, (int, float, torch.Tensor)):
                self._losses.scale = float(scale) or 1.0
                self.has_scaler |= self._losses.scale != 1

    def _around_scaled_step(self, step: Any, scaler: Any, /, optimizer: Any, *args: Any, **kwargs: Any) -> Any:
        """A scaler that finds an overflow never calls the optimizer, so no hook would tell of it."""
        if not scaler.is_enabled():
            return step(scaler, optimizer, *args, **kwargs)
        calls_seen = self._calls_seen
        self._losses.scale, self.has_scaler = scaler.get_scale() or 1.0, True
        result = step(scaler, optimizer, *args, **kwargs)
        if self._calls_seen == calls_seen:
            self._isolator(self._after_outer_step)([optimizer])
        return result

    def _after_outer_step(self, skipped: list[Any]) -> None:
        for optimizer in skipped:
            self._calls_seen += 1
            self._state.updates.setdefault(optimizer, [])
        self._end_step_unless_enclosed()

    def _around_backward(self, backward: Any, /, tensors: Any, *args: Any, **kwargs: Any) -> Any:
        gradients = args[0] if args else kwargs.get("grad_tensors")
        self._isolator(self._before_backward)(_as_list(tensors), _as_list(gradients))
        self._backward_depth += 1
        try:
            return backward(tensors, *args, **kwargs)
        finally:
            self._backward_depth -= 1

    def _before_backward(self, roots: list[Any], gradients: list[Any]) -> None:
        roots = [root for root in roots if isinstance(root, torch.Tensor)]
        # Activation checkpointing runs backward passes of its own inside the script's.
        is_nested = self._backward_depth > 0
        if not is_nested:
            self._end_step()
            calls = self._running_calls()
            with self._isolator.measuring():
                self._losses.may_be_stale |= self._losses.are_pending and not self._listener.has_gradients()
                self._losses.add(roots, gradients, is_repeat=any(call.backward_passes for call in calls))
            for call in calls:
                call.backward_passes += 1
        self._listener.on_backward(roots, is_nested)
