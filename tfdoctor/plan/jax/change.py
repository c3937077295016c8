"""Adds JAX's packages to a change, so that one run of the installer meets the needs of both stacks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from tfdoctor.diagnose.case import Case
from tfdoctor.diagnose.jax.dependencies import libraries_ahead_of
from tfdoctor.knowledge.compat_choice import true_range as tensorflow_range
from tfdoctor.knowledge.ranges import allows, is_within, simplest
from tfdoctor.plan.change import Change, declared_range
from tfdoctor.plan.jax.choice import SHARED, true_range
from tfdoctor.plan.releases import JaxTarget, Target
from tfdoctor.records import stack
from tfdoctor.records.report import Finding


def with_jax(
    case: Case, target: Target, jax: JaxTarget, change: Change, findings: Sequence[Finding]
) -> Change:
    kept = jax.plugin.name if jax.plugin else None
    rivals = [plugin.name for plugin in case.jax_plugins if plugin.name != kept]
    remove = () if target.new_environment else tuple(dict.fromkeys((*change.remove, *rivals)))
    gone = {*change.remove, *(record.name for record in change.corrupt)} - {*rivals}
    ids = {finding.id for finding in findings}
    moves = target.new_environment or any(r.version != case.version(r.name) for r in jax.releases)
    is_unmet = bool(ids & {"numpy-mismatch", "dependency-conflict", "team-version-mismatch"})
    if not (moves or is_unmet or change.install or gone & {*stack.JAX_MEMBERS, *SHARED}):
        return replace(change, remove=remove)
    # Each stack is named even where it stays, or the installer could break it to suit the other.
    install = {**_for_tensorflow(case, target), **change.install, **{r.name: r.pin for r in jax.releases}}
    for name in (*SHARED, "scipy"):
        if works := true_range(case, jax.jaxlib.version, name):
            install[name] = simplest(install.get(name, SpecifierSet()) & works)
    for name in sorted(
        case.facts.request.policy.versions.keys() - {"python", *stack.TENSORFLOWS, *stack.JAX_MEMBERS}
    ):
        version = None if target.new_environment else case.version(name)
        if not stack.may_be_plugin(name) and not (version and allows(case.agreed(name), version)):
            install.setdefault(name, case.agreed(name))
    if not target.new_environment:
        install.update(_older_libraries(case, jax))
    return replace(change, remove=remove, install={n: s for n, s in install.items() if n not in rivals})


def _older_libraries(case: Case, jax: JaxTarget) -> dict[str, SpecifierSet]:
    """An installer moves only what is named. It finds the release of each that takes this JAX."""
    manager = case.facts.manager
    ahead = libraries_ahead_of(case, {half.name: half.version for half in (jax.jax, jax.jaxlib)})
    # A project's tool moves by itself whatever the project does not name.
    direct = {canonicalize_name(Requirement(each.text).name) for each in manager.project_requirements}
    return {
        name: SpecifierSet(f"<{version.public}")
        for name in (each.asker.name for each in ahead)
        if (version := case.version(name))
        and not case.agreed(name)
        and (name in direct or not manager.project)
    }


def _for_tensorflow(case: Case, target: Target) -> dict[str, SpecifierSet]:
    version = target.tensorflow.version
    if case.only_jax or version is None:
        return {}
    # A project's own file already holds TensorFlow where it is.
    named = {} if case.facts.manager.project else {target.tensorflow.name: target.tensorflow.pin}
    for name in SHARED:
        works = tensorflow_range(case.compat, version, name, case.mac)
        if not is_within(declared_range(case, target, name), works):
            named[name] = simplest(works)
    return named
