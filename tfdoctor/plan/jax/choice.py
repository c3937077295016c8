"""Of the releases of JAX and its plugins that work together, chooses those nearest to what the user has."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.diagnose.case import Case
from tfdoctor.diagnose.jax.gpu import is_bound_to_other_accelerator
from tfdoctor.knowledge import compat_jax
from tfdoctor.knowledge.compat_jax_choice import Trio, successors, working_trios
from tfdoctor.knowledge.ranges import allows, intersect
from tfdoctor.plan.change import range_beside
from tfdoctor.plan.pairs import is_agreed
from tfdoctor.plan.releases import JaxTarget, Release, Target

SHARED = ("numpy", "ml-dtypes")  # what both stacks bound


def table_machine(case: Case) -> str:
    """jaxlib's releases for other systems serve the same Pythons as those for Apple silicon."""
    return case.mac or "arm64"


def true_range(case: Case, jaxlib: Version | None, package: str) -> SpecifierSet:
    bounds = compat_jax.bounds(case.compat, jaxlib) if jaxlib else ()
    return SpecifierSet(",".join(str(bound.works) for bound in bounds if bound.package == package))


def nearest(
    case: Case, base: Target, plugins: Sequence[str | None], ids: Collection[str]
) -> JaxTarget | None:
    """`plugins` is in order of preference, and `base` says which Python and TensorFlow JAX must suit."""
    allowed = {package: range_beside(case, base, package) for package in SHARED}
    is_tied = is_bound_to_other_accelerator(case) and "jax-windows-int32" not in ids

    def fits(trio: Trio) -> bool:
        return all(
            intersect(others, trio.declared(name, base.python) & true_range(case, trio.jaxlib.version, name))
            for name, others in allowed.items()
        )

    def change(trio: Trio) -> tuple[object, ...]:
        jax, jaxlib, plugin = (bool(build and build.version != case.version(build.name)) for build in trio)
        return (
            not all(is_agreed(case, build) for build in trio.builds),
            is_tied and jaxlib,
            jax,
            jax and jaxlib,
            plugins.index(trio.plugin.name if trio.plugin else None),
            not jax and (jaxlib, plugin),
            not jax and trio.jaxlib.version != trio.jax.version,
        )

    trios = [
        trio
        for name in plugins
        for trio in reversed(working_trios(case.compat, name, base.python, table_machine(case), case.macos))
        # Elsewhere than on a Mac, no plugin can be installed: one can only stay.
        if case.on_mac or not trio.plugin or trio.plugin.version == case.version(trio.plugin.name)
    ]
    best = next(filter(fits, sorted(trios, key=change)), None)
    if best is None:
        return None
    plugin = Release.of(best.plugin) if best.plugin else None
    return JaxTarget(Release.of(best.jax), Release.of(best.jaxlib), plugin)


def present(case: Case, base: Target, plugin: str | None) -> JaxTarget | None:
    """JAX as it is, which may be a release that the table lacks, if it can stay beside that TensorFlow."""
    jax, jaxlib = (Release(name, case.version(name)) for name in ("jax", "jaxlib"))
    kept = JaxTarget(jax, jaxlib, Release(plugin, case.version(plugin)) if plugin else None)
    if base.new_environment or not all(
        r.version and allows(case.agreed(r.name), r.version) for r in kept.releases
    ):
        return None
    fits = (
        intersect(range_beside(case, base, name), needed_range(case, kept, base.python, name))
        for name in SHARED
    )
    return kept if all(fits) else None


def needed_range(case: Case, target: JaxTarget, python: str, package: str) -> SpecifierSet:
    needed = true_range(case, target.jaxlib.version, package)
    for release in target.releases:
        if release.build:
            needed &= release.build.requires(package, python) or ""
        elif requirement := case.requirements(case.installed[release.name]).get(package):
            needed &= requirement.specifier
    return needed


def successor_names(case: Case, python: str) -> list[str]:
    """The one for the newest JAX first."""
    trios = successors(case.compat, python, table_machine(case), case.macos) if case.on_mac else []
    return [trio.plugin.name for trio in trios if trio.plugin]
