"""A change, as the commands of a uv or Poetry project, whose next sync would undo a pip fix.

The new pins carry a marker for machines like this one, and the old requirements stay for all others.
"""

from __future__ import annotations

import os
from collections.abc import Iterator

from packaging.markers import Marker
from packaging.requirements import Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

from tfdoctor.diagnose.case import Case
from tfdoctor.knowledge.ranges import intersect, spelled
from tfdoctor.plan.change import Change
from tfdoctor.plan.command import Command, edit, install, move, trial
from tfdoctor.plan.installers import put_aside, uninstall, uv_platform
from tfdoctor.plan.new_environment import python_at_hand, uv_python_request
from tfdoctor.plan.releases import Target
from tfdoctor.records import stack
from tfdoctor.records.machine import ProjectRequirement
from tfdoctor.render.shell import short_path

Section = tuple[str, ...]  # the options that name a group or an extra


def project_tool(case: Case) -> tuple[str, ...]:
    folder = short_path(case.facts.shell, case.facts.manager.project or case.facts.shell.folder)
    program = "uv" if case.facts.manager.tool == "uv-project" else "poetry"
    return (program,) if folder == "." else (program, "--project", folder)


def pins_for(case: Case, target: Target, change: Change) -> dict[str, str]:
    # Both halves of the pair are pinned, or the next lock could move one of them alone.
    halves = () if target.spares_tensorflow else (target.tensorflow, target.plugin)
    pair = {release.name: release.pin for release in halves if release}
    wanted = {**pair, **change.install} if change.install else {}
    pins = {}
    for name, specifier in wanted.items():
        old = [
            r for r in case.facts.manager.project_requirements if _name(r) == name and _applies_here(case, r)
        ]
        extras = ",".join(
            sorted({extra for requirement in old for extra in Requirement(requirement.text).extras})
        )
        pins[name] = f"{name}{f'[{extras}]' if extras else ''}{spelled(specifier)}; {_markers(case)[0]}"
        if name in stack.JAX_MEMBERS and (floor := _jax_python_floor(case, target)):
            pins[name] += f' and python_version >= "{floor}"'
    return pins


def _jax_python_floor(case: Case, target: Target) -> str | None:
    """A lock must hold for every Python that the project allows, and JAX drops old ones early."""
    builds = [release.build for release in target.jax.releases if release.build] if target.jax else []
    floor = max((build.pythons[0] for build in builds), key=Version, default=None)
    try:
        allowed = SpecifierSet(case.facts.manager.project_pythons or "")
    except InvalidSpecifier:
        return floor
    return floor if floor and intersect(allowed, SpecifierSet(f"<{floor}")) else None


def needing_a_hand(case: Case, target: Target, change: Change) -> list[str]:
    """The entries that the plan must change, but whose source or conditions the tool would lose."""
    manager = case.facts.manager
    by_url = [_name(r) for r in manager.project_requirements if Requirement(r.text).url]
    touched = {*change.remove, *pins_for(case, target, change)}
    # The plugin's own entry is replaced whole, since no other platform can use it.
    return sorted(touched.intersection((*manager.unrewritable, *by_url)) - {stack.PLUGIN, *stack.JAX_PLUGINS})


def change_project(case: Case, target: Target, change: Change) -> Iterator[Command]:
    pins = pins_for(case, target, change)
    old = [r for r in case.facts.manager.project_requirements if _name(r) in (*change.remove, *pins)]
    yield from _allow_python(case, target.python)
    write = _with_uv if case.facts.manager.tool == "uv-project" else _with_poetry
    yield from write(case, target, change, old, pins)


def _allow_python(case: Case, python: str) -> Iterator[Command]:
    """`uv init` sets the floor at the newest Python. Neither tool has a command that lowers it."""
    manager = case.facts.manager
    try:
        allowed = SpecifierSet(manager.project_pythons or "")
    except InvalidSpecifier:
        return
    if intersect(allowed, SpecifierSet(f"=={python}.*")):
        return
    caps = [str(c) for c in allowed if c.operator in ("<", "<=") and c.contains(python)]
    path = short_path(case.facts.shell, f"{manager.project}/pyproject.toml")
    line = f'requires-python = "{",".join([f">={python}", *caps])}"'
    yield edit("perl", "-pi", "-e", f"s/^\\s*requires-python\\s*=[^\\r\\n]*/{line}/", path)


def _old_environment_aside(case: Case) -> Iterator[Command]:
    """The tool would delete it, with whatever the user keeps there."""
    shell, manager, prefix = case.facts.shell, case.facts.manager, case.facts.interpreter.prefix
    if replaces_environment(case):
        yield move(short_path(shell, prefix), short_path(shell, manager.spare_prefix))


def replaces_environment(case: Case) -> bool:
    """Poetry keeps one environment for each Python in its cache, but only one in the project."""
    manager = case.facts.manager
    return manager.tool == "uv-project" or os.path.dirname(case.facts.interpreter.prefix) == manager.project


