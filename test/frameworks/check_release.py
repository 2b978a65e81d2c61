"""Puts lists of overrides, our dataset and our hook before the installed verl.

Usage: check_release.py REQUEST_JSON
"""

import json
import runpy
import sys
from importlib import import_module

request = json.loads(sys.argv[1])
validate = runpy.run_path(request["validator"])["main"]
reports = [validate(overrides) for overrides in request["overrides"]]

import numpy  # noqa: E402
import torch  # noqa: E402
import verl  # noqa: E402
from hydra import compose, initialize_config_dir  # noqa: E402
from transformers import AutoTokenizer  # noqa: E402
from verl.trainer.ppo.reward import get_custom_reward_fn  # noqa: E402
from verl.utils.dataset.rl_dataset import RLHFDataset  # noqa: E402

with initialize_config_dir(verl.__path__[0] + "/trainer/config", version_base=None):
    config = compose("ppo_trainer", request["overrides"][0])
tokenizer = AutoTokenizer.from_pretrained(request["model"])
train, val = (RLHFDataset(files, tokenizer, config.data) for files in (config.data.train_files, config.data.val_files))
truth = train[0]["reward_model"]["ground_truth"]
reward = get_custom_reward_fn(config)
scores = [
    reward(data_source=train[0]["data_source"], solution_str=text, ground_truth=truth, extra_info={})
    for text in (f"#### {truth}", "#### 1000", "no idea")
]

ones = torch.ones(2, 3)
tensors = {
    "rollout_log_probs": -2 * ones,
    "old_log_probs": -ones,
    "response_mask": ones.triu(),
    "token_level_rewards": ones,
}
trainer = import_module("verl.trainer.ppo.ray_trainer")
runpy.run_path(request["hook"])["AFTER_IMPORT"][trainer.__name__](trainer)
batch = verl.DataProto.from_dict(tensors, {"uid": numpy.array(["a", "a"], dtype=object)})
trainer.compute_advantage(batch, adv_estimator="grpo")

with open(request["report"], "w") as report:
    json.dump({"reports": reports, "rows": [len(train), len(val)], "scores": scores}, report)
