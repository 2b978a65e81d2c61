# For a verl repository: each pull request's code must take one GRPO step with the vLLM rollout.
name: verl gate

on: pull_request

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  grpo:
    # Code from forks stays off the runner. docs/security.md has the repository setting that enforces this.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: linux-aarch64-a2b3-8
    container:
      image: swr.cn-south-1.myhuaweicloud.com/ascendhub/cann:9.1.0-910b-ubuntu22.04-py3.12
      options: ${{ vars.NPU_OPTIONS }} # Docker needs the options that `doctor` prints; a pod has its cards already
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ascend/setup-cann@v1
      - uses: ascend/setup-cann/actions/doctor@v1
        with:
          framework: verl
          device-count: 8
      # On an image that has the whole stack, these two steps change nothing and can go.
      - uses: ascend/setup-cann/actions/setup-torch-npu@v1
        with:
          vllm-ascend-version: 0.23.0
      - uses: ascend/setup-cann/actions/build-vllm-ascend@v1
        with:
          vllm-ascend-version: 0.23.0
      - uses: ascend/setup-cann/actions/setup-framework@v1
        with:
          framework: verl
          source-dir: .
      - uses: ascend/setup-cann/actions/smoke-test@v1
        with:
          device-count: 8
          overrides: actor_rollout_ref.rollout.tensor_model_parallel_size=2
      - id: diagnose
        if: failure()
        uses: ascend/setup-cann/actions/diagnose@v1
      - if: failure()
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: evidence
          path: ${{ steps.diagnose.outputs.evidence }}
