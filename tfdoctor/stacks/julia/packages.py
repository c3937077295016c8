"""Which of a Julia project's packages fall short of julia.yaml, and the Pkg calls that update them."""

from __future__ import annotations

import functools
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.knowledge.data import KnowledgeError, load_data
from tfdoctor.knowledge.ranges import intersect
from tfdoctor.records.cures import Steps
from tfdoctor.records.julia import FLUX, JULIA, METAL, CompatEntry, JuliaPackage, JuliaProject
from tfdoctor.records.machine import Shell
from tfdoctor.render.shell import command_line

Floors = Mapping[str, Version]  # the first release of each package, and of Julia, that will do


@dataclass(frozen=True)
class JuliaTable:
    uuids: Mapping[str, str]
    convolution: Floors
    convolution_macos: Version
    operations: Mapping[str, Floors]
    bounds: Mapping[str, str]


@functools.cache
def load_julia() -> JuliaTable:
    try:
        data = load_data("julia")
        return JuliaTable(
            data["uuids"],
            _floors(data["convolution"]),
            Version(data["convolution_macos"]),
            {name: _floors(floors) for name, floors in data["operations"].items()},
            data["bounds"],
        )
    except (KeyError, TypeError, ValueError) as error:
        raise KnowledgeError(f"julia.yaml: {error}") from error


def _floors(written: Mapping[str, str]) -> Floors:
    return {name: Version(version) for name, version in written.items()}


def holding_back(project: JuliaProject, floors: Floors) -> list[CompatEntry]:
    """The [compat] entries that allow nothing from the floor up."""
    return [
        entry
        for entry in project.compat
        if entry.name in floors
        and not any(
            intersect(SpecifierSet(each), SpecifierSet(f">={floors[entry.name]}")) for each in entry.ranges
        )
    ]


def behind(project: JuliaProject, floors: Floors) -> list[JuliaPackage]:
    return [
        package
        for package in project.packages
        if package.name in floors and package.version and Version(package.version) < floors[package.name]
    ]


# Pkg.update() says nothing of a package that it could not move.
_UPDATE = ("Pkg.update()", "Pkg.status(outdated=true, mode=PKGMODE_MANIFEST)")
_THEN = "The list at the end shows anything that another package still holds back"


def update_command(folder: str = os.curdir, first: Sequence[str] = ()) -> tuple[str, ...]:
    return _pkg(folder, [*first, *_UPDATE])


def _pkg(folder: str, calls: Sequence[str]) -> tuple[str, ...]:
    # Julia gives a meaning of its own to a leading @ or ~.
    path = os.path.join(os.curdir, folder) if folder.startswith(("@", "~")) else folder
    project = "--project" if folder == os.curdir else f"--project={path}"
    return ("julia", project, "-e", "; ".join(["using Pkg", *calls]))


def add_metal(project: JuliaProject) -> Steps:
    """Pluto adds a package itself, once a cell uses it."""
    return Steps(commands=() if project.notebook else (_line(_pkg(project.folder, [f'Pkg.add("{METAL}")'])),))


def update(project: JuliaProject) -> Steps:
    table = load_julia()
    if project.notebook:
        call = "import Pluto; Pluto.update_notebook_environment(ARGS[1])"
        words = ("julia", "-e", call, os.path.join(os.curdir, project.notebook))
        return Steps(f"Close the notebook, and update its packages{_julia(project)}.", (_line(words),))
    stuck = [each for each in behind(project, table.convolution) if each.is_pinned or each.is_tracked]
    # Freeing a package that is both only lifts the pin.
    frees = [f'Pkg.free("{each.name}")' for each in stuck for _ in range(each.is_pinned + each.is_tracked)]
    holders = holding_back(project, table.convolution)
    # Each would print an error, as the manifest does not fit the new bound until the update.
    bounds = [f'Pkg.compat("{each.name}", "{table.bounds[each.name]}", io=devnull)' for each in holders]
    steps = [f"let {' and '.join(each.name for each in stuck)} follow the registry"] if stuck else []
    steps += ["raise [compat]"] if holders else []
    lead = ", ".join(steps) + " and " * bool(steps) + f"update Julia's packages{_julia(project)}"
    command = _line(update_command(project.folder, [*frees, *bounds]))
    flux = f"Flux {table.bounds[FLUX]} may need changes to your training code. "
    caveat = flux if any(each.name == FLUX for each in holders) else ""
    return Steps(f"{lead[0].upper()}{lead[1:]}. {caveat}{_THEN}.", (command,))


def _julia(project: JuliaProject) -> str:
    oldest = load_julia().convolution[JULIA]
    used = project.only_for_julia or project.julia
    is_old = used is not None and Version(used) < oldest
    if is_old or any(entry.name == JULIA for entry in holding_back(project, {JULIA: oldest})):
        return f", with Julia {oldest} or later"
    return f", with Julia {project.only_for_julia}" if project.only_for_julia else ""


def _line(words: Sequence[str]) -> str:
    return command_line(Shell(), words)
