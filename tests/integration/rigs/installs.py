"""Builds tfdoctor from this checkout, and installs it as users do."""

import json
import shutil
import subprocess
import sys

from tests.integration.rigs import macs
from tests.integration.rigs.conda import conda_environment
from tests.integration.rigs.needs import need_program
from tests.integration.rigs.pythons import python, uv
from tests.support import ROOT
from tests.support.doctor import variables

SOURCES, INSTALLERS, PYTHONS = ("wheel", "sdist", "git"), ("pip", "pipx", "uv tool"), ("3.9", "newest")


def build(folder):
    """What to give an installer, for each of SOURCES. The wheel is built from the sdist."""
    need_program("git", "to install from a repository")
    uv("build", "--out-dir", folder, ROOT)
    (sdist,), (wheel,) = folder.glob("*.tar.gz"), folder.glob("*.whl")
    shutil.unpack_archive(sdist, folder / "unpacked")
    (repository,) = (folder / "unpacked").iterdir()
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@host.example", "-c", "commit.gpgsign=false"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "All"]):
        subprocess.run([*git, *step], cwd=repository, check=True)
    return {"wheel": wheel, "sdist": sdist, "git": f"git+{repository.as_uri()}"}


def install(source, installer, version, folder):
    """Returns the command."""
    base = conda_environment(None, "python").python if version == "newest" else python(version)
    if installer == "pip":
        uv("venv", "--no-project", "--python", base, folder)
        pip(folder, "install", "--no-compile", source)
    elif installer == "pipx":
        places = {f"PIPX_{name.upper()}_DIR": str(folder / name) for name in ("bin", "man")}
        command = [sys.executable, "-m", "pipx", "install", "--python", base, source]
        run = subprocess.run(command, env=variables(PIPX_HOME=str(folder), **places), capture_output=True)
        assert run.returncode == 0, run.stderr.decode()
    else:
        places = {"UV_TOOL_DIR": str(folder / "tools"), "UV_TOOL_BIN_DIR": str(folder / "bin")}
        uv("tool", "install", "--python", base, source, env=places)
    return folder / "bin" / "tfdoctor"


def pip(root, *args):
    """The pip that this Python would come with."""
    interpreter = root / "bin" / "python"
    if not (root / "bin" / "pip3").exists():
        subprocess.run([interpreter, "-m", "ensurepip"], check=True, capture_output=True)
    run = subprocess.run([interpreter, "-m", "pip", *args], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return run.stdout


def assert_it_works(command, folder):
    """Outside the checkout, with each of its data files and with the worker."""

    def report(*args):
        run = subprocess.run(
            [command, *args, "--format", "json"], cwd=folder, env=variables(), capture_output=True
        )
        assert run.stderr == b"", run.stderr.decode()
        return json.loads(run.stdout)

    checked = report("check", "--python", macs.unpinned().root, "--platform", "macos-arm64")
    assert checked["facts"]["interpreter"]["trouble"] is None
    assert checked["plan"]["install"] == ["tensorflow==2.19.1", "setuptools<82"]
    assert report("check", ROOT / "examples" / "broken-mac.json")["status"] == "error"
    (folder / "Manifest.toml").write_text(
        'manifest_format = "2.0"\n[[deps.NNlib]]\nversion = "0.9.1"\n[[deps.Metal]]\nversion = "1.1.0"\n'
    )
    assert "nnlib-no-metal-conv" in [
        finding["id"] for finding in report("check", "Manifest.toml")["findings"]
    ]
