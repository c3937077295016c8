name: Apple silicon

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  real-metal:
    runs-on: macos-15
    timeout-minutes: 45
    env:
      TFDOCTOR_METAL_PYTHON: .metal
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install tfdoctor, and the real plugin in an environment of its own
        id: install
        run: |
          python -m pip install ".[dev]"
          python -m venv .metal
          .metal/bin/python -m pip install ".[metal]"
      # Findings are expected, since the plugin has faults. Status 2, tfdoctor's own failure, still fails a step.
      - name: check
        run: tfdoctor check --python .metal --gpu --fail-on never -v
      - name: probe
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: tfdoctor probe --python .metal --gpu --fail-on never -v
      - name: Tests for real Metal
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: python -m pytest tests/integration/metal -m metal -v
