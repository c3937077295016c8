"""pip, uv and conda: how each is asked to change the examined environment."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from packaging.version import Version

from tfdoctor.diagnose.case import Case
from tfdoctor.knowledge.ranges import allows
from tfdoctor.plan.change import Change
from tfdoctor.plan.command import Command, install, move, trial
from tfdoctor.render.shell import short_path

_FIRST_PIP_FOR_BIG_SUR = Version("20.3")
_FIRST_PIP_WITH_DRY_RUN = Version("22.2")
_UV_PLATFORMS = {"arm64": "aarch64-apple-darwin", "x86_64": "x86_64-apple-darwin"}


def uv_platform(case: Case) -> tuple[str, ...]:
    """Where this machine's Python stands in for a Mac's, uv must be told to take the Mac's wheels."""
    return (
        ("--python-platform", _UV_PLATFORMS[case.facts.host.machine])
        if case.facts.interpreter.stands_in
        else ()
    )


def _uses_uv(case: Case) -> bool:
    has_only_uv = "pip" not in case.installed and "uv" in case.facts.shell.tools
    return case.facts.manager.tool in ("uv", "uv-project") or has_only_uv


def _pip(case: Case, verb: str) -> tuple[str, ...]:
    interpreter, shell = case.facts.interpreter, case.facts.shell
    if _uses_uv(case):
        place = short_path(
            shell, interpreter.prefix if interpreter.kind == "venv" else interpreter.executable
        )
        return ("uv", "pip", verb, "--python", place, *(uv_platform(case) if verb == "install" else ()))
    return (*_python(case), "-m", "pip", verb, *(["-y"] if verb == "uninstall" else []))


def _python(case: Case) -> tuple[str, ...]:
    return *case.facts.interpreter.launcher, short_path(case.facts.shell, case.facts.interpreter.executable)


def _conda(case: Case, *words: str) -> tuple[str, ...]:
    prefix = short_path(case.facts.shell, case.facts.interpreter.prefix)
    return case.facts.manager.conda_program, words[0], "-y", "-p", prefix, *words[1:]


def put_aside(case: Case, change: Change) -> Iterator[Command]:
    for distribution in change.corrupt:
        path = short_path(case.facts.shell, f"{distribution.folder}/{distribution.metadata}")
        yield move(path, f"{path}.off")


def uninstall(case: Case, names: Sequence[str]) -> Iterator[Command]:
    """pip can't tell conda that it has taken one of conda's packages away."""
    condas = {name: package for name in names if (package := case.installed[name].conda_package)}
    if condas:
        yield install(*_conda(case, "remove", "--force", *condas.values()))
    if others := [name for name in names if name not in condas]:
        yield install(*_pip(case, "uninstall"), *others)


def change_in_place(case: Case, change: Change) -> Iterator[Command]:
    """conda-forge has no plugin, so a conda environment gets the stack from pip too."""
    yield from put_aside(case, change)
    pip_version = case.version("pip")
    if not _uses_uv(case) and "pip" not in case.installed:
        yield install(*_python(case), "-m", "ensurepip")
    if not _uses_uv(case) and pip_version and pip_version < _FIRST_PIP_FOR_BIG_SUR and change.install:
        yield install(*_pip(case, "install"), "--upgrade", "pip")
    if change.install:
        yield _resolve(case, change.requirements, change.remove)
    replaced = [
        name
        for name, wanted in change.install.items()
        if (version := case.version(name))
        and not allows(wanted, version)
        and case.installed[name].conda_package
    ]
    yield from uninstall(case, list(dict.fromkeys((*change.remove, *replaced))))
    if change.install:
        yield install(*_pip(case, "install"), *change.requirements)


def _resolve(case: Case, requirements: Sequence[str], removed: Sequence[str]) -> Command:
    """What is removed first must be found again, though the installer would now call it satisfied."""
    if _uses_uv(case):
        return trial(
            *_pip(case, "install"), "--dry-run", *(["--reinstall"] if removed else []), *requirements
        )
    version = case.version("pip")
    if version and version < _FIRST_PIP_WITH_DRY_RUN:
        return trial(*_pip(case, "download"), *requirements, "--dest")  # `apply` adds a scratch folder
    return trial(
        *_pip(case, "install"), "--dry-run", *(["--ignore-installed"] if removed else []), *requirements
    )


def restore(
    case: Case, remove: Sequence[str], pins: Sequence[str], conda_pins: Sequence[str]
) -> Iterator[Command]:
    """Exactly these versions, with no resolving: the earlier state may be one that no resolver allows."""
    if pins:
        yield _resolve(case, ["--no-deps", *pins], remove)
    yield from uninstall(case, remove)
    if conda_pins:
        yield install(*_conda(case, "install", "--no-deps", "--force-reinstall", *conda_pins))
    if pins:
        yield install(*_pip(case, "install"), "--no-deps", *pins)
