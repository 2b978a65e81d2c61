# For a repository with data for ms-swift, train.jsonl: a small model must train on it, and be saved.
name: ms-swift gate

on: pull_request

permissions:
  contents: read

jobs:
  step:
    # Code from forks stays off the runner. docs/security.md has the repository setting that enforces this.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: linux-aarch64-a2-1
    container:
      image: swr.cn-south-1.myhuaweicloud.com/ascendhub/cann:9.1.0-910b-ubuntu22.04-py3.12
      options: ${{ vars.NPU_OPTIONS }} # Docker needs the options that `doctor` prints; a pod has its cards already
    timeout-minutes: 30
    env:
      MODEL: Qwen/Qwen2.5-0.5B-Instruct
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ascend/setup-cann@v1
      - uses: ascend/setup-cann/actions/setup-torch-npu@v1
      - uses: ascend/setup-cann/actions/setup-packages@v1
        with:
          packages: ms-swift # in ms-swift's own repository: -e .
      - uses: ascend/setup-cann/actions/smoke-test@v1
        with:
          command: >-
            swift sft --model "$MODEL" --model_type qwen2 --template qwen --dataset train.jsonl
            --max_steps 3 --gradient_accumulation_steps 1 --report_to none
          steps: 2
          until: exit
      - if: failure()
        uses: ascend/setup-cann/actions/diagnose@v1
