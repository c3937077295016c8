"""Which files speak for a project: those that a Mac would install from."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from tfdoctor.gather.files import list_folder, read_text
from tfdoctor.gather.projects import julia
from tfdoctor.gather.projects.formats import read_manifest
from tfdoctor.records.errors import DoctorError, SavedReportFound
from tfdoctor.records.project import JuliaFile, JuliaProject, Manifest, names_mac, names_other_system
from tfdoctor.stacks import PLUGINS, STACKS

_KNOWN = re.compile(
    r"pyproject\.toml|setup\.cfg|pipfile(\.lock)?|pixi\.toml|(uv|poetry)\.lock|pylock(\.[^.]+)?\.toml"
    r"|.*(requirements|constraints).*\.(txt|in)|requirements.*\.lock"
)
_REQUIREMENTS_FOLDER = "requirements"
_FRAMEWORKS = [stack.own_packages for stack in STACKS]
_FOR_OTHERS = "its name says that it is not for Macs"


def gather_manifests(
    paths: Sequence[str], agreed: Collection[str], with_siblings: bool = False
) -> tuple[list[Manifest], list[JuliaProject]]:
    files: dict[str, str] = {}
    for path in paths:
        for file in _files(path, with_siblings):
            files.setdefault(os.path.realpath(file), file)
    named = set() if with_siblings else {os.path.realpath(path) for path in paths}
    read = {real: _read(file, agreed, is_named=real in named) for real, file in files.items()}
    environments = [one for each in read.values() if isinstance(each, JuliaFile) for one in each.environments]
    manifests = {real: each for real, each in read.items() if isinstance(each, Manifest)}
    manifests = {
        real: manifest if real in named else _unless_for_others(real, manifest, manifests)
        for real, manifest in manifests.items()
    }
    spoken_for = {real for each in manifests.values() if not each.passed_over for real in each.includes}
    spoken_for |= {real for real in files if real.endswith(".in") and f"{real[:-3]}.txt" in files}
    kept = [manifest for real, manifest in manifests.items() if real not in spoken_for]
    return kept, list(dict.fromkeys(environments))


def _read(file: str, agreed: Collection[str], is_named: bool) -> Manifest | JuliaFile:
    try:
        return read_manifest(file, agreed)
    except SavedReportFound:
        raise
    except DoctorError:
        if is_named or not names_other_system(os.path.basename(file)):
            raise
        return Manifest(file, passed_over=_FOR_OTHERS)


def _files(path: str, with_siblings: bool) -> list[str]:
    if not os.path.isdir(path):
        if not (with_siblings and os.path.isfile(path)):
            return [path]
        is_other = path.endswith((".yml", ".yaml", "tfdoctor.toml"))  # a hook can't tell these by their names
        is_other |= julia.has_julia_name(os.path.basename(path))  # its project speaks for it
        return [*_project_files(os.path.dirname(path)), *([] if is_other else [path])]
    if found := list(_project_files(path)):
        return found
    hint = "; to examine an environment, use --python" if os.path.isdir(os.path.join(path, "bin")) else ""
    missing = "has no requirements, pyproject.toml, environment.yml, lock or Project.toml"
    raise DoctorError(f"the folder '{path}' {missing}{hint}")


def _project_files(folder: str) -> Iterator[str]:
    holds_requirements = os.path.basename(os.path.abspath(folder)).lower() == _REQUIREMENTS_FOLDER
    names = list_folder(folder or os.curdir)
    julia_files = julia.files_among(names)
    for written in names:
        name, path = written.lower(), os.path.normpath(os.path.join(folder, written))
        if name == _REQUIREMENTS_FOLDER and os.path.isdir(path) and not holds_requirements:
            yield from _project_files(path)
        elif not name.startswith(".") and os.path.isfile(path):
            is_listed = holds_requirements and name.endswith((".txt", ".in")) and "readme" not in name
            if is_listed or _KNOWN.fullmatch(name) or written in julia_files or _is_told_by_content(path):
                yield path


def _is_told_by_content(path: str) -> bool:
    """A Pluto notebook, or a conda environment."""
    if path.endswith(".jl"):
        return julia.NOTEBOOK_HEADING in (read_text(path, 64) or "")
    if not path.lower().endswith((".yml", ".yaml")):
        return False
    text = read_text(path, 65536) or ""
    lists_packages = re.search(r"(?mi)^\s{0,2}dependencies\s*:", text)
    sign_of_conda = r"(?mi)^\s{0,2}channels\s*:|^\s*-\s+[\"']?(python|pip|tensorflow|jax)\b"
    return bool(lists_packages and re.search(sign_of_conda, text))


def _unless_for_others(real: str, manifest: Manifest, everything: dict[str, Manifest]) -> Manifest:
    """A folder often holds one file for each system, and nothing but their names says so."""
    name = os.path.basename(manifest.file)
    if names_mac(name) or _holds(manifest, PLUGINS):
        return manifest
    if not manifest.includes and not any(_holds(manifest, names) for names in _FRAMEWORKS):
        return manifest  # it has nothing to be blamed for
    if names_other_system(name):
        return replace(manifest, passed_over=_FOR_OTHERS)
    own = next((names for names in _FRAMEWORKS if _holds(manifest, names)), _FRAMEWORKS[0])
    for other, rival in everything.items():
        is_for_macs = names_mac(os.path.basename(rival.file)) or (
            rival.kind == manifest.kind == "requirements" and _holds(rival, PLUGINS)
        )
        if os.path.dirname(other) == os.path.dirname(real) and _holds(rival, own) and is_for_macs:
            return replace(manifest, passed_over=f"Macs have {os.path.basename(rival.file)}")
    return manifest


def _holds(manifest: Manifest, names: Collection[str]) -> bool:
    return any(entry.name in names for entry in manifest.entries)
