# Converts Qwen2.5-7B to Megatron's format once, then takes one GRPO iteration of MindSpeed-RL on a node with 16 NPUs.
# The host's /data holds the model and the raw prompts, and keeps the converted weights.
name: MindSpeed-RL

on: workflow_dispatch

permissions:
  contents: read

env:
  MODEL: /data/models/Qwen2.5-7B
  # The conversion must use the parallel sizes of the training config.
  WEIGHTS: /data/megatron/qwen2.5-7b-tp2-pp2

jobs:
  # A job of its own, because the converter's requirements clash with MindSpeed-RL's.
  convert:
    runs-on: linux-aarch64-a3-16
    container:
      image: swr.cn-south-1.myhuaweicloud.com/ascendhub/cann:8.5.0-a3-ubuntu22.04-py3.10
      volumes: [/data:/data]
    timeout-minutes: 90
    steps:
      - uses: ascend/setup-cann@v1
      - uses: ascend/setup-cann/actions/setup-torch-npu@v1
        with:
          framework: mindspeed-rl
          framework-version: 2.3.0
      - uses: ascend/setup-cann/actions/build-apex@v1
      - uses: ascend/setup-cann/actions/setup-framework@v1
        with:
          framework: mindspeed-rl
          framework-version: 2.3.0
      # With 2.0.0, run cli/convert_ckpt.py in the mindspeed-rl folder instead, with the same flags and no pip install.
      - name: Convert the weights
        env:
          CUDA_DEVICE_MAX_CONNECTIONS: "1"
        run: |
          [ ! -f "$WEIGHTS/latest_checkpointed_iteration.txt" ] || exit 0
          cd "$(python -c 'import sys; print(sys.prefix)')/src/ascend-ci-mindspeed/mindspeed-llm"
          python -m pip install -r requirements.txt
          python convert_ckpt.py --use-mcore-models --model-type GPT --model-type-hf llama2 --add-qkv-bias \
            --load-model-type hf --save-model-type mg --params-dtype bf16 \
            --target-tensor-parallel-size 2 --target-pipeline-parallel-size 2 \
            --load-dir "$MODEL" --tokenizer-model "$MODEL/tokenizer.json" --save-dir "$WEIGHTS"

  train:
    needs: convert
    runs-on: linux-aarch64-a3-16
    container:
      image: swr.cn-south-1.myhuaweicloud.com/ascendhub/cann:8.5.0-a3-ubuntu22.04-py3.10
      volumes: [/data:/data]
    timeout-minutes: 180
    steps:
      - uses: ascend/setup-cann@v1
      - uses: ascend/setup-cann/actions/setup-torch-npu@v1
        with:
          framework: mindspeed-rl
          framework-version: 2.3.0
      - uses: ascend/setup-cann/actions/build-apex@v1
      - uses: ascend/setup-cann/actions/build-vllm-ascend@v1
        with:
          vllm-ascend-version: 0.9.1
      - uses: ascend/setup-cann/actions/setup-framework@v1
        with:
          framework: mindspeed-rl
          framework-version: 2.3.0
      - uses: ascend/setup-cann/actions/smoke-test@v1
        with:
          config: grpo_qwen25_7b_A3
          model: ${{ env.MODEL }}
          preprocess: math_17k
          train-files: /data/datasets/dapo-math-17k.parquet
          overrides: actor_config.load=$WEIGHTS
          device-count: 16
      - if: failure()
        uses: ascend/setup-cann/actions/diagnose@v1
