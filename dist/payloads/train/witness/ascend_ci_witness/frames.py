"""The script's own part of the call stack, and its source."""

from __future__ import annotations

import ast
import dis
import functools
import linecache
import re
import sys
from types import FrameType
from typing import Iterator, Sequence

LIBRARY_FILE = re.compile(
    r"/(?:(?:site|dist)-packages|lib(?:64)?/python3[\d.]*|torch|torch_npu|ascend_ci_witness)/|^<frozen "
    r"|/witness/sitecustomize\.py$"
)
CO_OPTIMIZED = 1  # the flag of a function's code, without the cost of importing `inspect`


def stack() -> Iterator[FrameType]:
    """Innermost first."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        yield frame
        frame = frame.f_back


def outermost_frame() -> FrameType:
    """Beyond multiprocessing's `_bootstrap` lie its own handlers, and in a forked worker the parent's frames."""
    return next(frame for frame in stack() if frame.f_back is None or frame.f_back.f_code.co_name == "_bootstrap")


def has_returned(frame: FrameType) -> bool:
    """For a frame that has ended: by a return, and not by an exception."""
    return dis.opname[frame.f_code.co_code[frame.f_lasti]].startswith("RETURN")


def is_scripts(frame: FrameType) -> bool:
    return not LIBRARY_FILE.search(frame.f_code.co_filename)


def script_frames() -> list[FrameType]:
    return [frame for frame in stack() if is_scripts(frame)]


def script_line() -> str | None:
    """Where the script is, as `train.py:52`."""
    return next((f"{frame.f_code.co_filename}:{frame.f_lineno}" for frame in script_frames()), None)


def variable_names() -> dict[int, str]:
    """What the script calls its objects, by id. The outermost name wins."""
    frames = script_frames()
    return {id(value): name for frame in frames for name, value in locals_of(frame).items() if name != "self"}


def locals_of(frame: FrameType) -> dict[str, object]:
    """Before Python 3.13, a function keeps the `f_locals` that was read, so a later `del checkpoint` frees nothing."""
    code, snapshot = frame.f_code, frame.f_locals
    values = dict(snapshot)
    # A fourth reference is the script's own `locals()`.
    if sys.version_info < (3, 13) and code.co_flags & CO_OPTIMIZED and sys.getrefcount(snapshot) <= 3:
        for name in code.co_varnames + code.co_cellvars + code.co_freevars:
            snapshot.pop(name, None)
    return values


def source_of(frame: FrameType) -> ast.Module:
    return _parse(frame.f_code.co_filename)


@functools.lru_cache(maxsize=None)
def _parse(file: str) -> ast.Module:
    try:
        return ast.parse("".join(linecache.getlines(file)))
    except (SyntaxError, ValueError):  # the file has changed, or is no source
        return ast.parse("")


def is_around(node: ast.stmt | ast.expr | ast.ExceptHandler, line: int) -> bool:
    return node.lineno <= line <= (node.end_lineno or 0)


def variables(nodes: Sequence[ast.AST], use: type) -> set[str]:
    names = [each for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name)]
    return {name.id for name in names if isinstance(name.ctx, use)}
