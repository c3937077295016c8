"""A cure, as the commands of the installer that a log shows."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from tfdoctor.records.log import Clues
from tfdoctor.records.machine import Shell
from tfdoctor.render.shell import command_line, set_variable

Words = tuple[str, ...]
_APPLES = ("tensorflow-metal", "tensorflow-macos", "jax-metal")


@dataclass(frozen=True)
class Cure:
    """Nothing in it is text from the log, but for version numbers and known packages' names."""

    summary: str
    install: Words = ()
    remove: Words = ()
    options: Words = ()  # for an install by pip or uv
    python: str | None = None  # set when it needs a new environment
    variables: Mapping[str, str] = field(default_factory=dict)
    command: Words = ()
    code: str | None = None


def commands_for(cure: Cure, clues: Clues, interpreter: str | None) -> tuple[str, ...]:
    on_windows = clues.shows("windows") and not clues.shows("mac")
    shell = Shell(dialect="powershell" if on_windows else "posix")
    if cure.python:
        steps = list(_new_environment(cure.python, cure.install, clues))
    else:
        steps = list(_in_place(cure, clues, interpreter))
    return (
        *(set_variable(shell, name, value) for name, value in cure.variables.items()),
        *(command_line(shell, words) for words in (*steps, cure.command) if words),
    )


def _in_place(cure: Cure, clues: Clues, interpreter: str | None) -> Iterator[Words]:
    python = interpreter or "python"
    target = ("--python", interpreter) if interpreter else ()
    uninstall: Words = (python, "-m", "pip", "uninstall", "-y")
    install: Words = (python, "-m", "pip", "install", *cure.options)
    # A project's next sync would undo a change that its own file does not record.
    is_lasting = not set(cure.remove) & {requirement.partition("=")[0] for requirement in cure.install}
    if clues.shows("uv", "uv-project"):
        uninstall, install = (
            ("uv", "pip", "uninstall", *target),
            ("uv", "pip", "install", *target, *cure.options),
        )
        if clues.shows("uv-project") and is_lasting:
            uninstall, install = ("uv", "remove"), ("uv", "add")
    elif clues.shows("poetry") and is_lasting:
        uninstall, install = ("poetry", "remove"), ("poetry", "add")
    elif clues.shows("poetry"):
        uninstall, install = ("poetry", "run", *uninstall), ("poetry", "run", *install)
    if cure.remove:
        yield (*uninstall, *cure.remove)
    if cure.install:
        yield (*install, *(_for_project(cure.install) if "add" in install else cure.install))


def _new_environment(python: str, install: Words, clues: Clues) -> Iterator[Words]:
    # Each names the CPU: an Intel uv or conda would otherwise make another Intel environment.
    native = f"cpython-{python}-macos-aarch64-none"
    path = f".venv-{python}"
    if clues.shows("uv-project"):
        yield ("uv", "python", "pin", native)
        yield ("uv", "add", *_for_project(install))
    elif clues.shows("uv"):
        yield ("uv", "venv", "--python", native, path)
        yield ("uv", "pip", "install", "--python", path, *install)
        yield ("source", f"{path}/bin/activate")
    elif clues.shows("poetry"):
        yield ("poetry", "env", "use", f"python{python}")
        yield ("poetry", "add", *_for_project(install))
    elif clues.shows("conda", "micromamba"):
        conda = "micromamba" if clues.shows("micromamba") else "conda"
        create = (conda, "create", "-y", "-p", f"./{path}", "-c", "conda-forge", f"python={python}", "pip")
        yield ("env", "CONDA_SUBDIR=osx-arm64", *create)
        yield (f"{path}/bin/python", "-m", "pip", "install", *install)
        yield (conda, "activate", f"./{path}")
    else:
        # A log does not say which Pythons the Mac has, and uv can fetch any.
        yield ("python3", "-m", "venv", ".venv-uv")
        yield (".venv-uv/bin/python", "-m", "pip", "install", "uv")
        yield (".venv-uv/bin/uv", "venv", "--seed", "--python", native, path)
        yield ("source", f"{path}/bin/activate")
        yield ("python", "-m", "pip", "install", *install)


def _for_project(install: Words) -> Words:
    """Other systems install a project too, and have no wheel of Apple's packages."""
    marker = '; sys_platform == "darwin" and platform_machine == "arm64"'
    return tuple(each + marker if each.startswith(_APPLES) else each for each in install)
