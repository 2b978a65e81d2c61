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
    return {id(value): name for frame in frames for name, value in list(frame.f_locals.items()) if name != "self"}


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
