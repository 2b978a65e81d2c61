# A bare host that reaches neither Huawei's servers nor a package index.
# docs/runners.md says how to fill the two folders; the variables can also live in the runner's .env file.
name: Offline host

on: workflow_dispatch

permissions: {}

env:
  ASCEND_CI_STORE: /data/ascend-ci
  ASCEND_CI_CANN_MIRROR: /data/mirror/cann
  ASCEND_CI_INDEX_URL: /data/mirror/wheels
  ASCEND_CI_TORCH_INDEX_URL: none
  ASCEND_CI_ASCEND_INDEX_URL: none

jobs:
  step:
    runs-on: [self-hosted, ascend]
    timeout-minutes: 60
    steps:
      - uses: ascend/setup-cann@v1
        with:
          cann-version: 9.1.0
      - uses: ascend/setup-cann/actions/reserve-npu@v1
      - uses: ascend/setup-cann/actions/setup-torch-npu@v1
        with:
          torch-version: "2.9"
      - uses: ascend/setup-cann/actions/smoke-test@v1
