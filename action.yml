name: tfdoctor
description: Checks that an Apple-silicon Mac would get a working TensorFlow from the project's files.
branding:
  icon: activity
  color: orange

inputs:
  files:
    description: Project files or folders, one a line.
    default: .
  python-version:
    description: The Python to judge for, such as "3.12". By default, each that the files allow.
    default: ""
  resolve:
    description: Set to "true" to ask uv what a Mac would get, indirect requirements included.
    default: "false"
  fail-on:
    description: error, warning or never. By default, the team's policy, or error.
    default: ""
  ignore:
    description: Check ids to silence, with commas between them.
    default: ""

runs:
  using: composite
  steps:
    - name: Install tfdoctor
      shell: bash
      run: |
        python=python3 scripts=bin
        if [ "$RUNNER_OS" = Windows ]; then python=python scripts=Scripts; fi
        "$python" -m venv "$RUNNER_TEMP/tfdoctor"
        "$RUNNER_TEMP/tfdoctor/$scripts/python" -m pip install --quiet --no-compile "$GITHUB_ACTION_PATH"
    - name: Judge the project's files
      shell: bash
      # Through variables, so that no input is ever read as shell code.
      env:
        FILES: ${{ inputs.files }}
        PYTHON_VERSION: ${{ inputs.python-version }}
        RESOLVE: ${{ inputs.resolve }}
        FAIL_ON: ${{ inputs.fail-on }}
        IGNORE: ${{ inputs.ignore }}
      run: |
        tfdoctor="$RUNNER_TEMP/tfdoctor/bin/tfdoctor"
        if [ "$RUNNER_OS" = Windows ]; then tfdoctor="$RUNNER_TEMP/tfdoctor/Scripts/tfdoctor"; fi
        words=("--ignore=$IGNORE")
        if [ -n "$PYTHON_VERSION" ]; then words+=("--python-version=$PYTHON_VERSION"); fi
        if [ -n "$FAIL_ON" ]; then words+=("--fail-on=$FAIL_ON"); fi
        if [ "${RESOLVE:-}" = true ]; then words+=(--resolve); fi
        words+=(--)
        while read -r file; do
          if [ -n "$file" ]; then words+=("$file"); fi
        done <<< "${FILES:-.}"
        "$tfdoctor" check --format markdown "${words[@]}" >> "$GITHUB_STEP_SUMMARY" 2> /dev/null || true
        "$tfdoctor" check --format github "${words[@]}"
