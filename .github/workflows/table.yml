name: Compatibility table

# Fails when a new release changes compat.yaml. Run scripts/regenerate_compat.py then, and commit the result.
on:
  schedule:
    - cron: "43 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  regenerate:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        part: [tensorflow, jax]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Make room for TensorFlow's libraries
        if: matrix.part == 'tensorflow'
        run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet /usr/local/.ghcup
      - run: python -m pip install -e ".[dev]"
      - name: Measure the wheels again
        env:
          PART: ${{ matrix.part }}
        run: python scripts/regenerate_compat.py --check --only "$PART"
