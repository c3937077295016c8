"""Picks the files of a project that a Mac would install from."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import product

from tfdoctor.gather.files import list_folder, read_text
from tfdoctor.gather.projects import documents, julia
from tfdoctor.gather.projects.formats import read_manifest
from tfdoctor.gather.projects.python_version import PYTHON_VERSION, with_python_version
from tfdoctor.gather.projects.scripts import has_header
from tfdoctor.records.errors import DoctorError, SavedReportFound
from tfdoctor.records.julia import JuliaFile, JuliaProject
from tfdoctor.records.project import Manifest, names_mac, names_other_system
from tfdoctor.stacks import PLUGINS, STACKS

_KNOWN = re.compile(
    r"pyproject\.toml|setup\.(cfg|py)|pipfile(\.lock)?|pixi\.toml|(uv|poetry)\.lock|pylock(\.[^.]+)?\.toml"
    r"|.*(requirements|constraints).*\.(txt|in)|requirements.*\.lock"
    r"|(pdm|pixi)\.lock|conda-lock\.yml"
)
# In a folder, one of these that can't be read is named, and does not stop the others from being judged.
_NOT_VITAL = ("setup.py", "pdm.lock", "pixi.lock", "conda-lock.yml")
_REQUIREMENTS_FOLDER = "requirements"
_FRAMEWORKS = [stack.own_packages for stack in STACKS]
_STACK = {*PLUGINS, *(name for names in _FRAMEWORKS for name in names)}
_FOR_OTHERS = "its name says that it is not for Macs"

_Place = tuple[str, tuple[str, ...], str]  # a folder, a stack's packages, and a kind of manifest


def gather_manifests(
    paths: Sequence[str], agreed: Collection[str], with_siblings: bool = False
) -> tuple[list[Manifest], list[JuliaProject]]:
    files: dict[str, str] = {}
    for file in _files(paths, with_siblings):
        files.setdefault(os.path.realpath(file), file)
    named = set() if with_siblings else {os.path.realpath(path) for path in paths}
    read = {real: _read(file, agreed, is_named=real in named) for real, file in files.items()}
    for folder in filter(os.path.isdir, paths):
        for real, each in _last_resort(folder, read, agreed).items():
            read.setdefault(real, each)
    environments = [one for each in read.values() if isinstance(each, JuliaFile) for one in each.environments]
    manifests = {real: each for real, each in read.items() if isinstance(each, Manifest)}
    for_macs = _files_for_macs(manifests)
    manifests = {
        real: manifest if real in named else _unless_for_others(real, manifest, for_macs)
        for real, manifest in manifests.items()
        if real in named or len(read) == 1 or not _is_go_between(manifest, files)
    }
    spoken_for = {real for each in manifests.values() if not each.passed_over for real in each.includes}
    spoken_for |= {real for real in files if real.endswith(".in") and f"{real[:-3]}.txt" in files}
    kept = [with_python_version(manifest) for real, manifest in manifests.items() if real not in spoken_for]
    return kept, list(dict.fromkeys(environments))


def _read(file: str, agreed: Collection[str], is_named: bool, is_vital: bool = True) -> Manifest | JuliaFile:
    name = os.path.basename(file)
    try:
        return read_manifest(file, agreed)
    except SavedReportFound:
        raise
    except DoctorError as error:
        if not is_named and names_other_system(name):
            return Manifest(file, passed_over=_FOR_OTHERS)
        if is_named or (is_vital and name.lower() not in _NOT_VITAL):
            raise
        cause = re.sub(
            rf"^{re.escape(file)}(?::(\d+))?: ", lambda m: f"line {m[1]}: " if m[1] else "", str(error)
        )
        return Manifest(file, passed_over=cause)


def _is_go_between(manifest: Manifest, files: Collection[str]) -> bool:
    """A setup.py that adds nothing to the files beside it, which can be edited where it can't."""
    adds = manifest.unread or any(entry.file == manifest.file for entry in manifest.entries)
    return manifest.syntax == "script" and not adds and all(real in files for real in manifest.includes)


