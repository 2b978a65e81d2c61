from types import SimpleNamespace
from typing import get_args

import pytest
import torch
from ascend_ci_witness.findings import finding_of
from ascend_ci_witness.judge import IDLE_KINDS, MOST_IDLE_STEPS, Judge
from ascend_ci_witness.observer import Step
from ascend_ci_witness.optimizers import Optimizers
from ascend_ci_witness.proof import FindingKind


class Training:
    """Shows a judge steps with the given findings."""

    def __init__(self, steps=1, allow=(), optimizers=1):
        registry = Optimizers()
        self._alive = [torch.optim.SGD([torch.ones(1)]) for _ in range(optimizers)]
        self._progress = [registry.add(optimizer, 0) for optimizer in self._alive]
        self.faults = []
        self.judge = Judge({"steps": steps, "allow": allow}, registry, lambda: self.faults.append(True))

    def step(self, *findings, times=1, optimizer=0, rate=1):
        for _ in range(times):
            updates = [SimpleNamespace(has_zero_rate=rate == 0)]
            self.judge.after_step(Step(self._progress[optimizer], updates, list(findings), None, 0, False, {}))
            self.judge.conclude()
        self.judge.report({})
        return SimpleNamespace(**self.judge.judgement)


def kinds(findings):
    return [finding["kind"] for finding in findings]


@pytest.mark.parametrize("kind", get_args(FindingKind))
def test_a_lasting_finding_is_a_fault_under_its_cause(kind):
    training = Training()
    result = training.step(kind, times=MOST_IDLE_STEPS)
    assert result.fault == finding_of(kind, MOST_IDLE_STEPS if kind in IDLE_KINDS else 1)
    assert (result.done, result.provenSteps, training.faults) == (False, 0, [True])


@pytest.mark.parametrize("times", [2, MOST_IDLE_STEPS, 3 * MOST_IDLE_STEPS])
@pytest.mark.parametrize("kind", get_args(FindingKind))
def test_allowing_the_cause_of_a_finding_covers_it_whenever_the_run_ends(kind, times):
    result = Training(steps=2, allow=[finding_of(kind, 0)["cause"]]).step(kind, times=times)
    assert (result.fault, result.faultIfOver, result.lastFinding) == (None, None, None)
    assert set(kinds(result.allowed)) == {kind}
    assert result.provenSteps >= 2
    assert result.done or times < MOST_IDLE_STEPS


def test_an_allowed_finding_does_not_hide_the_next():
    result = Training(allow=["non-finite-loss"]).step("non-finite-loss", "zero-gradients")
    assert (kinds(result.allowed), result.lastFinding["kind"]) == (["non-finite-loss"], "zero-gradients")
    assert result.provenSteps == 0


@pytest.mark.parametrize("allow", [[], ["non-finite-gradients"]])
def test_skips_that_a_real_step_follows_leave_no_mark(allow):
    training = Training(allow=allow)
    assert not training.step("skipped", times=MOST_IDLE_STEPS - 1).done
    result = training.step()
    assert (result.done, result.provenSteps, result.fault, result.allowed) == (True, 1, None, [])


def test_allowed_skips_never_stand_for_steps_that_were_not_taken():
    assert Training(steps=5, allow=["non-finite-gradients"]).step("skipped", times=3).provenSteps == 3


def test_only_steps_before_the_first_proven_one_are_a_warm_up():
    training = Training(steps=9)
    assert training.step("no-weight-change", times=2, rate=0).zeroRateSteps == 0
    training.step()
    assert training.step("no-weight-change", rate=0).zeroRateSteps == 2


def test_idling_after_the_proof_is_a_stall_and_no_fault():
    training = Training(steps=3)
    training.step(times=3)
    result = training.step("zero-gradients", times=MOST_IDLE_STEPS)
    assert (result.fault, result.stalledAfter, result.done) == (None, 3, True)


def test_an_unused_optimizer_is_given_ten_more_steps():
    training = Training(optimizers=2)
    assert [training.step(times=10).done, training.step().done] == [False, True]


@pytest.mark.parametrize(("kind", "is_fault"), [("zero-gradients", False), ("skipped", True)])
def test_beside_an_optimizer_that_trains_only_lasting_skips_are_a_fault(kind, is_fault):
    training = Training(steps=100, optimizers=2)
    training.step()
    assert bool(training.step(kind, times=MOST_IDLE_STEPS, optimizer=1).fault) == is_fault


def test_a_frozen_shard_counts_its_steps(monkeypatch):
    monkeypatch.setenv("LOCAL_RANK", "1")
    monkeypatch.setenv("WORLD_SIZE", "2")
    result = Training().step("frozen", times=MOST_IDLE_STEPS)
    assert (result.isFrozen, result.done, result.fault) == (True, True, None)


def test_a_suspicion_holds_the_run_until_it_is_withdrawn():
    training = Training()
    training.judge.suspect("model-unchanged", 1)
    result = training.step()
    assert (result.done, result.fault, result.faultIfOver["cause"]) == (False, None, "model-unchanged")
    training.judge.suspect("model-unchanged", None)
    result = training.step()
    assert (result.done, result.faultIfOver) == (True, None)
