"""Measures each whole step of this process, keeps its proof up to date, and stops it when that is enough."""

from __future__ import annotations

import atexit
import contextlib
import importlib
import json
import os
import sys
import time
import weakref
from typing import Any

import torch

from . import model, npus, outcome
from .collectives import CollectiveWatcher, is_local_sgd
from .frames import variable_names
from .losses import Losses
from .patching import Isolator, wrap
from .placement import Placement
from .progress import Progress, idle_optimizers
from .proof import Proof, present, rank_and_world_size
from .steps import StepFinder, may_wrap_optimizer
from .stopping import Stopper
from .tensors import parameters_of
from .trace import Trace, if_finite
from .unwinding import last_line
from .update import Update

IDLE_STEPS_BORNE = 50
# A generator or a policy often steps once for several steps of its critic, and some optimizers are never used.
STEPS_AWAITING_ANOTHER_OPTIMIZER = 10
# A search of the heap takes tens of milliseconds, and a test suite may make thousands of optimizers.
MOST_SEARCHES = 16


def _is_module(kind: type) -> bool:
    return issubclass(kind, torch.nn.Module)


class Witness:
    def __init__(self, optimizer_module: Any, settings: dict[str, Any]) -> None:
        self._optimizer_module = optimizer_module
        self._placement = Placement(settings["device"], self._weights)
        self._steps: int = settings["steps"]
        self._stops: bool = settings["stops"]
        self._allow: list[str] = settings.get("allow", [])
        self._proof = Proof(settings["folder"])
        self._stopper = Stopper(self._proof)
        self._isolator = Isolator(lambda detail: self._proof.update(fault="witness-error", detail=detail))
        self._optimizers: weakref.WeakKeyDictionary[Any, Progress] = weakref.WeakKeyDictionary()
        self._every_progress: list[Progress] = []  # also of optimizers that are gone
        self._losses = Losses()
        self._trace = Trace(self._steps)
        self._model_check = model.ModelChangeCheck()
        self._allowed: dict[str, int] = {}
        self._reproductions: str | None = settings.get("reproductions")
        self._kernels: Any = None
        self._searches = 0
        self._has_new_optimizer = False
        self._has_seen_backward = False
        self._written_at = 0.0
        # An optimizer that is unpickled, as an argument of a spawned process is, never runs __init__.
        for constructor in ("__init__", "__setstate__"):
            wrap(optimizer_module.Optimizer, constructor, self._around_construction)

    def _around_construction(self, construct: Any, optimizer: Any, /, *args: Any, **kwargs: Any) -> None:
        construct(optimizer, *args, **kwargs)
        is_first = not self._every_progress
        self._progress_of(optimizer)
        if is_first:
            self._isolator(self._start)()

    def _progress_of(self, optimizer: Any) -> Progress:
        if optimizer not in self._optimizers:
            self._optimizers[optimizer] = Progress(optimizer, self._isolator.script_time())
            self._every_progress.append(self._optimizers[optimizer])
            self._has_new_optimizer = True
        return self._optimizers[optimizer]

    def _start(self) -> None:
        """Left until an optimizer exists: by then torch and torch_npu are whole, and this process means to train."""
        self._finder = StepFinder(self._optimizer_module, self, self._isolator, self._losses)
        self._collectives = CollectiveWatcher(self._isolator, self._weights)
        wrap(self._optimizer_module.Optimizer, "zero_grad", self._around_zero_grad)
        wrap(torch.nn.Module, "zero_grad", self._around_zero_grad)
        if os.environ.get("ASCEND_CI_WITNESS_SEED") and not torch.are_deterministic_algorithms_enabled():
            torch.use_deterministic_algorithms(True, warn_only=True)
            # That mode would also fill each new empty tensor with NaN, such as the padding of a gradient buffer.
            with contextlib.suppress(ImportError):
                importlib.import_module("torch.utils.deterministic").fill_uninitialized_memory = False  # type: ignore[attr-defined]
        if self._reproductions:
            from .kernels.checker import KernelChecker

            self._kernels = KernelChecker(
                self._optimizer_module, self._isolator, self._reproductions, self._on_wrong_kernel
            )
        atexit.register(self._isolator(self._at_exit))
        self._proof.begin()

    def _around_zero_grad(self, zero_grad: Any, owner: Any, /, *args: Any, **kwargs: Any) -> Any:
        self._isolator(self._note_zero_grad)(owner)
        return zero_grad(owner, *args, **kwargs)

    def _note_zero_grad(self, owner: Any) -> None:
        if not self._losses.are_pending:
            return
        self._losses.may_be_stale = True
        if len(self._every_progress) == 1:  # with several, the gradients that it drops may be another loss's
            is_module = _is_module(type(owner))
            self._losses.is_stale |= not is_module or set(map(id, self._weights())) <= set(map(id, owner.parameters()))

    def has_gradients(self) -> bool:
        return any(weight.grad is not None for weight in self._weights())

    def _weights(self) -> list[Any]:
        groups = [optimizer for optimizer in list(self._optimizers) if hasattr(optimizer, "param_groups")]
        return [parameter for optimizer in groups for parameter in parameters_of(optimizer)]

    def _search_heap(self) -> list[Any]:
        """Finds what surrounds the optimizers, and returns the model's weights."""
        self._has_new_optimizer, self._searches = False, self._searches + 1
        found = model.live_objects(lambda kind: _is_module(kind) or may_wrap_optimizer(kind) or is_local_sgd(kind))
        self._finder.wrap_outer_steps([each for each in found if may_wrap_optimizer(type(each))])
        self._collectives.ranks_may_differ |= any(map(is_local_sgd, {type(each) for each in found}))
        modules = [each for each in found if _is_module(type(each))]
        weights = model.named_weights(modules, [*self._weights(), *self._model_check.leaves.values()])
        names, variables = {id(weight): name for name, weight in weights.items()}, variable_names()
        for optimizer, progress in list(self._optimizers.items()):
            held = [id(each) for each in parameters_of(optimizer) if each.requires_grad]
            progress.names = {key: names[key] for key in held if key in names}
            progress.label = progress.kind + (f" ({variables[id(optimizer)]})" if id(optimizer) in variables else "")
        return list(weights.values())

    def on_backward(self, roots: list[Any], is_nested: bool) -> None:
        self._collectives.has_fresh_gradients = True
        # A trainer may have wrapped its optimizer since a step that only made the state.
        self._has_new_optimizer |= not self._has_seen_backward
        self._has_seen_backward = True
        with self._isolator.measuring():
            if not self._model_check.is_over:
                nodes = model.nodes_that_take_leaves(roots)
                self._model_check.note_leaves([leaf for leaves in nodes.values() for leaf in leaves], self._weights())
            self._placement.look_for_offloading(roots)
            if self._has_new_optimizer and self._searches < MOST_SEARCHES and not is_nested:
                self._note_start(self._search_heap())

    def _note_start(self, model_weights: list[Any]) -> None:
        if not self._collectives.has_stepped:
            self._proof.note(startingWeights=model.starting_digest(model_weights, self._weights()))

    def on_update_begins(self, optimizer: Any) -> Update:
        self._stopper.wait_if_stopped()  # the script caught its exit, with a bare `except:` for example
        self._progress_of(optimizer).is_redundant = False
        with self._isolator.measuring():
            update = Update(optimizer)
        # What is still queued on the device is the step's own work; only the measuring is left out of its time.
        npus.wait_for_npus(sorted(update.devices))
        with self._isolator.measuring():
            if self._searches == 0:  # the gradients came without a backward pass, or it is still to come
                self._note_start(self._search_heap())
            if self._placement.is_right([update]):
                update.measure_before()
                if self._has_seen_backward:
                    self._model_check.begin(self._weights)
        return update

    def on_update_ends(self, update: Update, has_closure: bool) -> None:
        npus.wait_for_npus(sorted(update.devices))
        if self._placement.is_right([update]):
            with self._isolator.measuring():
                update.measure_after(has_closure)
        self._collectives.has_stepped |= not self._only_makes_state([update])
        self._collectives.has_fresh_gradients = False

    def _only_makes_state(self, updates: list[Update]) -> bool:
        """DeepSpeed and FSDP's checkpoints step once on zeros before the training."""
        return not self._has_seen_backward and outcome.gradient_norm(updates) == 0

    def on_redundant(self, optimizer: Any) -> None:
        self._progress_of(optimizer).is_redundant = True

    def on_step(self, updates: dict[Any, list[Update]]) -> None:
        npus.wait_for_npus([])
        now = self._isolator.script_time()
        with self._isolator.measuring():
            for optimizer, own in updates.items():
                if not self._isolator.has_given_up:
                    self._count_step(self._progress_of(optimizer), own, now)
            self._model_check.note_step([update for own in updates.values() for update in own])
            if self._model_check.missed_steps >= IDLE_STEPS_BORNE and "model-unchanged" not in self._allow:
                self._give_up("model-unchanged")
            if self._kernels:
                self._kernels.end_step(self._has_each_optimizer_trained())
            self._report()

    def _on_wrong_kernel(self) -> None:
        if "wrong-kernel" not in self._allow:
            self._give_up("wrong-kernel")
        self._write()

    def _has_each_optimizer_trained(self) -> bool:
        is_waiting = any(not each.proven and not each.is_redundant for each in self._optimizers.values())
        return self._is_frozen_rank() or self._most_proven() > (STEPS_AWAITING_ANOTHER_OPTIMIZER if is_waiting else 0)

    def _count_step(self, progress: Progress, updates: list[Update], now: float) -> None:
        is_on_device = self._placement.is_right(updates)
        loss = self._losses.take_sum() if is_on_device else None
        findings = outcome.findings(updates, loss, self._finder.has_scaler) if is_on_device else ["wrong-device"]
        result = self._first_not_allowed(findings, progress.seen + 1)
        progress.count(result, updates)
        seconds, progress.step_began = now - progress.step_began, now
        devices = sorted({device for update in updates for device in update.devices})
        memory = npus.peak_memory(devices)
        if not self._only_makes_state(updates):
            self._trace.add(progress, updates, loss, seconds, memory)
        # An optimizer with nothing to do is no fault beside one that trains; one that always overflows is.
        stepping = [each for each in self._optimizers.values() if each.seen]
        is_idle = all(each.idle_in_a_row >= IDLE_STEPS_BORNE for each in stepping) and not self._is_frozen_rank()
        # One that has proven its steps may have converged.
        has_stalled = is_idle and any(each.proven >= self._steps for each in stepping)
        if has_stalled:
            self._proof.note(stalledAfter=max(each.seen - each.idle_in_a_row for each in stepping))
        if (
            (is_idle and not has_stalled)
            or progress.skipped_in_a_row >= IDLE_STEPS_BORNE
            or result not in ("proven", *outcome.IDLE_OUTCOMES)
        ):
            self._give_up(result)
        self._proof.note(lastOutcome=result, peakMemory=memory)
        if updates and (result == "proven" or self._isolator.has_given_up or not self._most_proven()):
            facts = {
                "optimizer": progress.kind,
                "devices": devices,
                "cards": self._placement.cards(devices),
                "dtypes": sorted({dtype for update in updates for dtype in update.dtypes}),
                "gradientNorm": if_finite(outcome.gradient_norm(updates)),
                "loss": if_finite(self._losses.last()) if is_on_device else None,
                "seconds": seconds,
            }
            self._proof.note(step=present(facts))

    def _first_not_allowed(self, findings: list[str], step: int) -> str:
        for finding in findings:
            if finding not in self._allow:
                return finding
            self._allowed.setdefault(finding, step)
        return "proven"

    def _give_up(self, fault: str) -> None:
        self._isolator.has_given_up = True
        self._proof.note(fault=fault)

    def _most_proven(self) -> int:
        return max(progress.proven for progress in self._every_progress)

    def _is_frozen_rank(self) -> bool:
        """Sharding can leave a rank with no weight that is trained."""
        stepping = [progress for progress in self._every_progress if progress.seen]
        return bool(stepping) and all(progress.is_frozen for progress in stepping) and rank_and_world_size()[1] > 1

    def _is_awaited(self, progress: Progress) -> bool:
        patience = IDLE_STEPS_BORNE if progress.skipped_in_a_row else STEPS_AWAITING_ANOTHER_OPTIMIZER
        is_behind = progress.proven < self._steps and not progress.is_redundant
        return is_behind and self._most_proven() < self._steps + patience

    def _report(self) -> None:
        seen = max(progress.seen for progress in self._every_progress)
        is_frozen = self._is_frozen_rank()
        proven = seen if is_frozen else self._most_proven()
        is_waiting = not is_frozen and any(map(self._is_awaited, self._optimizers.values()))
        is_waiting |= self._model_check.is_waiting and "model-unchanged" not in self._allow
        is_done = proven >= self._steps and not is_waiting and not self._isolator.has_given_up
        test_runner = os.environ.get("ASCEND_CI_TEST_RUNNER")
        self._proof.note(seenSteps=seen, provenSteps=proven, isFrozen=is_frozen, done=is_done, testRunner=test_runner)
        is_stoppable = self._stops and test_runner is None
        is_routine = is_done and not is_stoppable and seen > self._trace.limit
        if not is_routine or time.monotonic() - self._written_at > 1:
            self._write()
        if is_done and is_stoppable:
            self._stopper.stop_when_told(seen)

    def _write(self) -> None:
        self._written_at = time.monotonic()
        training = [progress for progress in self._every_progress if progress.proven]
        self._proof.update(
            zeroRateSteps=max((progress.at_zero_rate for progress in training), default=0),
            trace=self._trace.steps(),
            weights=None if self._collectives.ranks_may_differ else self._trace.weights(),
            stepsMissingFromModel=self._model_check.missed_steps,
            withoutGradient=[name for progress in training for name in progress.without_gradient.values()],
            idleOptimizers=idle_optimizers(self._every_progress),
            allowed=self._allowed,
            kernels=self._kernels and self._kernels.facts(),
        )

    def _at_exit(self) -> None:
        if not self._proof.is_ours:
            return
        error = getattr(sys, "last_value", None)
        if error is not None and "ASCEND_CI_TEST_RUNNER" not in os.environ:
            self._proof.note(crash={"line": last_line(error), "at": time.time()})
        elif self._model_check.is_waiting and self._placement.device == "cpu":  # torch_npu may have shut down by now
            self._model_check.look()
        self._write()


def watch(optimizer_module: Any, settings: str) -> None:
    Witness(optimizer_module, json.loads(settings))
