"""Works out which packages must go and come to reach the chosen releases, whatever the installer."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from packaging.specifiers import SpecifierSet

from tfdoctor.diagnose.install import is_member
from tfdoctor.diagnose.setups import Package, Setup
from tfdoctor.diagnose.setups.environment import EnvironmentSetup
from tfdoctor.diagnose.stack import Combination, PythonStack, Release
from tfdoctor.knowledge.ranges import allows, intersect, is_within, simplest, spelled
from tfdoctor.records.cures import Cure, MeetRequirements, Reinstall, Require, of_kind
from tfdoctor.records.packages import Distribution
from tfdoctor.records.project import PYTHON


@dataclass(frozen=True)
class Target:
    """Where a setup should end up."""

    python: str
    new_environment: bool
    picks: Mapping[PythonStack, Combination]
    spared: tuple[PythonStack, ...] = ()  # those that have no fault, and stay as they are

    @property
    def changed(self) -> dict[PythonStack, Combination]:
        return {stack: pick for stack, pick in self.picks.items() if stack not in self.spared}

    @property
    def bounded(self) -> list[str]:
        return list(dict.fromkeys(name for stack in self.picks for name in stack.bounded))

    def declared(self, setup: Setup, name: str) -> SpecifierSet:
        """The range of a package that an installer keeps to by itself."""
        ranges = SpecifierSet()
        for release in (release for pick in self.picks.values() for release in pick.releases):
            package = setup.packages.get(release.name)
            if release.build:
                ranges &= release.build.requires(name, self.python) or ""
            elif package:
                ranges &= setup.requirements(package).get(name, "")
        return ranges

    def works(self, setup: Setup, name: str) -> SpecifierSet:
        """The range of a package that the frameworks truly work with, and that the team allows."""
        numpy = None if self.new_environment else setup.packages.get("numpy", Package("numpy")).expected()
        if numpy and not allows(self.declared(setup, "numpy"), numpy):
            numpy = None  # the installer moves it
        ranges = setup.agreed(name)
        for stack, pick in self.picks.items():
            ranges &= stack.releases.true_range(setup, pick, name, numpy)
        return ranges

    def allowed(self, setup: Setup, name: str) -> SpecifierSet:
        return self.declared(setup, name) & self.works(setup, name)


@dataclass(frozen=True)
class Change:
    target: Target
    install: Mapping[str, SpecifierSet] = field(default_factory=dict)
    remove: tuple[str, ...] = ()
    corrupt: tuple[Distribution, ...] = ()  # records that an installer would stumble over
    # Packages that an installer moves unasked. A file that pins one must be given this range.
    implied: Mapping[str, SpecifierSet] = field(default_factory=dict)
    options: tuple[str, ...] = ()  # for pip or uv
    carried: tuple[str, ...] = ()  # the installer's words for packages from a folder or an address

    @property
    def requirements(self) -> tuple[str, ...]:
        return tuple(f"{name}{spelled(specifier)}" for name, specifier in self.install.items())

    def __bool__(self) -> bool:
        return bool(self.remove or self.install or self.corrupt)


def change_for(setup: Setup, target: Target, cures: Sequence[Cure]) -> Change:
    remove, corrupt = ((), ()) if target.new_environment else _removals(setup, target, cures)
    gone = {*remove, *(each.name for each in corrupt if each is setup.packages[each.name].distribution)}
    kept = {} if target.new_environment else {n: p for n, p in setup.packages.items() if n not in gone}
    required = {each.name: each for each in of_kind(Require, cures)}

    def stays(release: Release, pick: Combination) -> bool:
        package = kept.get(release.name)
        if pick.is_kept:
            is_upgraded = release.name in required and bool(required[release.name].options)
            return release.name not in gone and not is_upgraded and not target.new_environment
        # An open range in a file gives another release tomorrow.
        if not (package and package.version and package.is_pinned):
            return False
        is_other_build = package.demand is not None and package.version.local is not None  # as in +cuda12
        return package.may_be(release.pin) and not is_other_build

    moving = [r.name for pick in target.picks.values() for r in pick.releases if not stays(r, pick)]
    moves = any(r.name in moving for pick in target.picks.values() for r in pick.framework)
    others = _others(setup, target, kept, required)
    bounds, implied = _bounds(setup, target, kept, gone, required, moves)
    brought = {name for stack in target.picks for name in stack.releases.brought if not setup.agreed(name)}
    implied.update({name: others.pop(name) for name in brought & others.keys()} if moves else {})
    meet = of_kind(MeetRequirements, cures)
    needs_member = any(
        name in stack.members and not stack.is_plugin(name) for stack in target.picks for name in gone
    )
    if not (moving or others or bounds or meet or needs_member):
        return Change(target, remove=remove, corrupt=corrupt)
    install = {}
    # A framework is named even where it stays, or the installer could break it to suit another package.
    # A project's own file holds it already.
    for stack, pick in (target.changed if setup.manager.project else target.picks).items():
        for release in pick.releases if stack.releases.names_everything else pick.framework:
            if (
                release.version
                or release.name in (*moving, *required)
                or (meet and release is pick.framework[0])
            ):
                install[release.name] = release.pin
        if pick.plugin and pick.plugin.name in moving:
            install[pick.plugin.name] = pick.plugin.pin
    install.update({name: SpecifierSet(text) for each in meet if not moves for name, text in each.also})
    if any(stack.releases.names_everything for stack in target.picks):
        bounds = {**_true_bounds(setup, target), **bounds}
    options = next((each.options for each in required.values() if each.options), ())
    return Change(target, {**install, **others, **bounds}, remove, corrupt, implied, options)


def _removals(
    setup: Setup, target: Target, cures: Sequence[Cure]
) -> tuple[tuple[str, ...], tuple[Distribution, ...]]:
    """The names to uninstall, and the records to put aside."""
    reinstalls = of_kind(Reinstall, cures)
    names: list[str] = []
    for stack, pick in target.changed.items():
        names += stack.releases.leftovers(setup, pick, cures)
        names += [
            each.name for each in stack.plugins_in(setup) if not pick.plugin or each.name != pick.plugin.name
        ]
    damaged = sorted({name for each in reinstalls for name in each.names})
    if not isinstance(setup, EnvironmentSetup):
        return tuple(dict.fromkeys([*names, *damaged])), ()
    records, installed = {record for each in reinstalls for record in each.records}, setup.installed
    every = setup.facts.packages.distributions
    corrupt = [each for each in every if each.metadata in records and each.problem]
    unlisted = [each.name for each in corrupt if each is installed[each.name] and is_member(setup, each.name)]
    remove = [
        name for name in dict.fromkeys([*names, *damaged]) if name in installed and name not in unlisted
    ]
    # An uninstall takes one record of a name away, and an installer would then trust the other.
    seconds = (each for each in every if each.name in remove and each is not installed[each.name])
    corrupt += [
        each for each in seconds if each not in corrupt and each.folder == installed[each.name].folder
    ]
    return tuple(remove), tuple(corrupt)


def _others(
    setup: Setup, target: Target, kept: Mapping[str, Package], required: Mapping[str, Require]
) -> dict[str, SpecifierSet]:
    """Those to install that are neither a framework, a plugin, nor bounded by one."""
    wanted: dict[str, SpecifierSet] = {}
    for stack, pick in target.changed.items():
        wanted.update(stack.releases.followers(setup, pick, required))
    # A file that leaves an agreed package out is not at fault.
    agreed = sorted(setup.request.policy.versions) if isinstance(setup, EnvironmentSetup) else []
    taken = {PYTHON, *target.bounded, *(name for stack in target.picks for name in stack.own_packages)}
    in_step = {name for stack in target.picks for name in stack.releases.in_step if not setup.agreed(name)}
    in_step -= {name for name, cure in required.items() if cure.specifier}
    for name in (*agreed, *required):
        if name not in taken | in_step and not any(stack.is_plugin(name) for stack in setup.known_stacks):
            wanted[name] = setup.agreed(name) & (required[name].specifier if name in required else "")
    return {name: each for name, each in wanted.items() if not (name in kept and kept[name].may_be(each))}


def _bounds(
    setup: Setup,
    target: Target,
    kept: Mapping[str, Package],
    gone: Collection[str],
    required: Mapping[str, Require],
    moves: bool,
) -> tuple[dict[str, SpecifierSet], dict[str, SpecifierSet]]:
    """The ranges to name to an installer, and those that it keeps to by itself."""
    named, implied = {}, {}
    for name in target.bounded:
        declared, works, package = target.declared(setup, name), target.works(setup, name), kept.get(name)
        # What the frameworks need outweighs what another package's message asks for.
        if name in required and intersect(declared & works, asked := SpecifierSet(required[name].specifier)):
            works &= asked
        if package and not package.is_pinned and package.demand:
            ranges = package.demand.ranges
            if package.may_be(declared & works) and all(is_within(each & declared, works) for each in ranges):
                continue
        elif (
            package and package.version and allows(declared & works, package.version) and name not in required
        ):
            continue
        if name in setup.packages:
            implied[name] = _plain(declared & works)
        if moves and not is_within(declared, works):
            named[name] = simplest(works)
        elif not moves and (name in required or name in gone or (package and not package.may_be(works))):
            named[name] = (
                _plain(declared & works) if is_within(declared, works) or declared else simplest(works)
            )
    return named, implied


def _true_bounds(setup: Setup, target: Target) -> dict[str, SpecifierSet]:
    works = {name: target.works(setup, name) for name in target.bounded}
    return {n: simplest(each) for n, each in works.items() if not is_within(target.declared(setup, n), each)}


def _plain(specifier: SpecifierSet) -> SpecifierSet:
    """Less a long list of single releases to avoid, which the framework's own requirement still holds."""
    exclusions = [clause for clause in simplest(specifier) if clause.operator == "!="]
    clauses = [
        str(clause) for clause in simplest(specifier) if len(exclusions) < 3 or clause not in exclusions
    ]
    return SpecifierSet(",".join(clauses))


def broken_by(setup: Setup, change: Change) -> tuple[str, ...]:
    """The requirements of other packages that hold now, and won't after the change."""
    target = change.target
    if target.new_environment or not change.install:
        return ()
    after = {name: target.allowed(setup, name) & change.install.get(name, "") for name in target.bounded}
    moving = {*change.remove, *change.install, *after}
    for stack, pick in target.picks.items():
        after.update(dict.fromkeys(stack.aliases, pick.framework[0].pin))
        after.update({release.name: release.pin for release in pick.framework})
        # The installer moves a framework's own requirements with it.
        framework = stack.framework(setup)
        moving.update(stack.frameworks, setup.requirements(framework) if framework else ())
    broken = []
    for package in (each for each in setup.packages.values() if each.name not in moving):
        for name, wanted in setup.requirements(package).items():
            now = setup.provider(name) if name in after else None
            if now and now.version and allows(wanted, now.version) and not intersect(after[name], wanted):
                broken.append(f"{package} needs {name}{spelled(wanted)}")
    return tuple(sorted(broken))
