"""This process's figures for each step. The n-th steps of its optimizers count as one."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass

from . import tensors
from .collectives import CollectiveWatcher
from .observer import Observer, Step
from .optimizers import Progress
from .proof import Measured, Settings, StepFigures, WeightChecksums
from .proof_file import without_none
from .tensors import if_finite
from .update import CHECKSUMS, Update, gradient_norm

FEWEST_STEPS_KEPT, MOST_STEPS_KEPT = 100, 1000


def steps_kept(settings: Settings) -> int:
    return min(max(settings["steps"], FEWEST_STEPS_KEPT), MOST_STEPS_KEPT)


def _norm(so_far: float | None, *norms: float) -> float | None:
    return None if so_far is None else if_finite(math.hypot(so_far, *norms))


@dataclass
class _OptimizerTrace:
    steps: int = 0
    # A digest of the weights that the optimizer began with, unless they are shards.
    start: str | None = None
    moved: float = 0.0


class TraceRecorder(Observer):
    def __init__(self, settings: Settings, collectives: CollectiveWatcher) -> None:
        self._limit, self._collectives = steps_kept(settings), collectives
        self._optimizers: defaultdict[Progress, _OptimizerTrace] = defaultdict(_OptimizerTrace)
        self._steps: dict[int, StepFigures] = {}
        self._weights: dict[int, WeightChecksums] = {}

    def after_step(self, step: Step) -> None:
        own, updates = self._optimizers[step.progress], step.updates
        if own.start is None and updates and not any(update.is_sharded for update in updates):
            samples = [sample for update in updates for sample in update.before]
            own.start = tensors.digest(each[tensors.evenly(each, tensors.VALUES_IN_DIGEST)] for each in samples)
        own.moved = math.hypot(own.moved, *(update.sampled_update_norm for update in updates))
        if step.only_makes_state:
            return
        own.steps += 1
        if own.steps <= self._limit:
            self._add_figures(own.steps, step)
        if own.start is not None and updates:
            self._add_weights(own.steps, own.start, own.moved, updates)

    def _add_figures(self, number: int, step: Step) -> None:
        empty = StepFigures(loss=None, gradientNorm=0, updateNorm=0, tensors=0, seconds=0, peakMemory=0)
        figures, updates = self._steps.setdefault(number, empty), step.updates
        if step.loss is not None:
            figures["loss"] = (figures["loss"] or 0) + step.loss
        figures["gradientNorm"] = _norm(figures["gradientNorm"], gradient_norm(updates) if updates else math.inf)
        figures["updateNorm"] = _norm(figures["updateNorm"], *(update.update_norm for update in updates))
        figures["tensors"] += sum(len(update.with_gradient) for update in updates)
        figures.update({"seconds": max(figures["seconds"], step.facts["seconds"]), "peakMemory": step.peak_memory})

    def _add_weights(self, number: int, start: str, moved: float, updates: list[Update]) -> None:
        zeros = [0.0] * CHECKSUMS
        state = self._weights.setdefault(number, {"start": 0, "before": zeros, "after": zeros, "moved": 0.0})
        state["start"] = (state["start"] + int(start, 16)) % 2**52
        for side in ("before", "after"):
            state[side] = [sum(each) for each in zip(state[side], *(update.checksums[side] for update in updates))]
        state["moved"] = math.hypot(state["moved"], moved)
        if number - 2 > self._limit:  # only the end of a long run is kept
            self._weights.pop(number - 2, None)

    def report(self, measured: Measured) -> None:
        steps: list[StepFigures] = [{**step, "loss": if_finite(step["loss"])} for step in self._steps.values()]
        measured["trace"] = list(map(without_none, steps))
        finite = {n: each for n, each in self._weights.items() if math.isfinite(sum(each["before"] + each["after"]))}
        measured["weights"] = None if self._collectives.ranks_may_differ else finite
