"""`fix FILE...` and `check --resolve`, held against the real uv."""

import os
import re
import sys
from pathlib import Path

import pytest
import tomlkit
import yaml

import tfdoctor
from tests.integration.rigs.pythons import uv
from tests.support.doctor import tfdoctor as command
from tests.support.files import BAD, EDITABLE, MAC, sample, verdict, write
from tests.support.project import project  # noqa: F401
from tfdoctor.apply.compiling import asked_by, read_whole
from tfdoctor.diagnose.setups.selection import Install, Platform, linux

PLUGIN = f"tensorflow-metal==1.2.0; {MAC}"
SHARED_CONDA = "name: ours\ndependencies:\n  - python=3.11  # as the cluster\n"
GPU = {"gpu": True}
PROJECT = '[project]\nname = "ml"\nversion = "0"\nrequires-python = "{}"\ndependencies = '
# The file, what it holds, and the options.
FAULTY = {
    **{name: (name, f"# ours\n{sample(name, BAD)}".replace("--index-url", "#"), {}) for name in EDITABLE},
    "one line": (
        "pyproject.toml",
        PROJECT.format(">=3.12") + f'["tensorflow", "{PLUGIN}", "tqdm"]  # few\n',
        {},
    ),
    "an extra": (
        "pyproject.toml",
        PROJECT.format("==3.11.*") + '[\n  "tensorflow==2.20.0",  # ML-1\n]\n'
        f'[project.optional-dependencies]\ngpu = ["{PLUGIN}"]\n',
        {},
    ),
    "a freeze": (
        "requirements.txt",
        "tensorflow==2.20.0\ntensorboard==2.20.0  # for plots\n"
        f"protobuf==6.31.1\ngrpcio-tools==1.74.0\n{PLUGIN}\n",
        {},
    ),
    "markers": (
        "requirements.txt",
        "tensorflow==2.15.1; python_version < '3.12'\ntensorflow==2.17.1; python_version >= '3.12'\n",
        {"python_version": "3.11", **GPU},
    ),
    "shared conda": ("environment.yml", f"{SHARED_CONDA}  - pip:\n    - tensorflow~=2.15.0\n", GPU),
    "conda's own": ("environment.yml", f"{SHARED_CONDA}  - tensorflow=2.18\n", GPU),
    "shared pixi": (
        "pixi.toml",
        '[workspace]\nplatforms = ["osx-arm64", "linux-64"]\n[dependencies]\npython = "3.11.*"\n'
        '[pypi-dependencies]\ntensorflow = "==2.20.0"  # new\n',
        GPU,
    ),
    "inline cfg": (
        "setup.cfg",
        "[options]\npython_requires = ==3.11.*\ninstall_requires = tensorflow==2.20.0\n",
        GPU,
    ),
    "no wheel": (
        "requirements.txt",
        f"tensorflow==2.15.1\ntensorflow-text==2.15.0\n{PLUGIN}\n",
        {"python_version": "3.11"},
    ),
    "indirect": ("requirements.txt", f"tensorflow-hub\n{PLUGIN}\n", {}),
    "from Notepad": (
        "requirements.txt",
        f"# caf\xe9\r\ntensorflow==2.20.0\r\n{PLUGIN}\r\n".encode("utf-16"),
        {},
    ),
}


@pytest.fixture(autouse=True)
def private_state(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
    monkeypatch.setenv("PATH", os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]]))


def fix(path, **options):
    return tfdoctor.fix(files=path, confirm=lambda proposal: True, **options)


def lines_for(path, platform):
    manifest = read_whole(str(path))
    sections = tuple(dict.fromkeys(["", *(entry.section for entry in manifest.entries)]))
    return sorted(asked_by(Install(manifest, sections), platform)["install"])


def picked_for_a_mac(path, python):
    flags = f"--python-version {python} --python-platform aarch64-apple-darwin --no-annotate".split()
    wanted = "\n".join(lines_for(path, Platform(python, "arm64")))
    pins = uv("pip", "compile", "-", *flags, input=wanted, env={"MACOSX_DEPLOYMENT_TARGET": "15.0"})
    return re.findall(r"(?m)^\S+==\S+", pins)


def text_of(content):
    return content.decode("utf-16" if content.startswith(b"\xff\xfe") else "utf-8")


