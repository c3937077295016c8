"""A target, as a plan in words and commands."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tfdoctor.diagnose.case import Case
from tfdoctor.plan.change import Change, broken_by, change_for
from tfdoctor.plan.command import Command
from tfdoctor.plan.installers import change_in_place
from tfdoctor.plan.new_environment import activation, make_environment
from tfdoctor.plan.projects import change_project, needing_a_hand, pins_for, replaces_environment
from tfdoctor.plan.releases import Target
from tfdoctor.plan.summaries import summary
from tfdoctor.plan.target import shell_comes_first
from tfdoctor.records import stack
from tfdoctor.records.report import Finding, Plan
from tfdoctor.render.shell import command_line, short_path


@dataclass(frozen=True)
class Recipe:
    """A plan, with what `apply` needs to carry it out."""

    plan: Plan
    change: Change
    commands: tuple[Command, ...]
    by_hand: bool = False  # no command can do it: the notes say what to write


def recipe_for(case: Case, target: Target, findings: Sequence[Finding]) -> Recipe | None:
    change = _change(case, target, findings)
    if not change:
        return None
    if shell_comes_first(case):
        return None
    if _reaches_outside(case, change):
        target = replace(target, new_environment=True, spares_tensorflow=case.only_jax)
        change = _change(case, target, findings)
    by_hand = needing_a_hand(case, target, change) if case.facts.manager.project else []
    commands = () if by_hand else tuple(_commands(case, target, change))
    needs_plugin = {"plugin-missing", *(() if case.plugin else ("gpu-not-found", "python-unsupported"))}
    notes = (
        (_by_hand_note(case, target, change, by_hand),) if by_hand else _new_environment_notes(case, target)
    )
    plan = Plan(
        summary=summary(case, target, change, is_repair=bool(findings)),
        commands=tuple(command_line(case.facts.shell, c.words) for c in commands if c.kind != "trial"),
        install=change.requirements,
        remove=change.remove,
        python=target.python if target.new_environment else None,
        cures=tuple(
            dict.fromkeys(
                f.id
                for f in findings
                if target.plugin or f.id not in needs_plugin or f.evidence.get("framework")
            )
        ),
        breaks=broken_by(case, target, change),
        notes=notes,
    )
    return Recipe(plan, change, commands, bool(by_hand))


def _change(case: Case, target: Target, findings: Sequence[Finding]) -> Change:
    change = change_for(case, target, findings)
    if target.jax is None:
        return change
    from tfdoctor.plan.jax.change import with_jax

    return with_jax(case, target, target.jax, change, findings)


def _reaches_outside(case: Case, change: Change) -> bool:
    """A venv that sees its base's packages can hide one with its own, but not remove it or hide a plugin."""
    interpreter = case.facts.interpreter
    names = [*change.remove, *filter(stack.may_be_plugin, change.install)]
    folders = [case.installed[name].folder for name in names if name in case.installed]
    return interpreter.kind == "venv" and any(not folder.startswith(interpreter.prefix) for folder in folders)


def _by_hand_note(case: Case, target: Target, change: Change, names: list[str]) -> str:
    pins = [f"`{pin}`" for pin in pins_for(case, target, change).values()]
    edits = [f"drop {name}" for name in change.remove if name not in change.install]
    edits += [f"require {', '.join(pins)}"] if pins else []
    return (
        f"pyproject.toml gives {names[0]} a source or a condition that the tool's commands would lose. "
        f"Edit it by hand to {' and '.join(edits)}, then lock and install."
    )


def _new_environment_notes(case: Case, target: Target) -> tuple[str, ...]:
    shell, manager = case.facts.shell, case.facts.manager
    if not target.new_environment or (manager.project and not replaces_environment(case)):
        return ()
    if manager.project:
        return (f"The old one is kept as {short_path(shell, manager.spare_prefix)}.",)
    activate = command_line(shell, activation(case, target.python))
    return (f"The old one stays as it is. Switch with `{activate}`, and install your other packages there.",)


def _commands(case: Case, target: Target, change: Change) -> Iterator[Command]:
    if case.facts.manager.project:
        return change_project(case, target, change)
    if target.new_environment:
        return make_environment(case, target.python, change.requirements)
    return change_in_place(case, change)
