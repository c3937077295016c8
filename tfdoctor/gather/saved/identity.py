"""Who the user is, and how to hide that. It is gathered only to be hidden, and never becomes a fact."""

from __future__ import annotations

import os
import re
import socket
import sys
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from tfdoctor.gather.environment.host import Ask, ask, this_system
from tfdoctor.gather.files import read_text
from tfdoctor.gather.saved.places import SEPARATOR, WORD_END, WORD_START, Rule, spelled

_USER_VARIABLES = (
    "USER",
    "LOGNAME",
    "LNAME",
    "USERNAME",
    "SUDO_USER",
    "GIT_AUTHOR_NAME",
    "GIT_COMMITTER_NAME",
)
_HOST_VARIABLES = ("HOSTNAME", "HOST", "COMPUTERNAME", "USERDOMAIN", "USERDNSDOMAIN")
_INDEX_VARIABLE = re.compile(r"(?i)(PIP|UV|POETRY|CONDA|MAMBA)_.*|.*_PROXY")
_GIT_FILES = ("~/.gitconfig", "~/.config/git/config")
_INDEX_FILES = (
    "~/.config/pip/pip.conf",
    "~/.pip/pip.conf",
    "~/Library/Application Support/pip/pip.conf",
    "~/AppData/Roaming/pip/pip.ini",
    "/etc/pip.conf",
    "~/.config/uv/uv.toml",
    "~/.condarc",
)


@dataclass(frozen=True)
class Identity:
    home: str = ""
    users: tuple[str, ...] = ()  # account names and full names
    hosts: tuple[str, ...] = ()  # this machine's names, and its serial numbers
    servers: tuple[str, ...] = ()  # the hosts of package indexes and proxies
    other_homes: tuple[str, ...] = ()  # the account's own if HOME is another, and where a link leads


def gather_identity() -> Identity:
    home = os.path.expanduser("~")
    account, full_name, own_home = _account()
    git = re.findall(r"(?m)^\s*name\s*=\s*\"?([^\"\r\n]+)", _texts(_GIT_FILES))
    home_name = os.path.basename(home.rstrip("/\\"))
    users = [*map(os.environ.get, _USER_VARIABLES), account, full_name, *git, home_name]
    hosts = [socket.gethostname(), *map(os.environ.get, _HOST_VARIABLES)]
    hosts += mac_names(ask) if this_system() == "Darwin" else []
    settings = [value for name, value in os.environ.items() if _INDEX_VARIABLE.fullmatch(name)]
    settings.append(_texts(_INDEX_FILES))
    servers = re.findall(r"://(?:[^/\s]*@)?([\w-]+(?:\.[\w-]+)+)", " ".join(settings))
    others = [path for path in (os.path.realpath(home), own_home) if path != home]
    return Identity(home, _distinct(users), _distinct(hosts), _distinct(servers), _distinct(others))


def mac_names(ask: Ask) -> list[str]:
    names = [ask(["/usr/sbin/scutil", "--get", key]) or "" for key in ("ComputerName", "LocalHostName")]
    device = ask(["/usr/sbin/ioreg", "-rd1", "-c", "IOPlatformExpertDevice"]) or ""
    return [*map(str.strip, names), *re.findall(r'"IOPlatform(?:SerialNumber|UUID)" = "([^"]+)"', device)]


def _account() -> tuple[str, str, str]:
    if sys.platform != "win32":
        import pwd

        with suppress(KeyError):  # a container may run as a user who has no entry
            entry = pwd.getpwuid(os.getuid())
            return entry.pw_name, entry.pw_gecos.partition(",")[0], entry.pw_dir
    return "", "", ""


def _texts(paths: Iterable[str]) -> str:
    return "\n".join(read_text(os.path.expanduser(path), 65536) or "" for path in paths)


def _distinct(names: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name.strip() for name in names if name and name.strip()))


