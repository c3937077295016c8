"""Tells a project file's format, by its name or else by its content, and reads it."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any, NamedTuple

from tfdoctor.gather.projects import documents, julia, locks, pipenv, poetry
from tfdoctor.gather.projects.commands import read_commands
from tfdoctor.gather.projects.conda import read_environment, read_pixi
from tfdoctor.gather.projects.pyproject import read_pyproject
from tfdoctor.gather.projects.requirements import (
    is_listing,
    read_json_listing,
    read_listing,
    read_requirements,
)
from tfdoctor.gather.projects.scripts import has_header, read_header
from tfdoctor.gather.projects.setup_cfg import read_setup_cfg
from tfdoctor.gather.projects.setup_py import read_setup_py
from tfdoctor.gather.projects.source import Source, read_source, table
from tfdoctor.records.errors import SavedReportFound
from tfdoctor.records.facts import is_report
from tfdoctor.records.julia import JuliaFile
from tfdoctor.records.project import Manifest

_PYTHON_TABLES = {"project", "tool", "build-system", "dependency-groups"}
_HEADING = re.compile(r"""(?m)^[ \t]*\[\[?[\w."' -]+\]\]?[ \t]*(?:#.*)?$""")


class _Format(NamedTuple):
    fits: Callable[[Source, str], object]  # by the file, and its name in lower case
    read: Callable[[Source, Collection[str]], Manifest | JuliaFile] | str  # or why it is not read


def _named(*endings: str) -> Callable[[Source, str], bool]:
    return lambda source, name: name.endswith(endings)


def _holding(pattern: str) -> Callable[[Source, str], object]:
    return lambda source, name: re.search(pattern, source.text)


def _is_setup_cfg(source: Source) -> bool:
    # uv.lock may have an [options] table too.
    return (
        bool(re.search(r"(?m)^\[options(?:\.extras_require)?\]", source.text))
        and "[[package]]" not in source.text
    )


def _calls_setup(source: Source, name: str) -> bool:
    is_code = name.endswith(".py") or "." not in name
    return is_code and bool(re.search(r"(?m)^(?:from|import) setuptools\b", source.text))


def read_manifest(path: str, agreed: Collection[str] = ()) -> Manifest | JuliaFile:
    """`agreed` names more packages to keep. Raises DoctorError for a file that no installer would take."""
    source, name = read_source(path), os.path.basename(path).lower()
    read = next((each.read for each in _FORMATS if each.fits(source, name)), read_requirements)
    return source.refuse(None, read) if isinstance(read, str) else read(source, agreed)


def _from_toml(source: Source, agreed: Collection[str]) -> Manifest | JuliaFile:
    document, name = source.toml(), os.path.basename(source.path).lower()
    keys = document.keys()
    is_julia = julia.has_julia_name(os.path.basename(source.path)) or julia.has_julia_content(document)
    if is_julia and not keys & _PYTHON_TABLES:
        return julia.read_julia(source, document)
    if name == "pdm.lock" or "lock_version" in table(document, "metadata"):
        source.refuse(None, "tfdoctor does not read PDM's lock: give the file from `pdm export -f pylock`")
    for own_name, has_its_keys, read in (
        ("pylock.toml", "lock-version" in keys, locks.read_pylock),
        ("poetry.lock", "package" in keys and "metadata" in keys, _read_poetry_lock),
        ("uv.lock", "version" in keys and isinstance(document.get("package"), list), locks.read_uv_lock),
        ("pipfile", keys & {"packages", "dev-packages"}, pipenv.read_pipfile),
        ("pixi.toml", "workspace" in keys or "channels" in table(document, "project"), read_pixi),
        ("pyproject.toml", keys & _PYTHON_TABLES, read_pyproject),
    ):
        if name == own_name or has_its_keys:
            manifest = read(source, document, agreed)
            return (
                _with_source(manifest, source, "pyproject.toml", agreed) if "lock" in own_name else manifest
            )
    return source.refuse(None, "this TOML is no project file or lock that tfdoctor knows")


def _from_json(source: Source, agreed: Collection[str]) -> Manifest:
    document = source.json()
    if is_report(document):
        raise SavedReportFound(source.name, document)
    if isinstance(document, list):
        return read_json_listing(source, document, agreed)
    if not isinstance(document, dict) or not document.keys() & {"_meta", "default"}:
        source.refuse(None, "this JSON is neither a Pipfile.lock nor a list of packages")
    return _with_source(pipenv.read_pipfile_lock(source, document, agreed), source, "Pipfile", agreed)


def _with_source(manifest: Manifest, lock: Source, name: str, agreed: Collection[str]) -> Manifest:
    path = lock.beside(name)
    if not os.path.isfile(path):
        return manifest
    source = read_manifest(path, agreed)
    if isinstance(source, JuliaFile):
        return manifest
    return replace(manifest, source=source, includes=(os.path.realpath(path), *source.includes))


def _read_poetry_lock(lock: Source, document: dict[str, Any], agreed: Collection[str]) -> Manifest:
    path = lock.beside("pyproject.toml")
    project = read_source(path).toml() if os.path.isfile(path) else {}
    return poetry.read_poetry_lock(
        lock, document, agreed, project if table(project, "tool", "poetry") else None
    )


_IS_CODE = "it is code that lists no dependencies, and tfdoctor runs none: give the requirements or the lock"
_IS_MARKDOWN = (
    "it is a report in Markdown, and only JSON can be judged again: "
    "save one with `tfdoctor report --output FILE.json`"
)
_IS_CONDAS_LOCK = "tfdoctor does not read this lock: give pixi.toml or environment.yml"
# The first that fits reads the file. One that fits none is read as pip's requirements.
_FORMATS = (
    _Format(
        _holding(rf"\A\s*{re.escape(julia.NOTEBOOK_HEADING)}"), lambda source, _: julia.read_notebook(source)
    ),
    _Format(lambda source, name: has_header(source.text) and not documents.is_document(name), read_header),
    _Format(lambda source, name: name == "setup.py" or _calls_setup(source, name), read_setup_py),
    _Format(_named(".py", ".jl"), _IS_CODE),
    _Format(_holding(r"\A## tfdoctor: "), _IS_MARKDOWN),
    _Format(documents.is_for_commands, read_commands),
    _Format(_named("pixi.lock", "conda-lock.yml"), _IS_CONDAS_LOCK),
    _Format(_named("pipfile.lock", ".json"), _from_json),
    _Format(_holding(r"""\A\s*(?:\{\s*["}]|\[\s*[{\]])"""), _from_json),
    _Format(
        lambda _, name: name.endswith(".toml") or name in ("pipfile", "uv.lock", "poetry.lock"), _from_toml
    ),
    _Format(lambda source, name: name.endswith(".cfg") or _is_setup_cfg(source), read_setup_cfg),
    _Format(_named(".yml", ".yaml"), read_environment),
    _Format(lambda source, _: _HEADING.search(source.text) and "=" in source.text, _from_toml),
    _Format(_holding(r"(?mi)^[ \t]*dependencies[ \t]*:"), read_environment),
    _Format(documents.is_pasted_commands, read_commands),
    _Format(lambda source, _: is_listing(source), read_listing),
    _Format(lambda _, name: documents.is_document(name), read_commands),
)
