"""Trains with the flaw that its first argument names, for as many steps as the second, or until it is stopped."""

import itertools
import os
import sys

import torch

flaw, steps = sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else None
if "RANK" in os.environ:
    torch.distributed.init_process_group("gloo")
torch.manual_seed(0)
model = torch.nn.Linear(8, 8)
weights = list(model.parameters())
if flaw in ("frozen", "masters"):
    weights = [weight.detach().clone().requires_grad_(flaw == "masters") for weight in weights]
optimizer = torch.optim.AdamW(weights, lr=0 if flaw == "rate-0" else 0.1, fused=flaw == "fused-skips")
scaler = torch.amp.GradScaler("cpu", enabled="skips" in flaw)
torch.manual_seed(int(os.environ.get("RANK", "0")))

for step in itertools.islice(itertools.count(1), steps):
    print("begins step", step)
    model.zero_grad()
    loss = model(torch.randn(4, 8)).pow(2).mean() * (flaw != "zero-gradients")
    scaler.scale(loss + (float("inf") if flaw == "infinite-loss" else 0)).backward()
    if flaw in ("nan-gradients", "skips", "fused-skips") or (flaw == "first-skips" and step < 3):
        model.bias.grad.fill_(float("nan"))
    if flaw == "masters":
        for master, weight in zip(weights, model.parameters()):
            master.grad = weight.grad
    scaler.step(optimizer)
    scaler.update()
