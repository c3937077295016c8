import re

from tests.windows.wine import ROOT, end_wine, windows_path, windows_python, wine


def test_the_windows_tests_pass_under_wine(tmp_path):
    options = ["-q", "-p", "no:cacheprovider", "--basetemp", windows_path(tmp_path / "tests")]
    try:
        status, said = wine(windows_python(), "-m", "pytest", "tests/windows/native", *options, cwd=ROOT)
    finally:
        end_wine()
    assert status == 0, said
    assert re.search(r"^\d+ passed in", said, re.M), said
