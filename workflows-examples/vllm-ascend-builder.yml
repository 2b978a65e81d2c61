# For a vllm-ascend repository: a machine without a card compiles, and the card's runner takes the result from the cache.
# Both use one image, architecture and soc-version, since these are part of the cache key.
name: vllm-ascend gate

on: pull_request

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  compile:
    runs-on: ubuntu-24.04-arm
    container: swr.cn-south-1.myhuaweicloud.com/ascendhub/cann:9.1.0-910b-ubuntu22.04-py3.12
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: apt-get update && apt-get install -y libnuma-dev
      - uses: ascend/setup-cann@v1
        with:
          chip: 910b
          stubs: true
      - uses: ascend/setup-cann/actions/setup-torch-npu@v1
        with:
          version-file: requirements.txt
          verify: import
      - uses: ascend/setup-cann/actions/build-vllm-ascend@v1
        with:
          source-dir: .
          soc-version: ascend910b1
          remote-cache: true

  test:
    needs: compile
    # Code from forks stays off the runner. docs/security.md has the repository setting that enforces this.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: linux-aarch64-a2b3-1
    container:
      image: swr.cn-south-1.myhuaweicloud.com/ascendhub/cann:9.1.0-910b-ubuntu22.04-py3.12
      options: ${{ vars.NPU_OPTIONS }} # Docker needs the options that `doctor` prints; a pod has its cards already
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: apt-get update && apt-get install -y libnuma-dev
      - uses: ascend/setup-cann@v1
      - uses: ascend/setup-cann/actions/setup-torch-npu@v1
        with:
          version-file: requirements.txt
      - uses: ascend/setup-cann/actions/build-vllm-ascend@v1
        with:
          source-dir: .
          soc-version: ascend910b1
          remote-cache: true
      - run: pip install pytest && pytest tests/e2e/pull_request/one_card/test_qwen3_0_6b.py
