"""Do NumPy, protobuf, Keras and the rest of the stack fit this TensorFlow?"""

from __future__ import annotations

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.diagnose.case import Case, label
from tfdoctor.diagnose.outcomes import Fault, Outcomes, Skip
from tfdoctor.knowledge.ranges import allows, is_below, spelled
from tfdoctor.records import stack
from tfdoctor.records.packages import Distribution

NO_VERSION = Skip("TensorFlow's version is not known")
OWN_CHECKS = ("numpy", "protobuf", "keras")
FIRST_WITH_KERAS_3 = Version("2.16.0.dev0")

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


def mismatch(case: Case, package: str) -> Outcomes:
    """The check for each of OWN_CHECKS."""
    if case.tensorflow is None or case.tensorflow_version is None:
        yield NO_VERSION
        return
    declared = case.requirements(case.tensorflow).get(package)
    evidence = {"tensorflow": case.tensorflow.version, "package": package}
    version = case.version(package)
    if version is None:
        if package in case.installed or (package == "keras" and "keras-nightly" in case.installed):
            yield Skip(f"the version of {package} is not known")
        elif declared and not any(module.name == package for module in case.facts.packages.modules):
            yield Fault("absent", "files", evidence, predicts="trouble")
        return
    evidence["installed"] = str(version)
    if fault := _known_break(case, package, version):
        yield fault
    elif declared and not allows(declared.specifier, version):
        wording = "below-floor" if is_below(version, declared.specifier) else "above-cap"
        yield Fault(wording, "files", {**evidence, "needs": spelled(declared.specifier)}, predicts="trouble")


def _staying_numpy(case: Case) -> Version | None:
    """None for one that must move anyway, since what follows from it is beside the point."""
    numpy = case.version("numpy")
    declared = case.requirements(case.tensorflow).get("numpy") if case.tensorflow else None
    return None if numpy and declared and is_below(numpy, declared.specifier) else numpy


def _known_break(case: Case, package: str, version: Version) -> Fault | None:
    assert case.tensorflow_version
    numpy = _staying_numpy(case) if package == "keras" else None
    for bound in case.compat.bounds(case.tensorflow_version, package, case.mac, numpy):
        if allows(bound.works, version) or _has_way_round(case, package, version, bound.works):
            continue
        if bound.fails_at == "import" and case.completed("import", "keras"):
            continue
        evidence = {
            "tensorflow": str(case.tensorflow_version),
            "package": package,
            "installed": str(version),
            "needs": spelled(bound.works),
            "why": bound.why,
        }
        return Fault("known-limit" if bound.fails_at == "saving" else "known-break", "table", evidence)
    return None


def _has_way_round(case: Case, package: str, version: Version, works: SpecifierSet) -> bool:
    variables = case.facts.shell.variables
    if package == "protobuf" and not is_below(version, works):
        return variables.get("PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION") == "python"
    return package == "keras" and _uses_legacy_keras(case) and "tf-keras" in case.installed


def _uses_legacy_keras(case: Case) -> bool:
    return case.facts.shell.variables.get("TF_USE_LEGACY_KERAS") in ("1", "true", "True")


def unmet_requirements(case: Case) -> list[tuple[Distribution, str, Requirement]]:
    """Who asks, for which name, and what; but for what OWN_CHECKS judge."""
    members = [
        d for d in case.installed.values() if stack.is_member(d.name) and d.name not in stack.JAX_MEMBERS
    ]
    unmet = []
    for member in members:
        is_tensorflow = member.name in stack.TENSORFLOWS
        if is_tensorflow and member is not case.tensorflow:
            continue  # a forwarding wheel, or one that was overwritten
        for name, requirement in case.requirements(member).items():
            if not (is_tensorflow and name in OWN_CHECKS) and not _is_met(case, member, name, requirement):
                unmet.append((member, name, requirement))
    return unmet


def _is_met(case: Case, member: Distribution, name: str, requirement: Requirement) -> bool:
    if name not in stack.TENSORFLOWS and name not in case.installed:
        # conda's builds leave some requirements out, and name others differently.
        return member.installer == "conda" or name in OWN_CHECKS
    version = _version_offered(case, name)
    return version is None or allows(requirement.specifier, version)


def _version_offered(case: Case, name: str) -> Version | None:
    return case.tensorflow_version if name in stack.TENSORFLOWS else case.version(name)


def dependency_conflict(case: Case) -> Outcomes:
    if case.tensorflow is None or case.tensorflow_version is None:
        yield NO_VERSION
        return
    if (version := case.version("ml-dtypes")) and (fault := _known_break(case, "ml-dtypes", version)):
        yield fault
        return
    # Where NumPy or protobuf must move anyway, what others ask of the present one is beside the point.
    moving = [name for name in OWN_CHECKS if any(isinstance(o, Fault) for o in mismatch(case, name))]
    unmet = [
        (member, name, wanted) for member, name, wanted in unmet_requirements(case) if name not in moving
    ]
    if not unmet:
        return
    sentences = [
        f"{label(member)} needs {name}{spelled(requirement.specifier)} "
        f"(found {_version_offered(case, name) or 'none'})"
        for member, name, requirement in unmet
    ]
    is_fatal = any(
        member is case.tensorflow and name in _IMPORTED_AT_ONCE and name not in case.installed
        for member, name, _ in unmet
    )
    yield Fault("absent" if is_fatal else "unmet", "files", {"unmet": sentences}, predicts="trouble")


def needs_tf_keras(case: Case) -> Outcomes:
    if case.tensorflow_version is None:
        yield NO_VERSION
        return
    if (
        case.tensorflow_version < FIRST_WITH_KERAS_3
        or {"tf-keras", "tf-keras-nightly"} & case.installed.keys()
    ):
        return
    evidence = {"tensorflow": str(case.tensorflow_version)}
    libraries = [
        label(case.installed[name])
        for name, affected in _NEED_TF_KERAS.items()
        if (version := case.version(name)) and allows(SpecifierSet(affected), version)
    ]
    if _uses_legacy_keras(case):
        yield Fault("variable", "files", evidence, predicts="trouble")
    elif libraries:
        yield Fault("library", "table", {**evidence, "libraries": libraries})


def pyarrow_clash(case: Case) -> Outcomes:
    if case.tensorflow_version is None:
        yield NO_VERSION
    elif case.on_mac and case.tensorflow_version.release[:2] == (2, 20) and "pyarrow" in case.installed:
        evidence = {"tensorflow": str(case.tensorflow_version), "pyarrow": case.installed["pyarrow"].version}
        yield Fault("expected", "table", evidence)
