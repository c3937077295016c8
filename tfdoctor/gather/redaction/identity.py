"""Who and where the user is. This is gathered only to be hidden, and never becomes a fact."""

from __future__ import annotations

import os
import re
import socket
import sys
from collections.abc import Iterable
from contextlib import suppress

from tfdoctor.gather.files import read_text
from tfdoctor.gather.host import Ask, ask, this_system
from tfdoctor.model.frozen import frozen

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


@frozen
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
    users = [
        *map(os.environ.get, _USER_VARIABLES),
        account,
        full_name,
        *git,
        os.path.basename(home.rstrip("/\\")),
    ]
    hosts = [socket.gethostname(), *map(os.environ.get, _HOST_VARIABLES)]
    hosts += mac_names(ask) if this_system() == "Darwin" else []
    settings = [value for name, value in os.environ.items() if _INDEX_VARIABLE.fullmatch(name)]
    servers = re.findall(
        r"://(?:[^/\s]*@)?([\w-]+(?:\.[\w-]+)+)", " ".join([*settings, _texts(_INDEX_FILES)])
    )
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
