"""Reads this rank's share of a tensor, in pieces and samples that take little memory."""

from __future__ import annotations

import hashlib
import math
from typing import Iterable

import torch
from torch import Tensor
from torch.optim.optimizer import Optimizer

# Megatron keeps gradients beside `grad`, in a wider type.
GRADIENT_ATTRIBUTES = ("grad", "decoupled_grad", "main_grad")
# A sample is a thousandth of its tensor, within these bounds.
FEWEST_SAMPLED, MOST_SAMPLED = 2**9, 2**15
VALUES_IN_DIGEST = 32


def if_finite(value: float | None) -> float | None:
    return value if value is not None and math.isfinite(value) else None


def parameters_of(optimizer: Optimizer) -> list[Tensor]:
    return [parameter for group in optimizer.param_groups for parameter in group["params"]]


def is_freed(tensor: Tensor) -> bool:
    """Sharding and offloading free a tensor's storage and keep its shape; reading it would crash the process."""
    is_plain = type(tensor) in (Tensor, torch.nn.Parameter) and not tensor.is_sparse
    return is_plain and tensor.numel() > 0 and tensor.untyped_storage().size() == 0


def local(tensor: Tensor | None) -> Tensor | None:
    """This rank's share of a tensor, as real numbers; None where it holds nothing."""
    if tensor is None or torch.nn.parameter.is_lazy(tensor):
        return None
    tensor = getattr(tensor, "_local_tensor", tensor).detach()  # a DTensor's operators would wait for other ranks
    if tensor.is_sparse:
        tensor = tensor.coalesce().values()
    if tensor.is_complex():
        tensor = torch.view_as_real(tensor)
    if tensor.numel() == 0 or not tensor.is_floating_point():
        return None
    return None if is_freed(tensor) else tensor


def readable(tensors: Iterable[Tensor | None]) -> list[Tensor]:
    return [share for share in map(local, tensors) if share is not None]


def gradient_of(parameter: Tensor) -> Tensor | None:
    candidates = (local(getattr(parameter, name, None)) for name in GRADIENT_ATTRIBUTES)
    return next((gradient for gradient in candidates if gradient is not None), None)


def _wide_enough(tensor: Tensor) -> Tensor:
    """The CPU adds bfloat16 up in float32 by itself, many times faster than it copies, and rounds only the result."""
    is_slow_to_copy = tensor.is_cpu and tensor.dtype == torch.bfloat16 and tensor.numel() > MOST_SAMPLED
    return tensor if tensor.element_size() >= 4 or is_slow_to_copy else tensor.float()


def norms(tensors: list[Tensor]) -> list[float]:
    """Each tensor's norm, which is finite exactly when all its values are."""
    # All norms are queued before the first is read, so the device is waited for once.
    queued = [torch.linalg.vector_norm(_wide_enough(tensor)) for tensor in tensors]
    # Squares overflow long before values do; the largest value then stands in for the norm.
    return [norm if math.isfinite(norm) else _largest(tensor) for tensor, norm in zip(tensors, map(float, queued))]


def are_finite(tensors: list[Tensor]) -> bool:
    sums = [tensor.sum() for tensor in tensors]
    return all(
        math.isfinite(total) or math.isfinite(_largest(tensor)) for tensor, total in zip(tensors, map(float, sums))
    )


def _largest(tensor: Tensor) -> float:
    return float(tensor.abs().max())


def evenly(weight: Tensor, count: int | None = None) -> slice:
    """The same places for every tensor of this size."""
    count = count or min(max(weight.numel() // 1024, FEWEST_SAMPLED), MOST_SAMPLED)
    # An odd stride does not keep to one column of a matrix whose width is a power of two.
    return slice(0, None, weight.numel() // count | 1)


def sample(weight: Tensor, where: slice) -> Tensor:
    return weight.reshape(-1)[where].to("cpu", copy=True)


def sample_if_readable(parameter: Tensor, count: int | None = None) -> Tensor | None:
    """A weight that no optimizer holds may be quantised, or on no device at all."""
    try:
        weight = local(parameter)
        return None if weight is None else sample(weight, evenly(weight, count)).double()
    except Exception:
        return None


def digest(samples: Iterable[Tensor]) -> str:
    """The digest ignores the order of the tensors, and the digits that bfloat16 lacks, in which chips differ."""
    texts = sorted(str(values.bfloat16().tolist()) for values in samples)
    return hashlib.sha256("".join(texts).encode()).hexdigest()[:16]


def nodes_that_take_leaves(roots: list[Tensor]) -> dict[torch.autograd.graph.Node, list[Tensor]]:
    """The nodes of a backward graph whose forward operation read a leaf, with those leaves."""
    pending = [root.grad_fn for root in roots if root.grad_fn]
    seen, found = set(pending), {}
    while pending:
        node = pending.pop()
        children = [child for child, _ in node.next_functions if child is not None]
        leaves = [getattr(child, "variable") for child in children if type(child).__name__ == "AccumulateGrad"]  # noqa: B009
        if leaves:
            found[node] = leaves
        pending += [child for child in children if child not in seen]
        seen.update(children)
    return found
