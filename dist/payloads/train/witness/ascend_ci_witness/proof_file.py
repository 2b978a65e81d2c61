"""The file in which one process reports. It is replaced whole, so the smoke test can read it at any moment."""

from __future__ import annotations

import faulthandler
import json
import os
import signal
import socket
import time
from typing import Mapping, TypeVar, cast

import torch

from .proof import Ending, Judgement, Measured, Process, Proof

Facts = TypeVar("Facts", bound=Mapping[str, object])


def rank_and_world_size() -> tuple[int, int]:
    if torch.distributed.is_available() and torch.distributed.is_initialized():
        return torch.distributed.get_rank(), torch.distributed.get_world_size()
    if "LOCAL_RANK" in os.environ:
        return int(os.environ.get("RANK", "0")), int(os.environ.get("WORLD_SIZE", "1"))
    return 0, 1


def without_none(facts: Facts) -> Facts:
    return cast(Facts, {key: value for key, value in facts.items() if value is not None})


class ProofFile:
    def __init__(self, folder: str, judgement: Judgement) -> None:
        self.folder, self._judgement = folder, judgement
        self.measured: Measured = {}
        self.ending: Ending = {"left": False}
        self._process = Process(host="", pid=0, rank=0, worldSize=0, startedAt=0)

    def begin(self) -> None:
        """Says that this process means to train, and has it leave its stack behind if it must be ended."""
        self._process["startedAt"] = time.time()
        self.write()
        stack = os.open(self._path(".stack"), os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644)
        faulthandler.register(signal.SIGTERM, stack, all_threads=False, chain=True)

    def is_ours(self) -> bool:
        """False in a forked child that has taken no step of its own."""
        return self._process["pid"] == os.getpid()

    def write_ending(self, ending: Ending) -> None:
        self.ending.update(ending)
        self.write()

    def write(self) -> None:
        rank, world_size = rank_and_world_size()
        # A script that has left its process group is still the rank that it was.
        if world_size >= self._process["worldSize"]:
            self._process.update({"rank": rank, "worldSize": world_size})
        self._process.update({"host": socket.gethostname(), "pid": os.getpid()})
        proof: Proof = {**self._process, **self._judgement, **self.measured, **self.ending}
        path = self._path(".json")
        os.makedirs(self.folder, exist_ok=True)
        with open(path + ".part", "w", encoding="utf-8") as file:
            file.write(json.dumps(without_none(proof), allow_nan=False))
        os.replace(path + ".part", path)

    def _path(self, suffix: str) -> str:
        return os.path.join(self.folder, f"{socket.gethostname()}-{os.getpid()}{suffix}")
