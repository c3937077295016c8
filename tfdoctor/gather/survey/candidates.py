"""The interpreters to examine: each environment once, however many ways lead to it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tfdoctor.gather import layout, locate
from tfdoctor.gather.environment import current_folder
from tfdoctor.gather.files import list_folder
from tfdoctor.gather.survey.places import prefixes_above, project_prefixes, tool_prefixes
from tfdoctor.model.errors import DoctorError

_COMMAND = re.compile(r"(?i)python(?:3(?:\.\d+t?)?)?(?:\.exe)?")


@dataclass
class Candidate:
    python: Path
    found_by: list[str] = field(default_factory=list)


class Candidates:
    def __init__(self) -> None:
        self.by_identity: dict[str, Candidate] = {}

    def add(self, python: Path, found_by: str) -> None:
        candidate = self.by_identity.setdefault(identity(python), Candidate(python))
        if found_by not in candidate.found_by:
            candidate.found_by.append(found_by)

    @property
    def pythons(self) -> list[Path]:
        return [candidate.python for candidate in self.by_identity.values()]


def identity(python: Path) -> str:
    """A venv is its folder, though it links to its base. Several global Pythons can share one prefix."""
    prefix = layout.prefix_of(python)
    is_environment = layout.is_venv(prefix) or layout.is_conda(prefix)
    return os.path.normcase(os.path.realpath(prefix if is_environment else python))


def find_candidates(folders: Sequence[str] = (), disk: str = "") -> Candidates:
    here = Path(current_folder())
    for folder in folders:
        if not os.path.isdir(os.path.expanduser(folder)):
            raise DoctorError(f"there is no folder '{folder}' to look in")
    projects = [here, *(Path(os.path.abspath(os.path.expanduser(folder))) for folder in folders)]
    active = filter(None, map(os.environ.get, (locate.VIRTUAL_ENV, locate.CONDA_PREFIX)))
    prefixes = [("active", Path(os.path.abspath(folder))) for folder in active]
    prefixes += [("project", prefix) for folder in projects for prefix in project_prefixes(folder)]
    prefixes += [*(("project", prefix) for prefix in prefixes_above(here)), *tool_prefixes(disk)]
    candidates = Candidates()
    for found_by, prefix in prefixes:
        if python := layout.interpreter_in(prefix):
            candidates.add(python, found_by)
    for python in _on_path():
        candidates.add(python, "PATH")
    return candidates


def _on_path() -> Iterator[Path]:
    """A shim only leads to one of its tool's Pythons, which are found where they are kept."""
    for folder in dict.fromkeys(filter(os.path.isabs, os.get_exec_path())):
        if Path(folder).name != "shims":
            found = (Path(folder, name) for name in list_folder(folder) if _COMMAND.fullmatch(name))
            runnable = (path for path in found if os.path.isfile(path) and os.access(path, os.X_OK))
            yield from (path for path in runnable if not locate.is_stub(path))
