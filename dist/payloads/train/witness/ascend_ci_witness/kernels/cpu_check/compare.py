"""Compares a call's results with the CPU's. A difference counts only if rounding cannot explain it."""

from __future__ import annotations

import contextlib
import re
from typing import Literal, NamedTuple

import torch
from torch import Tensor

from .call import Call, Results, is_inexact, tensors_in
from .reference import compute, decided_part, on_cpu, with_cpu_statistics, writes_one_place_twice
from .thresholds import EXACT, describe_error, precision_of

# A wrong update of a weight is tiny beside the weight, so for these operators the change is compared too.
UPDATES = re.compile(r"(_foreach_)?(add|sub|addcmul|addcdiv|lerp)_|_fused_(adamw?|sgd|adagrad)_")
ROUNDING_TRIALS = 4
ROUNDING_MARGIN = 4


# "rounding" agrees once rounding is allowed for, and "trivial" agrees only on zeros or NaN. The last three are skips.
Outcome = Literal["agrees", "rounding", "trivial", "wrong", "no-cpu", "ambiguous", "size"]


class CheckResult(NamedTuple):
    outcome: Outcome
    error: str | None = None


def _flat(tensor: Tensor) -> Tensor:
    if not is_inexact(tensor.dtype):
        return tensor.flatten().long()
    return (torch.view_as_real(tensor) if tensor.is_complex() else tensor).flatten().double()


class _Comparison:
    """Compares one result with the CPU's, or the change that the call made to it."""

    def __init__(self, call: Call, index: int, actual: Tensor, expected: Tensor, is_change: bool) -> None:
        self.index, self._is_change = index, is_change
        dtypes = [actual.dtype, *(tensor.dtype for tensor in call.tensors() if tensor.dim())]
        self.precision = precision_of(dtypes) if is_inexact(actual.dtype) else EXACT
        self._actual, self._expected = _flat(actual), _flat(expected)
        self._origin = self._origin_in(call)
        has_nan = False
        if self.precision is not EXACT:
            limits = torch.finfo(actual.dtype)
            # Chips differ in what they make of an overflow, and of a NaN that they are given.
            undefined = ~(self._expected.abs() <= limits.max)
            has_nan = bool(self._expected.isnan().any())
            self._actual = self._actual.masked_fill(undefined, 0)
            self._expected = self._expected.masked_fill(undefined, 0)
            self.forgive(
                self._expected.abs().mul_(2 * limits.eps).clamp_(min=limits.tiny) if is_change else limits.tiny
            )
        self.is_informative = not has_nan and bool((self._expected != self._origin).any())

    def _origin_in(self, call: Call) -> Tensor | int:
        return _flat(tensors_in(call.written())[self.index]).nan_to_num(0, 0, 0) if self._is_change else 0

    def error(self) -> str | None:
        if not self._is_change:
            return describe_error(self._actual, self._expected, self.precision)
        error = describe_error(self._actual - self._origin, self._expected - self._origin, self.precision)
        return error and f"in the change that it made, {error}"

    def forgive(self, margin: Tensor | float) -> None:
        self._actual = torch.where((self._actual - self._expected).abs_() <= margin, self._expected, self._actual)

    def forgive_rounding(self, rounded_call: Call, results: Results) -> None:
        moved = (_flat(tensors_in(results[self.index])[0]) - self._origin_in(rounded_call)) - (
            self._expected - self._origin
        )
        self.forgive(ROUNDING_MARGIN * moved.abs_() + self.precision.tolerance * (self._expected - self._origin).abs())

    def forgive_equal(self, results: Results) -> None:
        other = _flat(tensors_in(results[self.index])[0])
        is_same = (self._actual - other).abs_() <= self.precision.tolerance * (other - self._origin).abs()
        is_same |= (self._actual == other) | (self._actual.isnan() & other.isnan())
        self._actual = torch.where(is_same, self._expected, self._actual)


def _expected(call: Call, precision: torch.dtype | None) -> Results:
    return decided_part(call, compute(on_cpu(call, precision)))


def _rounded_otherwise(call: Call, rounding: float, seed: int) -> Call:
    generator = torch.Generator("cpu").manual_seed(seed)  # the script's own generator must not move

    def nudge(tensor: Tensor) -> Tensor:
        if not is_inexact(tensor.dtype):
            return tensor
        factors = torch.empty(tensor.shape, device="cpu").uniform_(1 - rounding, 1 + rounding, generator=generator)
        return tensor.mul_(factors)

    return on_cpu(call, torch.float64).map_tensors(nudge)


def _allow_for_rounding(call: Call, comparison: _Comparison, precision: torch.dtype) -> None:
    """Sums that cancel have large relative errors on any chip. Rounding the inputs otherwise shows how large."""
    for trial in range(0 if comparison.precision is EXACT else ROUNDING_TRIALS):
        rounded = _rounded_otherwise(call, comparison.precision.rounding, trial)
        with contextlib.suppress(RuntimeError):  # a probability may have passed 1
            comparison.forgive_rounding(rounded, _expected(rounded, precision))
        if not comparison.error():
            return
    # Some results depend on the type itself: a comparison with 0.1, say, or a default epsilon.
    with contextlib.suppress(RuntimeError):
        comparison.forgive_equal(_expected(call, None))


def compare_with_cpu(call: Call, results: Results) -> CheckResult:
    """`call` has the arguments as they were before it ran. All tensors are on the CPU, and none is changed."""
    call = with_cpu_statistics(call)
    for precision in (torch.float64, torch.float32):
        with contextlib.suppress(RuntimeError, IndexError, TypeError, ValueError):
            expected = _expected(call, precision)
            break
    else:
        return CheckResult("no-cpu")
    outcomes: set[Outcome] = set()
    for index, (actual, wanted) in enumerate(zip(decided_part(call, results), expected)):
        if actual is None or wanted is None or actual.numel() == 0:
            continue
        if actual.numel() != wanted.numel() or actual.is_complex() != wanted.is_complex():
            outcomes.add("ambiguous")
            continue
        is_update = UPDATES.fullmatch(call.name) and is_inexact(actual.dtype)
        for is_change in (False, True) if is_update else (False,):
            comparison = _Comparison(call, index, actual, wanted, is_change)
            error = comparison.error()
            if error:
                if writes_one_place_twice(call):
                    return CheckResult("ambiguous")
                _allow_for_rounding(call, comparison, precision)
                if comparison.error():
                    return CheckResult("wrong", f"in result {index + 1}, {error}" if len(results) > 1 else error)
                outcomes.add("rounding")
        outcomes.add("agrees" if comparison.is_informative else "trivial")
    ranked: list[Outcome] = ["rounding", "agrees", "ambiguous"]
    return CheckResult(next((each for each in ranked if each in outcomes), "trivial"))
