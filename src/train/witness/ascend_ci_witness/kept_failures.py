"""Finds a program that keeps a failure for its end, as `check || rc=1; train; exit $rc` does. A stop would lose it."""

from __future__ import annotations

import contextlib
import functools
import os
import pathlib
import re
import subprocess
from typing import Iterator

from .drivers import HARMLESS_CODES, note_of
from .pending_exit import failing_exit

SHELLS = ("bash", "sh", "dash", "ash", "ksh", "zsh")
# These start one command, or end when one of their commands fails. A Python is watched by drivers.py.
KEEPS_NO_FAILURE = re.compile(
    r"(python|pypy|qemu-|mpiexec|mpirun|hydra_|proot|npm ).*|timeout|time|sudo|su|runuser|setsid|flock|unshare|bwrap"
    r"|script|tini|dumb-init|uvx?|pixi|(micro)?mamba|just|g?make|orte(d|run)|prte(d|run)?|srun|raylet"
    r"|strace|gdb|perf|py-spy|nsys|msprof|mssanitizer"
)
KEEP_GOING = re.compile(r"-[a-zA-Z]*k[a-zA-Z]*|--keep-going")
WAY_OUT = "(until: proof ignores that)"


def kept_failure() -> str | None:
    """Why the command has to run to its end, if it has to."""
    prefix = os.environ.get("ASCEND_CI_KEPT_EXIT_CODE")
    if not prefix:
        return None
    codes = [code for arguments, code in _notes(pathlib.Path(f"{prefix}.*")) if _is_shell(arguments)]
    codes += [code for _, code in _notes(note_of("child", "*"))]
    codes += [str(code) for pid in _processes_above(prefix) for code in _failures_not_awaited(pid)]
    if codes:
        return f"A process failed with exit code {codes[0]}"
    # Another rank's note is from when it last started a program, and it speaks for itself.
    notes = (line for pid in _ancestors() for _, line in _notes(note_of("exit", pid)))
    line = failing_exit() or next(notes, None)
    return f"As things stand, the script will fail at {line} {WAY_OUT}" if line else _in_unwatched_program(prefix)


def _notes(pattern: pathlib.Path) -> Iterator[tuple[list[str], str]]:
    """The arguments and the note of each process that has left one, and still runs."""
    for path in pattern.parent.glob(pattern.name):
        with contextlib.suppress(OSError):
            arguments, note = _arguments_of(int(path.suffix[1:])), path.read_text()
            if arguments[0] and note:
                yield arguments, note


def _ancestors() -> Iterator[int]:
    pid = os.getppid()
    with contextlib.suppress(OSError):
        while pid:
            yield pid
            pid = _parent_of(pid)


def _processes_above(prefix: str) -> Iterator[int]:
    """Ends at the command. Above that are the programs that started the smoke test itself."""
    with contextlib.suppress(OSError):
        for pid in _ancestors():
            if os.fsencode(prefix) not in pathlib.Path(f"/proc/{pid}/environ").read_bytes():
                return
            yield pid


def _failures_not_awaited(pid: int) -> Iterator[int]:
    """A driver that waits for the training first has not seen its other programs end."""
    with contextlib.suppress(OSError):
        for children in pathlib.Path(f"/proc/{pid}/task").glob("*/children"):
            for fields in map(_status_of, map(int, children.read_text().split())):
                code = os.WEXITSTATUS(int(fields[49])) or -os.WTERMSIG(int(fields[49]))
                if fields[0] == b"Z" and code not in HARMLESS_CODES:
                    yield code


@functools.lru_cache(maxsize=None)
def _in_unwatched_program(prefix: str) -> str | None:
    """Of a shell that note_failures.sh does not watch, only the text can tell. Of other programs, only the name."""
    child = _arguments_of(os.getpid())
    with contextlib.suppress(OSError):
        for pid in _processes_above(prefix):
            arguments = _arguments_of(pid)
            # A subshell has the arguments of the shell that it came from, which speaks for both.
            if arguments == _arguments_of(_parent_of(pid)):
                continue
            if not _is_shell(arguments) and _may_keep_failure(pid, arguments):
                return f"{os.path.basename(arguments[0])} may have kept a failure for its end {WAY_OUT}"
            if _is_shell(arguments) and not os.path.exists(f"{prefix}.{pid}"):
                names = _kept_variables(_text_of(pid, arguments), child)
                if names:
                    return f"A shell script may have kept a failure in ${names[0]} {WAY_OUT}"
            child = arguments
    return None


def _may_keep_failure(pid: int, arguments: list[str]) -> bool:
    names = [os.path.basename(path) for path in (arguments[0], os.path.realpath(f"/proc/{pid}/exe"))]
    if names[0].endswith("make") and any(map(KEEP_GOING.fullmatch, arguments)):
        return True
    return "reserve-npu" not in " ".join(arguments) and not any(map(KEEPS_NO_FAILURE.fullmatch, names))


def _arguments_of(pid: int) -> list[str]:
    return os.fsdecode(pathlib.Path(f"/proc/{pid}/cmdline").read_bytes()).split("\0")


def _status_of(pid: int) -> list[bytes]:
    """The fields of proc_pid_stat(5), from the third."""
    return pathlib.Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()


def _parent_of(pid: int) -> int:
    return int(_status_of(pid)[1])


def _is_shell(arguments: list[str]) -> bool:
    return os.path.basename(arguments[0]) in SHELLS


def _text_of(pid: int, arguments: list[str]) -> bytes:
    """A shell holds its script open, which finds it also after a `cd`."""
    names = {os.path.basename(argument) for argument in arguments[1:]}
    for descriptor in pathlib.Path(f"/proc/{pid}/fd").iterdir():
        if int(descriptor.name) >= 10 and descriptor.is_file() and descriptor.resolve().name in names:
            return descriptor.read_bytes()
    return os.fsencode("\n".join(arguments[1:]))


def _kept_variables(text: bytes, running: list[str]) -> list[str]:
    scripts = [argument for argument in running if argument.endswith((".py", ".sh"))]
    words = [os.path.basename(word) for word in scripts + running[:2] if word[:1] not in ("", "-")]
    word = next((word for word in words if os.fsencode(word) in text), None)
    if word is None:
        return []
    reader = os.path.join(os.environ["ASCEND_CI_WITNESS_SOURCE"], "kept_variables.awk")
    command = ["awk", "-v", f"running={word}", "-f", reader]
    return subprocess.run(command, input=text, capture_output=True, check=False).stdout.decode().split()
