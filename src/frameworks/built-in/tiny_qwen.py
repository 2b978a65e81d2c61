"""A two-layer language model of Qwen2's shape, in plain torch, whose weights and data come from a seed."""

from __future__ import annotations

import math
from typing import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

VOCABULARY = 256
WIDTH = 128
HEADS = 4
KEY_HEADS = 2
HEAD_WIDTH = WIDTH // HEADS
LAYERS = 2
TOKENS = 32
ROWS_PER_RANK = 4
SEED = 42

Attention = Callable[[Tensor, Tensor, Tensor], Tensor]


def fused_attention(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    return functional.scaled_dot_product_attention(query, key, value, is_causal=True)


def plain_attention(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    """The same function by its definition, so that a reference shares no attention code with what it checks."""
    scores = query @ key.transpose(-1, -2) / math.sqrt(HEAD_WIDTH)
    future = torch.ones(TOKENS, TOKENS, dtype=torch.bool).triu(1)
    return scores.masked_fill(future, float("-inf")).softmax(-1) @ value


def _rotate(heads: Tensor) -> Tensor:
    speeds = 10_000.0 ** (-torch.arange(0, HEAD_WIDTH, 2) / HEAD_WIDTH)
    angles = torch.outer(torch.arange(TOKENS).float(), speeds).repeat(1, 2)
    first, second = heads.chunk(2, dim=-1)
    return heads * angles.cos().to(heads) + torch.cat((-second, first), dim=-1) * angles.sin().to(heads)


class _RmsNorm(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.ones(WIDTH))

    def forward(self, hidden: Tensor) -> Tensor:
        wide = hidden.float()
        return self.weight * (wide * torch.rsqrt(wide.pow(2).mean(-1, keepdim=True) + 1e-6)).to(hidden.dtype)


class _Layer(nn.Module):
    def __init__(self, attend: Attention) -> None:
        super().__init__()
        self._attend = attend
        self.attention_norm = _RmsNorm()
        self.q_proj = nn.Linear(WIDTH, WIDTH)
        self.k_proj = nn.Linear(WIDTH, KEY_HEADS * HEAD_WIDTH)
        self.v_proj = nn.Linear(WIDTH, KEY_HEADS * HEAD_WIDTH)
        self.o_proj = nn.Linear(WIDTH, WIDTH, bias=False)
        self.mlp_norm = _RmsNorm()
        self.gate_proj = nn.Linear(WIDTH, 2 * WIDTH, bias=False)
        self.up_proj = nn.Linear(WIDTH, 2 * WIDTH, bias=False)
        self.down_proj = nn.Linear(2 * WIDTH, WIDTH, bias=False)

    def forward(self, hidden: Tensor) -> Tensor:
        normed = self.attention_norm(hidden)
        query, key, value = (
            projection(normed).unflatten(-1, (-1, HEAD_WIDTH)).transpose(1, 2)
            for projection in (self.q_proj, self.k_proj, self.v_proj)
        )
        key, value = (shared.repeat(1, HEADS // KEY_HEADS, 1, 1) for shared in (_rotate(key), value))
        hidden = hidden + self.o_proj(self._attend(_rotate(query), key, value).transpose(1, 2).flatten(2))
        normed = self.mlp_norm(hidden)
        output: Tensor = hidden + self.down_proj(functional.silu(self.gate_proj(normed)) * self.up_proj(normed))
        return output


class TinyQwen(nn.Module):
    def __init__(self, attend: Attention) -> None:
        super().__init__()
        self.embedding = nn.Embedding(VOCABULARY, WIDTH)
        self.layers = nn.Sequential(*(_Layer(attend) for _ in range(LAYERS)))
        self.norm = _RmsNorm()
        generator = torch.Generator().manual_seed(SEED)
        with torch.no_grad():
            for name, parameter in self.named_parameters():
                # Larger than Qwen2's 0.02, so that attention is far from uniform and a fault in it shows.
                if "norm" not in name:
                    parameter.normal_(0, 0.06, generator=generator)

    def forward(self, input_ids: Tensor, labels: Tensor) -> dict[str, Tensor]:
        logits = functional.linear(self.norm(self.layers(self.embedding(input_ids))), self.embedding.weight)
        return {"loss": functional.cross_entropy(logits[:, :-1].flatten(0, 1).float(), labels[:, 1:].flatten())}


def tokens_for(rank: int) -> Tensor:
    generator = torch.Generator().manual_seed(SEED + 1 + rank)
    return torch.randint(VOCABULARY, (ROWS_PER_RANK, TOKENS), generator=generator)


def gradient_error(model: nn.Module, world_size: int) -> float:
    """How far the first step's gradients are from the CPU's in float32, relative to their norm.

    The reference takes every rank's rows, so a wrong all-reduce shows as well as a wrong kernel.
    """
    reference = TinyQwen(plain_attention).to(next(model.parameters()).dtype).float()
    tokens = torch.cat([tokens_for(rank) for rank in range(world_size)])
    # Not `backward`, which the witness would take for the step's own.
    expected = torch.autograd.grad(reference(tokens, tokens)["loss"], list(reference.parameters()))
    found = [torch.zeros_like(weight) if weight.grad is None else weight.grad for weight in model.parameters()]
    flat_expected, flat_found = (torch.cat([g.cpu().float().flatten() for g in side]) for side in (expected, found))
    return float((flat_found - flat_expected).norm() / flat_expected.norm())