def _with_uv(
    case: Case, target: Target, change: Change, old: list[ProjectRequirement], pins: dict[str, str]
) -> Iterator[Command]:
    uv = project_tool(case)
    if target.new_environment:
        yield edit(*uv, "python", "pin", target.python)
    # --frozen leaves the lock alone until the project is whole again, so other platforms keep their versions.
    for section, requirements in _by_section(old).items():
        yield edit(*uv, "remove", "--frozen", *section, *dict.fromkeys(map(_name, requirements)))
    additions = {
        section: list(filter(None, (_for_others(case, requirement) for requirement in requirements)))
        for section, requirements in _by_section(old).items()
    }
    # A pin goes where the plugin is, so that one who leaves that extra out is not held back.
    homes = {_name(requirement): _section(requirement) for requirement in reversed(old)}
    anchors = (*stack.JAX_PLUGINS, "jax") if target.spares_tensorflow else (stack.PLUGIN, *stack.TENSORFLOWS)
    default = next((homes[name] for name in anchors if name in homes), ())
    for name, pin in pins.items():
        additions.setdefault(homes.get(name, default), []).append(pin)
    for section, texts in additions.items():
        if texts:
            yield edit(*uv, "add", "--frozen", *section, *texts)
    yield edit(*uv, "lock")
    selected = ["--extra" if word == "--optional" else word for section in additions for word in section]
    sync = (*uv, "sync", "--inexact", *selected, *uv_platform(case))
    if target.new_environment:
        # Not in .python-version, which colleagues on other systems share.
        sync += ("--python", uv_python_request(case, target.python))
    yield trial(*sync, "--dry-run")
    if target.new_environment:
        yield from _old_environment_aside(case)
    else:
        yield from put_aside(case, change)
        yield from uninstall(case, change.remove)
    yield install(*sync)


def _with_poetry(
    case: Case, target: Target, change: Change, old: list[ProjectRequirement], pins: dict[str, str]
) -> Iterator[Command]:
    """`poetry add` keeps one entry for a name in each group, so the pins go into a group of their own."""
    poetry = project_tool(case)
    group = "apple-silicon" if case.mac == "arm64" else "tfdoctor"
    dropped = []
    for section, requirements in _by_section([r for r in old if _applies_here(case, r)]).items():
        narrowed = {_name(requirement): _for_others(case, requirement) for requirement in requirements}
        if texts := list(filter(None, narrowed.values())):
            yield edit(*poetry, "add", "--lock", *section, *texts)
        names = [name for name, text in narrowed.items() if text is None]
        if names := [name for name in names if section != ("--group", group) or name not in pins]:
            dropped.append(
                edit(*poetry, "remove", "--lock", *(section if "--group" in section else ()), *names)
            )
    yield from dropped
    if pins:
        yield edit(*poetry, "add", "--lock", "--group", group, *pins.values())
    if target.new_environment:
        yield from _old_environment_aside(case)
        yield install(*poetry, "env", "use", python_at_hand(case, target.python) or target.python)
    else:
        yield trial(*poetry, "install", "--no-root", "--dry-run")
        yield from put_aside(case, change)
        yield from uninstall(case, change.remove)
    yield install(*poetry, "install", "--no-root")


def _name(requirement: ProjectRequirement) -> str:
    return canonicalize_name(Requirement(requirement.text).name)


def _section(requirement: ProjectRequirement) -> Section:
    if requirement.group:
        return "--group", requirement.group
    return ("--optional", requirement.extra) if requirement.extra else ()


def _by_section(requirements: list[ProjectRequirement]) -> dict[Section, list[ProjectRequirement]]:
    return {
        s: [r for r in requirements if _section(r) == s] for s in dict.fromkeys(map(_section, requirements))
    }


def _markers(case: Case) -> tuple[str, str]:
    """For machines like this one, and for all others."""
    system = case.marker_environment["sys_platform"]
    machine = case.mac or case.marker_environment["platform_machine"]
    here = f'sys_platform == "{system}" and platform_machine == "{machine}"'
    return here, f'sys_platform != "{system}" or platform_machine != "{machine}"'


def _applies_here(case: Case, requirement: ProjectRequirement) -> bool:
    marker = Requirement(requirement.text).marker
    machine = {"platform_machine": case.mac} if case.mac else {}
    return marker is None or marker.evaluate({**case.marker_environment, **machine})


def _for_others(case: Case, old: ProjectRequirement) -> str | None:
    """The old requirement, as it stays for other platforms. None if none of them can use it."""
    if not _applies_here(case, old):
        return old.text
    requirement = Requirement(old.text)
    here, others = _markers(case)
    is_ours = str(requirement.marker).partition(" and python_version")[0] == str(Marker(here))
    if is_ours or _name(old) in (stack.PLUGIN, "tensorflow-macos", *stack.JAX_PLUGINS):
        return None
    requirement.marker = Marker(f"({requirement.marker}) and ({others})" if requirement.marker else others)
    return str(requirement)
