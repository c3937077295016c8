"""Which of a distribution's requirements apply to an interpreter."""

from __future__ import annotations

import functools
from collections.abc import Mapping

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name


def applying(texts: tuple[str, ...], markers: Mapping[str, str]) -> dict[str, Requirement]:
    """By name. The requirements are shared between callers, so none may change one."""
    return dict(_applying(texts, tuple(markers.items())))


@functools.lru_cache(maxsize=4096)  # checks and plans ask for the same few, hundreds of times
def _applying(texts: tuple[str, ...], markers: tuple[tuple[str, str], ...]) -> dict[str, Requirement]:
    found: dict[str, Requirement] = {}
    for text in texts:
        try:
            requirement = Requirement(text)
            applies = requirement.marker is None or requirement.marker.evaluate(dict(markers))
        except (InvalidRequirement, ValueError, KeyError):  # no installer could have honoured it either
            continue
        if applies:
            name = canonicalize_name(requirement.name)
            if name in found:
                requirement.specifier &= found[name].specifier
            found[name] = requirement
    return found
