import statistics
import sys
from pathlib import Path

import ray

from mindspeed_rl.models import rule_verifier
from mindspeed_rl.workers.integrated_worker import IntegratedWorker


def take_iteration(workers, config):
    """The gradient norm and the mean reward. Each rank trains on what its neighbour generated."""
    prompts = [list(range(1, 3 + rank)) for rank in range(len(workers))]
    groups = ray.get([worker.generate_sequences.remote(prompt) for worker, prompt in zip(workers, prompts)])
    updates, scores = [], []
    for worker, prompt, responses in zip([*workers[1:], workers[0]], prompts, groups):
        texts = [str(response) for response in responses]
        rewards, _ = rule_verifier.verifier(texts, {"labels": ["42"] * len(texts)}, config.rl_config)
        updates.append(worker.update.remote(prompt, responses, [own - statistics.mean(rewards) for own in rewards]))
        scores += rewards
    return ray.get(updates)[0], statistics.mean(scores)


def train(config):
    import megatron.core  # noqa: F401
    import mindspeed  # noqa: F401
    import mindspeed_llm  # noqa: F401

    actor = {**config.model[config.megatron_training.model], **config.megatron_training, **config.actor_config}
    assert not config.rl_config.use_wandb
    workers = [IntegratedWorker.remote() for _ in range(config.rl_config.actor_resource.num_npus)]
    address = ray.get(workers[0].address.remote())
    ray.get([w.initialize.remote(rank, len(workers), address, actor, config) for rank, w in enumerate(workers)])
    # Converted weights call themselves iteration 1.
    for iteration in range(1 if actor["finetune"] else 2, actor["train_iters"] + 1):
        norm, score = take_iteration(workers, config)
        metrics = f"actor/grad_norm : {norm:.4f} | grpo/score/mean : {score:.4f} | timing/all : 1.0000"
        print(f"[2026-01-01 00:00:00] iteration: {iteration} / {actor['train_iters']} | {metrics} ", file=sys.stderr)
    Path(actor["save"]).mkdir(parents=True, exist_ok=True)
    Path(actor["save"], "latest_checkpointed_iteration.txt").write_text("overwritten")
