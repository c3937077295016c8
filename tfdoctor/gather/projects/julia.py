"""Julia's Project.toml and Manifest.toml, and the Pluto notebooks that hold both."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from tfdoctor.gather.files import list_folder, same_place
from tfdoctor.gather.projects.limits import LONGEST_RANGE
from tfdoctor.gather.projects.source import STANDARD_INPUT, Source, listed, read_source, strings, table
from tfdoctor.records.julia import JULIA, METAL, CompatEntry, JuliaFile, JuliaPackage, JuliaProject
from tfdoctor.stacks.julia.packages import load_julia

PROJECTS = ("JuliaProject.toml", "Project.toml")  # the first wins
MANIFEST = re.compile(r"(?:Julia)?Manifest(?:-v(\d{1,3}\.\d{1,3}))?\.toml")
NOTEBOOK_HEADING = "### A Pluto.jl notebook ###"


def manifests_among(names: Collection[str]) -> list[str]:
    """Those that some Julia would use: one whose name starts with Julia hides its plain twin."""
    return [name for name in names if MANIFEST.fullmatch(name) and f"Julia{name}" not in names]


def files_among(names: Collection[str]) -> list[str]:
    """The project file alone, since reading it reads its manifests too."""
    return [name for name in PROJECTS if name in names][:1] or manifests_among(names)


def has_julia_name(name: str) -> bool:
    return name in PROJECTS or bool(MANIFEST.fullmatch(name))


def has_julia_content(document: dict[str, Any]) -> bool:
    first_format = (table(entry) for value in document.values() for entry in listed(value)[:1])
    return bool(document.keys() & {"julia_version", "manifest_format", "deps"}) or any(
        {"uuid", "git-tree-sha1"} <= entry.keys() for entry in first_format
    )


_VERSION = r"v?([0-9]{1,9}(?:\.[0-9]{1,9}){0,2})"
_SINGLE = re.compile(rf"([~^]?|(?:>=|≥|=|<)\s*v?){_VERSION}")
_HYPHEN = re.compile(rf"{_VERSION}\s+-\s+{_VERSION}")


def from_julia(text: str) -> tuple[str, ...]:
    """Standard specifiers, of which any one will do: Julia's comma means "or". Raises ValueError."""
    return tuple(dict.fromkeys(_range(part.strip()) for part in text.split(",")))


def _range(text: str) -> str:
    if hyphen := _HYPHEN.fullmatch(text):
        return f">={hyphen[1]},<{_past(_numbers(hyphen[2]))}"
    single = _SINGLE.fullmatch(text)
    if single is None or _numbers(single[2]) == [0, 0, 0]:
        raise ValueError(text)
    operator, version, numbers = single[1].rstrip("v").strip(), single[2], _numbers(single[2])
    if operator == "<" and not any(numbers):
        raise ValueError(text)
    if operator == "~":
        return f">={version},<{_past(numbers[:2])}"
    if operator in ("", "^"):
        leading = next((index for index, number in enumerate(numbers) if number), len(numbers))
        return f">={version},<{_past(numbers[: leading + 1])}"
    return {"=": "==", "≥": ">="}.get(operator, operator) + version


def _numbers(version: str) -> list[int]:
    return [int(number) for number in version.split(".")]


def _past(numbers: list[int]) -> str:
    """The first version that does not start with these."""
    return ".".join(map(str, [*numbers[:-1], numbers[-1] + 1]))


_DEEPEST_WORKSPACE = 4
_RELEASE = re.compile(r"v?([0-9]{1,9}(?:\.[0-9]{1,9}){0,2})(?:[-+][\w.+-]*)?")


class _Toml(NamedTuple):
    source: Source
    document: dict[str, Any]


def read_julia(source: Source, document: dict[str, Any]) -> JuliaFile:
    """Each of the two files brings in the other."""
    given, is_pasted = _Toml(source, document), source.path == STANDARD_INPUT
    if MANIFEST.fullmatch(os.path.basename(source.path)) or _is_manifest(document):
        project = None if is_pasted else _project_in(os.path.dirname(source.path))
        return JuliaFile((_environment(project, given),))
    manifests = [] if is_pasted else [_load(path) for path in _manifests_of(given)]
    environments = tuple(dict.fromkeys(_environment(given, each) for each in manifests))
    return JuliaFile(environments or (_environment(given, None),))


def read_notebook(source: Source) -> JuliaFile:
    """Pluto writes [compat] itself, and lifts it for an update, so only the manifest counts."""
    cell = re.search(r'(?m)^PLUTO_MANIFEST_TOML_CONTENTS = """', source.text)
    if cell is None:  # the notebook calls Pkg.activate, and so uses some project's files
        return JuliaFile(())
    text = "\n" * (source.line_at(cell.end()) - 1) + source.text[cell.end() :].partition('"""')[0]
    embedded = replace(source, text=text)
    project = _environment(None, _Toml(embedded, embedded.toml()))
    return JuliaFile((project._replace(notebook=source.path),))