def _last_resort(
    folder: str, read: dict[str, Manifest | JuliaFile], agreed: Collection[str]
) -> dict[str, Manifest | JuliaFile]:
    """READMEs, scripts and notebooks count only where no manifest names a stack."""
    own = [read[os.path.realpath(file)] for file in _project_files(folder)]
    if any(isinstance(each, JuliaFile) or _holds(each, _STACK) for each in own):
        return {}
    found: dict[str, Manifest | JuliaFile] = {}
    for name in list_folder(folder):
        path = os.path.normpath(os.path.join(folder, name))
        if not name.startswith(".") and _may_install(path):
            each = _read(path, agreed, is_named=False, is_vital=False)
            if isinstance(each, Manifest) and (_holds(each, _STACK) or _has_trouble(each)):
                found[os.path.realpath(path)] = each
    if not own and not found:
        hint = (
            "; to examine an environment, use --python" if os.path.isdir(os.path.join(folder, "bin")) else ""
        )
        missing = "has no requirements, pyproject.toml, environment.yml, lock or Project.toml"
        raise DoctorError(
            f"the folder '{folder}' {missing}, and no command that installs TensorFlow or JAX{hint}"
        )
    return found


def _has_trouble(manifest: Manifest) -> bool:
    return manifest.passed_over not in (None, documents.NO_COMMANDS)


def _may_install(path: str) -> bool:
    name = os.path.basename(path).lower()
    if name.endswith(".py"):
        return has_header(read_text(path, 65536) or "")
    is_guide = documents.is_document(name) and re.search(r"readme|install|setup|start|mac", name)
    return bool(is_guide or documents.is_code(name)) and os.path.isfile(path)


def _files(paths: Sequence[str], with_siblings: bool) -> Iterator[str]:
    listed: set[str] = set()
    for path in paths:
        folder, name = os.path.split(path)
        if os.path.isdir(path):
            yield from _project_files(path)
        elif (with_siblings or name == PYTHON_VERSION) and os.path.isfile(path):
            yield from () if folder in listed else _project_files(folder)
            listed.add(folder)
            # A hook can't tell these by their names, or another file is checked in their place.
            is_other = name.endswith((".yml", ".yaml", "tfdoctor.toml", PYTHON_VERSION))
            yield from () if is_other or julia.has_julia_name(name) else [path]
        else:
            yield path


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
    lists_packages = re.search(r"(?mi)^\s{0,2}(dependencies|pip)\s*:", text)
    sign_of_conda = r"(?mi)^\s{0,2}channels\s*:|^\s*-\s+[\"']?(python|pip|tensorflow|jax)\b"
    # Other tools' files have a `pip:` too.
    is_conda = re.search(r"(?mi)^\s{0,2}(dependencies|channels)\s*:", text)
    return bool(lists_packages and is_conda and re.search(sign_of_conda, text))


def _files_for_macs(manifests: dict[str, Manifest]) -> dict[_Place, str]:
    """The name of the first file that gives Macs a stack, in place of any other of that kind."""
    found: dict[_Place, str] = {}
    for real, each in manifests.items():
        name = os.path.basename(each.file)
        has_plugin = each.kind == "requirements" and _holds(each, PLUGINS) and not each.is_image
        kinds = ("requirements", "lock", "listing") if names_mac(name) else (each.kind,) * has_plugin
        for names, kind in product(_FRAMEWORKS, kinds):
            if _holds(each, names):
                found.setdefault((os.path.dirname(real), tuple(names), kind), name)
    return found


def _unless_for_others(real: str, manifest: Manifest, for_macs: dict[_Place, str]) -> Manifest:
    """A folder often holds one file for each system, and nothing but their names says so."""
    name = os.path.basename(manifest.file)
    if names_mac(name) or _holds(manifest, PLUGINS):
        return manifest
    if not manifest.includes and not any(_holds(manifest, names) for names in _FRAMEWORKS):
        return manifest  # it has nothing to be blamed for
    if names_other_system(name):
        return replace(manifest, passed_over=_FOR_OTHERS)
    own = next((names for names in _FRAMEWORKS if _holds(manifest, names)), _FRAMEWORKS[0])
    rival = for_macs.get((os.path.dirname(real), tuple(own), manifest.kind))
    return replace(manifest, passed_over=f"Macs have {rival}") if rival else manifest


def _holds(manifest: Manifest, names: Collection[str]) -> bool:
    return any(entry.name in names for entry in manifest.entries)
