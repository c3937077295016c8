"""A plan's first sentence."""

from __future__ import annotations

from tfdoctor.diagnose.case import Case
from tfdoctor.plan.change import Change
from tfdoctor.plan.releases import JaxTarget, Target
from tfdoctor.render.shell import short_path


def summary(case: Case, target: Target, change: Change, is_repair: bool) -> str:
    if target.jax is None:
        return _for_tensorflow(case, target, is_repair)
    if target.new_environment:
        lead = (
            f"{_new_environment(case, target)}, with"
            if case.only_jax
            else f"{_for_tensorflow(case, target, is_repair)}, and"
        )
        return f"{lead} {_jax(case, target.jax)}"
    is_moved = target.jax.jax.version != case.version("jax")
    sentence = f"{'Move to' if is_moved else 'Keep'} {_jax(case, target.jax)}"
    if target.jax.jaxlib.version != case.version("jaxlib") and not is_moved:
        sentence += f", and install jaxlib {target.jax.jaxlib.version}"
    elif not is_moved and (again := [name for name in ("jax", "jaxlib") if name in change.remove]):
        sentence += f", and install {' and '.join(again)} again"
    elif (
        not is_moved and change.install and target.spares_tensorflow and not _changes_plugin(case, target.jax)
    ):
        sentence += ", and mend the packages around it"
    if target.spares_tensorflow:
        return sentence
    tensorflow = _for_tensorflow(case, target, is_repair)
    is_touched = sentence != f"Keep {_jax(case, target.jax)}" or _changes_plugin(case, target.jax)
    return f"{tensorflow}; {sentence[0].lower()}{sentence[1:]}" if is_touched else tensorflow


def _changes_plugin(case: Case, jax: JaxTarget) -> bool:
    wanted = [(jax.plugin.name, jax.plugin.version)] if jax.plugin else []
    return wanted != [(plugin.name, case.version(plugin.name)) for plugin in case.jax_plugins]


def _jax(case: Case, jax: JaxTarget) -> str:
    if jax.plugin:
        return f"JAX {jax.jax.version} on the GPU, through {jax.plugin.name} {jax.plugin.version}"
    return f"JAX {jax.jax.version}" + (" on the CPU" if case.jax_plugins or case.facts.request.gpu else "")


def _new_environment(case: Case, target: Target) -> str:
    spare = short_path(case.facts.shell, case.facts.manager.spare_prefix)
    return f"Make a new Python {target.python} environment" + (
        "" if case.facts.manager.project else f" in {spare}"
    )


def _for_tensorflow(case: Case, target: Target, is_repair: bool) -> str:
    version = target.tensorflow.version
    tensorflow = f"TensorFlow {version}" if version else "TensorFlow"
    device = "GPU" if target.plugin else "CPU"
    names_device = case.on_mac or bool(case.plugin_packages)
    if target.new_environment:
        ending = f" on the {device}" if case.on_mac else ""
        return f"{_new_environment(case, target)}, with {tensorflow}{ending}"
    if case.tensorflow and version == case.tensorflow_version:
        return f"Keep {tensorflow} and " + (
            f"use the {device}" if names_device else "mend the packages around it"
        )
    verb = "Move to" if case.tensorflow and is_repair else "Install"
    ending = f" and {'keep' if case.plugin and target.plugin else 'use'} the {device}" if names_device else ""
    return f"{verb} {tensorflow}{ending}"
