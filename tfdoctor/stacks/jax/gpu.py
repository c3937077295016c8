"""Does JAX have a GPU, does it use it, and are its first numbers right?"""

from __future__ import annotations

from tfdoctor.diagnose.live import is_small, wrong_numbers
from tfdoctor.diagnose.outcomes import Fault, Outcomes, Skip
from tfdoctor.diagnose.registry import check
from tfdoctor.diagnose.setups import Package, Setup
from tfdoctor.diagnose.setups.environment import EnvironmentSetup
from tfdoctor.diagnose.setups.project import ProjectSetup
from tfdoctor.records.cures import AddPlugin, DropPlugin, Steps
from tfdoctor.records.report import Basis
from tfdoctor.render.shell import set_variable, unset_variable
from tfdoctor.stacks.jax import table
from tfdoctor.stacks.jax.found import (
    JAX_RUN,
    NO_PLUGIN,
    entry_of,
    is_alone,
    is_bound_to_other_accelerator,
    measured,
    platforms,
    plugins_of,
    ran_on_accelerator,
    without_plugin,
)

_VARIABLES = ("JAX_PLATFORMS", "JAX_PLATFORM_NAME")


def backend_of(setup: Setup, plugin: Package) -> str:
    return table.plugins(setup.compat)[plugin.name].backend


def is_selected(setup: Setup, plugin: Package) -> bool:
    """Whether a script's operations would go to this plugin. A file or a log shows no variable."""
    if chosen := next(filter(None, map(setup.shell.variables.get, _VARIABLES)), None):
        return chosen.split(",")[0] == backend_of(setup, plugin)
    return table.plugins(setup.compat)[plugin.name].is_default or not isinstance(setup, EnvironmentSetup)


def choose_backend(setup: Setup, variable: str | None, backend: str | None) -> Steps:
    # With the CPU named too, an operation that the GPU lacks can still be sent there.
    chosen = [set_variable(setup.shell, "JAX_PLATFORMS", f"{backend},cpu")] if backend else []
    is_replaced = variable == "JAX_PLATFORMS" and backend
    return Steps(
        commands=(*([unset_variable(setup.shell, variable)] if variable and not is_replaced else []), *chosen)
    )


@check("gpu-not-found", after=["no-mac-wheel", "jax-jaxlib-mismatch", "jax-too-new", "macos-too-old"])
def gpu_not_found(setup: Setup) -> Outcomes:
    devices, plugins = measured(setup, "jax-devices"), plugins_of(setup)
    run = setup.run(JAX_RUN) if isinstance(setup, EnvironmentSetup) else None
    basis = "observed" if run else setup.basis
    if devices is None and run:
        yield Skip("JAX did not get as far as listing devices")
    elif devices and devices["accelerator"]:
        if devices["default"] != devices["accelerator"]:
            yield from _not_selected(setup, devices["accelerator"], basis)
    elif (
        plugins
        and not any(is_selected(setup, each) for each in plugins)
        and (platforms(setup) or not devices)
    ):
        yield from _not_selected(setup, backend_of(setup, plugins[0]), basis)
    elif plugins and run:
        # JAX logs a plugin that fails to load, and goes on without it.
        evidence = {
            "plugin": str(plugins[0]),
            "plugin_to_blame": True,
            "output": "\n".join(run.output.splitlines()[-3:]),
        }
        yield Fault("jax-not-listed", "observed", evidence, DropPlugin())
    elif not setup.request.gpu:
        yield Skip(
            "only a run can list the devices" if plugins else "JAX has no plugin, and --gpu was not given"
        )
    elif is_alone(setup) and not setup.on_mac and platforms(setup) == "cpu":
        cure = choose_backend(setup, "JAX_PLATFORMS", None)
        yield Fault("jax-kept-on-cpu", basis, {"variable": "JAX_PLATFORMS", "backend": None}, cure)
    elif not devices and is_bound_to_other_accelerator(setup):
        yield Skip("only a run can list the devices")
    elif not plugins and not is_alone(setup) and isinstance(setup, ProjectSetup):
        yield NO_PLUGIN  # a file often has JAX only because something else needs it
    elif not plugins:
        wording = (
            "jax-beside" if not is_alone(setup) else "jax-no-plugin" if setup.on_mac else "jax-not-a-mac"
        )
        can_have = wording == "jax-no-plugin" and setup.metal_gpu is not False
        evidence = {"system": setup.platform.system}
        yield Fault(wording, basis, evidence, AddPlugin() if can_have else None, at=entry_of(setup))


def _not_selected(setup: Setup, backend: str, basis: Basis) -> Outcomes:
    required, variables = setup.request.gpu, setup.shell.variables
    variable = next(filter(variables.get, _VARIABLES), None)
    evidence = {"backend": backend, "variable": variable, "value": variables.get(variable or "")}
    cure = choose_backend(setup, variable, backend)
    if variable and _names_absent_backend(setup, variables[variable], backend):
        yield Fault("jax-unknown-platform", basis, evidence, cure)
    elif variable:
        yield (
            Fault("jax-passed-over", basis, evidence, cure)
            if required
            else Skip(f"{variable} chooses another backend")
        )
    elif required or not setup.chose_cpu:
        yield Fault("jax-unselected-required" if required else "jax-unselected", basis, evidence, cure)


def _names_absent_backend(setup: Setup, value: str, backend: str) -> bool:
    """Misspelt, or left over from another plugin for Apple GPUs."""
    present = {backend, *(backend_of(setup, plugin) for plugin in plugins_of(setup))}
    known = {backend.lower(), *(each.backend.lower() for each in table.plugins(setup.compat).values())}
    return any(name.lower() in known and name not in present for name in value.split(","))


@check("wrong-result", on=EnvironmentSetup, needs_run=True)
def wrong_result(setup: EnvironmentSetup) -> Outcomes:
    product = measured(setup, "jax-op")
    if product is None:
        yield Skip("JAX's first operation did not finish")
    elif not ran_on_accelerator(setup):
        yield Skip("JAX has no GPU to try")
    elif not is_small(product["error"]):
        yield wrong_numbers("In JAX, a matrix product", product["error"], without_plugin(setup))
