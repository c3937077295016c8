"""Completes a plan: uv resolves it together with the user's other packages, before anything changes."""

from __future__ import annotations

import ast
import email
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from packaging.specifiers import SpecifierSet

from tfdoctor.apply import commands, journal
from tfdoctor.apply.commands import CommandError
from tfdoctor.apply.compiling import Pins, compiled
from tfdoctor.diagnose.setups import Unmet
from tfdoctor.diagnose.setups.environment import EnvironmentSetup, installed_package
from tfdoctor.gather.environment.ownership import metadata_text
from tfdoctor.gather.secrets import scrub_urls
from tfdoctor.knowledge.ranges import allows, spelled
from tfdoctor.plan.change import Change
from tfdoctor.plan.installers.in_place import install
from tfdoctor.plan.recipes import Recipe, with_change
from tfdoctor.records.errors import DoctorError
from tfdoctor.records.packages import Distribution

# A new environment has its own, or does without.
_TOOLS = ("pip", "setuptools", "wheel")
_PIP_SOURCES = ("index-url", "extra-index-url", "find-links", "constraint")


def requirements_in(setup: EnvironmentSetup) -> list[Unmet]:
    """All that the installed packages ask for. The facts hold only what concerns the stacks."""
    found = []
    for distribution in setup.installed.values():
        metadata = email.message_from_string(metadata_text(distribution, "METADATA").partition("\n\n")[0])
        package = installed_package(replace(distribution, requires=(*metadata.get_all("Requires-Dist", ()),)))
        found += [Unmet(package, name, wanted) for name, wanted in setup.requirements(package).items()]
    return found


def conflicts_in(setup: EnvironmentSetup) -> dict[tuple[str, str], Unmet]:
    """What `pip check` would find, by who asks for what. A project's own package is left to its lock."""
    return {
        (each.asker.name, each.name): each
        for each in requirements_in(setup)
        if not ((found := setup.packages.get(each.name)) and found.may_be(each.wanted))
        and not (setup.manager.project and journal.saved(setup.installed[each.asker.name]).editable)
    }


def made_whole(setup: EnvironmentSetup, recipe: Recipe) -> Recipe:
    """Raises DoctorError where a package is in the way. A project's own tool does this as it locks."""
    change = recipe.change
    if not (change and change.install) or setup.manager.project:
        return recipe
    resolver = _Resolver(setup, change)
    pins = resolver.resolve(())
    if pins is None:
        return recipe  # the installer's own trial says why, or it reaches an index that uv can't
    whole = resolver.carried(pins) if change.target.new_environment else resolver.in_place(pins)
    recipe = with_change(setup, recipe, whole, resolver.notes)
    return replace(recipe, plan=replace(recipe.plan, commands=tuple(map(scrub_urls, recipe.plan.commands))))


