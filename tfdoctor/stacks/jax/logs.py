"""The messages of JAX and its plugins."""

from __future__ import annotations

from tfdoctor.diagnose.logs.attribution import on_metal
from tfdoctor.diagnose.logs.messages import said
from tfdoctor.diagnose.outcomes import Fault
from tfdoctor.diagnose.registry import Message, When, message, seen
from tfdoctor.diagnose.setups.log import LogSetup
from tfdoctor.records.cures import Cure, FitPlugin, ReplaceFramework, Require, Steps
from tfdoctor.records.log import Clues, Hit
from tfdoctor.render.shell import set_variable
from tfdoctor.stacks.jax import table
from tfdoctor.stacks.jax.found import JAX_METAL, JAXLIB, on_cpu, plugins_of

_ON_METAL = ("jax", JAX_METAL)
# Each of these explains those after it.
_ORDER = (
    "macos-too-old",
    "intel-python",
    "jax-windows-int32",
    "jax-too-new",
    "gpu-not-found",
    "jax-unsupported-dtype",
    "jax-unsupported-op",
)


def _before(id: str) -> tuple[str, ...]:
    return _ORDER[: (*_ORDER, id).index(id)]


def _on_jax_metal(hit: Hit, clues: Clues) -> bool:
    if clues.shows(JAX_METAL):
        return True
    if clues.shows("tensorflow") and not clues.shows("jax"):
        return False
    return on_metal(hit, clues) and (clues.shows("metal") or not clues.shows("other-backend"))


@message("jax-jaxlib-mismatch", When.IMPORTING, shows=["jax"])
def jaxlib_mismatch(hit: Hit, setup: LogSetup) -> Fault:
    wanted = hit.values.get("wanted")
    is_on_index = wanted in {str(build.version) for build in table.builds(setup.compat, JAXLIB)}
    if plugins_of(setup):
        return seen(hit, (ReplaceFramework(), FitPlugin()))
    if setup.clues.python and (is_on_index or setup.version("jax")):
        return seen(hit, (ReplaceFramework(wanted), said("Install one version of both")))
    return seen(
        hit,
        _upgrade("Install one version of both", f"=={wanted}")
        if is_on_index
        else _upgrade("Upgrade both together"),
    )


def _upgrade(summary: str, specifier: str = "") -> tuple[Cure, ...]:
    return (
        Require("jax", specifier, ("--upgrade",)),
        Require(JAXLIB, specifier, ("--upgrade",)),
        said(summary),
    )


@message("jax-windows-int32", When.STARTING, after=_before("jax-windows-int32"), shows=["jax"])
def windows_int32(hit: Hit, setup: LogSetup) -> Fault:
    return seen(
        hit, _upgrade("Upgrade both halves of JAX", f">={table.faults(setup.compat)[hit.id].fixed_in}")
    )


@message("jax-too-new", When.STARTING, after=_before("jax-too-new"), only=_on_jax_metal, shows=_ON_METAL)
def too_new(hit: Hit, setup: LogSetup) -> Fault:
    return seen(hit, FitPlugin())


@message("gpu-not-found", When.STARTING, after=_before("gpu-not-found"), shows=["jax"])
def unknown_backend(hit: Hit, setup: LogSetup) -> Fault:
    commands = set_variable(setup.shell, "JAX_PLATFORMS", ""), setup.command("tfdoctor", "check", "--gpu")
    return seen(hit, Steps(commands=commands))


def _needs_cpu(id: str) -> Message:
    def run_on_cpu(hit: Hit, setup: LogSetup) -> Fault:
        return seen(hit, on_cpu(setup))

    return message(id, When.STARTING, after=_before(id), only=_on_jax_metal, shows=_ON_METAL)(run_on_cpu)


unsupported_dtype = _needs_cpu("jax-unsupported-dtype")
unsupported_op = _needs_cpu("jax-unsupported-op")
miscompile = _needs_cpu("jax-miscompile")
