"""What julia.yaml says of NNlib on Metal.jl."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from dataclasses import dataclass

from packaging.version import Version

from tfdoctor.knowledge.data import KnowledgeError, load_data

Floors = Mapping[str, Version]  # the first release of each package, and of Julia, that will do


@dataclass(frozen=True)
class JuliaTable:
    uuids: Mapping[str, str]
    convolution: Floors
    convolution_macos: Version
    operations: Mapping[str, Floors]
    bounds: Mapping[str, str]


@functools.cache
def load_julia() -> JuliaTable:
    try:
        data = load_data("julia")
        return JuliaTable(
            data["uuids"],
            _floors(data["convolution"]),
            Version(data["convolution_macos"]),
            {name: _floors(floors) for name, floors in data["operations"].items()},
            data["bounds"],
        )
    except (KeyError, TypeError, ValueError) as error:
        raise KnowledgeError(f"julia.yaml: {error}") from error


def _floors(written: Mapping[str, str]) -> Floors:
    return {name: Version(version) for name, version in written.items()}
