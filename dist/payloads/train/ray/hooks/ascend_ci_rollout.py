"""Prints how far a rollout engine's log-probabilities are from the trainer's, for src/train/rollout/figures.ts."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Sequence

MARKER = "ascend-ci rollout sums:"


def _sum(values: Iterable[float]) -> float | None:
    total = sum(values)
    return total if math.isfinite(total) else None


def report(
    step: int, engine: Sequence[float], actor: Sequence[float], reference: Sequence[float] | None = None
) -> None:
    """Takes one log-probability for each sampled token. The actor's must be from before the step's update."""
    pairs = list(zip(engine, actor))
    sums = {
        "actor": _sum(actor),
        "actorSquares": _sum(value * value for value in actor),
        "logProbDiff": _sum(abs(own - other) for own, other in pairs),
        # A broken engine may give any number, and exp() raises on a large one.
        "probDiff": _sum(abs(math.exp(min(own, 0)) - math.exp(min(other, 0))) for own, other in pairs),
    }
    if reference is not None:
        sums["referenceDiff"] = _sum(abs(own - other) for own, other in zip(engine, reference))
    print(MARKER, json.dumps({"step": step, "tokens": len(pairs), "sums": sums}), flush=True)
