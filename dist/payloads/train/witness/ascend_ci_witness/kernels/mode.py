"""Puts a function between torch and its kernels, below autograd and autocast."""

from __future__ import annotations

from typing import Callable, Sequence

import torch
from torch._ops import OpOverload
from torch.utils._python_dispatch import TorchDispatchMode


class Interceptor(TorchDispatchMode):
    supports_higher_order_operators = True

    def __init__(self, handle: Callable[[OpOverload, Sequence[object], dict[str, object]], object]) -> None:
        TorchDispatchMode.__init__(self)
        self._handle = handle

    @torch._disable_dynamo
    def __torch_dispatch__(
        self,
        operator: Callable[..., object],
        types: Sequence[type[torch.Tensor]],
        args: Sequence[object] = (),
        kwargs: dict[str, object] | None = None,
    ) -> object:
        # Only torch's own modes, which trace and compute nothing, can be left beneath this one.
        if not isinstance(operator, OpOverload) or torch._C._len_torch_dispatch_stack():
            return operator(*args, **(kwargs or {}))
        if any(kind.__torch_dispatch__ is not torch.Tensor.__torch_dispatch__ for kind in types):
            return NotImplemented  # a DTensor, say, comes back with the plain tensors that it holds
        # Inside a mode, torch would take lazy conjugations, negations and zeros for plain memory.
        exclude, keys = torch._C._SetExcludeDispatchKeyGuard, torch._C.DispatchKey
        with exclude(keys.Conjugate, False), exclude(keys.Negative, False), exclude(keys.ZeroTensor, False):
            return self._handle(operator, args, kwargs or {})

    def set_active(self, is_active: bool) -> None:
        """In this thread, the mode goes beneath the script's own, whose `with` blocks each remove the topmost."""
        modes = [torch._C._get_dispatch_stack_at(index) for index in range(torch._C._len_torch_dispatch_stack())]
        if (self in modes) == is_active:
            return
        for _ in modes:
            torch._C._pop_torch_dispatch_stack(None)
        for mode in [self, *modes] if is_active else [mode for mode in modes if mode is not self]:
            torch._C._push_on_torch_dispatch_stack(mode)
