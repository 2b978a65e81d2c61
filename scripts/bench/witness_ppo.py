"""PPO with the sizes and options of CleanRL's for CartPole, which has the smallest steps that anyone trains with.

In each turn that turns.ts gives it, it takes 16 steps, and answers what one cost with its share of the rollout.
"""

import os
import socket
import sys
import time

import gymnasium
import torch
from torch import Tensor, nn
from torch.distributions import Categorical

WORLDS, HORIZON, MINIBATCHES, EPOCHS = 4, 128, 4, 4
DISCOUNT, SMOOTHING, CLIP = 0.99, 0.95, 0.2


def network(outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(4, 64), nn.Tanh(), nn.Linear(64, 64), nn.Tanh(), nn.Linear(64, outputs))


def consult(state: Tensor, given: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    choice = Categorical(logits=agent["actor"](state))
    action = choice.sample() if given is None else given
    return action, choice.log_prob(action), choice.entropy(), agent["critic"](state)[:, 0]


@torch.no_grad()
def play() -> list[Tensor]:
    moves, state = [], torch.Tensor(worlds.reset(seed=0)[0])
    for _ in range(HORIZON):
        action, log, _, value = consult(state)
        seen, reward, has_fallen, is_late, _ = worlds.step(action.numpy())
        moves.append((state, action, log, value, torch.Tensor(reward), torch.Tensor(has_fallen | is_late)))
        state = torch.Tensor(seen)
    rows, advantage, later = [], torch.zeros(WORLDS), agent["critic"](state)[:, 0]
    for state, action, log, value, reward, has_ended in reversed(moves):
        advantage = reward - value + DISCOUNT * (1 - has_ended) * (later + SMOOTHING * advantage)
        rows.append((state, action, log, value, advantage))
        later = value
    return [torch.cat(column) for column in zip(*rows)]


def learn(state: Tensor, action: Tensor, old_log: Tensor, old_value: Tensor, advantage: Tensor) -> None:
    _, log, entropy, value = consult(state, action)
    ratio, target = (log - old_log).exp(), old_value + advantage
    with torch.no_grad():
        drifts.append((float((ratio - 1 - ratio.log()).mean()), float(((ratio - 1).abs() > CLIP).float().mean())))
    advantage = (advantage - advantage.mean()) / (advantage.std() + 1e-8)
    gain = torch.min(advantage * ratio, advantage * ratio.clamp(1 - CLIP, 1 + CLIP)).mean()
    held = value.clamp(old_value - CLIP, old_value + CLIP)
    error = torch.max((value - target).square(), (held - target).square()).mean()
    optimizer.zero_grad()
    torch.autograd.backward(0.25 * error - gain - 0.01 * entropy.mean())
    nn.utils.clip_grad_norm_(agent.parameters(), 0.5)
    optimizer.step()


def cart_pole() -> gymnasium.Env[object, object]:
    return gymnasium.wrappers.RecordEpisodeStatistics(gymnasium.make("CartPole-v1"))


torch.manual_seed(0)
worlds = gymnasium.vector.SyncVectorEnv([cart_pole] * WORLDS)
agent = nn.ModuleDict({"actor": network(2), "critic": network(1)})
optimizer = torch.optim.Adam(agent.parameters(), lr=2.5e-4, eps=1e-5)
# What PPO logs of each step: how far the policy moved, and the share of samples that were clipped.
drifts: list[tuple[float, float]] = []
# The contenders share one core, since a virtual machine's cores may differ in speed.
os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
turns = socket.socket(socket.AF_UNIX)
turns.connect(sys.argv[1])
for iteration, _ in enumerate(iter(lambda: turns.recv(1), b"")):
    began = time.process_time()
    optimizer.param_groups[0]["lr"] = 2.5e-4 * 0.99**iteration
    batch = play()
    for _ in range(EPOCHS):
        for rows in torch.randperm(WORLDS * HORIZON).chunk(MINIBATCHES):
            learn(*(column[rows] for column in batch))
    turns.sendall(f"{(time.process_time() - began) / (EPOCHS * MINIBATCHES)}\n".encode())
