"""Works out which TensorFlow and plugin lie behind dyld's error."""

from __future__ import annotations

import re

from packaging.version import Version

from tfdoctor.diagnose.logs.reading import Reading
from tfdoctor.knowledge.compat import MACHINES, PLUGIN, TENSORFLOWS, Compat
from tfdoctor.knowledge.compat_records import Build
from tfdoctor.knowledge.ranges import parse_version
from tfdoctor.records.log import Clues

_UUID = re.compile(r"[0-9A-F]{8}(?:-[0-9A-F]{4}){3}-[0-9A-F]{12}")
_MISSING = re.compile(
    r"(?i:symbol not found|library not loaded|undefined symbol)(?: in flat namespace)?[:\s'\"(]+([\w@$./+-]+)"
)


def which_pair(reading: Reading, clues: Clues, compat: Compat) -> Reading:
    message = f"{reading.hit.line}\n{reading.hit.after[:1500]}"
    uuids = set(_UUID.findall("".join(message.split())))
    missing = _MISSING.search(message)
    name = missing[1] if missing else None
    plugins = _candidates((PLUGIN,), clues.versions.get(PLUGIN), uuids, clues, compat)
    tensorflows = _candidates(TENSORFLOWS, clues.tensorflow, uuids, clues, compat)
    pairs = [
        (tensorflow.version, plugin.version)
        for tensorflow in tensorflows
        for plugin in plugins
        if name and (link := compat.link(tensorflow, plugin)) and link.first_missing == name
    ]
    tensorflow_versions = [pair[0] for pair in pairs] or _if_one(tensorflows)
    plugin_versions = [pair[1] for pair in pairs] or _if_one(plugins)
    if name is None:
        return reading
    is_library = name.endswith((".so", ".dylib")) or "/" in name
    reading = reading.worded(
        "log-library" if is_library else "log-symbol",
        first_missing=name,
        missing_symbols=[] if is_library else [name],
        missing_libraries=[name] if is_library else [],
    )
    if not (tensorflow_versions or plugin_versions):
        return reading
    return reading.worded(
        "log-renamed" if is_library and pairs else "log-pair",
        tensorflow=_span(tensorflow_versions),
        plugin=_span(plugin_versions),
        newest_tensorflow=str(max(tensorflow_versions)) if tensorflow_versions else None,
    )


def _candidates(
    names: tuple[str, ...], listed: str | None, uuids: set[str], clues: Clues, compat: Compat
) -> list[Build]:
    builds = [b for name in names for m in MACHINES for b in compat.builds(name, m) if b.contents == "code"]
    by_uuid = [build for build in builds if uuids and uuids.intersection(build.uuids)]
    by_version = [build for build in builds if build.version == parse_version(listed)]
    by_python = [b for b in builds if b.machine == "arm64" and clues.python in (None, *b.pythons)]
    found = by_uuid or by_version or by_python
    return [build for build in found if not build.version.is_prerelease] or found


def _if_one(builds: list[Build]) -> list[Version]:
    versions = {build.version for build in builds}
    return list(versions) if len(versions) == 1 else []


def _span(versions: list[Version]) -> str:
    if not versions:
        return "of an unknown version"
    low, high = min(versions), max(versions)
    return str(low) if low == high else f"{low} to {high}"
