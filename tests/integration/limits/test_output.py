"""Logs and a child's output have no limit on their size: they are read in pieces."""

import json

import pytest

from tests.integration.limits.capped import MEMORY, capped
from tests.integration.rigs.environments import new_environment
from tests.support.messages import TWICE
from tfdoctor.process.supervise import OUTPUT_LIMIT


def test_a_log_that_is_larger_than_the_memory_allowed(tmp_path):
    with open(tmp_path / "run.log", "wb") as file:
        file.write(b"step 1\n" * 2000)
        file.seek(MEMORY + 1)  # a hole, as a log has once it was rotated under its writer
        file.write(f"\n{TWICE}\n".encode())
    assert capped(tmp_path, "explain", "run.log").finding("plugin-loaded-twice")["location"]["line"] == 2002


@pytest.mark.parametrize(("size", "line"), [(16 << 20, None), ((16 << 20) + 1, 1)])
def test_a_notebook_past_its_limit_is_searched_as_text(tmp_path, size, line):
    notebook = json.dumps({"cells": [{"outputs": [{"text": [TWICE]}]}]})
    (tmp_path / "run.ipynb").write_text(notebook.ljust(size))
    location = capped(tmp_path, "explain", "run.ipynb").finding("plugin-loaded-twice")["location"]
    assert (location or {}).get("line") == line


@pytest.mark.parametrize("filler", ["[" * 100_000, "[" + "[]," * 5_000_000 + "[]]}"], ids=["deep", "wide"])
def test_so_is_one_that_is_too_deep_or_holds_too_many_items(tmp_path, filler):
    (tmp_path / "run.ipynb").write_text(f'{{"error": {json.dumps(TWICE)}, "cells": {filler}')
    assert capped(tmp_path, "explain", "run.ipynb").ids() == ["plugin-loaded-twice"]


def test_only_the_end_of_a_childs_output_and_the_start_of_its_error_are_kept(tmp_path):
    environment = new_environment(tmp_path / "env", "3.11")
    files = {
        "tensorflow/__init__.py": "import os\nfor _ in range(300): os.write(1, b'x' * 2**20)\n"
        "raise ValueError('first ' + 'word ' * 2_000_000 + '\\nlast')",
        "tensorflow-2.18.1.dist-info/METADATA": "Name: tensorflow\nVersion: 2.18.1\n",
        "tensorflow-2.18.1.dist-info/RECORD": "tensorflow/__init__.py,,\n",
    }
    for name, text in files.items():
        (environment.site / name).parent.mkdir(exist_ok=True)
        (environment.site / name).write_text(text)
    (run,) = capped(tmp_path, "check", "--python", environment.root).report["facts"]["runs"]
    (step,) = run["steps"]
    assert (step["error"][:17], len(step["error"]) <= 20_000) == ("ValueError: first", True)
    assert (run["output"].split()[-1], len(run["output"]) <= OUTPUT_LIMIT) == ("last", True)
