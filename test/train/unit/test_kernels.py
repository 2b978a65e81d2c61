import pytest
import torch
from ascend_ci_witness.kernels.cpu_check import Call, compare_with_cpu
from ascend_ci_witness.kernels.parts import SIDE_OF_PART, Part
from ascend_ci_witness.kernels.selection import computes_values, reason_to_skip

aten = torch.ops.aten
VALUES = torch.randn(16, 16, generator=torch.Generator().manual_seed(0))
TIED = torch.tensor([1.0, 5.0, 5.0])


@pytest.mark.parametrize(
    ("operator", "args", "result", "outcome"),
    [
        (aten.tanh.default, [VALUES], VALUES.tanh(), "agrees"),
        (aten.tanh.default, [VALUES], VALUES.tanh() * 1.02, "wrong"),
        (aten.tanh.default, [VALUES * 1e-6], VALUES * 2e-6, "wrong"),
        (aten.tanh.default, [VALUES * 0], VALUES * 0, "trivial"),
        (aten.mm.default, [VALUES, VALUES], VALUES.half().float() @ VALUES.half().float(), "rounding"),
        (aten.argmax.default, [TIED], torch.tensor(2), "agrees"),
        (aten.argmax.default, [TIED], torch.tensor(0), "wrong"),
        (aten.add_.Tensor, [VALUES + 9, VALUES * 1e-3], VALUES + 9 + VALUES * 2e-3, "wrong"),
    ],
)
def test_comparison(operator, args, result, outcome):
    assert compare_with_cpu(Call.of(operator, args, {}), [result]).outcome == outcome


@pytest.mark.parametrize(
    ("operator", "reason"),
    [(aten.rand_like.default, "random"), (aten.empty_like.default, "uninitialised"), (aten.exp.default, None)],
)
def test_reasons_to_skip(operator, reason):
    assert reason_to_skip(Call.of(operator, [VALUES], {})) == reason


def test_a_view_computes_nothing():
    assert [computes_values(aten.t.default), computes_values(aten.exp.default)] == [False, True]


def test_a_part_of_a_large_product_gives_that_part_of_its_result():
    left, right = torch.randn(5000, 2), torch.randn(2, 5000)
    part = Part(Call.of(aten.mm.default, [left, right], {}))
    [result] = part.results(left @ right)
    assert result.shape == (SIDE_OF_PART, SIDE_OF_PART)
    torch.testing.assert_close(part.call.run(), result)
