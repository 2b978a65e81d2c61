# For a ColossalAI repository: each pull request's code must take a real step on two NPUs.
name: ColossalAI gate

on: pull_request

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  step:
    # Code from forks stays off the runner. docs/security.md has the repository setting that enforces this.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: linux-aarch64-a2-2
    container:
      image: swr.cn-south-1.myhuaweicloud.com/ascendhub/cann:9.1.0-910b-ubuntu22.04-py3.12
      options: ${{ vars.NPU_OPTIONS }} # Docker needs the options that `doctor` prints; a pod has its cards already
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ascend/setup-cann@v1
      - uses: ascend/setup-cann/actions/setup-torch-npu@v1
        with:
          framework: colossalai
      - uses: ascend/setup-cann/actions/setup-framework@v1
        with:
          source-dir: .
      - uses: ascend/setup-cann/actions/smoke-test@v1
        with:
          device-count: 2
      - id: diagnose
        if: failure()
        uses: ascend/setup-cann/actions/diagnose@v1
      - if: failure()
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: evidence
          path: ${{ steps.diagnose.outputs.evidence }}
