"""Why an interpreter does not start."""

import shutil
import sys

import pytest

from tests.integration.rigs.conda import conda_environment
from tfdoctor.api.check import check


@pytest.mark.parametrize(("is_windows", "trouble"), [(True, "foreign"), (False, "fails")])
def test_a_python_without_its_execute_bit_is_foreign_only_if_it_is_another_systems(
    tmp_path, is_windows, trouble
):
    source = conda_environment("win-64", "python=3.11").root / "python.exe" if is_windows else sys.executable
    python = tmp_path / ("Scripts/python.exe" if is_windows else "bin/python")
    python.parent.mkdir()
    shutil.copyfile(source, python)
    (tmp_path / "pyvenv.cfg").write_text("version = 3.11.9\n")
    assert check(tmp_path).facts.interpreter.trouble == trouble
