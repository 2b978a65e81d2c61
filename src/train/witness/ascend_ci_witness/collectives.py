"""Tells plain data parallelism, whose ranks must keep the same weights, from training whose ranks need not.

Replicas exchange only gradients, a few figures for the log, and their starting weights. Ranks that exchange anything
else are parts of one model (sharded, pipeline, tensor or expert parallel), or average their weights (local SGD).
"""

from __future__ import annotations

import functools
from typing import Iterable

import torch
from torch import Tensor

from .observer import Observer
from .optimizers import Optimizers
from .patching import Function, Isolator, wrap
from .tensors import gradient_of, readable
from .update import Update

POINT_TO_POINT = ("send", "recv", "recv_anysource", "alltoall", "alltoall_base")
COLLECTIVES = (
    *("allreduce", "allreduce_coalesced", "reduce", "broadcast", "gather", "scatter"),
    *("allgather", "_allgather_base", "reduce_scatter", "_reduce_scatter_base"),
)
# The classes of torch and Accelerate that average the weights, perhaps only after many steps.
LOCAL_SGD_CLASSES = {"ModelAverager", "PostLocalSGDState", "LocalSGD"}
MOST_LOGGED_FIGURES = 4


def is_local_sgd(kind: type) -> bool:
    return any(base.__name__ in LOCAL_SGD_CLASSES for base in kind.__mro__)


def _floating_tensors(value: object) -> list[Tensor]:
    if isinstance(value, (list, tuple)):
        return [tensor for item in value for tensor in _floating_tensors(item)]
    is_plain = type(value) in (Tensor, torch.nn.Parameter)
    return [value] if is_plain and isinstance(value, Tensor) and value.is_floating_point() else []


def _addresses(tensors: Iterable[Tensor | None]) -> set[int]:
    return {tensor.data_ptr() for tensor in tensors if type(tensor) is Tensor}


class CollectiveWatcher(Observer):
    def __init__(self, optimizers: Optimizers, isolator: Isolator) -> None:
        self._optimizers = optimizers
        self._note = isolator(self._note_call)
        self._shapes: set[torch.Size] = set()
        self.ranks_may_differ = False
        self.has_stepped = False
        # True from the start of a backward pass to the end of the update.
        self._has_fresh_gradients = False
        # Every function of torch.distributed ends in one of these methods, however it was imported.
        group = torch.distributed.ProcessGroup if torch.distributed.is_available() else None
        for name in (*POINT_TO_POINT, *COLLECTIVES):
            if hasattr(group, name):
                wrap(group, name, functools.partial(self._around, name))

    def before_backward(self, roots: list[Tensor], is_nested: bool) -> None:
        self._has_fresh_gradients = True

    def after_update(self, update: Update, only_makes_state: bool) -> None:
        self.has_stepped |= not only_makes_state
        self._has_fresh_gradients = False

    def _around(self, name: str, call: Function, /, *args: object, **kwargs: object) -> object:
        if not self.ranks_may_differ:
            self._note(name, args[1:])
        return call(*args, **kwargs)

    def _note_call(self, name: str, args: object) -> None:
        # A collective's input is its last tensor.
        self.ranks_may_differ |= any(self._is_beyond_replicas(name, each) for each in _floating_tensors(args)[-1:])

    def _is_beyond_replicas(self, name: str, tensor: Tensor) -> bool:
        if name in POINT_TO_POINT:
            return True
        if self.has_stepped:
            return not self._has_fresh_gradients and self._holds_weights(tensor)
        if tensor.dim() > 1 and tensor.numel() > 1 and not self._has_shape_of_weight(tensor):
            return True
        is_large = tensor.numel() > MOST_LOGGED_FIGURES
        return is_large and not self._has_fresh_gradients and name != "broadcast"

    def _has_shape_of_weight(self, tensor: Tensor) -> bool:
        if tensor.shape not in self._shapes:
            self._shapes = {weight.shape for weight in readable(self._optimizers.weights())}
        return tensor.shape in self._shapes

    def _holds_weights(self, tensor: Tensor) -> bool:
        parameters = self._optimizers.weights()
        weights = readable(parameters)
        if tensor.is_sparse or tensor.data_ptr() in _addresses([gradient_of(each) for each in parameters]):
            return False
        is_copy = self._has_shape_of_weight(tensor) or tensor.numel() == sum(weight.numel() for weight in weights)
        return tensor.data_ptr() in _addresses(weights) or (is_copy and tensor.numel() > MOST_LOGGED_FIGURES)
