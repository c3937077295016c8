"""Do NumPy, protobuf, Keras and the other packages around it fit this TensorFlow?"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.diagnose.outcomes import Fault, Outcomes, Skip
from tfdoctor.diagnose.registry import check
from tfdoctor.diagnose.setups import Package, Setup, Unmet, unmet_fault
from tfdoctor.diagnose.setups.environment import EnvironmentSetup
from tfdoctor.diagnose.setups.project import ProjectSetup
from tfdoctor.knowledge.ranges import allows, series, spelled
from tfdoctor.records.cures import Avoid, Cure, MeetRequirements, Require, Steps
from tfdoctor.stacks.tensorflow.found import (
    APPLE_DEPENDENCIES,
    COMPANIONS,
    IN_STEP,
    KERASES,
    MEMBERS,
    NO_VERSION,
    TENSORFLOWS,
    completed,
    may_be_plugin,
    tensorflow_of,
    tensorflow_version,
)
from tfdoctor.stacks.tensorflow.install import ABSENT

OWN_CHECKS = ("numpy", "protobuf", "keras")
FIRST_WITH_KERAS_3 = Version("2.16.0.dev0")
# In a project, a conflict that comes this early is of two TensorFlows.
_NO_TENSORFLOW = (*ABSENT, "dependency-conflict")
# `import tensorflow` fails without these; its other requirements serve single features.
_IMPORTED_AT_ONCE = ("absl-py", "gast", "ml-dtypes", "opt-einsum", "typing-extensions", "wrapt")

# Releases that load Keras 2 for TensorFlow's sake, and leave it to the user to install tf-keras.
_NEED_TF_KERAS = {
    "transformers": ">=4.38,<5",
    "tensorflow-hub": "==0.16.0",
    "tensorflow-probability": ">=0.24",
    "tensorflow-model-optimization": ">=0.8",
    "tensorflow-recommenders": ">=0.7.6",
    "deepface": ">=0.0.89",
    "retina-face": ">=0.0.17",
}

_BRING_TF_KERAS = ("tensorflow-hub", "tensorflow-decision-forests")
# Releases from 2.20 on abort or hang beside pyarrow.
AWAY_FROM_PYARROW = Avoid("tensorflow", ">=2.20,<2.22")


@check("numpy-mismatch", after=_NO_TENSORFLOW)
def numpy_mismatch(setup: Setup) -> Outcomes:
    return _mismatch(setup, "numpy")


@check("protobuf-mismatch", after=_NO_TENSORFLOW)
def protobuf_mismatch(setup: Setup) -> Outcomes:
    return _mismatch(setup, "protobuf")


@check("keras-mismatch", after=_NO_TENSORFLOW, reads=KERASES)
def keras_mismatch(setup: Setup) -> Outcomes:
    return _mismatch(setup, "keras")


def _mismatch(setup: Setup, name: str) -> Outcomes:
    tensorflow, package = tensorflow_of(setup), setup.packages.get(name)
    if tensorflow is None or tensorflow.version is None or not tensorflow.is_wheel:
        yield NO_VERSION
        return
    declared = setup.requirements(tensorflow).get(name)
    evidence = _evidence(tensorflow, name, package)
    is_unknown = (
        package.expected() is None if package else name == "keras" and "keras-nightly" in setup.packages
    )
    if is_unknown:
        yield Skip(f"the version of {name} is not known")
    elif package and (fault := _known_break(setup, tensorflow, package)):
        yield fault
    elif package and declared and not package.may_be(declared):
        # A release that is newer than the table may have raised its cap.
        if package.is_below(declared) or not tensorflow.is_newer_than_table:
            wording = "below-floor" if package.is_below(declared) else "above-cap"
            evidence["needs"] = spelled(declared)
            yield Fault(wording, setup.basis, evidence, Require(name), "trouble", package.entry)
    elif isinstance(setup, EnvironmentSetup):
        if declared is not None and not package and not setup.has_module(name):
            yield Fault("absent", "files", evidence, Require(name), predicts="trouble")
    elif isinstance(setup, ProjectSetup) and APPLE_DEPENDENCIES not in setup.packages:
        for bound in setup.compat.bounds(tensorflow.version, name, setup.mac):
            if setup.floats_past(name, declared or SpecifierSet(), bound.works):
                evidence.update(needs=spelled(bound.works), why=bound.why)
                at = (package or tensorflow).entry
                yield Fault("project-open", "table", evidence, Require(name), at=at, doubt=setup.doubt)
                return


def _evidence(tensorflow: Package, name: str, package: Package | None) -> dict[str, Any]:
    evidence = {"tensorflow": tensorflow.shown, "package": name}
    evidence.update({"installed": package.shown} if package else {})
    if tensorflow.demand:
        evidence["asked"] = name + (package.demand.text if package and package.demand else "")
    return evidence


def _staying_numpy(setup: Setup, tensorflow: Package) -> Version | None:
    """None for one that must move anyway, since what follows from it is beside the point."""
    numpy, declared = setup.packages.get("numpy"), setup.requirements(tensorflow).get("numpy")
    return None if numpy is None or (declared and numpy.is_below(declared)) else numpy.expected()


def _known_break(setup: Setup, tensorflow: Package, package: Package) -> Fault | None:
    assert tensorflow.version
    numpy = _staying_numpy(setup, tensorflow) if package.name == "keras" else None
    for bound in setup.compat.bounds(tensorflow.version, package.name, setup.mac, numpy):
        if package.may_be(bound.works) or _has_way_round(setup, package, bound.works):
            continue
        if bound.fails_at == "import" and completed(setup, "import", "keras"):
            continue
        evidence = {
            **_evidence(tensorflow, package.name, package),
            "needs": spelled(bound.works),
            "why": bound.why,
        }
        wording = "known-limit" if bound.fails_at == "saving" else "known-break"
        return Fault(wording, "table", evidence, Require(package.name), at=package.entry)
    return None


def _has_way_round(setup: Setup, package: Package, works: SpecifierSet) -> bool:
    if package.name == "protobuf" and not package.is_below(works):
        return setup.shell.variables.get("PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION") == "python"
    return package.name == "keras" and _uses_legacy_keras(setup) and "tf-keras" in setup.packages


def _uses_legacy_keras(setup: Setup) -> bool:
    return setup.shell.variables.get("TF_USE_LEGACY_KERAS") in ("1", "true", "True")


@check("dependency-conflict", after=_NO_TENSORFLOW, reads=IN_STEP)
def dependency_conflict(setup: Setup) -> Outcomes:
    tensorflow, ml_dtypes = tensorflow_of(setup), setup.packages.get("ml-dtypes")
    if tensorflow is None or tensorflow.version is None or not tensorflow.is_wheel:
        yield NO_VERSION
        return
    # Where NumPy or protobuf must move anyway, what others ask of the present one is beside the point.
    moving = [name for name in OWN_CHECKS if any(isinstance(each, Fault) for each in _mismatch(setup, name))]
    unmet = [each for each in _unmet(setup, tensorflow) if each.name not in moving]
    # Naming TensorFlow to the installer would not bring in what the plugin asks for.
    also = tuple((each.name, spelled(each.wanted)) for each in unmet if may_be_plugin(each.asker.name))
    cure = MeetRequirements(also)
    if ml_dtypes and (fault := _known_break(setup, tensorflow, ml_dtypes)):
        yield replace(fault, cure=(cure, Require(ml_dtypes.name)))
    elif unmet:
        is_fatal = any(
            each.asker.name == tensorflow.name
            and each.name in _IMPORTED_AT_ONCE
            and each.name not in setup.packages
            for each in unmet
        )
        yield unmet_fault(setup, "absent" if is_fatal else "unmet", unmet, cure)


def _unmet(setup: Setup, tensorflow: Package) -> Iterator[Unmet]:
    """Less what the checks of NumPy, protobuf, Keras and the companions judge."""
    for member in (
        each for each in setup.packages.values() if each.name in MEMBERS or may_be_plugin(each.name)
    ):
        is_tensorflow = member.name in TENSORFLOWS
        if is_tensorflow and member.name != tensorflow.name:
            continue  # a forwarding wheel, or one that was overwritten
        for name, wanted in _requirements(setup, member).items():
            offered, installed = setup.provider(name), member.distribution
            is_companions = member.name in COMPANIONS and name in TENSORFLOWS
            if (is_tensorflow and name in OWN_CHECKS) or is_companions:
                continue
            if offered:
                is_met = offered.may_be(wanted) or (is_tensorflow and member.is_newer_than_table)
            else:  # conda's builds leave some requirements out, and name others differently
                is_met = installed is None or installed.installer == "conda" or name in OWN_CHECKS
            if not is_met:
                yield Unmet(member, name, wanted)


def _requirements(setup: Setup, member: Package) -> Mapping[str, SpecifierSet]:
    if member.name in IN_STEP and member.version and not member.distribution:
        return {"tensorflow": SpecifierSet(f"=={series(member.version)}.*")}
    return setup.requirements(member)


@check("needs-tf-keras", after=ABSENT, reads=[*_NEED_TF_KERAS, *_BRING_TF_KERAS, "tf-keras-nightly"])
def needs_tf_keras(setup: Setup) -> Outcomes:
    version, packages = tensorflow_version(setup), setup.packages
    if version is None:
        yield NO_VERSION
        return
    if version < FIRST_WITH_KERAS_3 or {"tf-keras", "tf-keras-nightly"} & packages.keys():
        return
    evidence = {"tensorflow": str(version)}
    libraries = [
        packages[name]
        for name, affected in _NEED_TF_KERAS.items()
        if name in packages and (own := packages[name].expected()) and allows(SpecifierSet(affected), own)
    ]
    if _uses_legacy_keras(setup):
        yield Fault("variable", "files", evidence, Require("tf-keras"), predicts="trouble")
    elif libraries and (setup.complete or not _may_bring_tf_keras(setup, libraries)):
        named = [str(each) if each.version else each.name for each in libraries]
        yield Fault(
            "library", "table", {**evidence, "libraries": named}, Require("tf-keras"), at=libraries[0].entry
        )


def _may_bring_tf_keras(setup: Setup, libraries: Sequence[Package]) -> bool:
    """As tensorflow-probability[tf] does."""
    extras = (
        extra for each in libraries if each.demand for entry in each.demand.entries for extra in entry.extras
    )
    others = setup.packages.keys() - {each.name for each in libraries}
    return "tf" in extras or not others.isdisjoint(_BRING_TF_KERAS)


def _beside_pyarrow(setup: Setup, affected: str, wording: str, cure: Cure) -> Outcomes:
    version, pyarrow = tensorflow_version(setup), setup.packages.get("pyarrow")
    if version is None:
        yield NO_VERSION
    elif setup.on_mac and pyarrow and series(version) == affected:
        evidence = {"tensorflow": str(version), "pyarrow": pyarrow.shown}
        yield Fault(wording, "table", evidence, cure, at=pyarrow.entry)


@check("pyarrow-clash", after=ABSENT, reads=["pyarrow"])
def pyarrow_clash(setup: Setup) -> Outcomes:
    return _beside_pyarrow(setup, "2.20", "expected", AWAY_FROM_PYARROW)


@check("pyarrow-clash", after=ABSENT, reads=["pyarrow"])
def pyarrow_import_order(setup: Setup) -> Outcomes:
    return _beside_pyarrow(setup, "2.21", "import-order", Steps(code="import tensorflow as tf"))
