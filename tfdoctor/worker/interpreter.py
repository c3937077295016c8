"""Prints what an interpreter knows about itself, as a Python literal.

It has no steps, so it needs no session. Every check waits for it, and json is slow to import.
"""

from __future__ import annotations

import os
import site
import sys
import sysconfig

# A start-up file in the environment may have set these.
_SWITCHES = ("TURN_OFF_REMAPPER", "TF_USE_LEGACY_KERAS", "PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION")


def main(user_path: list[str], _startup_modules: set[str], marker: str) -> None:
    if os.path.dirname(os.__file__) not in sys.path[:2]:
        # A folder comes before the standard library. If it breaks json, which every run needs, fail now.
        import json

        json.loads(json.dumps(marker))
    # The first newline ends whatever a sitecustomize left unfinished on the same pipe.
    os.write(1, f"\n{marker}{_description(user_path)!a}\n".encode())
    os._exit(0)  # a start-up file may have left a thread running


def _description(search_path: list[str]) -> dict[str, object]:
    search_path = [str(entry) for entry in search_path]
    return {
        "executable": sys.executable,
        "prefix": sys.prefix,
        "in_venv": sys.prefix != sys.base_prefix or hasattr(sys, "real_prefix"),
        "version": ".".join(map(str, sys.version_info[:3])),
        "machine": os.uname().machine if hasattr(os, "uname") else sysconfig.get_platform().split("-")[-1],
        "seen_macos": _seen_macos(),
        "externally_managed": os.path.exists(
            os.path.join(sysconfig.get_path("stdlib"), "EXTERNALLY-MANAGED")
        ),
        "variables": {name: os.environ[name] for name in _SWITCHES if name in os.environ},
        "search_path": search_path,
        "site_packages": sysconfig.get_path("purelib"),
        "site_folders": _site_folders(search_path),
        "scheme_folders": _scheme_folders(),
    }


def _seen_macos() -> str | None:
    if sys.platform == "darwin":
        import platform

        return platform.mac_ver()[0]
    return None


def _site_folders(search_path: list[str]) -> list[str]:
    """The folders that `tensorflow/__init__.py` searches for plugins."""
    folders = [site.USER_SITE] if site.ENABLE_USER_SITE and site.USER_SITE else []
    folders += [entry for entry in search_path if "site-packages" in entry]
    if hasattr(site, "getsitepackages"):
        folders += site.getsitepackages()
    return folders


def _scheme_folders() -> list[str]:
    folders = []
    for scheme in sysconfig.get_scheme_names():
        try:
            paths = sysconfig.get_paths(scheme)
        except (AttributeError, KeyError):  # a scheme for another system can name unknown variables
            continue
        folders += [paths["purelib"], paths["platlib"]]
    return folders
