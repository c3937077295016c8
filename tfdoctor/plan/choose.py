"""Meets all the cures with one change, so that curing one fault does not cause the next."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.diagnose.setups import Package, Setup
from tfdoctor.diagnose.setups.environment import EnvironmentSetup
from tfdoctor.diagnose.stack import Combination, PythonStack, Release
from tfdoctor.knowledge.compat import covers
from tfdoctor.knowledge.ranges import allows, intersect
from tfdoctor.plan.change import Change, Target, change_for
from tfdoctor.records.cures import (
    AddPlugin,
    Avoid,
    Cure,
    DropPlugin,
    FitPlugin,
    NewEnvironment,
    Reinstall,
    ReplaceFramework,
    Require,
    StartupFile,
    changes_packages,
    of_kind,
)
from tfdoctor.records.project import PYTHON
from tfdoctor.records.report import Finding

# Each stack on the GPU where it can be; the stacks at fault on the CPU; or on a successor to Apple's plugin.
Route = Literal["gpu", "cpu", "successor"]


def package_cures(finding: Finding) -> list[Cure]:
    """A note needs no action, and only an error is worth the GPU."""
    cures = [cure for cure in finding.cures if changes_packages(cure) and finding.severity != "info"]
    return [cure for cure in cures if finding.severity == "error" or not isinstance(cure, DropPlugin)]


def stack_of(setup: Setup, finding: Finding) -> PythonStack:
    damaged = {name for cure in of_kind(Reinstall, finding.cures) for name in cure.names}
    for stack in setup.stacks:
        if finding.stack == stack.name or (
            finding.stack is None and damaged and damaged <= {*stack.own_packages}
        ):
            return stack
    return setup.stacks[0]


def choose(
    setup: Setup, findings: Sequence[Finding], route: Route, may_add_plugin: bool = True
) -> Change | None:
    """None where that route cures nothing, or no releases are known to work."""
    cures: dict[PythonStack, list[Cure]] = {stack: [] for stack in setup.stacks}
    for finding in findings:
        cures[stack_of(setup, finding)] += package_cures(finding)
        if route == "cpu":
            cures[stack_of(setup, finding)] += [DropPlugin() for _ in of_kind(StartupFile, finding.cures)]
    if setup.request.before_install:
        cures[setup.stacks[0]].append(ReplaceFramework(offers_plugin=True))
    needs = [
        _Need(setup, stack, own, route, may_add_plugin)
        for stack, own in cures.items()
        if own or not stack.why_unused(setup)
    ]
    every = [cure for own in cures.values() for cure in own]
    is_locked = isinstance(setup, EnvironmentSetup) and not setup.interpreter.may_change
    target = _target(setup, needs, route, leaves=is_locked or bool(of_kind(NewEnvironment, every)))
    change = change_for(setup, target, every) if target else None
    if target and change and (_reaches_outside(setup, change) or _loads_shared_plugin(setup, target)):
        elsewhere = _target(setup, needs, route, leaves=True) if _has_shared_plugin(setup) else None
        return change_for(setup, elsewhere or replace(target, new_environment=True, spared=()), every)
    return change


def _has_shared_plugin(setup: Setup) -> bool:
    """One in the user's or Homebrew's site-packages, which every venv of this Python would load."""
    if not isinstance(setup, EnvironmentSetup):
        return False
    interpreter = setup.interpreter
    shared = [each for each in interpreter.scheme_folders if not each.startswith(interpreter.prefix)]
    packages = setup.facts.packages
    return bool(packages.unloaded_plugins) or any(p.path.startswith(tuple(shared)) for p in packages.plugins)


def _loads_shared_plugin(setup: Setup, target: Target) -> bool:
    """Whether the next framework may load a plugin from outside this venv. A project keeps its Python."""
    if not isinstance(setup, EnvironmentSetup) or target.new_environment or setup.manager.project:
        return False
    return bool(setup.facts.packages.unloaded_plugins) and any(
        stack.loads_every_plugin and not pick.is_kept for stack, pick in target.changed.items()
    )


def _target(setup: Setup, needs: Sequence[_Need], route: Route, leaves: bool) -> Target | None:
    """The first stack chooses the Python, and the others fit in with it."""
    target: Target | None = None
    for need in needs:
        if target and target.new_environment and not (need.cures or setup.complete):
            continue  # too little is known of it to install it again
        target = need.met(target, leaves, on_gpu=True) or need.met(target, leaves, on_gpu=False) or target
    if target is None or route == "cpu":
        return target
    at_fault = [need.stack for need in needs if need.cures and need.stack in target.picks]
    return target if any(target.picks[stack].plugin for stack in at_fault) else None


def _reaches_outside(setup: Setup, change: Change) -> bool:
    """A venv that sees its base's packages can hide one with its own, but not remove it or hide a plugin."""
    if not isinstance(setup, EnvironmentSetup) or setup.interpreter.kind != "venv":
        return False
    plugins = [
        name
        for name in change.install
        for stack in setup.stacks
        if stack.loads_every_plugin and stack.is_plugin(name)
    ]
    folders = [setup.installed[name].folder for name in (*change.remove, *plugins) if name in setup.installed]
    return not change.target.new_environment and any(
        not each.startswith(setup.interpreter.prefix) for each in folders
    )


