"""Locks that uv and Poetry make here, on Linux."""

import subprocess
from pathlib import Path

import pytest

import tfdoctor
from tests.integration.rigs.environments import shared_environment
from tests.integration.rigs.pythons import python, uv
from tests.support.doctor import variables
from tests.support.files import MAC, verdict, write
from tests.unit.diagnose.test_projects import apply

PLUGIN = f"tensorflow-metal; {MAC}"
PROJECTS = {
    "forwarder": (["tensorflow==2.15.0"], {"tensorflow-files-missing": "error"}),
    "unpinned": (["tensorflow", PLUGIN], {"plugin-cannot-load": "error"}),
    "good": (["tensorflow==2.18.1", PLUGIN], {}),
}


def lock_with_uv():
    uv("lock", "--python", python("3.11"))


def lock_with_poetry():
    poetry = shared_environment("3.11", "poetry").root / "bin" / "poetry"
    settings = variables(POETRY_VIRTUALENVS_CREATE="false", POETRY_KEYRING_ENABLED="false")
    run = subprocess.run([poetry, "lock"], env=settings, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr + run.stdout


def write_project(dependencies):
    listed = "".join(f'    "{each}",\n' for each in [*dependencies, "setuptools<82"])
    head = '[project]\nname = "ml"\nversion = "1"\nrequires-python = ">=3.11,<3.12"\n'
    return write("pyproject.toml", f"{head}dependencies = [\n{listed}]\n")


@pytest.mark.parametrize("lock", [lock_with_uv, lock_with_poetry])
@pytest.mark.parametrize("name", PROJECTS)
def test_a_real_lock(name, lock):
    dependencies, expected = PROJECTS[name]
    manifest = write_project(dependencies)
    lock()
    report = tfdoctor.check(files=".")
    assert verdict(report) == expected
    assert report.subject.split(",")[0] in ("uv.lock", "poetry.lock")
    if expected:
        location = report.findings[0].location
        assert Path(location.file).read_text().splitlines()[location.line - 1] == 'name = "tensorflow"'
    if expected and lock is lock_with_uv:  # Poetry takes too long to lock twice
        apply(manifest, report.findings[0].fix)
        lock()
        report = tfdoctor.check(files=".")
        assert (verdict(report), "tensorflow-files-missing" in report.passed) == ({}, True)


@pytest.mark.parametrize("exported", ["pylock.toml", "requirements.txt"])
def test_what_uv_exports(exported):
    write_project(PROJECTS["unpinned"][0])
    uv("export", "--python", python("3.11"), "--output-file", exported)
    assert verdict(tfdoctor.check(files=exported)) == {"plugin-cannot-load": "error"}


def test_a_lock_that_records_uvs_options_is_no_setup_cfg():
    write_project(PROJECTS["good"][0])
    uv("lock", "--python", python("3.11"), "--prerelease", "disallow")
    text = Path("uv.lock").read_text()
    assert "\n[options]\n" in text
    for path in ("uv.lock", write("pasted", text)):
        assert "plugin-cannot-load" in tfdoctor.check(files=path).passed


def test_uvs_conflicting_extras():
    manifest = write_project(["tensorflow"])
    extras = f'mac = ["tensorflow==2.18.1", "{PLUGIN}"]\nnew = ["tensorflow==2.20.0"]\n'
    conflicts = 'conflicts = [[{ extra = "mac" }, { extra = "new" }]]\n'
    write(manifest, f"{manifest.read_text()}[project.optional-dependencies]\n{extras}[tool.uv]\n{conflicts}")
    lock_with_uv()
    report = tfdoctor.check(files="uv.lock")
    assert (verdict(report), report.versions["tensorflow"]) == ({}, "2.18.1")
