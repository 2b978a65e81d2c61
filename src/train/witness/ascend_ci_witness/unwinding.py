"""How a stopped script ends: as it was told, with a failure of its own, or with one that the stop brought about.

The process is never let exit, so there is no exit code. Its outermost frame is traced instead.
"""

from __future__ import annotations

import ast
import dis
import re
import sys
import traceback
from types import FrameType
from typing import TYPE_CHECKING, Any, Callable

from .frames import has_returned, is_around, outermost_frame, source_of, variables
from .proof import Ending

if TYPE_CHECKING:
    from _typeshed import TraceFunction


def last_line(error: BaseException) -> str:
    return "".join(traceback.format_exception_only(type(error), error)).strip().split("\n")[0][:300].rstrip(".")


def _is_in_handler_of_exits(source: ast.AST, line: int) -> bool:
    """A handler that catches SystemExit would not have run, had the script not been stopped."""
    handlers = [node for node in ast.walk(source) if isinstance(node, ast.ExceptHandler) and is_around(node, line)]
    return any(each.type is None or re.search("BaseException|SystemExit", ast.dump(each.type)) for each in handlers)


def _reads_skipped_result(source: ast.AST, stopped_line: int, line: int) -> bool:
    """As in `code = 1; try: train(); code = 0; finally: sys.exit(code)`."""
    for node in ast.walk(source):
        if isinstance(node, ast.Try) and any(is_around(each, stopped_line) for each in node.body):
            skipped = [
                each
                for each in node.body + node.orelse
                if each.lineno > stopped_line or (isinstance(each, ast.Assign) and is_around(each, stopped_line))
            ]
            failing = [each for each in node.finalbody if is_around(each, line)]
            if variables(skipped, ast.Store) & variables(failing, ast.Load):
                return True
    return False


def _names_variable_set_later(error: BaseException) -> bool:
    """A `finally` block may use a variable that the skipped code would have set."""
    name = re.search(r"'(\w+)'", str(error)) if isinstance(error, NameError) else None
    codes = [frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__)]
    stored = {each.argval for code in codes for each in dis.get_instructions(code) if each.opname.startswith("STORE_")}
    return name is not None and name[1] in stored


class Unwinding:
    def __init__(self, report: Callable[[Ending], None]) -> None:
        self._report = report
        self._raised: BaseException | None = None
        self._has_returned = False
        unwinding = self

        class Stop(SystemExit):
            @property
            def code(self) -> int:  # type: ignore[override]
                # Python reads `code` only of the exception that ends the process, so the clean-up did not fail.
                if unwinding._has_returned:
                    report({"errorWhileStopping": None, "errorFromStop": None})
                return 0

        self.stop = Stop(0)
        frame = outermost_frame()
        frame.f_trace, frame.f_trace_lines = self._trace, False
        sys.settrace(lambda *_: None)

    def _trace(self, frame: FrameType, event: str, argument: Any) -> TraceFunction:
        if event == "exception":
            # Older Pythons give an exception its traceback only where it is caught.
            self._raised = argument[1].with_traceback(argument[2])
        elif event == "return":
            self._has_returned = True
            if self._raised is not None and not has_returned(frame):
                self._judge(self._raised)
        return self._trace

    def note_exit(self, status: int) -> None:
        if not self._has_returned:
            ending = SystemExit(status)
            ending.__context__ = sys.exc_info()[1]
            self._judge(ending)

    def _judge(self, ending: BaseException) -> None:
        if ending is self.stop or (isinstance(ending, SystemExit) and not ending.code):
            return
        first = ending
        while first.__context__ is not None and first.__context__ is not self.stop:
            first = first.__context__
        if first.__context__ is None:  # the script caught the stop, and went on
            is_from_stop = isinstance(first, SystemExit) or _names_variable_set_later(first)
        else:
            is_from_stop = (
                first.__cause__ is self.stop or _names_variable_set_later(first) or self._is_caused_by_stop(first)
            )
        self._report({"errorFromStop": last_line(first)} if is_from_stop else {"errorWhileStopping": last_line(first)})

    def _is_caused_by_stop(self, error: BaseException) -> bool:
        """Whether the block that caught the stop raised it only because the training had not ended."""
        frame, stopped_line = next(traceback.walk_tb(self.stop.__traceback__))
        lines = [line for each, line in traceback.walk_tb(error.__traceback__) if each is frame]
        line = lines[-1] if lines else frame.f_lineno
        source = source_of(frame)
        may_lack_result = isinstance(error, SystemExit) or "NoneType" in last_line(error)
        return _is_in_handler_of_exits(source, line) or (
            may_lack_result and _reads_skipped_result(source, stopped_line, line)
        )
