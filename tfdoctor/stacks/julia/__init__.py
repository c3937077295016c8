"""Flux and NNlib on Metal.jl. Only a project's files and a log show them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import ClassVar

from tfdoctor.diagnose.outcomes import Fault
from tfdoctor.diagnose.registry import Check, Message, When, message, registered, seen
from tfdoctor.diagnose.setups.log import LogSetup
from tfdoctor.diagnose.stack import Stack
from tfdoctor.records.cures import Steps
from tfdoctor.records.log import Clues, Hit
from tfdoctor.stacks.julia import checks
from tfdoctor.stacks.julia.checks import NO_CONVOLUTION, OTHER_GAPS
from tfdoctor.stacks.julia.packages import update_command


def _in_metal_jl(hit: Hit, clues: Clues) -> bool:
    return clues.shows("metal.jl") or ("Metal" in hit.line and not clues.shows("cuda.jl"))


def _update(hit: Hit, setup: LogSetup) -> Fault:
    return seen(
        hit, None if hit.wording == "log-float64" else Steps(commands=(setup.command(*update_command()),))
    )


class Julia(Stack):
    name, title = "julia", "NNlib"
    checks = registered(Check, checks)
    signs: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "metal.jl": (
            *(
                "mtlarray",
                "mtl(",
                "metaldevice",
                "to native code failed",
                "using metal",
                "mtlmatrix",
                "mtlvector",
            ),
            *("mtldevice", "metal.mtl", "metal.jl", "packages/metal/", "@ metal"),
        ),
        "cuda.jl": ("cuarray", "cudevice", "rocarray", "cuda.jl", "packages/cuda/"),
    }

    @property
    def messages(self) -> Sequence[Message]:
        return (
            message(NO_CONVOLUTION, When.RUNNING, only=_in_metal_jl)(_update),
            message(OTHER_GAPS, When.RUNNING, after=[NO_CONVOLUTION], only=_in_metal_jl)(_update),
        )


JULIA_STACK = Julia()
