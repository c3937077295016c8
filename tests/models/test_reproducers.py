"""The scripts for the built-in probes."""

import ast
import subprocess
import sys
from pathlib import Path

import tfdoctor as package
from tests.device import faults, gpu_environment
from tests.models.running import KERAS_2, run_script
from tests.support.doctor import tfdoctor
from tfdoctor.knowledge.probes import TENSORFLOW, probes_of
from tfdoctor.render.reproducers.probes import probe_script

_LIST_ROWS = """
import importlib, sys, types
sys.modules["worker"] = worker = types.ModuleType("worker")
worker.__path__ = [sys.argv[1]]
for probe in sys.argv[2:]:
    for row in importlib.import_module("worker.probes." + probe.replace("-", "_")).ROWS:
        print(f"row {probe}/{row.name}")
"""


def test_every_row_has_a_short_script_that_stands_alone(tmp_path):
    worker = Path(package.__file__).parent / "worker"
    command = [gpu_environment(KERAS_2).python, "-c", _LIST_ROWS, worker, *probes_of(TENSORFLOW)]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    rows = [line[4:] for line in lines if line.startswith("row ")]
    assert len(rows) > 100
    for index, row in enumerate(rows):
        script = probe_script(row)
        assert len(script.splitlines()) < 90, row
        nodes = list(ast.walk(ast.parse(script)))
        assert not any(isinstance(node, ast.ImportFrom) for node in nodes), row
        (tmp_path / f"row_{index}.py").write_text(script)
    command = [
        sys.executable,
        "-m",
        "ruff",
        "check",
        "--isolated",
        "--no-cache",
        "--select",
        "F821",
        tmp_path,
    ]
    undefined = subprocess.run(command, capture_output=True, text=True)
    assert undefined.returncode == 0, undefined.stdout


def test_the_script_for_a_failed_probe_fails_only_on_the_faulty_gpu(tmp_path):
    script = tmp_path / "bug.py"
    options = ["--python", gpu_environment(KERAS_2).root, "--format", "json", "--reproducer", script]
    run = tfdoctor("probe", "--only", "random", *options, env=faults("repeat-random"))
    assert run.finding("random-repeats")["evidence"]["reproducer_fails"] is True
    assert run_script(KERAS_2, script).returncode == 0
