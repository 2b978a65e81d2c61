"""Sums a tensor across two ranks, with HCCL on NPUs or gloo on the CPU, and reports what each rank received."""

from __future__ import annotations

import importlib
import json
import sys
import tempfile
from pathlib import Path

import torch
import torch.distributed as dist
from torch.multiprocessing.spawn import spawn

RANKS = 2


def run_rank(rank: int, device: str, folder: str) -> None:
    if device == "npu":
        importlib.import_module("torch_npu").npu.set_device(rank)
    # Meeting through a file needs no port.
    backend = "hccl" if device == "npu" else "gloo"
    dist.init_process_group(backend, init_method=Path(folder, "store").as_uri(), rank=rank, world_size=RANKS)
    values = torch.tensor([1.0, 10.0]).mul(rank + 1).to(f"npu:{rank}" if device == "npu" else "cpu")
    dist.all_reduce(values)
    Path(folder, str(rank)).write_text(json.dumps({"device": values.device.type, "sum": values.cpu().tolist()}))
    dist.destroy_process_group()


def main(report_file: str, device: str) -> None:
    with tempfile.TemporaryDirectory(dir=Path(report_file).parent) as folder:
        spawn(run_rank, args=(device, folder), nprocs=RANKS)
        results = [json.loads(Path(folder, str(rank)).read_text()) for rank in range(RANKS)]
    Path(report_file).write_text(json.dumps(results))


if __name__ == "__main__":
    main(*sys.argv[1:])
