"""What julia.yaml says of NNlib on Metal.jl."""

from __future__ import annotations

import functools
from collections.abc import Mapping

from packaging.version import Version

from tfdoctor.knowledge.data import KnowledgeError, data_path, parse_yaml
from tfdoctor.model.frozen import frozen

Floors = Mapping[str, Version]  # the first release of each package, and of Julia, that will do


@frozen
class JuliaTable:
    uuids: Mapping[str, str]
    convolution: Floors
    convolution_macos: Version
    operations: Mapping[str, Floors]
    bounds: Mapping[str, str]


@functools.cache
def load_julia() -> JuliaTable:
    try:
        data = parse_yaml(data_path("julia.yaml").read_text("utf-8"))
        return JuliaTable(
            data["uuids"],
            _floors(data["convolution"]),
            Version(data["convolution_macos"]),
            {name: _floors(floors) for name, floors in data["operations"].items()},
            data["bounds"],
        )
    except (OSError, KeyError, TypeError, ValueError) as error:
        raise KnowledgeError(f"julia.yaml: {error}") from error


def _floors(written: Mapping[str, str]) -> Floors:
    return {name: Version(version) for name, version in written.items()}
