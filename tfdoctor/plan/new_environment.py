"""The commands that make a new environment beside the old one, with the tools that the user has."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tfdoctor.diagnose.case import Case
from tfdoctor.plan.command import Command, install
from tfdoctor.plan.installers import uv_platform
from tfdoctor.render.shell import short_path

_CONDA_PLATFORMS = {"arm64": "osx-arm64", "x86_64": "osx-64"}


def uv_python_request(case: Case, version: str) -> str:
    """An Intel uv, or an Intel Python on PATH, would otherwise give an Intel Python."""
    is_mixed = case.mac == "arm64" and (case.facts.host.emulated or case.facts.interpreter.machine != "arm64")
    return f"cpython-{version}-macos-aarch64-none" if is_mixed else version


def python_at_hand(case: Case, version: str) -> str | None:
    interpreter = case.facts.interpreter
    is_sound = not interpreter.trouble and interpreter.machine == case.facts.host.machine
    return (
        interpreter.executable
        if is_sound and version == case.python
        else case.facts.shell.pythons.get(version)
    )


def _conda_at_hand(case: Case) -> str | None:
    if case.facts.manager.tool == "conda":
        return case.facts.manager.conda_program
    return next((tool for tool in ("micromamba", "mamba", "conda") if tool in case.facts.shell.tools), None)


def uses_conda(case: Case, version: str) -> bool:
    has_other_way = (
        case.facts.manager.tool == "uv" or "uv" in case.facts.shell.tools or python_at_hand(case, version)
    )
    return case.facts.manager.tool == "conda" or (not has_other_way and _conda_at_hand(case) is not None)


def activation(case: Case, version: str) -> tuple[str, ...]:
    shell = case.facts.shell
    path = short_path(shell, case.facts.manager.spare_prefix)
    if uses_conda(case, version):
        return _conda_at_hand(case) or "conda", "activate", case.facts.manager.spare_prefix
    return (
        (f"{path}\\Scripts\\Activate.ps1",)
        if shell.dialect == "powershell"
        else ("source", f"{path}/bin/activate")
    )


def make_environment(case: Case, version: str, requirements: Sequence[str]) -> Iterator[Command]:
    shell, manager = case.facts.shell, case.facts.manager
    path = short_path(shell, manager.spare_prefix)
    base = python_at_hand(case, version)
    is_conda = uses_conda(case, version)
    if is_conda:
        # An Intel conda would make another Intel environment.
        platform = ("env", f"CONDA_SUBDIR={_CONDA_PLATFORMS[case.mac]}") if case.mac else ()
        create = ("create", "-y", "-p", manager.spare_prefix, "-c", "conda-forge", f"python={version}", "pip")
        yield install(*platform, _conda_at_hand(case) or "conda", *create)
    elif manager.tool == "uv" or (not base and "uv" in shell.tools):
        yield install(
            "uv", "venv", "--python", short_path(shell, base or uv_python_request(case, version)), path
        )
        yield install("uv", "pip", "install", "--python", path, *uv_platform(case), *requirements)
        return
    elif base:
        yield install(short_path(shell, base), "-m", "venv", path)
    else:
        # uv can fetch any Python, and a venv is the one place where pip may always install uv.
        yield install("python3", "-m", "venv", f"{path}-uv")
        yield install(f"{path}-uv/bin/python", "-m", "pip", "install", "uv")
        yield install(
            f"{path}-uv/bin/uv", "venv", "--seed", "--python", uv_python_request(case, version), path
        )
    in_windows = "python.exe" if is_conda else "Scripts\\python.exe"
    python = f"{path}\\{in_windows}" if shell.dialect == "powershell" else f"{path}/bin/python"
    yield install(python, "-m", "pip", "install", *requirements)
