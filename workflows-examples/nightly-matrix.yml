# Runs every leg of ascend-stack.yml each night, and fails only on a regression.
name: Nightly matrix

on:
  schedule:
    - cron: 23 18 * * *
  workflow_dispatch:

permissions:
  contents: read

jobs:
  plan:
    runs-on: ubuntu-latest
    outputs:
      matrix: ${{ steps.plan.outputs.matrix }}
      skipped: ${{ steps.plan.outputs.skipped }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - id: plan
        uses: ascend/setup-cann/actions/matrix@v1

  leg:
    needs: plan
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.matrix) }}
    runs-on: ${{ matrix.runs-on }}
    container:
      image: ${{ matrix.image }} # zizmor: ignore[unpinned-images] the stack file fixes the tag
      options: ${{ matrix.options }}
    continue-on-error: true # the report decides
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - id: cann
        uses: ascend/setup-cann@v1
        with:
          leg: ${{ toJSON(matrix) }}
      - uses: ascend/setup-cann/actions/setup-torch-npu@v1
        with:
          leg: ${{ toJSON(matrix) }}
      - uses: ascend/setup-cann/actions/setup-framework@v1
        with:
          leg: ${{ toJSON(matrix) }}
      - uses: ascend/setup-cann/actions/smoke-test@v1
        with:
          leg: ${{ toJSON(matrix) }}
      - if: failure()
        uses: ascend/setup-cann/actions/diagnose@v1
      - if: always() && steps.cann.outputs.record
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: record-${{ strategy.job-index }}-${{ github.run_attempt }}
          path: ${{ steps.cann.outputs.record }}

  report:
    needs: [plan, leg]
    if: ${{ !cancelled() && needs.plan.result == 'success' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: record-*
          path: records
      - uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        with:
          path: report
          key: report-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: report-
      - uses: ascend/setup-cann/actions/report@v1
        with:
          records: records
          matrix: ${{ toJSON(needs.plan.outputs) }}
          previous: report
          output-dir: report
          fail-on: regression
      - if: ${{ !cancelled() }}
        uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        with:
          path: report
          key: report-${{ github.run_id }}-${{ github.run_attempt }}