# Words of paths, programs, operations and error messages, which are also the names of accounts and machines.
_ORDINARY = """
    abs ada adam add admin administrator agent air anaconda app apple arm bin brew build builder cache code
    com conda container conv cos cpu darwin data debian default dense desktop dev developer device div
    docker dylib eager elu env envs error exp fft file gpu graph gru guest home homebrew host imac import
    info intel inv ipykernel jupyter kernel lab lamb lan lib library linux lion local localdomain localhost
    log lstm mac macbook macos main mamba max mean metal micromamba min mini miniconda miniforge model
    module mul nan net nobody node norm opt org package packages pad pandas pillow pip plugin poetry pool
    private pro probe project pyarrow pyenv python random relu root run runner scipy server sgd sin site
    sort src studio sub sum svd system tan temp tensor test tests tmp top torch train ubuntu user users usr
    var venv volume windows work worker
"""
_SHORTEST_WORD = 3  # anything shorter is an abbreviation of something
_SHORTEST_IN_IDENTIFIERS = 5
_SHORTEST_INSIDE_WORDS = 6
_PARENTS = "home|homes|scratch|data|work|media|mnt|tmp|srv|nfs|gpfs|lustre|people"


def user_names(whole_names: Iterable[str]) -> list[str]:
    """Each name, and each of its words."""
    return _name_like(part for name in whole_names for part in (name, *re.split(r"[\s.,@\\]", name)))


def host_names(whole_names: Iterable[str]) -> list[str]:
    """Each name, its first label and its domain."""
    names = [*whole_names]
    names += [name.removesuffix(".local") for name in names]
    return _name_like(part for name in names for part in (name, *name.split(".", 1)))


def _name_like(names: Iterable[str]) -> list[str]:
    """A number is a name only if it is as long as a staff number."""
    return list(dict.fromkeys(name for name in names if re.search(r"[^\W\d_]|\d{6}", name)))


def ordinary_words(more: Iterable[str]) -> frozenset[str]:
    return frozenset(re.findall(r"[a-z]+", " ".join([_ORDINARY, *more]).lower()))


def name_rules(marks: Mapping[str, str], ordinary: Collection[str], in_identifiers: bool) -> list[Rule]:
    """`marks` says what each name becomes. In an identifier, only a long and rare name is sought."""
    return [
        (re.compile(pattern, re.I), rf"\1{marks[name]}")
        for name in sorted(marks, key=len, reverse=True)  # or a short one could break up a long one
        for pattern in _patterns(name, ordinary, in_identifiers)
    ]


def _patterns(name: str, ordinary: Collection[str], in_identifiers: bool) -> list[str]:
    if _is_ordinary(name, ordinary):
        return [] if in_identifiers else _where_it_is_a_name(spelled(name))
    if len(name) >= _SHORTEST_INSIDE_WORDS and not any(name.lower() in word for word in ordinary):
        return [f"(){spelled(name)}"]
    if in_identifiers and len(name) < _SHORTEST_IN_IDENTIFIERS:
        return []
    # Also in CamelCase, and with the possessive s that macOS adds.
    start = rf"(?:{WORD_START}|(?-i:(?<=[a-z])(?=[A-Z][a-z])))"
    end = rf"(?:s?{WORD_END}|(?-i:(?<=[a-z])(?=[A-Z])))"
    return [f"(){start}{spelled(name)}{end}"]


def _is_ordinary(name: str, ordinary: Collection[str]) -> bool:
    """`tensorflow-metal`, `python3` and `arm64` are ordinary too. `gpu-node-17` and `Max Power` are not."""
    words = re.findall(r"[^\W\d_]+", name.lower())
    has_own_number = any(digits not in ("2", "3", "64", "86") for digits in re.findall(r"\d+", name))
    if (has_own_number and len(name) > _SHORTEST_WORD) or " " in name:
        return False
    shortest = _SHORTEST_WORD if name.isascii() else 2
    return len("".join(words)) < shortest or all(word in ordinary for word in words)


def _where_it_is_a_name(name: str) -> list[str]:
    end = r"(?![\w-]|\.\w)"
    return [
        rf"((?<![\w.~-])/(?:{_PARENTS}){SEPARATOR}|git(?:hub|lab)\.com/){name}{end}",
        rf"({WORD_START}(?:user|username|logname|login|owner|host|hostname)['\"]?(?:=|: ?)['\"]?){name}{end}",
        rf"({WORD_START}){name}(?=@[a-z]|['\u2019]s |\.local\b(?!\())",
        rf"(\w@|(?<!\w)~){name}{end}",
    ]
