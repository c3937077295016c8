"""Tells a project file's format, by its name or else by its content, and reads it."""

from __future__ import annotations

import os
import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from tfdoctor.gather.projects import julia, listings, locks, pipenv, poetry
from tfdoctor.gather.projects.conda import read_environment
from tfdoctor.gather.projects.pixi import read_pixi
from tfdoctor.gather.projects.pyproject import read_pyproject
from tfdoctor.gather.projects.requirements import read_requirements
from tfdoctor.gather.projects.setup_cfg import read_setup_cfg
from tfdoctor.gather.projects.source import Source, read_source, table
from tfdoctor.records.errors import SavedReportFound
from tfdoctor.records.facts import is_report
from tfdoctor.records.julia import JuliaFile
from tfdoctor.records.project import Manifest

_PYTHON_TABLES = {"project", "tool", "build-system", "dependency-groups"}
_HEADING = re.compile(r"""(?m)^[ \t]*\[\[?[\w."' -]+\]\]?[ \t]*(?:#.*)?$""")


def read_manifest(path: str, agreed: Collection[str] = ()) -> Manifest | JuliaFile:
    """`agreed` names more packages to keep. Raises DoctorError for a file that no installer would take."""
    source = read_source(path)
    name, text = os.path.basename(path).lower(), source.text
    if text.lstrip().startswith(julia.NOTEBOOK_HEADING):
        return julia.read_notebook(source)
    if name.endswith((".py", ".ipynb", ".jl")):
        source.refuse(None, "it is code, and tfdoctor runs none: give the project's requirements or its lock")
    if text.startswith("## tfdoctor: "):
        save = "save one with `tfdoctor report --output FILE.json`"
        source.refuse(None, f"it is a report in Markdown, and only JSON can be judged again: {save}")
    if name in ("pixi.lock", "conda-lock.yml"):
        source.refuse(None, "tfdoctor does not read this lock: give pixi.toml or environment.yml")
    if name.endswith(("pipfile.lock", ".json")) or re.match(r"""\s*(?:\{\s*["}]|\[\s*[{\]])""", text):
        return _from_json(source, agreed)
    is_toml = name.endswith(".toml") or name in ("pipfile", "uv.lock", "poetry.lock")
    # uv.lock may have an [options] table too.
    has_options = re.search(r"(?m)^\[options(?:\.extras_require)?\]", text) and "[[package]]" not in text
    if name.endswith(".cfg") or (has_options and not is_toml):
        return read_setup_cfg(source, agreed)
    if is_toml or (not name.endswith((".yml", ".yaml")) and _HEADING.search(text) and "=" in text):
        return _from_toml(source, name, agreed)
    if name.endswith((".yml", ".yaml")) or re.search(r"(?mi)^[ \t]*dependencies[ \t]*:", text):
        return read_environment(source, agreed)
    if listings.is_listing(source):
        return listings.read_listing(source, agreed)
    return read_requirements(source, agreed)


def _from_json(source: Source, agreed: Collection[str]) -> Manifest:
    document = source.json()
    if is_report(document):
        raise SavedReportFound(source.name, document)
    if isinstance(document, list):
        return listings.read_json_listing(source, document, agreed)
    if not isinstance(document, dict) or not document.keys() & {"_meta", "default"}:
        source.refuse(None, "this JSON is neither a Pipfile.lock nor a list of packages")
    return _with_source(pipenv.read_pipfile_lock(source, document, agreed), source, "Pipfile", agreed)


def _from_toml(source: Source, name: str, agreed: Collection[str]) -> Manifest | JuliaFile:
    document = source.toml()
    keys = document.keys()
    is_julia = julia.has_julia_name(os.path.basename(source.path)) or julia.has_julia_content(document)
    if is_julia and not keys & _PYTHON_TABLES:
        return julia.read_julia(source, document)
    if "lock-version" in keys:
        return _with_source(locks.read_pylock(source, document, agreed), source, "pyproject.toml", agreed)
    if name == "pdm.lock" or "lock_version" in table(document, "metadata"):
        source.refuse(None, "tfdoctor does not read PDM's lock: give the file from `pdm export -f pylock`")
    if name == "poetry.lock" or ("package" in keys and "metadata" in keys):
        manifest = poetry.read_poetry_lock(source, document, agreed, _poetry_project(source))
        return _with_source(manifest, source, "pyproject.toml", agreed)
    if name == "uv.lock" or ("version" in keys and isinstance(document.get("package"), list)):
        return _with_source(locks.read_uv_lock(source, document, agreed), source, "pyproject.toml", agreed)
    if name == "pipfile" or keys & {"packages", "dev-packages"}:
        return pipenv.read_pipfile(source, document, agreed)
    if name == "pixi.toml" or "workspace" in keys or "channels" in table(document, "project"):
        return read_pixi(source, document, agreed)
    if name != "pyproject.toml" and not keys & _PYTHON_TABLES:
        source.refuse(None, "this TOML is no project file or lock that tfdoctor knows")
    return read_pyproject(source, document, agreed)


def _poetry_project(lock: Source) -> dict[str, Any] | None:
    path = lock.beside("pyproject.toml")
    document = read_source(path).toml() if os.path.isfile(path) else {}
    return document if table(document, "tool", "poetry") else None


def _with_source(manifest: Manifest, lock: Source, name: str, agreed: Collection[str]) -> Manifest:
    path = lock.beside(name)
    if not os.path.isfile(path):
        return manifest
    source = read_manifest(path, agreed)
    if isinstance(source, JuliaFile):
        return manifest
    return replace(manifest, source=source, includes=(os.path.realpath(path), *source.includes))
