"""Reports each step's log-probabilities from verl's trainer.

Every release passes compute_advantage a batch with the engine's, the actor's and the reference model's. verl's own
figures compare probabilities, which hides any fault where the tokens are unlikely, and leave out the reference.
"""

from __future__ import annotations

import functools
import itertools
from typing import Any


def _report_batch(step: int, batch: Any) -> None:
    # Imported here, since every process of the job loads this file.
    from ascend_ci_rollout import report

    names = set(batch.keys())
    if not {"rollout_log_probs", "old_log_probs", "response_mask"} <= names:
        return
    mask = batch["response_mask"].bool()

    def sampled(name: str) -> Any:
        return batch[name][mask].tolist() if name in names else None

    report(step, sampled("rollout_log_probs"), sampled("old_log_probs"), sampled("ref_log_prob"))


def _watch_batches(trainer: Any) -> None:
    compute_advantage, steps = getattr(trainer, "compute_advantage", None), itertools.count(1)
    if compute_advantage is None:
        return  # A later release. The result says that the rollout was not checked.

    @functools.wraps(compute_advantage)
    def report_and_compute(data: Any, *args: Any, **kwargs: Any) -> Any:
        _report_batch(next(steps), data.batch)
        return compute_advantage(data, *args, **kwargs)

    trainer.compute_advantage = report_and_compute


AFTER_IMPORT = {"verl.trainer.ppo.ray_trainer": _watch_batches}
