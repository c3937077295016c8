"""Whether a project's NumPy, protobuf and Keras suit its TensorFlow."""

from __future__ import annotations

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.diagnose.manifests.answers import Answers, Placed, asked, fault
from tfdoctor.diagnose.manifests.resolution import Resolution
from tfdoctor.diagnose.manifests.resolver import Resolver
from tfdoctor.diagnose.manifests.selection import Demand
from tfdoctor.diagnose.manifests.wheels import unknown_tensorflow
from tfdoctor.diagnose.outcomes import Fault
from tfdoctor.knowledge.ranges import is_below, parse_version, spelled
from tfdoctor.records.facts import Request
from tfdoctor.records.project import APPLE_DEPENDENCIES

_LAST_WITHOUT_NUMPY_2 = Version("3.8")


def mismatch(resolution: Resolution, request: Request, package: str) -> Answers:
    tensorflow, demand = resolution.tensorflow, resolution.demand(package)
    if tensorflow is None or not resolution.choice:
        yield unknown_tensorflow(resolution)
        return
    declared = resolution.declared(tensorflow.build, package)
    evidence = {"tensorflow": str(tensorflow.version), "package": package, "asked": asked(package, demand)}
    entry = (demand if demand.entries else resolution.tensorflow_demand).entry
    bounds = resolution.compat.bounds(tensorflow.version, package, resolution.place.machine)
    for bound in bounds:
        if not demand.meets(bound.works):
            wording = "known-limit" if bound.fails_at == "saving" else "project-break"
            installed = evidence["asked"].removeprefix(package).removeprefix("==")
            yield fault(
                wording, entry, needs=spelled(bound.works), why=bound.why, installed=installed, **evidence
            )
            return
    if not demand.meets(declared):
        if not tensorflow.is_newer_than_table or _is_under(demand, declared):
            wording = "project-below" if _is_under(demand, declared) else "project-above"
            yield fault(wording, entry, needs=spelled(declared), **evidence)
        return
    for bound in [bound for bound in bounds if floats_past(resolution, package, declared, bound.works)][:1]:
        floating = Fault(
            "project-open", "table", {"needs": spelled(bound.works), "why": bound.why, **evidence}
        )
        yield Placed(floating, entry, is_doubtful=resolution.manifest.caps_others)


def _is_under(demand: Demand, declared: SpecifierSet) -> bool:
    edges = (parse_version(clause.version.rstrip(".*")) for each in demand.ranges for clause in each)
    return all(
        is_below(edge, declared) or not demand.allows(edge) for edge in edges if edge
    ) and not demand.meets(
        SpecifierSet(",".join(str(clause) for clause in declared if clause.operator in (">=", ">")) or "<0")
    )


def floats_past(resolution: Resolver, package: str, declared: SpecifierSet, works: SpecifierSet) -> bool:
    if resolution.manifest.kind != "requirements" or resolution.wants(APPLE_DEPENDENCIES):
        return False
    if package == "numpy" and Version(resolution.python) <= _LAST_WITHOUT_NUMPY_2:
        return False
    caps = [clause.version for clause in works if clause.operator == "<"]
    return any(resolution.demand(package).meets(declared & f">={cap}") for cap in caps)
