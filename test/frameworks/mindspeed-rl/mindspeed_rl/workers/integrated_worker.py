import copy
import json
import os
import socket
import time
from pathlib import Path

import ray


def load_model(actor):
    """Predicts a token from the one before. A checkpoint's files, where it has any, must fit the config's sizes."""
    import torch

    torch.manual_seed(0)
    vocabulary, hidden = actor["padded_vocab_size"], actor["hidden_size"]
    model = torch.nn.Sequential(torch.nn.Embedding(vocabulary, hidden), torch.nn.Linear(hidden, vocabulary, bias=False))
    torch.nn.init.normal_(model[1].weight, std=hidden**-0.5)
    iteration = int(Path(actor["load"], "latest_checkpointed_iteration.txt").read_text())
    if (folder := Path(actor["load"], f"iter_{iteration:07d}")).exists():
        stage = "_000" if actor["pipeline_model_parallel_size"] > 1 else ""
        ranks = range(actor["tensor_model_parallel_size"])
        states = [torch.load(folder / f"mp_rank_{rank:02d}{stage}/model_optim_rng.pt")["model"] for rank in ranks]
        rows = torch.cat([state["embedding.word_embeddings.weight"] for state in states])
        model[0].load_state_dict({"weight": rows / rows.std()})
    return model


@ray.remote(resources={"NPU": 1})
class IntegratedWorker:
    def address(self):
        with socket.socket() as probe:
            probe.bind(("", 0))
            return f"tcp://127.0.0.1:{probe.getsockname()[1]}"

    def initialize(self, rank, world_size, address, actor, config):
        import torch
        from mindspeed_rl.models.actor import Actor
        from mindspeed_rl.models.rollout.vllm_engine import VLLMInferEngine
        from mindspeed_rl.workers.resharding.megatron_sharding_manager import MegatronShardingManager

        prompts = Path(actor["data_path"] + "_packed_input_ids_document.idx").read_text()
        home = {entry.name: entry.is_symlink() for entry in Path.home().iterdir()}
        facts = {"rank": rank, "pid": os.getpid(), "prompts": prompts, "home": home, "env": dict(os.environ)}
        facts["job"], facts["actor"] = ray.get_runtime_context().get_job_id(), actor
        facts["nodeEnv"] = Path(f"/proc/{os.environ['RAY_RAYLET_PID']}/environ").read_text().split("\0")
        Path(config.facts_folder, f"rank-{rank}.json").write_text(json.dumps(facts))
        torch.distributed.init_process_group("gloo", init_method=address, rank=rank, world_size=world_size)
        assert world_size > 1, "data parallel group is not initialized"
        if config.fault == "hang":
            time.sleep(3600)

        model, sampling = load_model(actor), config.generate_config.sampling_config
        optimizer = torch.optim.AdamW(model.parameters(), lr=0 if actor["lr_warmup_fraction"] else actor["lr"])
        is_idle = config.fault == "idle-rank" and rank == world_size - 1
        self.actor = Actor(model, None if is_idle else optimizer, sampling.temperature)
        self.reference = Actor(copy.deepcopy(model), None, sampling.temperature)
        samples = config.rl_config.n_samples_per_prompt
        self.engine = VLLMInferEngine(copy.deepcopy(model), sampling, samples, config.fault)
        self.sharding_manager = MegatronShardingManager(model, self.engine, config.fault)
        torch.manual_seed(rank)

    def generate_sequences(self, prompt):
        self.sharding_manager.enter_infer_mode()
        return self.engine.generate_sequences([prompt])

    def update(self, prompt, responses, advantages):
        import torch

        def padded(rows):
            return torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], batch_first=True)

        data = {
            "input_ids": padded([prompt + response for response in responses]),
            "responses": padded(responses),
            "prompt_length": padded([[len(prompt)] for _ in responses]),
            "response_length": padded([[len(response)] for response in responses]),
            "advantages": padded([[advantage] for advantage in advantages]),
        }
        data["ref_log_prob"] = self.reference.compute_log_prob(data).detach()
        return self.actor.update_actor(data)
