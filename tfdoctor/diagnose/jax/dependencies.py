"""Do NumPy, ml-dtypes and SciPy fit this JAX, and is JAX new enough for its plugin?"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from packaging.specifiers import SpecifierSet

from tfdoctor.diagnose.case import Case, label
from tfdoctor.diagnose.outcomes import Fault, Outcomes, Skip
from tfdoctor.knowledge import compat_jax
from tfdoctor.knowledge.ranges import allows, is_below, spelled
from tfdoctor.model import stack
from tfdoctor.model.packages import Distribution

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
    if not unmet:
        return
    sentences = [
        f"{label(asker)} needs {name}{spelled(wanted)} (found {case.version(name) or 'none'})"
        for asker, name, wanted in unmet
    ]
    # jax checks the version of ml-dtypes at import, and jaxlib that of a plugin's interface.
    is_fatal = any(name not in case.installed or name in ("ml-dtypes", *_HALVES) for _, name, _ in unmet)
    yield Fault("jax-fatal" if is_fatal else "jax-unmet", "files", {"unmet": sentences}, predicts="trouble")
