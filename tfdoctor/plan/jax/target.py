"""Decides where JAX should end up, given where TensorFlow does."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from packaging.version import Version

from tfdoctor.diagnose.case import Case
from tfdoctor.knowledge.compat_jax_choice import pythons
from tfdoctor.plan.jax.choice import nearest, present, successor_names, table_machine
from tfdoctor.plan.pairs import is_agreed_python
from tfdoctor.plan.releases import JaxTarget, Target
from tfdoctor.plan.target import must_leave, packages_can_cure, shell_comes_first
from tfdoctor.records import stack
from tfdoctor.records.report import Finding

# Cured by other releases of JAX itself, or of its plugin.
_RELEASE_FAULTS = {"jax-too-new", "jax-jaxlib-mismatch", "jax-windows-int32", "macos-too-old"}
_PACKAGE_FAULTS = {"numpy-mismatch", "dependency-conflict", "package-overlap"}
_FAILURES = {"native-crash", "hang", "import-failed", "gpu-not-found", "jax-unsupported-op"}


def is_about_jax(case: Case, finding: Finding) -> bool:
    packages = set(finding.evidence.get("packages", ()))
    is_its_damage = bool(packages) and packages <= set(stack.JAX_MEMBERS)
    return case.only_jax or is_its_damage or finding.evidence.get("framework") == "jax"


def can_cure(case: Case, finding: Finding) -> bool:
    if finding.evidence.get("framework") != "jax":
        return packages_can_cure(case, finding)
    # A probe's finding has its own way round, and a variable is mended in the shell.
    if {"rows", "variable"} & finding.evidence.keys() or shell_comes_first(case):
        return False
    if _blames_plugin(finding):
        return bool(case.jax_plugins)
    if finding.id == "gpu-not-found":
        return finding.severity == "error" and case.on_mac and case.facts.host.metal_gpu is not False
    return finding.id in _RELEASE_FAULTS | _PACKAGE_FAULTS or bool(finding.evidence.get("packages"))


def _blames_plugin(finding: Finding) -> bool:
    return finding.id == "wrong-result" or (
        finding.id in _FAILURES and bool(finding.evidence.get("plugin_to_blame"))
    )


def on_gpu(
    case: Case, base: Target, findings: Sequence[Finding], by_successor: bool = False
) -> Target | None:
    """With the plugin that the user has where it can work. None where none can, or none is wanted."""
    installed = [plugin.name for plugin in case.jax_plugins]
    is_required = any(f.id == "gpu-not-found" for f in findings) or (case.only_jax and case.facts.request.gpu)
    if not (installed or (is_required and case.on_mac)):
        return None
    is_given_up = any(map(_blames_plugin, findings))
    damaged = {name for finding in findings for name in finding.evidence.get("packages", ())}
    for each in _homes(case, base, findings, may_move=is_required):
        if not case.on_mac and (each.new_environment or not damaged.isdisjoint(installed)):
            return None  # only a Mac could install the plugin again
        successors = [name for name in successor_names(case, each.python) if name not in installed]
        if by_successor:
            wanted = [successors[:1]]
        elif is_given_up:
            return None
        else:
            wanted = [installed, successors[:1]] if installed else [[stack.JAX_METAL, *successors[:1]]]
        for names in filter(None, wanted):
            if jax := _with_one_of(case, each, names, findings):
                # A failure that was seen with these very releases is not cured by naming them again.
                is_futile = any(f.id in _RELEASE_FAULTS for f in findings) and _is_present(case, jax)
                return None if is_futile else replace(each, jax=jax)
    return None


def on_cpu(case: Case, base: Target, findings: Sequence[Finding]) -> Target | None:
    # What is wrong only for a plugin goes with the plugin.
    left = [f for f in findings if f.id not in ("jax-too-new", "macos-too-old")]
    for each in _homes(case, base, findings, may_move=True):
        if jax := _with_one_of(case, each, [None], left):
            return replace(each, jax=jax)
    return None


def _with_one_of(
    case: Case, base: Target, plugins: Sequence[str | None], findings: Sequence[Finding]
) -> JaxTarget | None:
    ids = {finding.id for finding in findings}
    name = plugins[0]
    is_there = name is None or [name] == [plugin.name for plugin in case.jax_plugins]
    # A plugin's floor under JAX shows as a conflict, and only the table can say what lifts it.
    may_stay = is_there and not ids & _RELEASE_FAULTS and not (name and "dependency-conflict" in ids)
    return (present(case, base, name) if may_stay else None) or nearest(case, base, plugins, ids)


def _is_present(case: Case, jax: JaxTarget) -> bool:
    return len(case.jax_plugins) == 1 and all(r.version == case.version(r.name) for r in jax.releases)


def _homes(case: Case, base: Target, findings: Sequence[Finding], may_move: bool) -> Iterator[Target]:
    """This environment, then new ones. Beside TensorFlow, that has already chosen the Python."""
    if not case.only_jax:
        yield base
        return
    leaves = must_leave(case, findings)
    if not leaves:
        yield base
    if leaves or may_move:

        def change(python: str) -> tuple[object, ...]:
            has_pin = nearest(case, replace(base, python=python), [stack.JAX_METAL], ()) is not None
            is_at_hand = python in case.facts.shell.pythons
            is_agreed = is_agreed_python(case, python)
            return not is_agreed, python != case.python, not has_pin, not is_at_hand, -Version(python).minor

        for python in sorted(pythons(case.compat, table_machine(case)), key=change):
            yield replace(base, python=python, new_environment=True)
