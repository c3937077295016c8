"""Do NumPy, ml-dtypes and SciPy fit this JAX, and is JAX new enough for its plugin and its libraries?"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.diagnose.case import Case, label
from tfdoctor.diagnose.outcomes import Fault, Outcomes, Skip
from tfdoctor.knowledge import compat_jax
from tfdoctor.knowledge.ranges import allows, is_below, spelled
from tfdoctor.records import stack
from tfdoctor.records.packages import Distribution

# jax-metal also asks for an old `wheel` and for six, and imports neither.
_IMPORTED = ("numpy", "ml-dtypes", "scipy", "opt-einsum")
_HALVES = ("jax", "jaxlib")


class Unmet(NamedTuple):
    asker: Distribution
    name: str
    wanted: SpecifierSet


def _unmet(case: Case) -> Iterator[Unmet]:
    # Beside TensorFlow, what ml-dtypes asks for is judged there.
    askers = (*stack.JAX_MEMBERS, "scipy", *(["ml-dtypes"] if case.only_jax else []))
    for asker in (case.installed[name] for name in askers if name in case.installed):
        for name, requirement in case.requirements(asker).items():
            version, wanted = case.version(name), requirement.specifier
            if name in _HALVES and asker.name in stack.JAX_PLUGINS:
                # Too new a half, and a missing jaxlib, have checks of their own.
                is_unmet = (
                    is_below(version, wanted) if version else name == "jax" and name not in case.installed
                )
            elif name in case.installed:
                is_unmet = name in _IMPORTED and version is not None and not allows(wanted, version)
            else:
                is_unmet = name in _IMPORTED and asker.installer != "conda"
            if is_unmet:
                yield Unmet(asker, name, wanted)


def libraries_ahead_of(case: Case, halves: Mapping[str, Version | None]) -> Iterator[Unmet]:
    """Each library, such as Flax, that needs a later jax or jaxlib than these."""
    for library in (case.installed[name] for name in stack.JAX_LIBRARIES if name in case.installed):
        needs = case.requirements(library)
        for name, version in halves.items():
            if version and name in needs and is_below(version, needs[name].specifier):
                yield Unmet(library, name, needs[name].specifier)
                break


def _stops_jax(case: Case, unmet: Unmet) -> bool:
    asker, name, wanted = unmet
    if asker.name in stack.JAX_LIBRARIES:
        return False
    if asker.name == "ml-dtypes" and (numpy := case.version(name)):
        # A release that asks for NumPy 2 is compiled for it alone.
        return numpy.major < 2 and is_below(Version("1.99"), wanted)
    # jax checks the version of ml-dtypes at import, and jaxlib that of a plugin's interface.
    return name not in case.installed or name in ("ml-dtypes", *_HALVES)


def numpy_mismatch(case: Case) -> Outcomes:
    numpy, jaxlib = case.version("numpy"), case.version("jaxlib")
    if numpy is None or jaxlib is None:
        yield Skip("the versions of NumPy and jaxlib are not both known")
        return
    for bound in compat_jax.bounds(case.compat, jaxlib):
        if bound.package == "numpy" and not allows(bound.works, numpy):
            evidence = {"asker": f"jaxlib {jaxlib}", "needs": spelled(bound.works), "why": bound.why}
            yield Fault("jax-break", "table", {**evidence, "installed": str(numpy)}, predicts="trouble")
            return
    for asker, name, wanted in _unmet(case):
        if name == "numpy" and asker.name in _HALVES and is_below(numpy, wanted):
            evidence = {"asker": label(asker), "needs": spelled(wanted), "installed": str(numpy)}
            yield Fault("jax-below-floor", "files", evidence, predicts="trouble")
            return


def dependency_conflict(case: Case) -> Outcomes:
    numpy_moves = any(isinstance(outcome, Fault) for outcome in numpy_mismatch(case))
    unmet = [each for each in _unmet(case) if not (each.name == "numpy" and numpy_moves)]
    if (jax := case.version("jax")) and (scipy := case.version("scipy")):
        caps = (b.works for b in compat_jax.bounds(case.compat, jax) if b.package == "scipy")
        unmet += [Unmet(case.installed["jax"], "scipy", cap) for cap in caps if not allows(cap, scipy)]
    unmet += libraries_ahead_of(case, {name: case.version(name) for name in _HALVES})
    if not unmet:
        return
    sentences = [
        f"{label(asker)} needs {name}{spelled(wanted)} (found {case.version(name) or 'none'})"
        for asker, name, wanted in unmet
    ]
    is_fatal = any(_stops_jax(case, each) for each in unmet)
    yield Fault("jax-fatal" if is_fatal else "jax-unmet", "files", {"unmet": sentences}, predicts="trouble")
