"""Does JAX have a GPU, does it use it, and are its first numbers right?"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from tfdoctor.diagnose.case import JAX_RUN, Case, label
from tfdoctor.diagnose.gpu import is_small, wrong_numbers
from tfdoctor.diagnose.outcomes import Fault, Outcomes, Skip
from tfdoctor.knowledge import compat_jax
from tfdoctor.records.packages import Distribution

NO_GPU = Skip("JAX has no GPU to try")
_OTHER_ACCELERATORS = ("jax-cuda", "jax-rocm", "libtpu")


def measured(case: Case, step: str) -> Mapping[str, Any] | None:
    run = case.run(JAX_RUN)
    return run.values(step) if run else None


def ran_on_accelerator(case: Case) -> bool:
    return bool(measured(case, "jax-op") and (measured(case, "jax-devices") or {}).get("accelerator"))


def platforms(case: Case) -> str:
    return case.facts.shell.variables.get("JAX_PLATFORMS", "")


def backend_of(case: Case, plugin: Distribution) -> str:
    return compat_jax.plugins(case.compat)[plugin.name].backend


def is_selected(case: Case, plugin: Distribution) -> bool:
    """Whether a script's operations would go to this plugin."""
    if chosen := platforms(case) or case.facts.shell.variables.get("JAX_PLATFORM_NAME"):
        return chosen.split(",")[0] == backend_of(case, plugin)
    return compat_jax.plugins(case.compat)[plugin.name].is_default


def is_bound_to_other_accelerator(case: Case) -> bool:
    """Those plugins, and jaxlib's own builds for CUDA, fit one release of jaxlib."""
    jaxlib = case.version("jaxlib")
    return bool(jaxlib and jaxlib.local) or any(
        name.startswith(_OTHER_ACCELERATORS) for name in case.installed
    )


def gpu_not_found(case: Case) -> Outcomes:
    devices, plugins = measured(case, "jax-devices"), case.jax_plugins
    if devices is None and case.run(JAX_RUN):
        yield Skip("JAX did not get as far as listing devices")
    elif devices and devices["accelerator"]:
        if devices["default"] != devices["accelerator"]:
            yield from _not_selected(case, devices["accelerator"])
    elif (
        plugins
        and not any(is_selected(case, plugin) for plugin in plugins)
        and (platforms(case) or not devices)
    ):
        yield from _not_selected(case, backend_of(case, plugins[0]))
    elif plugins and devices:
        evidence = {"plugin": label(plugins[0]), "plugin_to_blame": True, "output": _complaint(case)}
        yield Fault("jax-not-listed", "observed", evidence)
    elif not case.facts.request.gpu:
        yield Skip(
            "only a run can list the devices" if plugins else "JAX has no plugin, and --gpu was not given"
        )
    elif case.only_jax and not case.on_mac and platforms(case) == "cpu":
        evidence = {"variable": "JAX_PLATFORMS", "backend": None}
        yield Fault("jax-kept-on-cpu", "observed" if devices else "files", evidence)
    elif not devices and is_bound_to_other_accelerator(case):
        yield Skip("only a run can list the devices")
    elif not plugins:
        wording = "jax-beside" if not case.only_jax else "jax-no-plugin" if case.on_mac else "jax-not-a-mac"
        yield Fault(wording, "observed" if devices else "files", {"system": case.facts.host.system})


def _complaint(case: Case) -> str:
    """JAX logs a plugin that fails to load, and goes on without it."""
    run = case.run(JAX_RUN)
    return "\n".join(run.output.splitlines()[-3:]) if run else ""


def _not_selected(case: Case, backend: str) -> Outcomes:
    required = case.facts.request.gpu
    variable = next(
        (name for name in ("JAX_PLATFORMS", "JAX_PLATFORM_NAME") if case.facts.shell.variables.get(name)),
        None,
    )
    evidence = {
        "backend": backend,
        "variable": variable,
        "value": case.facts.shell.variables.get(variable or ""),
    }
    basis: Any = "observed" if case.run(JAX_RUN) else "files"
    if variable and _names_absent_backend(case, str(evidence["value"]), backend):
        yield Fault("jax-unknown-platform", basis, evidence)
    elif variable:
        yield (
            Fault("jax-passed-over", basis, evidence)
            if required
            else Skip(f"{variable} chooses another backend")
        )
    elif required or not case.chose_cpu:
        yield Fault("jax-unselected-required" if required else "jax-unselected", basis, evidence)


def _names_absent_backend(case: Case, value: str, backend: str) -> bool:
    """Misspelt, or left over from another plugin for Apple GPUs."""
    present = {backend, *(backend_of(case, plugin) for plugin in case.jax_plugins)}
    known = {backend.lower(), *(each.backend.lower() for each in compat_jax.plugins(case.compat).values())}
    return any(name.lower() in known and name not in present for name in value.split(","))


def wrong_result(case: Case) -> Outcomes:
    product = measured(case, "jax-op")
    if product is None:
        yield Skip("JAX's first operation did not finish")
    elif not ran_on_accelerator(case):
        yield NO_GPU
    elif not is_small(product["error"]):
        yield wrong_numbers("In JAX, a matrix product", product["error"])
