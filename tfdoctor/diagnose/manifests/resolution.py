"""Picks TensorFlow and the plugin for one Mac and one Python, as an installer would today."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.diagnose.manifests.releases import Release, other_builds, releases
from tfdoctor.diagnose.manifests.resolver import Resolver
from tfdoctor.diagnose.manifests.selection import Demand, demand_for
from tfdoctor.knowledge.compat import TENSORFLOWS, Compat
from tfdoctor.knowledge.compat_records import Build
from tfdoctor.knowledge.ranges import allows, series
from tfdoctor.records import stack
from tfdoctor.records.project import NOT_FOR_MACS, Entry, is_cuda_library

Choice = tuple[Release, ...]  # tensorflow, tensorflow-macos or both


@dataclass(frozen=True)
class Resolution(Resolver):
    FRAMEWORKS = stack.TENSORFLOWS
    PLUGINS = (stack.PLUGIN,)

    @staticmethod
    def known_pythons(compat: Compat, machine: str) -> list[str]:
        builds = (build for name in (*TENSORFLOWS, stack.PLUGIN) for build in compat.builds(name, machine))
        return sorted({python for build in builds for python in build.pythons}, key=Version)

    @property
    def support(self) -> tuple[bool, ...]:
        names = [name for name in TENSORFLOWS if self.wants(name)]
        has_wheels = all(self.installable(name) or not self.allowed(name) for name in names)
        plugins = self.compat.builds(stack.PLUGIN, self.place.machine)
        could_have_plugin = any(self.python in build.pythons for build in plugins)
        return self.plugin is not None, has_wheels, self.consistent is not None, could_have_plugin

    def open_picks(self, id: str) -> list[str]:
        if id in ("plugin-needs-marker", "gpu-not-found", "activation-dropped", "dependency-conflict"):
            return []
        demand, picks = self.tensorflow_demand, []
        if self.choice and not demand.is_pinned:
            picks.append(next((r for r in self.choice if r.build.name == demand.entry.name), self.choice[0]))
        if self.plugin and id.startswith(("plugin", "pair")) and not self.demand(stack.PLUGIN).is_pinned:
            picks.append(self.plugin)
        return list(map(str, picks))

    @cached_property
    def entries(self) -> list[Entry]:
        entries = [self._as_on_mac(entry) for entry in self.install.entries(self.place)]
        if self.manifest.markers_known:
            return entries
        # With no markers to go by, what a Mac can't take is for other systems, if it can take something else.
        fitting = [entry for entry in entries if entry.name in TENSORFLOWS and self._has_wheel(entry)]
        if fitting:
            return [e for e in entries if e in fitting or not (e.name in TENSORFLOWS or is_not_for_macs(e))]
        if self.manifest.kind == "listing" and any(entry.name == stack.PLUGIN for entry in entries):
            # This list is from a Mac, so its TensorFlow came from somewhere.
            return [replace(e, origin="direct") if e.name in TENSORFLOWS else e for e in entries]
        return entries

    def _as_on_mac(self, entry: Entry) -> Entry:
        is_alias = entry.name == "tensorflow-cpu" and (
            entry.origin == "conda" or self.place.machine != "arm64"
        )
        if entry.name == "tf-nightly":
            newest = self.compat.builds("tensorflow", "arm64")[-1].version
            ranges = (f">={newest.major}.{newest.minor + 1}",) if entry.ranges == ("",) else entry.ranges
            return replace(entry, name="tensorflow", ranges=ranges, origin="direct")
        return replace(entry, name="tensorflow") if is_alias else entry

    def _has_wheel(self, entry: Entry) -> bool:
        demand = demand_for(entry.name, [entry], self.manifest)
        return entry.origin != "index" or bool(releases(self.compat, entry.name, self.place.machine, demand))

    def allowed(self, name: str) -> list[Release]:
        """For this Mac's CPU, whatever the Python."""
        return releases(self.compat, name, self.place.machine, self.demand(name))

    def installable(self, name: str) -> list[Release]:
        return [release for release in self.allowed(name) if self._fits(release)]

    def _fits(self, release: Release) -> bool:
        build = release.build
        is_later_python = Version(self.python) > Version(build.pythons[-1])
        has_python = self.python in build.pythons or (
            is_later_python and release.is_newer_than_table and build.name != stack.PLUGIN
        )
        return has_python and (self.macos is None or Version(build.macos) <= self.macos)

    @cached_property
    def plugin(self) -> Release | None:
        if not self.wants(stack.PLUGIN):
            return None
        is_unknown = not self.is_from_index(stack.PLUGIN) and not self.demand(stack.PLUGIN).is_pinned
        return None if is_unknown else next(iter(self.installable(stack.PLUGIN)), None)

    @cached_property
    def _choices(self) -> list[Choice]:
        names = [name for name in reversed(TENSORFLOWS) if self.wants(name) and self.is_from_index(name)]
        options = list(filter(None, map(self.installable, names)))
        return list(product(*options)) if options else []

    @cached_property
    def consistent(self) -> Choice | None:
        """The first choice that suits the file's other requirements: an installer backtracks to it."""
        return next((choice for choice in self._choices if self._agree(choice) and self._suits(choice)), None)

    @cached_property
    def choice(self) -> Choice:
        agreeing = (choice for choice in self._choices if self._agree(choice))
        return self.consistent or next(agreeing, None) or next(iter(self._choices), ())

    @property
    def is_contradictory(self) -> bool:
        return bool(self.choice) and not self._agree(self.choice)

    def _agree(self, choice: Choice) -> bool:
        for release in choice:
            if (target := release.build.forwards_to) and self.is_from_index(target):
                code = self.compat.code_of(release.build)
                others = [other.version for other in choice if other.build.name == target]
                if (
                    code is None
                    or others not in ([], [code.version])
                    or not self.demand(target).allows(code.version)
                ):
                    return False
        with_code = {series(release.version) for release in choice if release.build.contents == "code"}
        return len(with_code) < 2  # each would need a Keras of its own

    def _suits(self, choice: Choice) -> bool:
        code = self._code(choice)
        if code is None:
            return True
        declared = {name: self.declared(code.build, name) for name in stack.BOUNDED}
        in_step = dict.fromkeys(stack.COMPANIONS, SpecifierSet(f"=={series(code.version)}.*"))
        return self.python in code.build.pythons and all(
            self.demand(name).meets(specifier)
            for name, specifier in {**declared, **in_step}.items()
            if name in self._demands
        )

    def declared(self, build: Build, package: str) -> SpecifierSet:
        return build.requires(package, self.python) or SpecifierSet()

    def _code(self, choice: Choice) -> Release | None:
        for release in reversed(choice):
            if release.build.contents == "code":
                return release
        forwarded = (self.compat.code_of(release.build) for release in choice)
        return next((Release(build.version, build) for build in forwarded if build), None)

    @cached_property
    def stand_ins(self) -> list[Release]:
        """What a TensorFlow from conda or a URL may be, where no wheel overwrites it."""
        names = [name for name in TENSORFLOWS if self.wants(name) and not self.is_from_index(name)]
        if not names or self._code(self.choice):
            return []
        return other_builds(self.compat, self.place.machine, self.demand(names[0])) or self.allowed(names[0])

    @cached_property
    def tensorflow(self) -> Release | None:
        """The one whose code the Mac would import."""
        return self._code(self.choice) or (self.stand_ins[0] if len(self.stand_ins) == 1 else None)

    @property
    def tensorflow_demand(self) -> Demand:
        """Of the requirements for a TensorFlow, the one that decides."""
        demands = [self.demand(name) for name in (*TENSORFLOWS, *stack.TENSORFLOWS) if self.wants(name)]
        version = self.tensorflow.version if self.tensorflow else None
        return max(
            demands, key=lambda d: (bool(version and d.allows(version)), d.is_pinned), default=Demand()
        )

    def has_version(self, name: str, specifier: SpecifierSet) -> bool:
        picked = {"tensorflow": self.tensorflow, stack.PLUGIN: self.plugin}.get(name)
        if picked and self.is_from_index(name):
            return allows(specifier, picked.version)
        return self.demand(name).meets(specifier)


def is_not_for_macs(entry: Entry) -> bool:
    is_foreign = entry.name in NOT_FOR_MACS or is_cuda_library(entry.name) or "and-cuda" in entry.extras
    return is_foreign and entry.origin != "direct" and entry.role in ("install", "replacement")
