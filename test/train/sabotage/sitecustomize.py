"""Breaks the built-in training step in the way that SABOTAGE names, as a faulty kernel or stack would."""

import os
import subprocess
import time

with open("/proc/self/cmdline") as command_line:
    is_a_rank = "take_steps.py" in command_line.read().split("\0")[:3]

if is_a_rank:
    import torch

    kind = os.environ["SABOTAGE"]
    attend = torch.nn.functional.scaled_dot_product_attention

    def sabotaged_attention(*args, **kwargs):
        output = attend(*args, **kwargs)
        if kind == "nan-gradients":
            output.register_hook(lambda gradient: gradient * float("nan"))
        if kind == "hang":
            # A helper in a session of its own, as Ray and data loaders start them.
            helper = subprocess.Popen(["sleep", "600"], start_new_session=True)
            with open(os.environ["PID_FILE"], "w") as file:
                file.write(f"{os.getpid()} {helper.pid}")
            time.sleep(600)
        return output * 0 if kind == "zeroed-attention" else output

    torch.nn.functional.scaled_dot_product_attention = sabotaged_attention
    if kind == "nan-weights":
        torch.Tensor.addcdiv_ = lambda weight, *_, **__: weight.fill_(float("nan"))
    if kind == "no-weight-change":
        torch.Tensor.addcdiv_ = torch.Tensor.mul_ = lambda weight, *_, **__: weight
    if kind == "infinite-loss":
        cross_entropy = torch.nn.functional.cross_entropy
        torch.nn.functional.cross_entropy = lambda *args: cross_entropy(*args) + float("inf")
