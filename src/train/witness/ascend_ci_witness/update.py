"""What one call of an optimizer's step() did to the weights that it holds."""

from __future__ import annotations

import math

import torch
from torch import Tensor
from torch.optim.optimizer import Optimizer

from . import tensors
from .tensors import gradient_of, local, readable

# Gradients are read in pieces, since a float32 copy takes memory. Much smaller ones would cost too many launches.
PIECES = 256
SMALLEST_PIECE, LARGEST_PIECE = 2**16, 2**24
# Sums of every seventh sample stand for the weights when ranks are compared.
CHECKSUMS = 7


def _checksums(samples: list[Tensor]) -> list[float]:
    if not samples:
        return [0.0] * CHECKSUMS
    values = torch.cat([sample.double() for sample in samples])
    return [float(values[first::CHECKSUMS].sum()) for first in range(CHECKSUMS)]


class Update:
    def __init__(self, optimizer: Optimizer) -> None:
        every = tensors.parameters_of(optimizer)
        self._held = [parameter for parameter in every if local(parameter) is not None]
        weights = readable(self._held)
        self.is_swapped_out = not self._held and any(map(tensors.is_freed, every))
        self.is_sharded = any(hasattr(parameter, "_local_tensor") for parameter in every)
        self.devices = {str(tensor.device) for tensor in weights or every}
        self.dtypes = {str(tensor.dtype).replace("torch.", "") for tensor in weights or every}
        self.has_zero_rate = all(group.get("lr") is not None and group["lr"] == 0 for group in optimizer.param_groups)
        self._piece = min(max(sum(weight.numel() for weight in weights) // PIECES, SMALLEST_PIECE), LARGEST_PIECE)
        # A scaler leaves it to a fused optimizer to divide by this.
        scale = getattr(optimizer, "grad_scale", None)
        self._gradient_scale = (float(scale) if isinstance(scale, Tensor) else 0.0) or 1.0
        self._steepest: tuple[Tensor, slice, Tensor] | None = None
        self.trainable: list[Tensor] = []
        self.with_gradient: set[int] = set()
        self.gradient_norm = 0.0
        # For each trainable tensor, the same sample before and after the step.
        self.before: list[Tensor] = []
        self.after: list[Tensor] = []
        self.update_norm = 0.0
        self.sampled_update_norm = 0.0
        self.checksums = {"before": _checksums([]), "after": _checksums([])}
        self.has_changed = False
        self.weights_are_finite = True

    def measure_before(self) -> None:
        steepest = self._measure_gradients()
        # A frozen parameter may be a mask, with infinity in it on purpose.
        self.trainable = [each for each in self._held if each.requires_grad or id(each) in self.with_gradient]
        self.before = [tensors.sample(weight, tensors.evenly(weight)) for weight in readable(self.trainable)]
        if steepest is not None:
            self._sample_steepest(*steepest)

    def measure_after(self, has_closure: bool) -> None:
        if has_closure:  # the backward pass ran inside the step
            self._measure_gradients()
        weights = [local(parameter) for parameter in self.trainable]
        self.weights_are_finite = tensors.are_finite([piece for weight in weights for piece in self._pieces(weight)])
        self.after = [
            before if weight is None else tensors.sample(weight, tensors.evenly(weight))
            for weight, before in zip(weights, self.before)
        ]
        for weight, before, after in zip(weights, self.before, self.after):
            moved = float((after.double() - before.double()).norm())
            self.has_changed |= moved != 0
            self.sampled_update_norm = math.hypot(self.sampled_update_norm, moved)
            if moved and weight is not None:
                self.update_norm = math.hypot(self.update_norm, moved * math.sqrt(weight.numel() / after.numel()))
        self.checksums = {"before": _checksums(self.before), "after": _checksums(self.after)}
        if self._steepest is not None and (weight := local(self._steepest[0])) is not None:
            _, where, before = self._steepest
            self.has_changed |= not torch.equal(tensors.sample(weight, where).to(before), before)

    def _pieces(self, tensor: Tensor | None) -> list[Tensor]:
        return [] if tensor is None else list(tensor.reshape(-1).split(self._piece))

    def _measure_gradients(self) -> tuple[Tensor, int] | None:
        """Returns the parameter, and the number of its piece, with the largest gradient."""
        pieces = [(owner, *piece) for owner in self._held for piece in enumerate(self._pieces(gradient_of(owner)))]
        self.with_gradient = {id(owner) for owner, _, _ in pieces}
        norms = tensors.norms([values for _, _, values in pieces])
        self.gradient_norm = math.hypot(*norms) / self._gradient_scale
        return pieces[norms.index(max(norms))][:2] if 0 < self.gradient_norm < math.inf else None

    def _sample_steepest(self, parameter: Tensor, piece: int) -> None:
        """Even samples miss the few rows that a step of an embedding moves, so add the likeliest mover."""
        if parameter.grad is not None and parameter.grad.is_sparse:
            length = parameter.numel() // parameter.shape[0]
            start = int(parameter.grad.coalesce().indices()[0][0]) * length
        else:
            length = 1
            start = piece * self._piece + int(self._pieces(gradient_of(parameter))[piece].abs().argmax())
        where = slice(start, start + length)
        self._steepest = (parameter, where, tensors.sample(readable([parameter])[0], where))


def gradient_norm(updates: list[Update]) -> float:
    return math.hypot(*(update.gradient_norm for update in updates))
