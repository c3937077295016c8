"""A real Windows Python from conda-forge, with Windows wheels, run by Wine."""

import os
import shutil
import subprocess
from importlib import metadata

from filelock import FileLock
from packaging.requirements import Requirement

from tests.integration.rigs.conda import conda_environment
from tests.integration.rigs.pythons import uv
from tests.support import CACHE, ROOT
from tests.support.doctor import variables

_HOME = CACHE / "wine"
_VARIABLES = {"WINEPREFIX": str(_HOME / "prefix"), "WINEDEBUG": "-all"}


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def wine(*command, cwd=None):
    env = variables(**_VARIABLES, PYTHONPYCACHEPREFIX=windows_path(_HOME / "bytecode"))
    # Wine gives a program no standard streams unless they are pipes.
    pipes = {"input": b"", "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    run = subprocess.run(["wine", *map(str, command)], env=env, cwd=cwd, timeout=300, **pipes)
    return run.returncode, run.stdout.decode(errors="replace")


def end_wine():
    """Ends the server of the tests' own prefix, which would linger."""
    subprocess.run(["wineserver", "-k"], env={**os.environ, **_VARIABLES})


def windows_python():
    """Its environment holds this checkout, what that needs, and pytest. JAX itself crashes Wine 8."""
    environment = _HOME / "env"
    site = environment / "Lib" / "site-packages"
    needs = [text for text in metadata.requires("tfdoctor") if Requirement(text).marker is None]
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{_HOME}.lock"):
        if not (_HOME / "complete").exists() or (_HOME / "complete").read_text() != repr(needs):
            shutil.rmtree(_HOME, ignore_errors=True)
            # Without lib/, where micromamba put pip as for Linux, and which Windows would take for Lib/.
            base = conda_environment("win-64", "python=3.11").root
            shutil.copytree(base, _HOME / "python", ignore=shutil.ignore_patterns("lib", "*.pdb"))
            status, said = wine(_HOME / "python/python.exe", "-m", "venv", "--without-pip", environment)
            assert status == 0, said
            target = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", "3.11"]
            uv("pip", "install", "--target", site, *target, *needs, "pytest")
            (_HOME / "complete").write_text(repr(needs))
        (site / "checkout.pth").write_text(windows_path(ROOT))
    return environment / "Scripts" / "python.exe"
