"""The file in which one process reports its steps (proof.ts reads it), and the way that process is told to stop."""

from __future__ import annotations

import atexit
import faulthandler
import json
import multiprocessing.util
import os
import resource
import signal
import socket
import sys
import threading
import time
from typing import Any

import torch

# How long a finished rank waits for the others before it goes on, in case they need it in a collective.
WAIT_FOR_RANKS_SECONDS = 10
# How long a stopped process waits to be ended; only reached when the smoke test itself has died.
WAIT_TO_BE_ENDED_SECONDS = 60


def _rank_and_world_size() -> tuple[int, int]:
    if torch.distributed.is_available() and torch.distributed.is_initialized():
        return torch.distributed.get_rank(), torch.distributed.get_world_size()
    if "LOCAL_RANK" in os.environ:
        return int(os.environ.get("RANK", "0")), int(os.environ.get("WORLD_SIZE", "1"))
    return 0, 1


class Proof:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._facts: dict[str, Any] = {"format": 1, "provenSteps": 0, "seenSteps": 0, "done": False, "left": False}
        self._has_waited = False
        self._stopped_pid: int | None = None
        # Registered before the script's own handlers and torch_npu's, so it runs after them.
        atexit.register(self.wait_if_stopped)

    def begin(self) -> None:
        """Says that this process means to train, and has it leave its stack behind if it must be ended."""
        self.update()
        stack = os.open(self._path(".stack"), os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644)
        faulthandler.register(signal.SIGTERM, stack, all_threads=False, chain=True)

    def update(self, **facts: Any) -> None:
        rank, world_size = _rank_and_world_size()
        peak_host_memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
        self._facts.update(facts, rank=rank, worldSize=world_size, peakHostMemory=peak_host_memory)
        self._write()

    def _path(self, suffix: str) -> str:
        return os.path.join(self._folder, f"{socket.gethostname()}-{os.getpid()}{suffix}")

    def _write(self) -> None:
        self._facts.update(host=socket.gethostname(), pid=os.getpid())
        path = self._path(".json")
        os.makedirs(self._folder, exist_ok=True)
        with open(path + ".part", "w", encoding="utf-8") as file:
            json.dump({key: value for key, value in self._facts.items() if value is not None}, file, allow_nan=False)
        os.replace(path + ".part", path)

    def stop_when_told(self) -> None:
        """Unwinds the script as `sys.exit(0)` would, once every rank is done."""
        order = os.path.join(self._folder, "stop")
        deadline = time.monotonic() + (0 if self._has_waited else WAIT_FOR_RANKS_SECONDS)
        self._has_waited = True
        while not os.path.exists(order):
            if time.monotonic() >= deadline:
                return
            time.sleep(0.05)
        self._stopped_pid = os.getpid()
        if threading.current_thread() is not threading.main_thread():
            self.wait_if_stopped()  # the exit would end only this thread, and the script would go on
        if multiprocessing.parent_process() and multiprocessing.get_start_method() != "spawn":
            # A forked worker runs no exit handlers, only multiprocessing's finalizers, the lowest priority last.
            multiprocessing.util.Finalize(None, self.wait_if_stopped, exitpriority=-sys.maxsize)
        raise SystemExit(0)

    def wait_if_stopped(self) -> None:
        """Waits to be ended. Going on would run what follows the training: an evaluation, say, or an upload."""
        if self._stopped_pid != os.getpid():
            return
        for stream in (sys.stdout, sys.stderr):
            if stream is not None and not stream.closed:
                stream.flush()
        self._facts["left"] = True
        self._write()
        time.sleep(WAIT_TO_BE_ENDED_SECONDS)
