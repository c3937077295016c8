"""Imports run one way, judging is pure, and the worker needs nothing of tfdoctor."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.pythons import python

PACKAGE = Path(__file__).parent.parent / "tfdoctor"
LAYERS = [
    "cli",
    "api",
    "apply",
    "gather",
    "plan",
    "diagnose",
    "render",
    "knowledge",
    "macho",
    "process",
    "records",
    "worker",
]
PATIENTS = {"tensorflow", "keras", "tf_keras", "jax", "numpy"}


def imports_of(layer):
    for path in (PACKAGE / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


def layers_used_by(layer):
    return {name.split(".")[1] for name in imports_of(layer) if name.startswith("tfdoctor.")} & set(LAYERS)


def test_every_folder_is_a_layer():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_downwards(layer):
    assert layers_used_by(layer) <= set(LAYERS[LAYERS.index(layer) :]) - {"worker"}


@pytest.mark.parametrize("layer", ["plan", "diagnose", "render", "knowledge"])
def test_judging_starts_no_process(layer):
    assert "process" not in layers_used_by(layer)
    assert "subprocess" not in {name.partition(".")[0] for name in imports_of(layer)}


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_the_doctor_never_imports_a_patient(layer):
    assert PATIENTS.isdisjoint(name.partition(".")[0] for name in imports_of(layer))


def test_the_mach_o_reader_stands_alone():
    assert layers_used_by("macho") <= {"macho"}


def test_the_worker_compiles_on_python_3_8_and_imports_only_its_own():
    assert layers_used_by("worker") == set()
    compile_all = "import sys; [compile(open(p, 'rb').read(), p, 'exec') for p in sys.argv[1:]]"
    subprocess.run([python("3.8"), "-c", compile_all, *(PACKAGE / "worker").rglob("*.py")], check=True)


def test_a_static_check_leaves_the_heavy_libraries_unloaded():
    script = (
        "import atexit, sys; from tfdoctor.cli import main;"
        "atexit.register(lambda: print(sorted({'rich', 'pandas'} & set(sys.modules)), file=sys.stderr));"
        "sys.argv[1:] = ['check', '--static', '--python', sys.executable]; main()"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr == "[]\n"
