"""One rank of the built-in smoke test: trains with plain torch or with ColossalAI, and writes what it measured."""

from __future__ import annotations

import gc
import importlib
import json
import math
import os
import sys
from typing import Any, Callable

import tiny_qwen
import torch
from torch import Tensor, nn
from torch.optim import Optimizer

# The sentence of Ascend's ColossalAI quick start, so that its published loss can be given as `expected-loss`.
SENTENCE = "ColossalAI on Ascend NPU"
RANK = int(os.environ["RANK"])
WORLD_SIZE = int(os.environ["WORLD_SIZE"])

Backward = Callable[[Tensor], None]


def open_device(kind: str) -> torch.device:
    if kind == "cpu":
        # Frameworks load torch_npu wherever they find it. That fails without CANN, and with it opens a card.
        modules: dict[str, Any] = sys.modules
        modules["torch_npu"] = None
        return torch.device("cpu")
    npu = importlib.import_module("torch_npu").npu
    wanted, usable = int(os.environ["LOCAL_WORLD_SIZE"]), npu.device_count() if npu.is_available() else 0
    if usable < wanted:
        report(usableDevices=usable)
        sys.exit(1)
    device = torch.device("npu", int(os.environ["LOCAL_RANK"]))
    npu.set_device(device)
    return device


def report(**facts: float) -> None:
    with open(f"rank-{RANK}.json", "w", encoding="utf-8") as file:
        json.dump({name: value for name, value in facts.items() if math.isfinite(value)}, file)


def load_pretrained(folder: str, dtype: torch.dtype) -> tuple[nn.Module, Tensor]:
    transformers = importlib.import_module("transformers")
    tokens = transformers.AutoTokenizer.from_pretrained(folder)(SENTENCE, return_tensors="pt")["input_ids"]
    return transformers.AutoModelForCausalLM.from_pretrained(folder, torch_dtype=dtype), tokens


def prepare_torch(model: nn.Module, rate: float, device: torch.device) -> tuple[nn.Module, Optimizer, Backward]:
    model = model.to(device)
    if WORLD_SIZE > 1:
        torch.distributed.init_process_group("hccl" if device.type == "npu" else "gloo")
        model = torch.nn.parallel.DistributedDataParallel(model, device_ids=None if device.type == "cpu" else [device])
    return model, torch.optim.AdamW(model.parameters(), lr=rate), lambda loss: loss.backward()


def prepare_colossalai(model: nn.Module, rate: float, device: torch.device) -> tuple[nn.Module, Optimizer, Backward]:
    import colossalai
    from colossalai.accelerator import set_accelerator
    from colossalai.booster import Booster
    from colossalai.booster.plugin import TorchDDPPlugin

    # On the NPU its own choice stands, as in a user's script; the witness sees where that puts the model.
    if device.type == "cpu":
        set_accelerator("cpu")
    colossalai.launch_from_torch(seed=tiny_qwen.SEED)
    booster = Booster(plugin=TorchDDPPlugin())
    model, optimizer, *_ = booster.boost(model, torch.optim.AdamW(model.parameters(), lr=rate))
    return model, optimizer, lambda loss: booster.backward(loss, optimizer)


def main(settings: dict[str, Any]) -> None:
    # The frameworks' imports make many objects and little garbage, and Python would keep searching them for some.
    usual_thresholds = gc.get_threshold()
    gc.set_threshold(200_000)
    device = open_device(settings["device"])
    dtype = getattr(torch, settings["dtype"])
    is_tiny = "model" not in settings
    bare: nn.Module
    if is_tiny:
        bare, tokens = tiny_qwen.TinyQwen(tiny_qwen.fused_attention).to(dtype), tiny_qwen.tokens_for(RANK)
    else:
        bare, tokens = load_pretrained(settings["model"], dtype)
    prepare = prepare_colossalai if settings["framework"] == "colossalai" else prepare_torch
    model, optimizer, backward = prepare(bare, 1e-3 if is_tiny else 1e-5, device)
    gc.freeze()
    gc.set_threshold(*usual_thresholds)
    model.train()
    tokens = tokens.to(next(model.parameters()).device)
    torch.manual_seed(tiny_qwen.SEED)
    for step in range(settings["steps"]):
        loss = model(input_ids=tokens, labels=tokens)["loss"]
        backward(loss)
        optimizer.step()
        if step == 0:
            comparison = {"gradientError": tiny_qwen.gradient_error(bare, WORLD_SIZE)} if is_tiny else {}
            report(loss=loss.item(), **comparison)
        optimizer.zero_grad()
    if torch.distributed.is_initialized():
        torch.distributed.barrier()  # rank 0 hosts the store, which the others may still need
        torch.distributed.destroy_process_group()


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
