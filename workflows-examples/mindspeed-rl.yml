# Takes one GRPO iteration of MindSpeed-RL with Qwen2.5-7B, on a host with 16 NPUs. It runs on the host itself, which
# needs only the driver, and whose /data holds the model and the raw prompts.
name: MindSpeed-RL

on: workflow_dispatch

permissions: {}

env:
  # Keeps CANN, the builds and the weights in Megatron's format, so that only the first run makes them.
  ASCEND_CI_STORE: /data/ascend-ci

jobs:
  train:
    runs-on: [self-hosted, ascend]
    timeout-minutes: 240
    steps:
      - uses: ascend/setup-cann/actions/up@v1
        with:
          framework: mindspeed-rl
          framework-version: 2.3.0
          config: grpo_qwen25_7b_A3
          model: /data/models/Qwen2.5-7B
          preprocess: math_17k
          train-files: /data/datasets/dapo-math-17k.parquet
          device-count: 16
      - if: failure()
        uses: ascend/setup-cann/actions/diagnose@v1
