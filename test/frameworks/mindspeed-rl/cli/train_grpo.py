"""A stand-in with the command line, config keys and log line of MindSpeed-RL's trainer, around a real step on Ray."""

import os
from pathlib import Path

import hydra
import ray
import yaml
from mindspeed_rl.trainer import train

ROOT = Path(__file__).absolute().parent.parent


@hydra.main(config_path="../configs", config_name="grpo_tiny", version_base=None)
def main(config):
    ray.init(runtime_env=yaml.safe_load((ROOT / "configs/envs/runtime_env.yaml").read_text()))
    config.facts_folder = os.getcwd()
    print("driver: process", os.getpid())
    ray.get(ray.remote(train).remote(config))


main()
