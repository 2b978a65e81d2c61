"""Finds a script whose variables already decide that it will fail, as in `train(); sys.exit(len(failed))`."""

from __future__ import annotations

import ast
from types import FrameType
from typing import Iterator

from .expressions import evaluate
from .frames import is_around, script_frames, source_of, variables

EXITS = ("exit", "_exit", "Exit", "SystemExit")


def failing_exit() -> str | None:
    """The line at which the script would fail, if the calls that are under way ended now."""
    for frame in script_frames():
        source, code = source_of(frame), frame.f_code
        functions = [
            node
            for node in ast.walk(source)
            if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))
            and node.name == code.co_name
            and is_around(node, frame.f_lineno)
        ]
        body = source.body if code.co_name == "<module>" else functions[-1].body if functions else []
        ending = _Ending(frame)
        ending.follow(list(_statements_from(body, frame.f_lineno)))
        if ending.failing_line:
            return f"{code.co_filename}:{ending.failing_line}"
    return None


def _statements_from(block: list[ast.stmt], line: int) -> Iterator[ast.stmt]:
    """Leaves out `finally` blocks, which a stop runs."""
    for statement in block:
        if statement.lineno > line:
            yield statement
        elif is_around(statement, line) and isinstance(statement, (ast.If, ast.Try, ast.With)):
            for inner in (statement.body, getattr(statement, "orelse", [])):
                if any(is_around(each, line) for each in inner):
                    yield from _statements_from(inner, line)
        elif is_around(statement, line):
            yield statement


def _is_exit(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", "")) in EXITS


class _Ending:
    """Follows the rest of one function without running it. It passes over whatever it cannot work out."""

    def __init__(self, frame: FrameType) -> None:
        self._frame = frame
        self._values = {**frame.f_globals, **frame.f_locals}
        self._depends_on_variable = False
        self.failing_line: int | None = None

    def follow(self, statements: list[ast.stmt]) -> bool:
        """Whether the function ends within these statements."""
        return any(self._ends_at(statement) for statement in statements)

    def _ends_at(self, statement: ast.stmt) -> bool:
        call = statement.exc if isinstance(statement, ast.Raise) else getattr(statement, "value", None)
        if isinstance(call, ast.Call) and _is_exit(call):
            return self._end(statement, self._decide(call.args[0]) if call.args else False)
        if isinstance(statement, ast.Raise):
            return self._end(statement, True)
        if isinstance(statement, ast.Return):
            return self._end(statement, self._decide(call) if call and self._returns_exit_code() else False)
        if isinstance(statement, ast.Assert):
            return self._decide(statement.test) is False and self._end(statement, True)
        if isinstance(statement, ast.If):
            holds = self._decide(statement.test)
            return holds is not None and self.follow(statement.body if holds else statement.orelse)
        if isinstance(statement, ast.Assign):
            self._assign(statement)
        elif isinstance(statement, (ast.For, ast.While)):
            for node in statement.body:
                if isinstance(node, ast.Assign):
                    self._forget(node)
            self._forget(getattr(statement, "target", ast.Pass()))
        return False

    def _decide(self, expression: ast.expr) -> bool | None:
        try:
            truth = bool(evaluate(expression, self._values))
        except Exception:
            self._depends_on_variable = False
            return None
        self._depends_on_variable |= bool(variables([expression], ast.Load))
        return truth

    def _end(self, statement: ast.stmt, fails: bool | None) -> bool:
        # A failure that depends on no variable was not kept: it is one more thing that follows the training.
        if fails and self._depends_on_variable:
            self.failing_line = statement.lineno
        return True

    def _returns_exit_code(self) -> bool:
        caller = self._frame.f_back
        return caller is not None and any(
            isinstance(node, ast.Call) and _is_exit(node) and is_around(node, caller.f_lineno)
            for node in ast.walk(source_of(caller))
        )

    def _assign(self, statement: ast.Assign) -> None:
        try:
            value = evaluate(statement.value, self._values)
        except Exception:
            self._forget(statement)
        else:
            self._values.update({target.id: value for target in statement.targets if isinstance(target, ast.Name)})

    def _forget(self, node: ast.AST) -> None:
        """`rc = train() or rc` keeps what it had."""
        for name in variables([node], ast.Store) - variables([node], ast.Load):
            self._values.pop(name, None)
