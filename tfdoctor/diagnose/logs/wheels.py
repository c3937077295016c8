"""Why an installer found no wheel."""

from __future__ import annotations

import re

from packaging.utils import canonicalize_name
from packaging.version import Version

from tfdoctor.diagnose.logs.reading import Reading
from tfdoctor.knowledge.compat import MACHINES, PLUGIN, TENSORFLOWS, Compat
from tfdoctor.knowledge.ranges import parse_version
from tfdoctor.records.log import Clues

_FOR_NVIDIA = ("nvidia", "cudatoolkit", "cudnn", "tensorflow-gpu")
_FOR_OTHER_SYSTEMS = ("tensorflow-cpu", "tensorflow-intel")
_MAC_ONLY = (PLUGIN, "tensorflow-macos", "tensorflow-deps", "jax-metal")
_CAUSES = ("python-unsupported", "intel-python", "macos-too-old", "macos-version-masked", "no-metal-here")


def why_no_wheel(reading: Reading, clues: Clues, compat: Compat) -> Reading:
    hit = reading.hit
    package: str = canonicalize_name(hit.values["package"])
    message = " ".join(f"{hit.line} {hit.after[:900]}".split())
    pin = re.search(
        rf"{re.escape(hit.values['package'])}(?: ?==? ?| \(|-|>=|~=)(\d+\.\d+(?:\.\d+)?)", message
    )
    asked = parse_version(pin[1]) if pin else None
    listed = re.search(r"\(from versions: (\d[^)]*)\)", message.partition("No matching")[0])
    offered = (
        sorted(filter(None, map(parse_version, listed[1].replace(" ", "").split(",")))) if listed else []
    )
    machines, pythons = _who_is_offered(package, offered, compat)
    machine = clues.machine or (machines.pop() if len(machines) == 1 else None)
    python = clues.python or (pythons.pop() if len(pythons) == 1 else None)
    reading = reading.worded(
        reading.wording,
        package=package,
        asked=str(asked) if asked else None,
        machine=machine,
        python=python,
        causes=[cause for cause in _CAUSES if _is_possible(cause, package, python, machine, clues, compat)],
    )
    if package in _MAC_ONLY and clues.shows("linux", "windows") and not clues.shows("mac"):
        return reading.worded("not-a-mac", causes=["no-metal-here"])
    if reading.wording == "nvidia" or package.startswith(_FOR_NVIDIA) or "[and-cuda]" in message:
        return reading.worded("nvidia", causes=[])
    if re.search(r"macosx_10_16_(?:arm64|x86_64)`|mac(?:os|_ver)\W{1,5}10\.16", hit.surroundings, re.I):
        return reading.worded("log", "macos-version-masked")
    if reading.wording == "wheel-file":
        return reading
    if machine == "x86_64" and _only_for_arm(package, asked, compat):
        return reading.worded("intel-wheels", "intel-python")
    if package == "tensorflow-deps":
        return reading.worded("tensorflow-deps", causes=["intel-python"] if machine is None else [])
    if package in _FOR_OTHER_SYSTEMS:
        return reading.worded("other-systems", causes=[])
    if package not in (*TENSORFLOWS, PLUGIN):
        return reading.worded("companion")
    supported = _pythons(package, compat)
    if python and python not in supported:
        limits = {"oldest": supported[0], "newest": supported[-1]}
        if package == "tensorflow":
            return reading.worded("python", **limits)
        return reading.worded("log", "python-unsupported", **limits)
    if offered:
        wording = "version-on-intel" if machine == "x86_64" else "version"
        return reading.worded(wording, oldest=str(offered[0]), newest=str(offered[-1]), causes=[])
    if asked and not _has_arm_wheel(package, asked, python, compat):
        return reading.worded("release", causes=[])
    if python:
        return reading.worded("python-is-fine")
    return reading.worded("log", oldest=supported[0], newest=supported[-1])


def _pythons(package: str, compat: Compat) -> list[str]:
    return sorted(
        {python for build in compat.builds(package, "arm64") for python in build.pythons}, key=Version
    )


def _is_possible(
    cause: str, package: str, python: str | None, machine: str | None, clues: Clues, compat: Compat
) -> bool:
    if cause == "python-unsupported":
        return python not in _pythons(package if package in TENSORFLOWS else PLUGIN, compat)
    if cause == "no-metal-here":
        return package in _MAC_ONLY and not clues.shows("mac")
    return cause != "intel-python" or machine != "arm64"


def _who_is_offered(package: str, offered: list[Version], compat: Compat) -> tuple[set[str], set[str]]:
    """The CPUs and the Pythons for which the table has exactly this list, as far as the list goes."""
    machines, pythons = set(), set()
    if package not in (*TENSORFLOWS, PLUGIN):
        return set(), set()
    known = {b.version for m in MACHINES for b in compat.builds(package, m) if not b.version.is_prerelease}
    seen = known.intersection(offered)
    for machine in MACHINES if seen else ():
        builds = [b for b in compat.builds(package, machine) if b.version in known and b.version <= max(seen)]
        for python in {python for build in builds for python in build.pythons}:
            if seen == {build.version for build in builds if python in build.pythons}:
                machines.add(machine)
                pythons.add(python)
    # A list that stops where the Intel wheels do: one from the days when that was the newest release aside.
    intel = [build.version for build in compat.builds(package, "x86_64")]
    if offered and intel and offered[-1] == intel[-1]:
        machines = {"x86_64"}
    return machines, pythons


def _has_arm_wheel(package: str, asked: Version, python: str | None, compat: Compat) -> bool:
    builds = compat.builds(package, "arm64")
    return any(build.version == asked and (python is None or python in build.pythons) for build in builds)


def _only_for_arm(package: str, asked: Version | None, compat: Compat) -> bool:
    if package not in (*TENSORFLOWS, PLUGIN):
        return package == "tensorflow-deps"
    last_intel = max(build.version for build in compat.builds(package, "x86_64"))
    if asked is None:
        return package != "tensorflow"
    return last_intel < asked <= max(build.version for build in compat.builds(package, "arm64"))