class _Resolver:
    def __init__(self, setup: EnvironmentSetup, change: Change) -> None:
        self.notes: list[str] = []
        self._setup, self._change = setup, change
        self._sources = list(_pip_sources(setup))
        self._saved = journal.packages_of(setup)
        self._requirements = requirements_in(setup)
        # A package that asks for the framework by another of its names must get the same release.
        self._aliases = {
            name: pick.framework[0].pin
            for stack, pick in change.target.picks.items()
            for name in stack.aliases
        }

    def resolve(self, more: Sequence[str]) -> Pins | None:
        """The releases for the change and `more`, each as it is installed where it can be."""
        return self._compile([*self._change.requirements, *more])

    def _compile(self, requirements: Sequence[str]) -> Pins | None:
        setup, target = self._setup, self._change.target
        known = {name: version for name in self._saved if (version := setup.version(name))}
        # A release that must be compiled first is seldom the one to take.
        options = [f"--only-binary={name}" for name in known if _is_native(setup.installed[name])]
        platform = setup.platform._replace(python=target.python) if target.new_environment else setup.platform
        limits = [f"{name}{pin}" for name, pin in self._aliases.items()]
        try:
            return compiled(
                requirements,
                platform,
                sources=self._sources,
                constraints=limits,
                preferred=known,
                options=options,
            )
        except CommandError:
            return None

    def _movable(self, name: str) -> str:
        """Never to an older major version: tensorflowjs 4 would fall back to 3 unnoticed."""
        version = self._setup.version(name)
        return f"{name}>={version.major}.dev0" if version and version.major and not version.epoch else name

    def _needs_of(self, name: str) -> dict[str, SpecifierSet]:
        """Those that are met now. The rest are not this fix's doing."""
        packages = self._setup.packages
        return {
            each.name: each.wanted
            for each in self._requirements
            if each.asker.name == name and each.name in packages and packages[each.name].may_be(each.wanted)
        }

    def _first_broken(self, pins: Pins) -> Unmet | None:
        """A requirement that holds now and would not then, of a package that the resolution does not have."""
        gone = self._aliases.keys() & self._change.remove
        for each in self._requirements:
            is_broken = not allows(each.wanted, pins[each.name]) if each.name in pins else each.name in gone
            stays = each.asker.name not in (*pins, *self._change.remove)
            if is_broken and stays and each.name in self._needs_of(each.asker.name):
                return each
        return None

    def in_place(self, pins: Pins) -> Change:
        """Each package that the change would break joins the resolution: free to move, or else as it is."""
        lines: list[str] = []
        named = []
        while broken := self._first_broken(pins):
            asker = broken.asker.name
            saved = self._saved.get(asker)
            ways = {asker: self._movable(asker)} if saved and not (saved.url or saved.by_conda) else {}
            ways[broken.name] = f"{broken.name}{broken.wanted}"
            for name, line in ways.items():
                if found := self.resolve([*lines, line]):
                    pins = found
                    lines.append(line)
                    named.append(name)
                    break
            else:
                raise self._in_the_way(broken)
        return self._with(pins, named)

    def carried(self, base: Pins) -> Change:
        """All that is installed, less what the stacks bring by themselves."""
        setup = self._setup
        stacks = {name for stack in self._change.target.picks for name in stack.members}
        plugins = {each.name for stack in setup.stacks for each in stack.plugins_in(setup)}
        names = [name for name in self._saved if name not in (*base, *_TOOLS, *stacks, *plugins)]
        local = [name for name in names if self._saved[name].url and not self._saved[name].is_lost]
        asked_for = {each.name for each in self._requirements}
        lines: list[str] = []
        left, pins = [], base

        def lines_of(name: str) -> list[str]:
            if name not in local:
                return [self._movable(name)]
            return [f"{each}{wanted}" for each, wanted in self._needs_of(name).items() if each not in local]

        def add(some: Sequence[str]) -> None:
            nonlocal pins
            more = [line for name in some for line in lines_of(name)]
            if found := self.resolve([*lines, *more]):
                pins = found
                lines.extend(more)
            elif len(some) > 1:
                add(some[: len(some) // 2])
                add(some[len(some) // 2 :])
            elif some[0] in local or some[0] not in asked_for:
                if (broken := self._broken_by(some[0], base)) and self._compile(more):
                    raise self._in_the_way(broken)
                left.append(some[0])

        if names:
            add(names)
        if left:
            self.notes.append(f"These can't be installed there, and are left out: {', '.join(left)}.")
        sources = [self._saved[name] for name in local if name not in left]
        self.notes += [f"{scrub_urls(each.requirement)} is installed again." for each in sources]
        change = self._with(pins, [name for name in names if name in pins and name not in local])
        words = (
            word for each in sources for word in (("-e", each.url) if each.editable else (each.requirement,))
        )
        return replace(change, carried=tuple(words))

    def _broken_by(self, name: str, pins: Pins) -> Unmet | None:
        own = (each for each in self._requirements if each.asker.name == name and each.name in pins)
        return next((each for each in own if not allows(each.wanted, pins[each.name])), None)

    def _with(self, pins: Pins, names: Sequence[str]) -> Change:
        """The installer is told these releases exactly, so that it comes to the same result."""
        unnamed = [name for name in self._aliases if name in pins and name not in self._change.install]
        before = {name: self._setup.version(name) for name in (*names, *unnamed)}
        moves = [
            f"{name} {old} to {pins[name]}" for name, old in before.items() if old not in (None, pins[name])
        ]
        if moves:
            self.notes.append(f"To fit, this also moves {', '.join(moves)}.")
        exact = {name: SpecifierSet(f"=={pins[name]}") for name in before}
        return replace(self._change, install={**self._change.install, **exact})

    def _in_the_way(self, broken: Unmet) -> DoctorError:
        has_plugin = any(pick.plugin for pick in self._change.target.picks.values())
        way_out = ", or give up the GPU with `tfdoctor fix --cpu`" if has_plugin else ""
        return DoctorError(
            f"{broken.asker} is in the way: it needs {broken.name}{spelled(broken.wanted)}, and no release "
            f"of it fits this plan. Uninstall it{way_out or ', or give it an environment of its own'}"
        )


def _is_native(distribution: Distribution) -> bool:
    return bool(re.search(r"(?m)^Tag: \S+-(?!any\b)\w+\s*$", metadata_text(distribution, "WHEEL")))


def _pip_sources(setup: EnvironmentSetup) -> Iterator[str]:
    """uv does not read pip's settings. These lines go in a file, since an address may hold a token."""
    if "pip" not in setup.packages or setup.manager.tool == "uv":
        return
    python = (*setup.interpreter.launcher, setup.interpreter.executable)
    listed = ""
    with suppress(CommandError):
        listed = commands.run(install(*python, "-m", "pip", "config", "list"), os.environ)
    found = re.findall(r"(?m)^(global|install|:env:)\.([\w-]+)=('.*'|\".*\")\s*$", listed)
    ranked = sorted(found, key=lambda each: ("global", "install", ":env:").index(each[0]))
    settings = {key: ast.literal_eval(value) for _, key, value in ranked}
    yield from (f"--{key} {value}" for key in _PIP_SOURCES for value in settings.get(key, "").split())
    if settings.get("no-index", "").lower() in ("1", "true", "yes", "on"):
        yield "--no-index"
