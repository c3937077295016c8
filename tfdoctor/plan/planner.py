"""One plan for all of an environment's findings, so that curing one does not cause the next."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from tfdoctor.diagnose.case import Case
from tfdoctor.plan.change import Change
from tfdoctor.plan.recipes import Recipe, recipe_for
from tfdoctor.plan.startup import RETRAIN, seen_dropped, startup_command
from tfdoctor.plan.target import cpu_target, gpu_target, packages_can_cure
from tfdoctor.records.report import Finding, Plan

if TYPE_CHECKING:
    from tfdoctor.plan.jax.planner import Planner

__all__ = ["Recipe", "cpu_recipe", "gpu_recipe", "make_plan"]


def _jax_planner(case: Case, findings: Sequence[Finding]) -> Planner | None:
    """None where the plan need not think of JAX."""
    is_in_the_way = any(f.evidence.get("framework") == "jax" and f.severity == "error" for f in findings)
    if not (case.uses_jax or (case.holds_jax and is_in_the_way)):
        return None
    from tfdoctor.plan.jax.planner import Planner

    return Planner(case, findings)


def make_plan(case: Case, findings: Sequence[Finding]) -> Plan | None:
    """With the GPU where that can be had, and the CPU as the alternative."""
    jax = _jax_planner(case, findings)
    is_called_for = jax.is_called_for if jax else any(packages_can_cure(case, f) for f in findings)
    if not (is_called_for or case.facts.request.before_install or startup_command(case, findings)):
        return None
    gpu, cpu = gpu_recipe(case, findings), cpu_recipe(case, findings)
    main, successor = gpu or cpu, jax.successor() if jax else None
    if main is None:
        return None
    return replace(
        main.plan,
        cpu_alternative=cpu.plan if gpu and cpu else None,
        successor=successor.plan if successor and successor.change != main.change else None,
    )


def gpu_recipe(case: Case, findings: Sequence[Finding], adds_plugin: bool = True) -> Recipe | None:
    """`adds_plugin` says whether a plan for JAX may give TensorFlow a plugin that nobody has asked for."""
    curable = [finding for finding in findings if packages_can_cure(case, finding)]
    if jax := _jax_planner(case, findings):
        recipe = jax.gpu(adds_plugin)
        if recipe is None and jax.is_called_for:
            return None
    else:
        target = gpu_target(case, curable) if curable or case.facts.request.before_install else None
        recipe = recipe_for(case, target, curable) if target else None
        if target is None and curable and not case.on_mac and case.plugin and not case.plugin.owner:
            recipe = recipe_for(
                case, cpu_target(case, curable), curable
            )  # no installer can touch that plugin
        elif target is None and curable:
            return None
    command = startup_command(case, findings)
    if command is None or (recipe and recipe.plan.python):
        return recipe
    summary = "Keep the GPU, and turn off the plugin's graph rewriter in this environment"
    recipe = recipe or Recipe(Plan(summary, ()), Change(), ())
    plan = recipe.plan
    commands, cures = (*plan.commands, command), (*plan.cures, "activation-dropped")
    return replace(recipe, plan=replace(plan, commands=commands, cures=cures, notes=(*plan.notes, RETRAIN)))


def cpu_recipe(case: Case, findings: Sequence[Finding]) -> Recipe | None:
    curable = [finding for finding in findings if packages_can_cure(case, finding)]
    if jax := _jax_planner(case, findings):
        recipe = jax.cpu(for_tensorflow=seen_dropped(findings) is not None)
    else:
        recipe = recipe_for(case, cpu_target(case, curable), curable)
    is_idle = not (curable or jax) and case.plugin and not case.plugin.owner
    if recipe is None or (is_idle and not recipe.plan.python):
        return None
    if seen_dropped(findings) and case.plugin_packages:
        cures = tuple(dict.fromkeys((*recipe.plan.cures, "activation-dropped")))
        return replace(recipe, plan=replace(recipe.plan, cures=cures, notes=(*recipe.plan.notes, RETRAIN)))
    return recipe