class _Need(NamedTuple):
    """What one stack's faults call for."""

    setup: Setup
    stack: PythonStack
    cures: Sequence[Cure]
    route: Route
    may_add_plugin: bool

    def has(self, *kinds: type[Cure]) -> bool:
        return any(isinstance(cure, kinds) for cure in self.cures)

    def met(self, others: Target | None, leaves: bool, on_gpu: bool) -> Target | None:
        """`others` with this stack added: as it is where it can stay, or else the nearest that works."""
        setup = self.setup
        leaves = others.new_environment if others else leaves
        if on_gpu and not self._wants_gpu(leaves):
            return None
        kept = None if leaves else self._kept(on_gpu)
        if kept and (target := self._beside(others, kept, setup.python, False)):
            is_spared = not self.cures and bool(kept.plugin) == bool(self.stack.plugins_in(setup))
            return replace(target, spared=(*target.spared, self.stack)) if is_spared else target
        known = self.stack.releases.pythons(setup.mac or "arm64")
        homes = [([others.python], leaves)] if others else [] if leaves else [(list(setup.pythons), False)]
        is_worth_moving = (
            self.stack.releases.plugin_is_usual or self.has(AddPlugin, ReplaceFramework) or not on_gpu
        )
        may_move = not others and (leaves or (is_worth_moving and self.route != "successor"))
        for pythons, is_new in [*homes, *([(known, True)] if may_move else [])]:
            for python, combination in self._ranked(pythons, on_gpu, is_new):
                if target := self._beside(others, combination, python, is_new):
                    return None if self._is_futile(target, combination) else target
        return None if on_gpu else self._left_to_installer(others, leaves, known)

    def _wants_gpu(self, leaves: bool) -> bool:
        setup, stack = self.setup, self.stack
        if self.route == "cpu" and (self.cures or leaves or setup.request.cpu or len(setup.stacks) == 1):
            return False
        if not self.cures and not leaves:
            return bool(stack.plugins_in(setup))
        # A plugin that misbehaves is given up, unless other releases were needed anyway.
        is_given_up = self.has(DropPlugin) and not self.has(FitPlugin, Avoid) and self.route != "successor"
        if is_given_up or (setup.on_mac and setup.metal_gpu is False):
            return False
        is_required = setup.request.gpu and (stack is setup.stacks[0] or self.has(AddPlugin))
        is_offered = (
            self.has(AddPlugin)
            or any(cure.offers_plugin for cure in of_kind(ReplaceFramework, self.cures))
            or (self.has(NewEnvironment) and stack.releases.plugin_is_usual)
        )
        return (
            bool(stack.plugins_in(setup))
            or is_required
            or (is_offered and self.may_add_plugin and not setup.chose_cpu)
        )

    def _kept(self, on_gpu: bool) -> Combination | None:
        setup, releases, plugins = self.setup, self.stack.releases, self.stack.plugins_in(self.setup)
        framework = releases.present(setup)
        upgrades = {cure.name: cure.specifier for cure in of_kind(Require, self.cures) if cure.options}
        if any(release.name in upgrades for release in framework):
            framework = tuple(
                Release(r.name, None, within=SpecifierSet(upgrades.get(r.name, ""))) for r in framework
            )
        plugin = Release(plugins[0].name, plugins[0].version) if plugins and on_gpu else None
        kept = Combination(framework, plugin, is_kept=True)
        if self.has(ReplaceFramework, Avoid) or (self.cures and not self._is_agreed(kept)):
            return None
        if not on_gpu or not self.cures:
            return kept
        is_sound = not self.has(FitPlugin) and (not setup.on_mac or releases.is_trusted(setup))
        if self.route == "successor" and self._plugins(setup.python) != [[each.name for each in plugins]]:
            return None
        return kept if len(plugins) == 1 and is_sound and self._can_have(kept, False) else None

    def _plugins(self, python: str) -> list[list[str]]:
        platform = self.setup.platform._replace(python=python)
        return self.stack.releases.plugin_choices(self.setup, platform, self.route == "successor")

    def _ranked(self, pythons: Sequence[str], on_gpu: bool, is_new: bool) -> list[tuple[str, Combination]]:
        setup, releases = self.setup, self.stack.releases
        demand = (self.stack.framework(setup) or Package("")).demand
        found = []
        for python in pythons:
            groups: Sequence[Sequence[str | None]] = self._plugins(python) if on_gpu else [[None]]
            for preference, plugin in ((place, name) for place, group in enumerate(groups) for name in group):
                for each in releases.working(setup.platform._replace(python=python), plugin):
                    if self._is_avoided(each) or not self._can_have(each, is_new):
                        continue
                    rank = (
                        not is_agreed_python(setup, python),
                        not self._is_agreed(each),
                        is_new and python == setup.python and _has_shared_plugin(setup),
                        (not on_gpu or self.route == "successor") and python not in setup.pythons,
                        preference,
                        releases.obstacles(setup, each),
                        bool(demand and each.version and not demand.allows(each.version)),
                        releases.distance(setup, each, self.cures),
                        python != setup.python,
                        python not in setup.shell.pythons,
                        -Version(python).minor,
                    )
                    found.append((rank, python, each))
        return [(python, each) for _, python, each in sorted(found, key=lambda option: option[0])]

    def _is_avoided(self, combination: Combination) -> bool:
        return any(
            release.version and covers(SpecifierSet(cure.specifier), release.version)
            for cure in of_kind(Avoid, self.cures)
            for release in combination.releases
            if cure.name in self._names(release)
        )

    def _is_agreed(self, combination: Combination) -> bool:
        return all(
            allows(self.setup.agreed(name), release.version)
            for release in combination.releases
            if release.version
            for name in self._names(release)
        )

    def _names(self, release: Release) -> set[str]:
        """The stack's own name stands for whichever distribution holds its code."""
        return {release.name, self.stack.name} if release.name in self.stack.aliases else {release.name}

    def _can_have(self, combination: Combination, is_new: bool) -> bool:
        """Only a Mac can install a plugin. Elsewhere, one can only stay."""
        plugin = combination.plugin
        if self.setup.on_mac or plugin is None:
            return True
        is_damaged = any(plugin.name in cure.names for cure in of_kind(Reinstall, self.cures))
        return not is_new and not is_damaged and plugin.version == self.setup.version(plugin.name)

    def _beside(
        self, others: Target | None, combination: Combination, python: str, is_new: bool
    ) -> Target | None:
        """None where it and the other stacks can't share their packages."""
        if others is None:
            return Target(python, is_new, {self.stack: combination})
        target = replace(others, picks={**others.picks, self.stack: combination})
        ranges = (target.allowed(self.setup, name) for name in self.stack.bounded if name in others.bounded)
        return target if all(intersect(each, each) for each in ranges) else None

    def _is_futile(self, target: Target, combination: Combination) -> bool:
        """A failure that was seen with these very releases is not cured by naming them again."""
        setup = self.setup
        if not (isinstance(setup, EnvironmentSetup) and combination.plugin and self.has(FitPlugin)):
            return False
        is_present = all(release.version == setup.version(release.name) for release in combination.releases)
        is_mended = target.new_environment or self.has(Reinstall) or len(self.stack.plugins_in(setup)) > 1
        return is_present and not is_mended

    def _left_to_installer(self, others: Target | None, leaves: bool, known: Sequence[str]) -> Target | None:
        """For a machine whose releases the table does not list."""
        setup = self.setup
        if self.stack.releases.working(setup.platform._replace(python=known[-1]), None):
            return None
        framework = []
        for release in self.stack.releases.present(setup):
            agreed = setup.agreed(self.stack.name)
            is_agreed = release.version and allows(agreed, release.version)
            framework.append(release if is_agreed else Release(release.name, None, within=agreed))
        pythons = sorted(known, key=lambda python: (is_agreed_python(setup, python), Version(python)))
        python = setup.python if not leaves or is_agreed_python(setup, setup.python) else pythons[-1]
        return self._beside(others, Combination(tuple(framework)), python, leaves)


def is_agreed_python(setup: Setup, python: str) -> bool:
    return intersect(setup.agreed(PYTHON), SpecifierSet(f"=={python}.*"))
