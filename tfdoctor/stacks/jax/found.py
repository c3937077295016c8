"""The distributions of the JAX stack, which of them a setup has, and what its run measured."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from tfdoctor.diagnose.outcomes import Skip
from tfdoctor.diagnose.setups import Package, Setup
from tfdoctor.diagnose.setups.environment import EnvironmentSetup
from tfdoctor.diagnose.setups.project import ProjectSetup
from tfdoctor.records.cures import Cure, DropPlugin, Steps
from tfdoctor.records.project import Entry
from tfdoctor.records.runs import RunSpec
from tfdoctor.render.shell import set_variable
from tfdoctor.stacks.tensorflow.found import TENSORFLOWS, tensorflow_of

HALVES = ("jax", "jaxlib")
JAXLIB = "jaxlib"
JAX_METAL = "jax-metal"

# Apple's own, then its successors.
JAX_PLUGINS = (JAX_METAL, "jax-mps", "metaljax", "applejax")

JAX_MEMBERS = ("jax", "jaxlib", *JAX_PLUGINS)

# Each keeps raising its floor under JAX, and has earlier releases that take an older one.
JAX_LIBRARIES = (
    *("blackjax", "chex", "diffrax", "distrax", "dm-haiku", "equinox", "flax", "jaxopt", "lineax"),
    *("numpyro", "optax", "optimistix", "orbax-checkpoint"),
)

# Popular advice has people delete this file, to hide a fault of jaxlib on Windows.
CUDA_PRNG = "jaxlib/cuda_prng.py"

JAX_RUN = RunSpec("jax_live.check")
NO_PLUGIN = Skip("JAX has no plugin for an Apple GPU")


def is_jax_accelerator(name: str) -> bool:
    """JAX's plugins for hardware that no Mac has."""
    return name.startswith(("jax-cuda", "jax-rocm", "libtpu"))


def plugins_of(setup: Setup) -> list[Package]:
    return [setup.packages[name] for name in JAX_PLUGINS if name in setup.packages]


def is_alone(setup: Setup) -> bool:
    """Nothing says that TensorFlow should be here too."""
    return len(setup.stacks) == 1


def carrier_of(setup: Setup) -> Package | None:
    """A package that brings JAX along whether or not it is used, such as TensorFlow 2.12."""
    carriers = (setup.packages.get(name) for name in (*TENSORFLOWS, "tensorflowjs"))
    return next((each for each in carriers if each and "jax" in setup.requirements(each)), None)


def why_unused(setup: Setup) -> str | None:
    """Where it came along with TensorFlow, or was left behind by one and has no jaxlib to run on."""
    is_meant = plugins_of(setup) or setup.shell.variables.get("KERAS_BACKEND") == "jax"
    if is_meant or not isinstance(setup, EnvironmentSetup) or not tensorflow_of(setup):
        return None
    if carrier := carrier_of(setup):
        return f"JAX is here only because {carrier.name} asks for it"
    return None if JAXLIB in setup.packages else "jax has no jaxlib to run on"


def entry_of(setup: Setup, *names: str) -> Entry | None:
    """In a project, that of the first of these, or else of any part of JAX, that the files name."""
    packages = (setup.packages.get(name) for name in (*names, *JAX_MEMBERS))
    return next((each.entry for each in packages if each and each.demand and each.demand.is_wanted), None)


def measured(setup: Setup, step: str) -> Mapping[str, Any] | None:
    return setup.measured(JAX_RUN, step) if isinstance(setup, EnvironmentSetup) else None


def ran_on_accelerator(setup: Setup) -> bool:
    return bool(measured(setup, "jax-op") and (measured(setup, "jax-devices") or {}).get("accelerator"))


def platforms(setup: Setup) -> str:
    return setup.shell.variables.get("JAX_PLATFORMS", "")


def is_bound_to_other_accelerator(setup: Setup) -> bool:
    """Those plugins, and jaxlib's own builds for CUDA, fit one release of jaxlib."""
    jaxlib = setup.version(JAXLIB)
    is_bound = bool(jaxlib and jaxlib.local) or any(map(is_jax_accelerator, setup.packages))
    return is_bound and not isinstance(setup, ProjectSetup)


def on_cpu(setup: Setup, summary: str = "") -> Steps:
    return Steps(summary, (set_variable(setup.shell, "JAX_PLATFORMS", "cpu"),))


def without_plugin(setup: Setup) -> Cure:
    return DropPlugin() if plugins_of(setup) else on_cpu(setup)
