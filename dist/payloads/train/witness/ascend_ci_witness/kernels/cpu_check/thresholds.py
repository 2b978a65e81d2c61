"""When two tensors agree. The figures are those of Huawei's msprobe."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor

LEAST_COSINE = 0.99
HARMLESS_ERROR = 0.001
# msprobe would pass any values that are small enough, and most gradients are.
HARMLESS_SHARE_OF_LARGEST = 0.01


class Precision(NamedTuple):
    # All but this share of the values must be within this share of the reference.
    tolerance: float
    # How far a correct kernel may round an input. Ascend's float32 convolutions keep 11 bits of it.
    rounding: float


HALF, SINGLE, EXACT = Precision(0.01, 2**-8), Precision(0.001, 2**-11), Precision(0, 0)


def precision_of(dtypes: list[torch.dtype]) -> Precision:
    return HALF if torch.float16 in dtypes or torch.bfloat16 in dtypes else SINGLE


def _cosine(actual: Tensor, expected: Tensor) -> float:
    if not expected.any():
        return 1.0  # zeros have no direction
    actual, expected = actual / actual.abs().max(), expected / expected.abs().max()
    return float((actual.dot(expected) / actual.norm() / expected.norm()).nan_to_num())


def describe_error(actual: Tensor, expected: Tensor, precision: Precision) -> str | None:
    """Returns None if the tensors agree. Both must be flat, and `expected` finite."""
    if torch.equal(actual, expected):
        return None
    count, size = actual.numel(), expected.abs()
    if precision is EXACT:
        return f"{int((actual != expected).sum())} of {count} values differ"
    if not actual.isfinite().all():
        return f"{count - int(actual.isfinite().sum())} of {count} values are NaN or infinite, and should not be"
    error, cosine = (actual - expected).abs_(), _cosine(actual, expected)
    off = int((error > precision.tolerance * size).sum())
    harmless = min(HARMLESS_ERROR, HARMLESS_SHARE_OF_LARGEST * float(size.max()) or HARMLESS_ERROR)
    if cosine > LEAST_COSINE and (error.max() < harmless or off <= precision.tolerance * count):
        return None
    worst = error.argmax()
    return (
        f"{off} of {count} values are off by more than {precision.tolerance * 100:g}% (cosine {cosine:.4f}); "
        f"the worst is {float(actual[worst]):.6g}, and should be {float(expected[worst]):.6g}"
    )
