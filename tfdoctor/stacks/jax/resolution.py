"""Picks jax, jaxlib and a plugin for one Mac and one Python, as an installer would today."""

from __future__ import annotations

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.diagnose.setups import Package
from tfdoctor.diagnose.setups.project import Resolver
from tfdoctor.diagnose.setups.selection import Demand, demand_for
from tfdoctor.knowledge.compat_entries import Build
from tfdoctor.knowledge.ranges import allows, intersect
from tfdoctor.records.project import Entry
from tfdoctor.stacks.jax import table
from tfdoctor.stacks.jax.found import HALVES, JAX_MEMBERS, JAX_PLUGINS, JAXLIB, is_jax_accelerator
from tfdoctor.stacks.tensorflow.resolution import Resolution

SHARED = ("numpy", "ml-dtypes")  # with the rest of the project, whose pins may hold JAX back
_FIRST_TO_REQUIRE_JAXLIB = Version("0.4.30")


class Pick(NamedTuple):
    name: str
    version: Version
    build: Build | None  # None for a release that the table lacks

    def __str__(self) -> str:
        return f"{self.name} {self.version}"


Choice = dict[str, Pick]


class JaxResolution(Resolver):
    FRAMEWORKS = JAX_MEMBERS  # each plugin brings JAX with it
    PLUGINS = JAX_PLUGINS

    @cached_property
    def entries(self) -> list[Entry]:
        entries = self.install.entries(self.platform)
        return [entry for entry in entries if not self._is_overwritten(entry, entries)]

    def _is_overwritten(self, entry: Entry, entries: list[Entry]) -> bool:
        """conda's pin does not bind pip, which replaces a JAX that the plugin won't take."""
        if self.manifest.syntax != "conda" or entry.origin != "conda" or entry.name not in HALVES:
            return False
        own = demand_for(entry.name, [entry], self.manifest)
        for name in {each.name for each in entries}.intersection(self.PLUGINS):
            for build in self._allowed_by(name, demand_for(name, entries, self.manifest))[:1]:
                if not own.meets(build.requires(entry.name, self.python) or SpecifierSet()):
                    return True
        return False

    @property
    def plugin_names(self) -> list[str]:
        return list(filter(self.wants, self.PLUGINS))

    @property
    def plugin(self) -> Pick | None:
        return self.choice.get(self.plugin_names[0]) if self.wants_plugin else None

    def version(self, name: str) -> Version | None:
        return self.choice[name].version if name in self.choice else None

    def allowed(self, name: str) -> list[Build]:
        """For this Mac's CPU, whatever the Python. Newest first."""
        return self._allowed_by(name, self.demand(name))

    def _allowed_by(self, name: str, demand: Demand) -> list[Build]:
        builds = table.builds(self.compat, name, self.platform.machine)
        return [build for build in reversed(builds) if demand.allows(build.version)]

    def fits(self, build: Build) -> bool:
        is_new_enough = self.macos is None or build.name == "jax" or Version(build.macos) <= self.macos
        return not self.is_from_index(build.name) or (self.python in build.pythons and is_new_enough)

    @cached_property
    def _candidates(self) -> dict[str, list[Pick]]:
        """Of each package whose version can be told, in the order in which an installer tries them."""
        picks = {name: self._picks(name) for name in (*self.plugin_names[:1], *HALVES)}
        return {name: each for name, each in picks.items() if each is not None}

    def _picks(self, name: str) -> list[Pick] | None:
        demand, builds = self.demand(name), self.allowed(name)
        if demand.entries and demand.entry.origin == "direct" and not demand.is_pinned:
            return None
        if fitting := [Pick(name, build.version, build) for build in builds if self.fits(build)]:
            return fitting
        oldest = table.builds(self.compat, name, "arm64")[0].version
        may_be_older = not demand.is_pinned and demand.meets(SpecifierSet(f"<{oldest}"))
        if may_be_older and (name == "jax" or not builds):
            return None  # the table starts at jax's first wheel, and an installer builds the ones before
        version = next(iter(demand.lowest_versions), None)
        return [] if builds else [Pick(name, version, None)] if version else None

    @cached_property
    def consistent(self) -> Choice | None:
        """The first choice that suits every requirement: an installer backtracks to it."""
        suited = {name: list(filter(self.suits, picks)) for name, picks in self._candidates.items()}
        return self._first_agreeing({}, suited)

    @cached_property
    def agreeing(self) -> Choice | None:
        """The first in which JAX's own packages take each other."""
        return self.consistent or self._first_agreeing({}, self._candidates)

    @cached_property
    def choice(self) -> Choice:
        if self.agreeing is not None:
            return self.agreeing
        wanted = {name: picks or self._pinned(name) for name, picks in self._candidates.items()}
        return {name: picks[0] for name, picks in wanted.items() if picks and self.wants(name)}

    def _pinned(self, name: str) -> list[Pick]:
        """Even one that has no wheel here: it may be at odds with the others on every Python."""
        builds = self.allowed(name) if self.demand(name).is_pinned else []
        return [Pick(name, build.version, build) for build in builds]

    def _first_agreeing(self, chosen: Choice, candidates: dict[str, list[Pick]]) -> Choice | None:
        if not candidates:
            return chosen
        (name, picks), *rest = candidates.items()
        if not self._is_installed(name, chosen):
            return self._first_agreeing(chosen, dict(rest))
        for pick in picks:
            if all(self.takes(earlier, pick) for earlier in chosen.values()):
                found = self._first_agreeing({**chosen, name: pick}, dict(rest))
                if found is not None:
                    return found
        return None

    def _is_installed(self, name: str, chosen: Choice) -> bool:
        if self.wants(name) or self.manifest.kind != "requirements":
            return self.wants(name)
        if "jax" in chosen and self._binds_jaxlib(chosen["jax"]):
            return True
        plugins = (chosen.get(plugin) for plugin in self.plugin_names[:1])
        return any(not (each and each.build) or each.build.requires(name, self.python) for each in plugins)

    def _binds_jaxlib(self, jax: Pick) -> bool:
        """An older jax leaves jaxlib to its extras, so an installer is free to take the newest."""
        asks = any("cpu" in entry.extras or entry.origin == "conda" for entry in self.demand("jax").entries)
        return jax.version >= _FIRST_TO_REQUIRE_JAXLIB or (asks and self.manifest.kind == "requirements")

    def takes(self, asker: Pick, other: Pick) -> bool:
        if asker.name == "jax" and not self._binds_jaxlib(asker):
            return True
        if asker.build is None:
            return asker.name != "jax" or table.mismatch(self.compat, asker.version, other.version) is None
        return allows(asker.build.requires(other.name, self.python) or SpecifierSet(), other.version)

    def suits(self, pick: Pick) -> bool:
        declared = {name: pick.build.requires(name, self.python) for name in self._held if pick.build}
        return all(
            needs is None or any(intersect(each, needs) for each in self._held[name])
            for name, needs in declared.items()
        )

    @cached_property
    def _held(self) -> dict[str, list[SpecifierSet]]:
        """What the file's own pins and its TensorFlow leave of each shared package."""
        tensorflow = self.beside.tensorflow if self.beside.wants_framework else None
        held = {}
        for name in SHARED:
            declared = self.beside.declared(tensorflow.build, name) if tensorflow else ""
            held[name] = [each & declared for each in self.demand(name).ranges]
        return {name: ranges for name, ranges in held.items() if any(ranges)}

    @cached_property
    def beside(self) -> Resolution:
        """Of the TensorFlow in the same install."""
        return Resolution(self.install, self.platform)

    @property
    def could_work(self) -> bool:
        return all(
            table.best_trio(self.compat, self.python, self.platform.machine, None, name)
            for name in self.plugin_names[:1]
        )

    @property
    def support(self) -> tuple[bool, ...]:
        agrees, has_wheels = self.agreeing is not None, all(self._candidates.values())
        for_tensorflow = self.beside.support if self.beside.wants_framework else ()
        return agrees, has_wheels, *for_tensorflow, self.consistent is not None, self.could_work

    def open_picks(self, id: str) -> list[str]:
        if id not in ("jax-too-new", "jax-jaxlib-mismatch"):
            return []
        jax = self.choice.get("jax")
        if jax and self.demand("jax").is_pinned and self._binds_jaxlib(jax):
            return []
        unpinned = (name for name in HALVES if not self.demand(name).is_pinned)
        return [str(self.choice[name]) for name in unpinned if name in self.choice]

    @property
    def _is_unsettled(self) -> bool:
        """A jax from a repository chooses its own jaxlib."""
        return self.wants("jax") and "jax" not in self.choice and not self.demand(JAXLIB).is_pinned

    @cached_property
    def packages(self) -> list[Package]:
        packages = []
        for name in (name for name in JAX_MEMBERS if self.wants(name) or name in self.choice):
            pick = None if name == JAXLIB and self._is_unsettled else self.choice.get(name)
            builds = (pick.build,) if pick and pick.build else ()
            version = pick.version if pick else self.demand(name).pin
            packages.append(Package(name, version, None, self.demand(name), builds, self.is_from_index(name)))
        return packages

    def is_not_for_macs(self, entry: Entry) -> bool:
        is_foreign = is_jax_accelerator(entry.name) or bool(entry.name in HALVES and foreign_build(entry))
        return is_foreign and entry.origin != "direct" and entry.role in ("install", "replacement")

    def versions(self, raised: Collection[str]) -> dict[str, str]:
        return {name: str(self.version(name)) for name in JAX_MEMBERS if name in self.choice}

    def all_clear(self, skipped: Collection[str]) -> str | None:
        if JAXLIB not in self.choice or (self.wants_plugin and "jax-too-new" in skipped):
            return None
        if self.wants_plugin:
            return "A Mac gets a JAX that its plugin is expected to run."
        return "A Mac can install this JAX. Without a plugin, it uses the CPU."


def foreign_build(entry: Entry) -> str:
    """As in jax[cuda12], jaxlib==0.4.23+cuda12.cudnn89, or conda's jaxlib=*=*cuda*."""
    if entry.is_cuda_build:
        return "=*=*cuda*"
    extras = [f"[{extra}]" for extra in entry.extras if extra.startswith(("cuda", "rocm", "tpu"))]
    return "".join(extras[:1] or [each for each in entry.ranges if "+cuda" in each][:1])
