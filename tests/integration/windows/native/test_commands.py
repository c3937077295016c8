"""The commands on Windows: its paths, its layout of an environment, and its code pages."""

import json
import os
import subprocess
import sys
import venv

import pytest


def tfdoctor(*args, cwd=None, input=b"", **env):
    kept = {name: value for name, value in os.environ.items() if name not in ("VIRTUAL_ENV", "PYTHONUTF8")}
    command = [sys.executable, "-m", "tfdoctor", *map(str, args)]
    run = subprocess.run(command, cwd=cwd, env={**kept, **env}, input=input, capture_output=True)
    assert not run.stderr, run.stderr.decode(errors="replace")
    return run


def ids(run):
    return [finding["id"] for finding in json.loads(run.stdout)["findings"] if finding["severity"] != "info"]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("windows") / "Zoë's 研究 (1)"
    venv.create(folder / ".venv")
    return folder


def test_the_nearest_venv_is_found_and_its_command_is_for_windows(project):
    run = tfdoctor("check", "--format", "json", cwd=project)
    report = json.loads(run.stdout)
    assert (run.returncode, ids(run)) == (1, ["tensorflow-missing"])
    assert report["facts"]["interpreter"]["executable"] == str(project / ".venv" / "Scripts" / "python.exe")
    assert report["plan"]["commands"][-1] == r".\.venv\Scripts\python.exe -m pip install tensorflow"


def test_a_path_outside_the_code_page(project):
    text = tfdoctor("check", "--python", project, PYTHONIOENCODING="cp1252").stdout.decode("cp1252")
    assert "x TensorFlow is not installed" in text
    assert "\x1b" not in text
    markdown = tfdoctor("check", "--python", project, "--format", "markdown", PYTHONIOENCODING="cp1252")
    assert f'& "{project}\\.venv\\Scripts\\python.exe" -m pip' in markdown.stdout.decode("utf-8")


def test_files_as_powershell_writes_them(project):
    (project / "requirements.txt").write_bytes("tensorflow==2.20.0\r\ntensorflow-metal\r\n".encode("utf-16"))
    assert "plugin-cannot-load" in ids(tfdoctor("check", project, "--format", "json"))
    log = "ValueError: DenseElementsAttr could not be constructed from the given buffer.\r\n"
    assert ids(tfdoctor("explain", "--format", "json", input=log.encode("utf-16"))) == ["jax-windows-int32"]
