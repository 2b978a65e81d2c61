import math

import pytest
import torch
from ascend_ci_witness import tensors
from ascend_ci_witness.findings import step_findings
from ascend_ci_witness.update import Update


def update_of(gradient, rate=0.1, size=8, start=1.0):
    weight = torch.full((size,), start, requires_grad=gradient is not None)
    weight.grad = None if gradient is None else torch.zeros(size) + gradient
    optimizer = torch.optim.SGD([weight], lr=rate)
    update = Update(optimizer)
    update.measure_before()
    optimizer.step()
    update.measure_after(has_closure=False)
    return update


@pytest.mark.parametrize(
    ("update", "loss", "has_scaler", "findings"),
    [
        (update_of(1), 1, False, []),
        (update_of(1), math.inf, True, []),
        (update_of(1), math.inf, False, ["non-finite-loss"]),
        (update_of(1), math.nan, True, ["non-finite-loss"]),
        (update_of(math.nan), 1, False, ["non-finite-gradients"]),
        (update_of(1, start=math.inf), 1, False, ["non-finite-weights"]),
        (update_of(0), math.nan, False, ["non-finite-loss", "zero-gradients"]),
        (update_of(None), 1, False, ["frozen"]),
        (update_of(1, rate=0), 1, False, ["no-weight-change"]),
        (None, math.nan, True, ["skipped"]),
    ],
)
def test_findings(update, loss, has_scaler, findings):
    assert step_findings([update] if update else [], loss, has_scaler) == findings


def test_norms_of_a_tensor_that_is_read_in_pieces_and_samples():
    gradient = torch.randn(1_000_003, generator=torch.Generator().manual_seed(0))
    update = update_of(gradient, size=len(gradient))
    assert update.gradient_norm == pytest.approx(float(gradient.double().norm()), rel=1e-4)
    assert update.update_norm == pytest.approx(0.1 * update.gradient_norm, rel=0.1)


def test_a_change_of_one_weight_outside_the_sample_is_seen():
    gradient = torch.zeros(1_000_003)
    gradient[777_778] = 1
    update = update_of(gradient, size=len(gradient))
    assert (update.sampled_update_norm, update.has_changed) == (0, True)


def test_values_whose_squares_or_sum_overflow_are_finite():
    large = torch.full((4,), 3e38)
    assert math.isfinite(tensors.norms([large])[0])
    assert [tensors.are_finite([large]), tensors.are_finite([large * 2])] == [True, False]


def test_a_freed_or_empty_or_integer_tensor_is_not_read():
    freed = torch.ones(4)
    freed.untyped_storage().resize_(0)
    assert tensors.readable([freed, torch.ones(0), torch.ones(4).long(), None]) == []


def test_a_digest_ignores_order_and_the_digits_that_bfloat16_lacks():
    one, other = torch.tensor([0.1, 0.2]), torch.tensor([0.3])
    assert tensors.digest([one, other]) == tensors.digest([other.bfloat16(), one]) != tensors.digest([one, 2 * other])
