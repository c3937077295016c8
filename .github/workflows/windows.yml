name: Windows

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  windows:
    runs-on: windows-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install tfdoctor
        run: python -m pip install . pytest
      - name: Tests for Windows
        run: python -m pytest tests/integration/windows/native -v
      - name: Make an environment
        run: python -m venv .jax
      - name: Install JAX in it
        run: .jax\Scripts\python.exe -m pip install jax
      - name: check
        run: tfdoctor check --python .jax --fail-on warning -v
