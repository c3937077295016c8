import re

from tests.integration.rigs.needs import need_linux, need_program
from tests.integration.windows.wine import ROOT, end_wine, windows_path, windows_python, wine


def test_the_windows_tests_pass_under_wine(tmp_path):
    need_linux("for Wine")
    need_program("wine", "to run the Windows tests")
    options = ["-q", "-p", "no:cacheprovider", "--basetemp", windows_path(tmp_path / "tests")]
    try:
        status, said = wine(
            windows_python(), "-m", "pytest", "tests/integration/windows/native", *options, cwd=ROOT
        )
    finally:
        end_wine()
    assert status == 0, said
    assert re.search(r"^\d+ passed in", said, re.M), said
