"""Finds a script whose variables already decide that it will fail, as in `train(); sys.exit(len(failed))`."""

from __future__ import annotations

import ast
import contextlib
import copy
import functools
from types import FrameType
from typing import Iterator

from .expressions import FUNCTIONS, evaluate
from .frames import is_around, locals_of, script_frames, source_of, variables

EXITS = ("exit", "_exit", "Exit", "SystemExit")
# Stands for the call that is under way, once it is known what that will return.
RESULT = "<result>"


def failing_exit() -> str | None:
    """The line at which the script would fail, if the calls that are under way ended now."""
    inner: _Ending | None = None
    for frame in script_frames():
        inner = _Ending(frame, inner)
        if inner.failing_line:
            return f"{frame.f_code.co_filename}:{inner.failing_line}"
    return None


@functools.lru_cache(maxsize=None)
def _rest_of_function(source: ast.Module, name: str, line: int) -> list[ast.stmt]:
    functions = [
        node
        for node in ast.walk(source)
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)) and node.name == name and is_around(node, line)
    ]
    return list(_statements_from(source.body if name == "<module>" else functions[-1].body if functions else [], line))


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


def _name_of(call: ast.Call) -> str:
    return getattr(call.func, "id", getattr(call.func, "attr", ""))


def _with_result(statement: ast.stmt, function: str) -> ast.stmt:
    """Puts RESULT in place of the call of that function. A lone call may have another name, as `args.func(args)`."""
    calls = [node for node in ast.walk(statement) if isinstance(node, ast.Call)]
    calls = [call for call in calls if _name_of(call) == function] or [
        call for call in calls if _name_of(call) not in (*EXITS, *FUNCTIONS)
    ]
    if len(calls) != 1 or isinstance(statement, (ast.For, ast.While)):
        return statement
    return copy.deepcopy(statement, {id(calls[0]): ast.copy_location(ast.Name(RESULT, ast.Load()), calls[0])})


class _Ending:
    """Follows the rest of one function without running it. It passes over whatever it cannot work out."""

    def __init__(self, frame: FrameType, inner: _Ending | None) -> None:
        self._frame = frame
        self._values = {**frame.f_globals, **locals_of(frame)}
        self._depends_on_variable = False
        self._result: dict[str, object] = {}
        self.failing_line: int | None = None
        rest = _rest_of_function(source_of(frame), frame.f_code.co_name, frame.f_lineno)
        if rest and inner and inner._result and inner._frame.f_back is frame and is_around(rest[0], frame.f_lineno):
            self._values.update(inner._result)
            rest = [_with_result(rest[0], inner._frame.f_code.co_name), *rest[1:]]
        self._follow(rest)

    def _follow(self, statements: list[ast.stmt]) -> bool:
        """Whether the function ends within these statements."""
        return any(self._ends_at(statement) for statement in statements)

    def _ends_at(self, statement: ast.stmt) -> bool:
        call = statement.exc if isinstance(statement, ast.Raise) else getattr(statement, "value", None)
        if isinstance(call, ast.Call) and _name_of(call) in EXITS:
            return self._end(statement, self._decide(call.args[0]) if call.args else False)
        if isinstance(statement, ast.Raise):
            return self._end(statement, True)
        if isinstance(statement, ast.Return):
            self._return(statement.value or ast.copy_location(ast.Constant(None), statement))
            return True
        if isinstance(statement, ast.Assert):
            return self._decide(statement.test) is False and self._end(statement, True)
        if isinstance(statement, ast.If):
            holds = self._decide(statement.test)
            if holds is not None:
                return self._follow(statement.body if holds else statement.orelse)
        if isinstance(statement, ast.Assign):
            self._assign(statement)
        elif not isinstance(statement, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            self._pass_over(statement)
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

    def _return(self, expression: ast.expr) -> None:
        if self._depends_on_variable or variables([expression], ast.Load):
            with contextlib.suppress(Exception):
                self._result = {RESULT: evaluate(expression, self._values)}

    def _assign(self, statement: ast.Assign) -> None:
        try:
            value = evaluate(statement.value, self._values)
        except Exception:
            self._forget(statement)
        else:
            self._forget(statement)
            self._values.update({target.id: value for target in statement.targets if isinstance(target, ast.Name)})

    def _pass_over(self, statement: ast.stmt) -> None:
        """Forgets what the statement may still set, as `ok = True` after a retry. `ok = False` mends no failure."""
        if isinstance(statement, (ast.For, ast.While, ast.With)):
            for node in statement.body:
                if isinstance(node, ast.Assign):
                    self._forget(node)
        if isinstance(statement, (ast.For, ast.AnnAssign)):
            self._forget(statement.target)
        for each in ast.walk(statement):
            if isinstance(each, ast.Assign) and self._may_turn(each):
                self._forget(each)

    def _may_turn(self, assignment: ast.Assign) -> bool:
        """Whether it may fill a variable that is still empty, or empty one that is set."""
        values = [self._values.get(name) for name in variables(assignment.targets, ast.Store)]
        is_set = any(type(value) not in (bool, int, float, str, type(None)) or value for value in values)
        return is_set == (isinstance(assignment.value, ast.Constant) and not assignment.value.value)

    def _forget(self, node: ast.AST) -> None:
        """`rc = train() or rc` keeps what it had."""
        for name in variables([node], ast.Store) - variables([node], ast.Load):
            self._values.pop(name, None)
