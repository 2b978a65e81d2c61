# One ColossalAI step across two hosts. The same steps run on both; node 0 gathers the proof and decides.
name: Two nodes

on: workflow_dispatch

permissions: {}

concurrency: two-nodes

jobs:
  node:
    strategy:
      matrix:
        rank: [0, 1]
    runs-on: [self-hosted, "ascend-node-${{ matrix.rank }}"]
    timeout-minutes: 60
    steps:
      - uses: ascend/setup-cann@v1
      - uses: ascend/setup-cann/actions/setup-torch-npu@v1
        with:
          framework: colossalai
      - uses: ascend/setup-cann/actions/setup-framework@v1
      - uses: ascend/setup-cann/actions/smoke-test@v1
        with:
          nodes: 2
          node-rank: ${{ matrix.rank }}
          master-address: ${{ vars.ASCEND_NODE_0_ADDRESS }}
          device-count: 8
          timeout-minutes: 30 # includes the wait for the other node
