"""Turns the entries of compat.yaml into records. A malformed one raises TypeError or ValueError."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.knowledge.compat_records import Bound, LinkResult, PairReport, PluginFault
from tfdoctor.records.stack import BOUNDED

version: Callable[[str], Version] = functools.cache(Version)


def mapping(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise TypeError(f"expected a mapping, not {value!r}")
    return value


def fields(value: Any, required: str, optional: str = "") -> dict[str, Any]:
    entry = mapping(value)
    if missing := set(required.split()) - entry.keys():
        raise ValueError(f"an entry lacks {', '.join(sorted(missing))}")
    if unknown := entry.keys() - {*required.split(), *optional.split()}:
        raise ValueError(f"unknown key {', '.join(sorted(map(str, unknown)))}")
    return entry


def sequence(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise TypeError(f"expected a list, not {value!r}")
    return value


def text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"expected text, not {value!r}")
    return value.strip()


def texts(value: Any) -> tuple[str, ...]:
    return tuple(map(text, sequence(value)))


def versions(value: Any) -> list[Version]:
    """A key such as `2.18.0 2.18.1`."""
    return [version(word) for word in text(value).split()]


def version_text(value: Any) -> str:
    return str(version(text(value)))


def specifier(value: Any) -> SpecifierSet:
    return _specifier(text(value))


@functools.cache
def _specifier(value: str) -> SpecifierSet:
    return SpecifierSet(value)


def requirements(value: Any) -> dict[str, dict[Version, SpecifierSet | None]]:
    """By package, then by the first Python that each specifier holds for."""
    return {
        package: {
            version(text(python)): None if declared is None else specifier(declared)
            for python, declared in (each if isinstance(each, dict) else {"3": each}).items()
        }
        for package, each in mapping(value).items()
    }


def link(value: Any) -> LinkResult:
    if value == "loads":
        return LinkResult("ok", 0, None)
    if "no_library" in mapping(value):
        return LinkResult("library_not_loaded", 0, text(fields(value, "no_library")["no_library"]))
    entry = fields(value, "missing first")
    return LinkResult("missing_symbols", int(entry["missing"]), text(entry["first"]))


def bound(value: Any) -> Bound:
    entry = fields(value, "tensorflow package works why basis sources", "fails_at mac under_numpy")
    if entry.get("fails_at", "import") not in ("import", "training", "saving"):
        raise ValueError(f"fails_at {entry['fails_at']!r} is not import, training or saving")
    if entry["package"] not in BOUNDED:
        raise ValueError(f"{entry['package']!r} is not one of {', '.join(BOUNDED)}")
    return Bound(
        specifier(entry["tensorflow"]),
        entry["package"],
        specifier(entry["works"]),
        text(entry["why"]),
        text(entry["basis"]),
        texts(entry["sources"]),
        entry.get("fails_at", "import"),
        text(entry["mac"]) if "mac" in entry else None,
        specifier(entry["under_numpy"]) if "under_numpy" in entry else None,
    )


def report(value: Any) -> PairReport:
    entry = fields(value, "tensorflow plugin outcome note sources")
    if entry["outcome"] not in ("works", "fails"):
        raise ValueError(f"the outcome {entry['outcome']!r} is neither works nor fails")
    return PairReport(
        specifier(entry["tensorflow"]),
        specifier(entry["plugin"]),
        entry["outcome"],
        text(entry["note"]),
        texts(entry["sources"]),
    )


def plugin_fault(value: Any) -> PluginFault:
    entry = fields(value, "id plugin note sources")
    return PluginFault(
        text(entry["id"]), specifier(entry["plugin"]), text(entry["note"]), texts(entry["sources"])
    )
