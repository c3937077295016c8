"""The edit that cures each finding about a project's JAX."""

from __future__ import annotations

from dataclasses import replace

from packaging.specifiers import SpecifierSet

from tfdoctor.diagnose.manifests.jax_resolution import HALVES, JAX, JAXLIB, SHARED, JaxResolution, Pick
from tfdoctor.diagnose.manifests.jax_wheels import is_not_for_macs
from tfdoctor.diagnose.manifests.releases import lowest_versions
from tfdoctor.knowledge import compat_jax
from tfdoctor.knowledge.compat_jax_choice import Trio, successors, working_trios
from tfdoctor.knowledge.ranges import allows, simplest, spelled
from tfdoctor.plan.manifests.editor import Editor
from tfdoctor.plan.manifests.pins import Pins
from tfdoctor.records import stack
from tfdoctor.records.project import Entry
from tfdoctor.records.report import Finding, Fix


class JaxEditor(Editor[JaxResolution]):
    def _cure(self, finding: Finding) -> Fix | None:
        if finding.evidence.get("cuda_build"):  # conda has no markers, so one file can't serve both
            return Fix("Give Macs a copy of this file, named environment-mac.yml, with no CUDA build in it.")
        if finding.id == "numpy-mismatch":
            fix = self._rewrite({finding.evidence["package"]: finding.evidence["needs"]})
            return replace(fix, summary=self._unread_caps() + fix.summary)
        return self._drop_accelerator() or self._offering_successor(self._move_pair(), finding)

    def _drop_accelerator(self) -> Fix | None:
        """Where a Mac can have the project's own JAX, it needs no pin: only to be spared jax[cuda12]."""
        source, choice = self._source, self._source.consistent or {}
        foreign = {entry.name for entry in source.entries if is_not_for_macs(entry)}
        wants_gpu = source.wants_plugin or self._request.gpu
        if wants_gpu or not foreign or JAXLIB in foreign or not (source.wants(JAX) and JAXLIB in choice):
            return None
        first, *others = source.demand(JAX).ranges
        if others or compat_jax.bounds(source.compat, choice[JAXLIB].version):
            return None
        return self._rewrite({JAX: spelled(first)}, is_not_for_macs)

    def _offering_successor(self, fix: Fix | None, finding: Finding) -> Fix | None:
        gets_jax_metal = self._resolution.wants(stack.JAX_METAL) or not self._resolution.wants_plugin
        if fix and gets_jax_metal and finding.id in ("jax-too-new", "gpu-not-found"):
            return replace(fix, summary=self._successor() + fix.summary)
        return fix

    def _move_pair(self) -> Fix | None:
        resolution = self._resolution
        wanted = resolution.plugin_names or ([stack.JAX_METAL] if self._request.gpu else [])
        # A plugin that this Mac can't have leaves it the CPU.
        options = self._options([*wanted]) or self._options([None])
        if not options:
            return None
        trio = max(options, key=lambda trio: self._merit(trio, options[trio]))
        pins = Pins(self._specifiers(trio), tuple(options[trio]))
        return self._move_to(pins, _is_replaced)

    def _options(self, plugins: list[str | None]) -> dict[Trio, list[str]]:
        """Each trio that works, with the Pythons that have it."""
        compat, machine = self._resolution.compat, self._resolution.place.machine
        options: dict[Trio, list[str]] = {}
        for python in self._resolution.known_pythons(compat, machine):
            for plugin in plugins:
                for trio in working_trios(compat, plugin, python, machine):
                    options.setdefault(trio, []).append(python)
        return options

    def _merit(self, trio: Trio, pythons: list[str]) -> tuple[object, ...]:
        source, agreed, named = self._source, self._request.policy.versions, self._verdict.pythons
        pin = next(lowest_versions(source.demand(JAX)), None) if source.demand(JAX).is_pinned else None
        return (
            all(allows(SpecifierSet(agreed.get(build.name, "")), build.version) for build in trio.builds),
            not named or not set(named).isdisjoint(pythons),
            all(source.suits(Pick(build.name, build.version, build)) for build in trio.builds),
            # No line can be written for a package, such as SciPy, whose own line was not read.
            all(cap.package in SHARED for cap in compat_jax.bounds(source.compat, trio.jaxlib.version)),
            source.demand(JAX).allows(trio.jax.version),
            trio.jax.version == trio.jaxlib.version,
            # From a pin that is too old, the next release up; otherwise the newest.
            [-part for part in trio.jax.version.release] if pin and pin < trio.jax.version else [],
            [build.version for build in trio.builds],
        )

    def _specifiers(self, trio: Trio) -> dict[str, str]:
        specifiers = {build.name: f"=={build.version}" for build in trio.builds}
        caps = {
            cap.package: cap.works for cap in compat_jax.bounds(self._resolution.compat, trio.jaxlib.version)
        }
        for name in SHARED:
            demand = self._source.demand(name)
            needs = trio.declared(name, self._resolution.python) & caps.get(name, "")
            if not demand.meets(needs) or (name in caps and not demand.is_pinned):
                specifiers[name] = spelled(simplest(needs))
        return specifiers

    def _unread_caps(self) -> str:
        """NumPy's cap alone would leave such a JAX half working."""
        jaxlib = self._resolution.version(JAXLIB)
        caps = compat_jax.bounds(self._resolution.compat, jaxlib) if jaxlib else ()
        unread = (f"{cap.package}{spelled(cap.works)}" for cap in caps if cap.package not in SHARED)
        return "".join(f"This jaxlib needs {each} as well: add that if it is missing. " for each in unread)

    def _successor(self) -> str:
        resolution, place = self._resolution, self._resolution.place
        best = successors(resolution.compat, resolution.python, place.machine, resolution.macos)[:1]
        if not (best and (plugin := best[0].plugin)):
            return ""
        pins = f"{plugin.name}=={plugin.version} with jax=={best[0].jax.version}"
        return f"For a newer JAX, move to a maintained successor: {pins}. The lines below use jax-metal. "


def _is_replaced(entry: Entry) -> bool:
    return entry.name in (*HALVES, *stack.JAX_PLUGINS) or is_not_for_macs(entry)
