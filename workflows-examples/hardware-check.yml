# Confirms this suite on a real card. Attach its one artifact to an issue, whether it passes or fails.
# The artifact names the host and lists its cards and packages; secrets are masked.
name: Hardware check

on: workflow_dispatch

permissions: {}

jobs:
  check:
    runs-on: [self-hosted, ascend]
    timeout-minutes: 120
    steps:
      - uses: ascend/setup-cann@v1
      - uses: ascend/setup-cann/actions/reserve-npu@v1
        with:
          device-count: 2
      - uses: ascend/setup-cann/actions/setup-torch-npu@v1
        with:
          framework: colossalai
      - uses: ascend/setup-cann/actions/setup-framework@v1
      - if: ${{ !cancelled() }}
        uses: ascend/setup-cann/actions/doctor@v1
      - name: Plain torch on one NPU, gradients compared with the CPU's
        if: ${{ !cancelled() }}
        uses: ascend/setup-cann/actions/smoke-test@v1
        with:
          framework: torch
          device-count: 1
      - name: ColossalAI on two NPUs
        if: ${{ !cancelled() }}
        uses: ascend/setup-cann/actions/smoke-test@v1
        with:
          device-count: 2
      - name: A pretrained model
        if: ${{ !cancelled() }}
        uses: ascend/setup-cann/actions/smoke-test@v1
        with:
          model: Qwen/Qwen2.5-0.5B
          device-count: 1
      - id: diagnose
        if: always()
        uses: ascend/setup-cann/actions/diagnose@v1
      - name: Add what npu-smi and the installers wrote
        if: always()
        env:
          EVIDENCE: ${{ steps.diagnose.outputs.evidence }}
        run: |
          set +e -x
          exec >"$EVIDENCE/host.txt" 2>&1
          for flag in '' -m -l; do PATH=$PATH:/usr/local/sbin timeout 60 npu-smi info ${flag:+"$flag"}; done
          cat /usr/local/Ascend/driver/version.info "$ASCEND_HOME_PATH"/*-linux/ascend_*install.info
          ls -l /dev/davinci* "$ASCEND_HOME_PATH" "$ASCEND_OPP_PATH/built-in/op_impl/ai_core/tbe/kernel"
          exit 0
      - if: always()
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: hardware-check
          path: ${{ steps.diagnose.outputs.evidence }}
