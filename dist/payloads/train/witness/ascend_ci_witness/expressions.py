"""Works out an expression of the script on copies of its values, so that none of its code runs and nothing changes."""

from __future__ import annotations

import ast
from typing import Mapping

from .frames import variables

FUNCTIONS = {each.__name__: each for each in (abs, all, any, bool, int, len, list, max, min, sorted, sum)}
MOST_ITEMS = 10_000


def evaluate(expression: ast.expr, values: Mapping[str, object]) -> object:
    """Raises an exception if it needs more than plain data, objects' attributes and a few built-in functions."""
    copies = {name: _copy(values[name]) for name in variables([expression], ast.Load) if name in values}
    return eval(compile(ast.Expression(expression), "<expression>", "eval"), {**copies, "__builtins__": FUNCTIONS})


def _copy(value: object) -> object:
    if type(value) in (bool, int, float, str, type(None), _Attributes):
        return value
    if isinstance(value, dict) and len(value) <= MOST_ITEMS:
        return {_copy(key): _copy(item) for key, item in dict.items(value)}
    for kind in (list, set, tuple):
        if isinstance(value, kind) and len(value) <= MOST_ITEMS:
            return kind(map(_copy, value))
    return _Attributes(value)


class _Attributes:
    """Shows an object's own attributes, and none of its methods."""

    def __init__(self, owner: object) -> None:
        self.__owner = owner

    def __getattr__(self, name: str) -> object:
        return _copy(vars(self.__owner)[name])

    def __bool__(self) -> bool:
        if any(hasattr(type(self.__owner), method) for method in ("__bool__", "__len__")):
            raise TypeError("Only the object's own code can tell.")
        return True

    def __eq__(self, other: object) -> bool:
        raise TypeError("Only the object's own code can tell.")

    __hash__ = object.__hash__
