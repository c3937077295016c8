"""Jupyter's kernels, found as Jupyter finds them, and the Python that each one starts."""

from __future__ import annotations

import itertools
import json
import os
import re
import shutil
import string
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from tfdoctor.gather.environment import layout
from tfdoctor.gather.files import list_folder, read_text

_PYTHON = re.compile(r"(?i)(?:python|pypy)[\d.]*[tw]?(?:\.exe)?")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=.*", re.S)
_MOST_WORDS = 500
_DEFAULT = "python3"


class Kernel(NamedTuple):
    name: str
    file: str
    display_name: str = ""
    python: Path | None = None
    variables: Mapping[str, str] = {}
    obstacle: str = ""  # why there is no `python`
    is_damaged: bool = False


def user_folder() -> str:
    if given := os.environ.get("JUPYTER_DATA_DIR"):
        return os.path.expanduser(given)
    if sys.platform == "win32":
        return os.path.join(os.environ.get("APPDATA") or os.path.expanduser("~/AppData/Roaming"), "jupyter")
    if sys.platform == "darwin":
        moved = _is_on("JUPYTER_PLATFORM_DIRS")
        return os.path.expanduser("~/Library/Application Support/Jupyter" if moved else "~/Library/Jupyter")
    return os.path.join(os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share"), "jupyter")


def _system_folders() -> list[str]:
    if sys.platform == "win32":
        return [os.path.join(os.environ.get("PROGRAMDATA") or "C:\\ProgramData", "jupyter")]
    return ["/usr/local/share/jupyter", "/usr/share/jupyter"]


def _is_on(variable: str, default: bool = False) -> bool:
    value = os.environ.get(variable)
    return default if value is None else value.lower() not in ("no", "n", "false", "off", "0", "0.0")


def find_kernels(jupyter: Path | None, pythons: Iterable[Path]) -> list[Kernel]:
    """Those that this Python's Jupyter offers, in its order; then those inside the other `pythons`."""
    offered = _kernels_once((folder, jupyter) for folder in _search_path(jupyter))
    if jupyter and not any(kernel.name == _DEFAULT for kernel in offered):
        offered += _built_in_kernel(jupyter)
    files = {os.path.realpath(kernel.file) for kernel in offered}
    others = _kernels_once((_inside(python), python) for python in pythons)
    return [*offered, *(kernel for kernel in others if os.path.realpath(kernel.file) not in files)]


def _kernels_once(places: Iterable[tuple[str, Path | None]]) -> list[Kernel]:
    distinct: dict[str, tuple[str, Path | None]] = {}
    for folder, server in places:
        distinct.setdefault(os.path.realpath(folder), (folder, server))
    return [kernel for folder, server in distinct.values() for kernel in kernels_in(folder, server)]


def _search_path(jupyter: Path | None) -> list[str]:
    named = filter(None, os.environ.get("JUPYTER_PATH", "").split(os.pathsep))
    folders = [user_folder()]
    if jupyter:
        folders += [os.path.join(base, "share", "jupyter") for base in _user_base(jupyter)]
        prefix = layout.prefix_of(jupyter)
        is_base = os.path.isdir(prefix / "condabin")
        is_isolated = layout.is_venv(prefix) or (layout.is_conda(prefix) and not is_base)
        is_first = _is_on("JUPYTER_PREFER_ENV_PATH", is_isolated)
        folders.insert(0 if is_first else len(folders), _inside(jupyter))
    ipython = os.path.expanduser(os.environ.get("IPYTHONDIR") or "~/.ipython")
    return [*named, *folders, *_system_folders(), ipython]


def _user_base(python: Path) -> Iterator[str]:
    """Where `pip install --user` puts things, unless this Python does not look there."""
    settings = layout.venv_settings(layout.prefix_of(python))
    if os.environ.get("PYTHONNOUSERSITE") or settings.get("include-system-site-packages") == "false":
        return
    # Apple's, Homebrew's and python.org's Pythons are frameworks.
    framework = re.search(r"\.framework/Versions/(3\.\d+)/", os.path.realpath(python))
    usual = f"~/Library/Python/{framework[1]}" if framework else "~/.local"
    if sys.platform == "win32":
        usual = os.path.join(os.environ.get("APPDATA") or "~", "Python")
    yield os.environ.get("PYTHONUSERBASE") or os.path.expanduser(usual)


def _built_in_kernel(jupyter: Path) -> Iterator[Kernel]:
    """With no python3 kernel on disk, as in Homebrew's jupyterlab, Jupyter offers its own Python."""
    for site in layout.site_packages(layout.prefix_of(jupyter)):
        if os.path.isfile(file := site / "ipykernel" / "kernelspec.py"):
            yield Kernel(_DEFAULT, str(file), "Python 3 (ipykernel)", jupyter)
            return


def _inside(python: Path) -> str:
    return str(layout.prefix_of(python) / "share" / "jupyter")


def kernels_in(folder: str, server: Path | None = None) -> Iterator[Kernel]:
    """A kernel that names a bare `python` gets the Python of the `server` that starts it."""
    for name in list_folder(os.path.join(folder, "kernels")):
        file = os.path.abspath(os.path.join(folder, "kernels", name, "kernel.json"))
        if (text := read_text(file, 1024 * 1024)) is not None:
            yield _kernel(name.lower(), file, text, server)


def _kernel(name: str, file: str, text: str, server: Path | None) -> Kernel:
    try:
        spec = json.loads(text)
        words, settings = spec["argv"], spec.get("env") or {}
        # fsencode raises for anything that can't be handed to a program.
        has_nul = b"\0" in b"".join(map(os.fsencode, [*words, *settings, *settings.values()]))
        is_sound = isinstance(words, list) and bool(words[0]) and len(words) <= _MOST_WORDS and not has_nul
        is_sound = is_sound and all(key and "=" not in key for key in settings)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        is_sound = False
    if not is_sound:
        return Kernel(name, file, obstacle="its kernel.json is damaged", is_damaged=True)
    title, language = str(spec.get("display_name") or name), str(spec.get("language") or "python")
    if not language.lower().startswith("python"):
        return Kernel(name, file, title, obstacle=f"it is for {language[:30]}")
    variables = {key: string.Template(value).safe_substitute(os.environ) for key, value in settings.items()}
    if re.fullmatch(r"python(?:3(?:\.\d+)?)?", words[0]):
        obstacle = "" if server else "it runs whichever Python runs Jupyter"
        return Kernel(name, file, title, server, variables, obstacle)
    words = [word.replace("{resource_dir}", os.path.dirname(file)) for word in words]
    words, assigned = _unwrapped(words)
    variables.update(assigned)
    python = _python_started(words, variables)
    obstacle = f"it starts through {os.path.basename(words[0])}, and only that knows its Python"
    return Kernel(name, file, title, python, variables, "" if python else obstacle)


def _unwrapped(words: list[str]) -> tuple[list[str], dict[str, str]]:
    """Without `arch -arm64`, which is how tfdoctor starts a Python anyway, and `env` with what it sets."""
    if os.path.basename(words[0]) == "arch" and words[1:2] == ["-arm64"] and words[2:]:
        return _unwrapped(words[2:])
    if os.path.basename(words[0]) == "env":
        settings = list(itertools.takewhile(_ASSIGNMENT.fullmatch, words[1:]))
        rest = words[1 + len(settings) :]
        if rest and not rest[0].startswith("-"):
            rest, inner = _unwrapped(rest)
            return rest, {**dict(setting.partition("=")[::2] for setting in settings), **inner}
    return words, {}


def _python_started(words: Sequence[str], variables: Mapping[str, str]) -> Path | None:
    program = os.path.expanduser(words[0])
    name = os.path.basename(program).removesuffix(".exe")
    if _PYTHON.fullmatch(name):
        found = program if os.path.dirname(program) else shutil.which(program, path=variables.get("PATH"))
        return Path(os.path.abspath(found or program))
    options = dict(zip(words, words[1:]))
    options.update(word.partition("=")[::2] for word in words if word.startswith("--") and "=" in word)
    prefix = None
    if name in ("conda", "mamba", "micromamba") and "run" in words:
        environment = options.get("-n") or options.get("--name")
        prefix = options.get("-p") or options.get("--prefix") or _conda_named(environment)
    elif name == "uv" and "run" in words:
        project = options.get("--project") or options.get("--directory")
        prefix = os.path.join(project, ".venv") if project else None
    if prefix is None:
        return None
    folder = Path(os.path.abspath(os.path.expanduser(prefix)))
    return layout.interpreter_in(folder) or folder / "bin" / "python"


def _conda_named(name: str | None) -> str | None:
    from tfdoctor.gather.environment.survey import conda_prefixes

    def name_of(prefix: Path) -> str:
        return "base" if os.path.isdir(prefix / "condabin") else prefix.name

    return next((str(prefix) for prefix in conda_prefixes() if name_of(prefix) == name), None)
