"""What an environment's folder tells without its Python being run."""

from __future__ import annotations

import glob
import os
import re
from pathlib import Path

from tfdoctor.gather.files import list_folder, read_text

_INTERPRETERS = ("bin/python", "bin/python3", "Scripts/python.exe", "python.exe")


def is_venv(prefix: Path) -> bool:
    return os.path.isfile(prefix / "pyvenv.cfg")


def is_conda(prefix: Path) -> bool:
    return os.path.isdir(prefix / "conda-meta")


def is_environment(prefix: Path) -> bool:
    return is_venv(prefix) or is_conda(prefix)


def venv_settings(prefix: Path) -> dict[str, str]:
    lines = (line.partition("=") for line in (read_text(prefix / "pyvenv.cfg") or "").splitlines())
    return {key.strip().lower(): value.strip() for key, equals, value in lines if equals}


def interpreter_in(prefix: Path) -> Path | None:
    """The environment's Python, even where it is a dead link or has been deleted."""
    versioned = [f"bin/{name}" for name in list_folder(prefix / "bin") if re.fullmatch(r"python3\.\d+", name)]
    candidates = [prefix / name for name in (*_INTERPRETERS, *versioned)]
    for test in (os.path.isfile, os.path.islink):
        if found := next(filter(test, candidates), None):
            return found
    return candidates[0] if is_venv(prefix) else None


def prefix_of(python: Path) -> Path:
    """A venv's Python is a link to its base, so links are followed only where there is no venv."""
    for path in (python, Path(os.path.realpath(python))):
        prefix = path.parent.parent if path.parent.name in ("bin", "Scripts") else path.parent
        if is_environment(prefix):
            break
    return prefix


def site_packages(prefix: Path) -> list[Path]:
    # conda links lib/python3.1 to lib/python3.11 and the like.
    found = glob.glob(os.path.join(glob.escape(str(prefix)), "lib", "python3.*", "site-packages"))
    folders = [Path(folder) for folder in sorted(found) if not os.path.islink(os.path.dirname(folder))]
    windows = prefix / "Lib" / "site-packages"
    return folders or ([windows] if os.path.isdir(windows) else [])


def version_of(prefix: Path) -> str | None:
    settings = venv_settings(prefix)
    records = list_folder(prefix / "conda-meta")
    conda = [name.removeprefix("python-") for name in records if name.startswith("python-")]
    folders = [site.parent.name[len("python") :] for site in site_packages(prefix)]
    for text in (settings.get("version", ""), settings.get("version_info", ""), *conda, *folders):
        if match := re.match(r"\d+\.\d+(\.\d+)?", text):
            return match[0]
    return None


def search_path(prefix: Path, version: str) -> list[Path]:
    """The site folder and what its `.pth` files add, leaving out their lines of code."""
    minor = ".".join(version.split(".")[:2])
    sites = site_packages(prefix)
    sites = [site for site in sites if site.parent.name == f"python{minor}"] or sites
    folders = list(sites)
    for site in sites:
        for name in list_folder(site):
            lines = (read_text(site / name) or "").splitlines() if name.endswith(".pth") else []
            added = [site / line.rstrip() for line in lines if line.strip() and not line.startswith("#")]
            folders += filter(os.path.isdir, added)
    return folders


def holds(prefix: Path, *modules: str) -> bool:
    return any(os.path.isfile(site / m / "__init__.py") for site in site_packages(prefix) for m in modules)
