"""How the witness gets into the script's calls, and keeps out of its results."""

from __future__ import annotations

import contextlib
import functools
import sys
import time
import traceback
from typing import Any, Callable, Iterator

import torch


def wrap(owner: Any, name: str, around: Callable[..., Any]) -> None:
    """Has `around` called in place of a function or method, with the original as its first argument."""
    original = getattr(owner, name)

    @functools.wraps(original)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        return around(original, *args, **kwargs)

    setattr(owner, name, wrapper)


def with_subclasses(base: Any) -> list[Any]:
    return [base, *(member for child in base.__subclasses__() for member in with_subclasses(child))]


class Isolator:
    """Keeps the witness's errors out of the script, its work out of the script's graphs, and its time off the clock."""

    def __init__(self, on_error: Callable[[str], None]) -> None:
        self._on_error = on_error
        self._own_seconds = 0.0
        self.has_given_up = False
        # True while the operators that run are the witness's, and not the script's.
        self.is_measuring = False

    def __call__(self, action: Callable[..., None]) -> Any:
        def isolated(*args: Any) -> None:
            if self.has_given_up:
                return
            try:
                with torch.no_grad():
                    action(*args)
            except Exception:
                self.has_given_up = True
                self._on_error(traceback.format_exc(limit=-3))

        dynamo = sys.modules.get("torch._dynamo")
        return isolated if dynamo is None else dynamo.disable(isolated)

    @contextlib.contextmanager
    def measuring(self) -> Iterator[None]:
        own_seconds, began, was_measuring = self._own_seconds, time.monotonic(), self.is_measuring
        self.is_measuring = True
        try:
            yield
        finally:
            self.is_measuring = was_measuring
            self._own_seconds = own_seconds + time.monotonic() - began

    def script_time(self) -> float:
        """A clock that leaves out the measuring. Read it outside of that."""
        return time.monotonic() - self._own_seconds
