"""Puts the cure that a probe found into its finding, ready to paste."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from tfdoctor.diagnose.case import Case
from tfdoctor.knowledge.code_changes import CODE_CHANGES, CodeChange
from tfdoctor.knowledge.workarounds import WORKAROUNDS, Workaround
from tfdoctor.plan.planner import cpu_recipe
from tfdoctor.records.report import Finding, Fix
from tfdoctor.render.shell import set_variable

_SHOWN = "A run here showed that this cures it"
_SPOILS_TRAINING = ("loss-diverges", "random-repeats")


def with_cure(case: Case, finding: Finding, changes: Mapping[str, CodeChange] = CODE_CHANGES) -> Finding:
    evidence = finding.evidence
    # The dropped activation has the same remedy as in `check`.
    if not evidence.get("tried") or finding.id == "activation-dropped":
        return finding
    cure = evidence["cured_by"]
    if cure is None:
        return _without_plugin(case, replace(finding, evidence={**evidence, "plugin_to_blame": True}))
    fix = _setting(case, WORKAROUNDS[cure]) if cure in WORKAROUNDS else _changes(finding, cure, changes)
    if finding.id in _SPOILS_TRAINING:
        fix = replace(fix, summary=f"Distrust what was trained on this GPU. {fix.summary}")
    return replace(finding, fix=fix)


def _without_plugin(case: Case, finding: Finding) -> Finding:
    """For an error, the report's plan removes the plugin. For a warning, that is the user's choice."""
    recipe = cpu_recipe(case, [replace(finding, severity="error")]) if case.plugin_packages else None
    summary = "No workaround cured it here. If it affects your work, remove the plugin and use the CPU."
    return replace(finding, fix=Fix(summary, recipe.plan.commands if recipe else ()))


def _setting(case: Case, workaround: Workaround) -> Fix:
    if workaround.variables:
        commands = tuple(set_variable(case.facts.shell, *pair) for pair in workaround.variables.items())
        return Fix(f"{_SHOWN}. Add it to your shell's start-up file too.", commands)
    return Fix(f"{_SHOWN}. Put this line straight after `import tensorflow as tf`.", code=workaround.code)


def _changes(finding: Finding, cure: str, changes: Mapping[str, CodeChange]) -> Fix:
    """Each form of a fault can have a change of its own. The last is the one that needs a line of code."""
    needed = set(finding.evidence["cures"].values())
    advice = " ".join(change.advice for change in changes.values() if change.name in needed)
    return Fix(f"{_SHOWN}. {advice}", code=changes[cure].code)
