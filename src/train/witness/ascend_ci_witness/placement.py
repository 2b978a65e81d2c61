"""Whether the training is on the device that was asked for."""

from __future__ import annotations

from typing import Sequence

from torch import Tensor

from . import npus
from .optimizers import Optimizers
from .tensors import nodes_that_take_leaves
from .update import Update


class Placement:
    def __init__(self, device: str, optimizers: Optimizers) -> None:
        self._device, self._optimizers = device, optimizers
        self._npus_with_weights: set[str] = set()

    def look_for_offloading(self, roots: list[Tensor]) -> None:
        """Offloaded weights are used on the NPU. Those of a model left on the CPU are not, wherever its loss is."""
        if not roots or roots[0].device.type != "npu" or self._npus_with_weights:
            return
        if any(weight.device.type == "cpu" for weight in self._optimizers.weights()):
            for node in nodes_that_take_leaves(roots):
                node.register_prehook(self._note_devices)

    def _note_devices(self, gradients: Sequence[Tensor | None]) -> None:
        devices = {str(gradient.device) for gradient in gradients if gradient is not None}
        self._npus_with_weights |= {device for device in devices if device.startswith("npu")}

    def is_right(self, updates: list[Update]) -> bool:
        kinds = {device.partition(":")[0] for update in updates for device in update.devices}
        # Offloading steps on the CPU what was computed on the NPU.
        if self._device == "npu" and self._npus_with_weights:
            kinds.discard("cpu")
        return kinds <= {self._device}

    def cards(self, devices: list[str]) -> list[str]:
        return npus.cards_of(sorted({*devices, *self._npus_with_weights}))
