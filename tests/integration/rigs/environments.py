"""Real environments, built once with uv and shared by every test and every run."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from tests.integration.rigs.horizon import within_the_table
from tests.integration.rigs.pythons import python, uv
from tests.support import CACHE

UV_PLATFORMS = {"arm64": "aarch64-apple-darwin", "x86_64": "x86_64-apple-darwin"}


@dataclass(frozen=True)
class Environment:
    root: Path
    mac: str | None = None  # the Mac CPU that its wheels are for; None for this machine's own

    @property
    def python(self):
        return self.root / "bin" / "python"

    @property
    def site(self):
        return next(self.root.glob("lib/python*/site-packages"))

    @property
    def installer_variables(self):
        return {"MACOSX_DEPLOYMENT_TARGET": "14.0"} if self.mac else {}

    @property
    def installer_options(self):
        return ["--python-platform", UV_PLATFORMS[self.mac], "--only-binary", ":all:"] if self.mac else []

    def install(self, *args):
        options = ["--python", self.python, *self.installer_options]
        uv("pip", "install", *options, *args, env=self.installer_variables)
        return self

    def uninstall(self, *names):
        uv("pip", "uninstall", "--python", self.python, *names)
        return self

    def versions(self):
        listed = json.loads(uv("pip", "list", "--python", self.python, "--format", "json"))
        return {package["name"]: package["version"] for package in listed}

    def copy(self, root):
        """A private copy to break. Its files are hard links, so change one only with `replace_file`."""
        shutil.copytree(self.root, root, symlinks=True, copy_function=_link_or_copy, ignore=_headers)
        return Environment(Path(root), self.mac)


def _headers(folder, names):
    # Two thirds of TensorFlow's files are C++ headers, which nothing reads at run time.
    return ["include"] if Path(folder).name == "tensorflow" else []


def _link_or_copy(source, target):
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


def replace_file(path, content):
    """Writes a new file in the place of `path`, leaving its twin in uv's cache whole."""
    path.unlink()
    path.write_bytes(content)


def new_environment(root, python_version, mac=None):
    uv("venv", "--no-project", "--python", python(python_version), root)
    return Environment(Path(root), mac)


def shared_environment(python_version, *requirements, mac=None):
    """Never change the result: `copy` it first."""
    recipe = python_version, requirements, mac, within_the_table(CACHE)
    digest = hashlib.sha256(repr(recipe).encode()).hexdigest()[:12]
    root = CACHE / f"{mac or 'native'}-{python_version}-{digest}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{root}.lock"):
        if not (root / "complete").exists():
            shutil.rmtree(root, ignore_errors=True)
            environment = new_environment(root, python_version, mac)
            if requirements:
                # Without bytecode, each import of TensorFlow takes more than twice as long.
                environment.install(*requirements, *([] if mac else ["--compile-bytecode"]))
            (root / "complete").touch()
    return Environment(root, mac)


def mac_environment(python_version, *requirements, machine="arm64"):
    """Real Mac wheels, laid out in a venv of this machine's Python."""
    return shared_environment(python_version, *requirements, mac=machine)
