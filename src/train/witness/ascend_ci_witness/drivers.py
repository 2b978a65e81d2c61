"""Has a Python that starts other programs note a failure that it may keep for its end, for kept_failures.py."""

from __future__ import annotations

import contextlib
import dis
import itertools
import os
import pathlib
import re
import signal
from typing import Any, Callable

from .frames import is_scripts, stack
from .pending_exit import failing_exit

# These run programs only to learn about the machine, or end at once when one of their ranks fails.
LIBRARY_WITHOUT_CHECKS = re.compile(
    r"(importlib|ctypes|platform|uuid|torch\w*|accelerate|deepspeed|colossalai|(pytorch_)?lightning\w*|transformers|ray"
    r"|vllm\w*|triton|tbe|te_fusion|numpy|joblib|cpuinfo|git|wandb|swanlab|mlflow|clearml|comet_ml|conda)(\.|$)"
)
QUERY = re.compile(
    r"(\S*/)?(which|type|command -v|p?grep|test|\w+-smi"
    r"|git( -C \S+| --\S+)* (rev-parse|rev-list|symbolic-ref|describe|log|show|status|branch|config|remote))\b"
    r"|\S+ (--version|-V)\b"
)
RETURN_THEIR_FAILURE = ("subprocess.call", "subprocess.run", "sitecustomize.system")
# A driver ends its own services with these.
HARMLESS_CODES = (0, -signal.SIGINT, -signal.SIGTERM, -signal.SIGPIPE)


def note_of(kind: str, pid: int | str) -> pathlib.Path:
    return pathlib.Path(f"{os.environ['ASCEND_CI_KEPT_EXIT_CODE']}-{kind}.{pid}")


def watch(popen: Any) -> None:
    popen.returncode = _ReturnCode()


class _ReturnCode:
    """Stands for a Popen's `returncode`, which is None from the start, and set however its end is awaited."""

    def __set__(self, child: object, code: int | None) -> None:
        attributes = vars(child)
        if "returncode" not in attributes:
            attributes["_ascend_ci_counts"] = _note_start(attributes.get("args", ""))
        elif code is not None and attributes.get("_ascend_ci_counts"):
            _note_end(code)
        attributes["returncode"] = code


def run_in_shell(system: Callable[[str], int], command: str) -> int:
    counts, status = _note_start(command), system(command)
    if counts:
        _note_end(os.WEXITSTATUS(status) or -os.WTERMSIG(status))
    return status


def _note_start(command: object) -> bool:
    """Whether it counts if this program fails. Nothing that goes wrong here may reach the driver."""
    with contextlib.suppress(Exception):
        line = failing_exit()
        if line:
            note_of("exit", os.getpid()).write_text(line)
        else:
            note_of("exit", os.getpid()).unlink(missing_ok=True)
        words = " ".join(map(str, command)) if isinstance(command, (list, tuple)) else str(command)
        return not QUERY.match(words) and _may_keep_result()
    return True


def _note_end(code: int) -> None:
    with contextlib.suppress(Exception):
        if code not in HARMLESS_CODES:
            note_of("child", os.getpid()).write_text(str(code))


def _may_keep_result() -> bool:
    below_script = list(itertools.takewhile(lambda frame: not is_scripts(frame), stack()))
    if any(LIBRARY_WITHOUT_CHECKS.match(frame.f_globals.get("__name__", "")) for frame in below_script):
        return False
    called, caller = below_script[-1], below_script[-1].f_back
    name = f"{called.f_globals['__name__']}.{called.f_code.co_name}"
    if caller is None or name not in RETURN_THEIR_FAILURE or called.f_locals.get("check"):
        return True
    following = next(each for each in dis.get_instructions(caller.f_code) if each.offset > caller.f_lasti)
    return following.opname != "POP_TOP"