@pytest.mark.parametrize("case", FAULTY)
def test_the_edit_resolves_keeps_the_rest_and_comes_back(case):
    name, content, options = FAULTY[case]
    path = write(name, content)
    before, python = path.read_bytes(), "3.12" if case == "one line" else "3.11"
    on_linux = lines_for(path, linux(python))
    assert any(finding.fix.diff for finding in tfdoctor.check(files=path, **options).findings)
    report = fix(path, **options)
    text = text_of(path.read_bytes())
    assert (report.repair.changed, verdict(report)) == (True, {}), text
    assert set(re.findall(r"# [^\r\n]*", text_of(before))) <= set(re.findall(r"# [^\r\n]*", text))
    assert text.count("\r\n") in (0, text.count("\n"))
    {".toml": tomlkit.parse, ".yml": yaml.safe_load}.get(path.suffix, str)(text)
    freeze = write("freeze-mac.txt", "\n".join(picked_for_a_mac(path, python)))
    resolved = tfdoctor.check(files=freeze, python_version=python, gpu=True)
    assert (verdict(resolved), "plugin-cannot-load" in resolved.passed) == ({}, True)
    is_for_macs = any("metal" in line for line in on_linux)
    assert lines_for(path, linux(python)) == on_linux or is_for_macs or name == "Pipfile"
    assert fix(path, **options).repair.changed is False
    fix(path, undo=True)
    assert path.read_bytes() == before


def test_other_pythons_keep_their_lines():
    name, content, options = FAULTY["markers"]
    fix(path := write(name, content), **options)
    assert lines_for(path, Platform("3.12", "arm64")) == ["tensorflow==2.17.1"]


def test_an_edit_that_uv_cannot_install_is_not_made():
    path = write("requirements.txt", text := f"tensorflow==2.20.0\ngrpcio-tools>=1.74\n{PLUGIN}\n")
    with pytest.raises(tfdoctor.DoctorError, match=r"can't be mended: .*grpcio-tools.*Nothing was changed"):
        fix(path)
    assert path.read_text() == text


def test_a_dry_run_prints_the_diff_and_no_terminal_changes_nothing():
    path = write("requirements.txt", text := sample("requirements.txt", BAD).replace("--index-url", "#"))
    options = {"cwd": Path.cwd(), "env": {"XDG_STATE_HOME": os.environ["XDG_STATE_HOME"]}}
    assert "  -tensorflow==2.20.0  # pinned\n" in command("fix", ".", "--dry-run", **options).stdout
    assert "--yes" in command("fix", ".", **options).refusal
    assert "no edit" in command("fix", ".", "--undo", "--yes", **options).refusal
    assert path.read_text() == text


def test_the_lock_is_renewed_and_an_undo_keeps_a_later_edit():
    text = PROJECT.format("==3.11.*") + f'["tensorflow==2.20.0", "{PLUGIN}"]\n'
    path = write("pyproject.toml", text)
    uv("lock", cwd=Path.cwd())
    lock = Path("uv.lock").read_bytes()
    report = fix(".")
    assert (report.repair.commands, report.versions["tensorflow"], verdict(report)) == (
        ("uv lock",),
        "2.19.1",
        {},
    )
    path.write_text(later := path.read_text() + "# mine\n")
    fix(".", undo=True)
    assert (path.read_text(), Path("uv.lock").read_bytes()) == (text, lock)
    assert Path("pyproject.toml.before-undo").read_text() == later


@pytest.mark.parametrize(
    ("text", "offline", "resolved"),
    [
        (f"tensorflow-hub\n{PLUGIN}", "warning", "error"),
        (f"tensorflow\ntensorflow-decision-forests\nsetuptools<82\n{PLUGIN}", "ok", "ok"),
        (f"tensorflow==2.19.1\ngrpcio-tools>=1.74\n{PLUGIN}", "ok", "error"),
    ],
)
def test_resolve_sees_what_other_packages_bring(text, offline, resolved):
    path, options = write("requirements.txt", text), {"ignore": "activation-dropped"}
    assert tfdoctor.check(files=path, **options).status == offline
    assert tfdoctor.check(files=path, resolve=True, **options).status == resolved


def test_resolve_without_a_network_is_one_line(tmp_path):
    path = write("requirements.txt", "tensorflow\n")
    offline = {"UV_OFFLINE": "1", "UV_CACHE_DIR": str(tmp_path / "empty")}
    assert "uv could not resolve" in command("check", path.resolve(), "--resolve", env=offline).refusal


@pytest.mark.parametrize("text", ["", "rich\n", "tensorflow==2.19.1\n"])
def test_gpu_fails_where_no_plugin_is_installed(text):
    path = write("requirements.txt", text)
    assert (tfdoctor.check(files=path).ok, verdict(tfdoctor.check(files=path, gpu=True))) == (
        True,
        {"gpu-not-found": "error"},
    )
