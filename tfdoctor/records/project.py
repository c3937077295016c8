"""What a project's files say of a stack, whatever their format."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

# How a requirement is written in the file that people edit.
# A "command" is an install command or .python-version, a "script" is setup.py, a "header" is PEP 723's.
Syntax = Literal[
    "requirements",
    "pyproject",
    "poetry",
    "pipfile",
    "pixi",
    "conda",
    "setup.cfg",
    "command",
    "script",
    "header",
]

PYTHON = "python"
MAIN = ""  # the section that every install includes


@dataclass(frozen=True)
class Entry:
    """One requirement, or one locked package. The project's Python is an entry too."""

    name: str  # normalised
    ranges: tuple[str, ...] = ("",)  # standard specifiers, any one of which will do
    marker: str = ""
    extras: tuple[str, ...] = ()
    section: str = MAIN  # such as "extra gpu" or "group dev"
    # A constraint and an override install nothing. An override and a replacement silence the other ranges.
    role: Literal["install", "constraint", "override", "replacement"] = "install"
    origin: Literal["index", "conda", "direct"] = "index"  # "direct" is a URL, a repository or a path
    node: str | None = None  # in a lock's graph: the entry counts only if the graph leads to it
    file: str = ""
    line: int | None = None
    syntax: Syntax = "requirements"
    is_cuda_build: bool = False  # as in conda's jaxlib=*=*cuda*
    wheel_platform: str = ""  # of a wheel given by its URL or path, such as "win_amd64"


class Edge(NamedTuple):
    """In a lock's graph. Each section is a node, from which an install starts."""

    parent: str
    child: str
    marker: str = ""


@dataclass(frozen=True)
class Manifest:
    file: str
    entries: tuple[Entry, ...] = ()
    kind: Literal["requirements", "lock", "listing"] = (
        "requirements"  # an installer adds to requirements, but not to a lock
    )
    syntax: Syntax = "requirements"
    edges: tuple[Edge, ...] = ()  # only those that lead to an entry
    default_sections: tuple[str, ...] = ()  # installed unless left out
    includes: tuple[str, ...] = ()  # the real paths of other files that were read as part of it
    unread: tuple[str, ...] = ()  # each part that was not read, as "what: why"
    platforms: tuple[str, ...] = ()  # markers, of which one holds wherever it is installed; none for anywhere
    markers_known: bool = True  # false for formats that keep other systems' packages with no marker
    is_excerpt: bool = False  # a list that was cut down, so that what it lacks proves nothing
    caps_others: bool = False  # it holds back other packages, which may hold back NumPy in turn
    is_image: bool = False  # a container's, which is Linux; its entry is one that only Macs can install
    source: Manifest | None = None  # of a lock: the file to edit
    relock: str | None = None  # the command that then renews the lock
    passed_over: str | None = None  # why it is not judged


def _words(name: str) -> set[str]:
    return set(re.split(r"[^a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def names_mac(name: str) -> bool:
    """Of a file, an extra or a group."""
    words = "mac macs macos macosx macbook osx darwin apple metal silicon arm arm64 mps m1 m2 m3 m4 m5"
    return not _words(name).isdisjoint(words.split())


def names_other_system(name: str) -> bool:
    words = (
        "linux ubuntu win win32 win64 windows wsl wsl2 cuda nvidia rocm gpu cpu intel x86 amd64 docker colab"
        " jetson pi rpi hpc cluster server deploy prod production cloud aws heroku ci docs doc rtd"
        " tpu cuda11 cuda12 cuda13"
    )
    return not names_mac(name) and not _words(name).isdisjoint(words.split())