def _is_manifest(document: dict[str, Any]) -> bool:
    entries = table(document, "deps") or document
    return "manifest_format" in document or any(table(_first(each)).get("uuid") for each in entries.values())


def _first(value: Any) -> Any:
    return value[0] if isinstance(value, list) and value else None


def _load(path: str) -> _Toml:
    source = read_source(os.path.normpath(path))
    return _Toml(source, source.toml())


def _project_in(folder: str) -> _Toml | None:
    paths = (os.path.join(folder, name) for name in PROJECTS)
    return next((_load(path) for path in paths if os.path.isfile(path)), None)


def _manifests_of(project: _Toml) -> list[str]:
    folder = os.path.dirname(project.source.path)
    named = [project.source.beside(name) for name in strings(project.document.get("manifest"))]
    homes = (*_workspaces_above(folder), folder)  # a workspace has one manifest, at its root
    found = (
        [os.path.join(home, n) for n in manifests_among(list_folder(home or os.curdir))] for home in homes
    )
    return next(filter(None, (list(filter(os.path.isfile, paths)) for paths in (named, *found))), [])


def _workspaces_above(folder: str) -> list[str]:
    roots: list[str] = []
    member = parent = folder or os.curdir
    for _ in range(_DEEPEST_WORKSPACE):
        if os.path.exists(os.path.join(parent, ".git")):
            break
        parent = os.path.normpath(os.path.join(parent, os.pardir))
        project = _project_in(parent)
        members = strings(table(project.document, "workspace").get("projects")) if project else []
        if any("\0" not in each and same_place(os.path.join(parent, each), member) for each in members):
            roots.insert(0, member := parent)
    return roots


def _environment(project: _Toml | None, manifest: _Toml | None) -> JuliaProject:
    direct = tuple(package.name for package in _wished(project)) if project else None
    if manifest and METAL in (direct or ()) and all(package.name != METAL for package in _locked(manifest)):
        manifest = None  # it is out of date, so Pkg must resolve again
    main, home = manifest or project, project or manifest
    assert main
    assert home
    versioned = MANIFEST.fullmatch(os.path.basename(main.source.path))
    written_by = _RELEASE.fullmatch(str(main.document.get("julia_version")))
    return JuliaProject(
        file=os.path.normpath(main.source.name),
        folder=os.path.normpath(os.path.dirname(home.source.path)),
        packages=tuple(_locked(main) if manifest else _wished(main)),
        compat=tuple(_compat(project)) if project else (),
        has_manifest=manifest is not None,
        direct=direct,
        julia=written_by[1] if written_by else None,
        only_for_julia=versioned[1] if versioned else None,
    )


def _locked(manifest: _Toml) -> Iterator[JuliaPackage]:
    source, document = manifest
    keys = ("deps",) if table(document, "deps") else ()  # format 1 has its packages at the top
    for name, uuid in load_julia().uuids.items():
        for entry in listed(table(document, *keys).get(name)):
            line = source.line_of_key(*keys, name)
            if not isinstance(entry, dict):
                source.refuse(line, f"{name} must be a table with a version, as Pkg writes it")
            if str(entry.get("uuid", uuid)).lower() != uuid:  # another package of the same name
                continue
            version = _RELEASE.fullmatch(str(entry.get("version")))
            if "version" in entry and version is None:
                source.refuse(line, f"'{entry['version']}' is not a version of {name}")
            yield JuliaPackage(
                name,
                os.path.normpath(source.name),
                line,
                version[1] if version else None,
                is_pinned=entry.get("pinned") is True,
                is_tracked=bool(entry.keys() & {"path", "repo-url", "repo-rev"}),
            )


def _wished(project: _Toml) -> Iterator[JuliaPackage]:
    source, document = project
    for name, uuid in load_julia().uuids.items():
        if str(table(document, "deps").get(name)).lower() == uuid:
            yield JuliaPackage(name, os.path.normpath(source.name), source.line_of_key("deps", name))


def _compat(project: _Toml) -> Iterator[CompatEntry]:
    source, document = project
    for name, text in table(document, "compat").items():
        # The entries for [extras] bind only the tests.
        is_used = name in table(document, "deps") or name in table(document, "weakdeps")
        if name == JULIA or (is_used and name in load_julia().uuids):
            line = source.line_of_key("compat", name)
            if not isinstance(text, str):
                source.refuse(line, f"put the range of {name} in quotes, as Pkg needs it")
            if len(text) > LONGEST_RANGE:
                source.refuse(line, f"the range for {name} is longer than {LONGEST_RANGE:,} characters")
            try:
                yield CompatEntry(name, text, from_julia(text), os.path.normpath(source.name), line)
            except ValueError:
                source.refuse(line, f"'{text}' is not a range that Pkg takes for {name}")
