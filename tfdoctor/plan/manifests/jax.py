"""The edit that cures each finding about a project's JAX."""

from __future__ import annotations

from dataclasses import replace

from packaging.specifiers import SpecifierSet

from tfdoctor.diagnose.manifests.jax_resolution import HALVES, JAX, SHARED, JaxResolution, Pick
from tfdoctor.diagnose.manifests.jax_wheels import is_not_for_macs
from tfdoctor.diagnose.manifests.releases import lowest_versions
from tfdoctor.knowledge import compat_jax
from tfdoctor.knowledge.compat_jax_choice import Trio, successors, working_trios
from tfdoctor.knowledge.ranges import allows, simplest, spelled
from tfdoctor.model import stack
from tfdoctor.model.manifest import Entry
from tfdoctor.model.report import Finding, Fix
from tfdoctor.plan.manifests.editor import Editor
from tfdoctor.plan.manifests.pins import Pins


class JaxEditor(Editor[JaxResolution]):
    def _cure(self, finding: Finding) -> Fix | None:
        if finding.id == "numpy-mismatch":
            return self._rewrite({finding.evidence["package"]: finding.evidence["needs"]})
        fix = self._move_pair()
        if fix and finding.id == "jax-too-new" and self._resolution.wants(stack.JAX_METAL):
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

    def _successor(self) -> str:
        resolution, place = self._resolution, self._resolution.place
        best = successors(resolution.compat, resolution.python, place.machine, resolution.macos)[:1]
        if not (best and (plugin := best[0].plugin)):
            return ""
        pins = f"{plugin.name}=={plugin.version} with jax=={best[0].jax.version}"
        return f"For a newer JAX, move to a maintained successor: {pins}. The lines below keep jax-metal. "


def _is_replaced(entry: Entry) -> bool:
    return entry.name in (*HALVES, *stack.JAX_PLUGINS) or is_not_for_macs(entry)
