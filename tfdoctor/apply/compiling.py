"""Asks uv which releases an installer would pick. It installs nothing, but may build a source package."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Container, Iterable, Mapping, Sequence
from pathlib import Path

from packaging.version import Version
from uv import find_uv_bin

from tfdoctor.apply import commands
from tfdoctor.apply.commands import CommandError
from tfdoctor.diagnose.setups.selection import Install, Platform, demands_of
from tfdoctor.gather.projects.formats import read_manifest
from tfdoctor.gather.projects.source import read_source
from tfdoctor.plan.installers.in_place import UV_PLATFORMS, install
from tfdoctor.process.watchdog import scratch_folder
from tfdoctor.records.errors import DoctorError
from tfdoctor.records.project import PYTHON, Manifest
from tfdoctor.stacks import is_member

Pins = dict[str, Version]
_SOURCES = re.compile(r"(?m)^[ \t-]*?(--(?:extra-)?index-url|--find-links|-[if])[ =]+(\w+://\S+)")


class NoSolution(CommandError):
    """The index answered, and no releases fit together."""


def compiled(
    requirements: Sequence[str],
    platform: Platform,
    *,
    sources: Sequence[str] = (),
    constraints: Sequence[str] = (),
    overrides: Sequence[str] = (),
    preferred: Mapping[str, Version] | None = None,
    options: Iterable[str] = (),
) -> Pins:
    """Raises CommandError. The lines go in files, since an index's address may hold a token."""
    # uv prefers the versions that its output file holds already.
    pins = [f"{name}=={version}" for name, version in (preferred or {}).items()]
    words = [find_uv_bin(), "pip", "compile", "--no-annotate", "--no-header", *options]
    words += ["--python", sys.executable, "--python-version", platform.python]
    words += ["--index-strategy", "unsafe-best-match"] if sources else []  # as pip chooses
    variables = dict(os.environ)
    if platform.system == "Darwin":
        words += ["--python-platform", UV_PLATFORMS[platform.machine]]
        variables["MACOSX_DEPLOYMENT_TARGET"] = str(platform.macos or "15.0")
    with scratch_folder() as folder:
        files = {
            "--constraints": constraints,
            "--overrides": overrides,
            "--output-file": pins,
            "--": [*sources, *requirements],
        }
        for number, (option, lines) in enumerate(files.items()):
            words += [option, os.path.join(folder, f"{number}.txt")]
            Path(words[-1]).write_text("\n".join(lines), "utf-8")
        try:
            commands.run(install(*words), variables)
        except CommandError as error:
            if "No solution found" in error.output and "network was disabled" not in error.output:
                raise NoSolution(str(error), error.output) from error
            raise
        result = Path(words[-3]).read_text("utf-8")
    return {name: Version(text) for name, text in re.findall(r"(?m)^([\w.-]+)==([\w.!+]+)", result)}


class _EveryName(Container[str]):
    def __contains__(self, name: object) -> bool:
        return True


def read_whole(path: str) -> Manifest:
    """With every package, and not only those that the checks look at."""
    manifest = read_manifest(path, _EveryName())  # type: ignore[arg-type]
    if not isinstance(manifest, Manifest):
        raise DoctorError(f"{path} is Julia's, and uv resolves only Python's packages")
    return manifest


def asked_by(install: Install, platform: Platform) -> dict[str, list[str]]:
    """By role, what it asks of the index. Of conda's packages, only the stacks' are known there."""
    entries = [
        each
        for each in install.entries(platform)
        if each.name != PYTHON
        and (each.origin == "index" or (each.origin == "conda" and is_member(each.name)))
    ]
    lines: dict[str, list[str]] = {"install": [], "constraint": [], "override": []}
    for name, demand in demands_of(entries, install.manifest).items():
        extras = sorted({extra for each in demand.entries for extra in each.extras})
        line = (
            f"{name}{'[' + ','.join(extras) + ']' if extras and demand.is_wanted else ''}{demand.ranges[-1]}"
        )
        is_pips = any(each.origin == "index" for each in demand.entries)
        lines["install" if demand.is_wanted and is_pips else "constraint"].append(line)
        lines["override"] += [line] * any(each.role == "override" for each in demand.entries)
    return lines


def resolved(install: Install, platform: Platform, loosened: Mapping[str, Version] | None = None) -> Pins:
    """`install` is of a whole manifest. The `loosened` pins hold only where they can."""
    manifest, lines, loosened = install.manifest, asked_by(install, platform), loosened or {}
    texts = (read_source(path).text for path in (manifest.file, *manifest.includes) if os.path.isfile(path))
    sources = [" ".join(found) for text in texts for found in _SOURCES.findall(text)]
    wanted = [
        line.partition("==")[0] if re.split(r"[\[=]", line)[0] in loosened else line
        for line in lines["install"]
    ]
    # Nobody builds these on a Mac, so a release without a wheel is none.
    options = [f"--only-binary={name}" for name in ("numpy", "scipy", "h5py", "grpcio", "ml-dtypes")]
    return compiled(
        wanted,
        platform,
        sources=sources,
        constraints=lines["constraint"],
        overrides=lines["override"],
        preferred=loosened,
        options=options,
    )
