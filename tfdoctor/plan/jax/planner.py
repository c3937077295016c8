"""One plan for an environment that holds JAX, with or without TensorFlow."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tfdoctor.diagnose.case import Case
from tfdoctor.diagnose.jax.gpu import is_bound_to_other_accelerator
from tfdoctor.knowledge import compat_jax
from tfdoctor.plan.jax.target import can_cure, is_about_jax, on_cpu, on_gpu
from tfdoctor.plan.recipes import Recipe, recipe_for
from tfdoctor.plan.releases import Target
from tfdoctor.plan.target import cpu_target, gpu_target, kept_target, packages_can_cure
from tfdoctor.records import stack
from tfdoctor.records.report import Finding
from tfdoctor.render.shell import set_variable


class Planner:
    """Only a stack that is at fault is moved to the CPU, unless the CPU is asked for."""

    def __init__(self, case: Case, findings: Sequence[Finding]) -> None:
        self._case = case
        self._jax = [f for f in findings if is_about_jax(case, f) and can_cure(case, f)]
        self._tensorflow = [f for f in findings if not is_about_jax(case, f) and packages_can_cure(case, f)]

    @property
    def is_called_for(self) -> bool:
        return bool(self._jax or self._tensorflow)

    def gpu(self, adds_plugin: bool = True) -> Recipe | None:
        """Each stack on the GPU where it can be. None where that would be the same as `cpu`."""
        base, tensorflow_gains = self._tensorflow_on_gpu(adds_plugin)
        target = on_gpu(self._case, base, self._jax)
        if not self.is_called_for or not (tensorflow_gains or (target and self._jax)):
            return None
        return self._with_macos_note(self._recipe(target or on_cpu(self._case, base, self._jax) or base))

    def successor(self) -> Recipe | None:
        case = self._case
        has_successor = any(plugin.name != stack.JAX_METAL for plugin in case.jax_plugins)
        if not self._jax or has_successor:
            return None
        return self._recipe(on_gpu(case, self._tensorflow_on_gpu(True)[0], self._jax, by_successor=True))

    def cpu(self, for_tensorflow: bool = False) -> Recipe | None:
        case = self._case
        is_asked = case.facts.request.cpu
        is_kept = case.only_jax or not (self._tensorflow or is_asked or for_tensorflow or self._must_leave)
        base = kept_target(case) if is_kept else cpu_target(case, self._tensorflow)
        stays = None if self._jax or is_asked else on_gpu(case, base, ())
        recipe = self._recipe(stays or on_cpu(case, base, self._jax) or base)
        return recipe if is_asked or self.gpu() else self._with_macos_note(recipe)

    @property
    def _must_leave(self) -> bool:
        return not self._case.facts.interpreter.may_change

    def _tensorflow_on_gpu(self, adds_plugin: bool) -> tuple[Target, bool]:
        case, findings = self._case, self._tensorflow
        if case.only_jax or not (findings or self._must_leave):
            return kept_target(case), False
        target = gpu_target(case, findings) if adds_plugin or case.wants_gpu else None
        return target or cpu_target(case, findings), target is not None and bool(findings)

    def _with_macos_note(self, recipe: Recipe | None) -> Recipe | None:
        needs = next((f.evidence.get("needs") for f in self._jax if f.id == "macos-too-old"), None)
        if recipe is None or needs is None:
            return recipe
        notes = (*recipe.plan.notes, f"It is better to update macOS to {needs} or later, and check again.")
        return replace(recipe, plan=replace(recipe.plan, notes=notes))

    def _recipe(self, target: Target | None) -> Recipe | None:
        if target is None:
            return None
        if target.jax is None:  # no JAX suits that TensorFlow, which can still be mended
            return recipe_for(self._case, target, self._tensorflow)
        case, plugin = self._case, target.jax.plugin
        # The CPU is no cure for the lack of a GPU that was required.
        cured = [f for f in self._jax if plugin or f.id != "gpu-not-found" or case.jax_plugins]
        recipe = recipe_for(case, target, [*self._tensorflow, *cured])
        return recipe and _with_notes(case, recipe, plugin.name if plugin else None)


def _with_notes(case: Case, recipe: Recipe, name: str | None) -> Recipe:
    plan, known = recipe.plan, compat_jax.plugins(case.compat)
    chosen = case.facts.shell.variables.get("JAX_PLATFORMS", "")
    backend = known[name].backend if name else "cpu"
    is_new = name is not None and name not in case.installed
    notes = []
    if older := [
        each for each in recipe.change.install if each in stack.JAX_LIBRARIES and not case.agreed(each)
    ]:
        notes.append(f"This also takes {', '.join(older)} back, as far as that JAX requires.")
    if is_new and name != stack.JAX_METAL:
        notes.append(f"{name} is a maintained successor to jax-metal, from the community and not from Apple.")
    if "jax-windows-int32" in plan.cures and is_bound_to_other_accelerator(case):
        notes.append("JAX's own builds for Windows use only the CPU. For an NVIDIA GPU, use WSL.")
    if "jax-windows-int32" in plan.cures and case.facts.host.system != "Windows":
        upgrade = "python -m pip install --upgrade jax jaxlib"
        notes.append(f"To mend it for Windows instead, activate it there and run `{upgrade}`.")
    going = {known[plugin.name].backend for plugin in case.jax_plugins} - {backend}
    if going.intersection(chosen.split(",")) or (name and is_new and (chosen or not known[name].is_default)):
        platforms = f"{backend},cpu" if name else "cpu"
        notes.append(f"Then run `{set_variable(case.facts.shell, 'JAX_PLATFORMS', platforms)}`.")
    return replace(recipe, plan=replace(plan, notes=(*plan.notes, *notes)))
