"""Decides where an environment should end up: which TensorFlow, which plugin, which Python."""

from __future__ import annotations

from collections.abc import Sequence

from packaging.version import Version

from tfdoctor.diagnose.case import Case
from tfdoctor.diagnose.install import stray_python_home
from tfdoctor.diagnose.machine import OLDEST_MACOS
from tfdoctor.knowledge.ranges import allows, parse_version, series
from tfdoctor.plan.pairs import (
    distance,
    is_agreed,
    is_agreed_python,
    nearest_pair,
    python_for_new_environment,
    tensorflow_builds,
)
from tfdoctor.plan.releases import Release, Target
from tfdoctor.records import stack
from tfdoctor.records.packages import Link
from tfdoctor.records.report import Finding

# Cured by another pair of TensorFlow and plugin.
_PAIR_FAULTS = {
    "plugin-cannot-load",
    "pair-reported-broken",
    "pair-untested",
    "plugin-missing",
    "pyarrow-clash",
    "team-version-mismatch",
}
# Cured by installing, removing or moving packages around the pair.
_PACKAGE_FAULTS = {
    "tensorflow-missing",
    "tensorflow-files-missing",
    "package-overlap",
    "wrong-architecture",
    "numpy-mismatch",
    "protobuf-mismatch",
    "keras-mismatch",
    "dependency-conflict",
    "needs-tf-keras",
}
# Cured by giving up the plugin, where it is to blame.
_FAILURES = {"native-crash", "hang", "import-failed", "missing-gpu-kernel", "loss-diverges", "random-repeats"}
_GPU_STEPS = ("devices", "matmul", "activation")


def shell_comes_first(case: Case) -> bool:
    """Under Rosetta any installer would fetch Intel wheels, and under a stray PYTHONHOME none would start."""
    interpreter, host = case.facts.interpreter, case.facts.host
    is_rosetta = interpreter.native_too and interpreter.machine != host.machine
    return is_rosetta or (stray_python_home(case) is not None and not host.assumed)


def packages_can_cure(case: Case, finding: Finding) -> bool:
    if finding.severity == "info" or shell_comes_first(case) or finding.evidence.get("framework") == "jax":
        return False
    if _needs_new_environment(case, finding):
        return True
    if finding.id == "pair-untested":
        return case.apple_plugin is not None
    if finding.id == "plugin-cannot-load" or gives_up_plugin(case, finding):
        return bool(case.plugin_packages)
    if finding.id == "gpu-not-found":
        return case.on_mac and case.facts.host.metal_gpu is not False
    if finding.id in ("environment-unreadable", "broken-binary"):
        return bool(finding.evidence.get("packages") or finding.evidence.get("records"))
    return finding.id in _PAIR_FAULTS | _PACKAGE_FAULTS


def _needs_new_environment(case: Case, finding: Finding) -> bool:
    interpreter = case.facts.interpreter
    if finding.id == "intel-python":
        return case.on_mac
    if finding.id == "team-version-mismatch":
        return "python" in finding.evidence
    if finding.id == "environment-unreadable":
        return "python" in finding.evidence and interpreter.trouble != "fails"
    if finding.id == "wrong-architecture":
        # Then so is every other compiled package, and tfdoctor has read only a few of them.
        return not {*stack.TENSORFLOWS, "jaxlib"}.isdisjoint(finding.evidence.get("packages", ()))
    if finding.id == "plugin-loaded-twice":
        return case.on_mac and interpreter.kind == "global"
    return finding.id == "python-unsupported"


def gives_up_plugin(case: Case, finding: Finding) -> bool:
    if case.plugin is None or finding.severity != "error" or finding.evidence.get("cured_by"):
        return False
    if finding.id == "activation-dropped":
        return any(run.spec.workaround for run in case.facts.runs)
    blamed = finding.evidence.get("plugin_to_blame") or finding.evidence.get("step") in _GPU_STEPS
    return finding.id in ("gpu-not-found", "wrong-result", "macos-too-old") or (
        finding.id in _FAILURES and bool(blamed)
    )


def must_leave(case: Case, findings: Sequence[Finding]) -> bool:
    return not case.facts.interpreter.may_change or any(_needs_new_environment(case, f) for f in findings)


def gpu_target(case: Case, findings: Sequence[Finding]) -> Target | None:
    """None where this machine can't have the GPU, or nobody wants it."""
    ids = {finding.id for finding in findings}
    if not case.on_mac:
        return _present_pair(case, findings)
    is_possible = case.facts.host.metal_gpu is not False and (
        case.macos is None or case.macos >= OLDEST_MACOS
    )
    is_offered = ids & {"plugin-missing", "python-unsupported", "tensorflow-missing", "intel-python"}
    # A plugin that misbehaves is given up, unless the pair was in doubt anyway.
    is_given_up = any(gives_up_plugin(case, finding) for finding in findings) and not ids & _PAIR_FAULTS
    if not is_possible or is_given_up or not (case.wants_gpu or (is_offered and not case.chose_cpu)):
        return None
    if _pair_is_sound(case, ids) and (kept := _present_pair(case, findings)):
        return kept
    present = None if case.facts.request.before_install else case.tensorflow_version
    python: str | None = case.python
    pair = None if must_leave(case, findings) else nearest_pair(case, case.python, present)
    is_new = pair is None
    if is_new and (python := python_for_new_environment(case, present)):
        pair = nearest_pair(case, python, present)
    if pair is None or python is None:
        return None
    return Target(Release.of(pair.tensorflow), Release.of(pair.plugin), python, is_new)


def _pair_is_sound(case: Case, ids: set[str]) -> bool:
    """It was checked, and nothing was found. Faults in TensorFlow's files keep it from being checked."""
    unchecked = {"tensorflow-missing", "tensorflow-files-missing", "wrong-architecture"}
    link = case.plugin.link if case.plugin and not case.facts.request.before_install else None
    return link == Link() and not ids & (_PAIR_FAULTS | unchecked)


def _present_pair(case: Case, findings: Sequence[Finding]) -> Target | None:
    at_fault = any(f.id == "plugin-cannot-load" or gives_up_plugin(case, f) for f in findings)
    if case.plugin is None or case.plugin.owner is None or at_fault or must_leave(case, findings):
        return None
    plugin = Release(case.plugin.owner, parse_version(case.plugin.version))
    return Target(_present_tensorflow(case), plugin, case.python)


def kept_target(case: Case) -> Target:
    plugin = next((Release(d.name, parse_version(d.version)) for d in case.plugin_packages), None)
    return Target(_present_tensorflow(case), plugin, case.python, spares_tensorflow=True)


def cpu_target(case: Case, findings: Sequence[Finding]) -> Target:
    ids = {finding.id for finding in findings}
    leaves = must_leave(case, [finding for finding in findings if finding.id != "python-unsupported"])
    python = _python_for_cpu(case) if leaves or not case.has_tensorflow_code else case.python
    present = case.tensorflow_version
    builds = tensorflow_builds(case, python) if case.on_mac else []
    if "pyarrow-clash" in ids:
        builds = [build for build in builds if present and series(build.version) != series(present)]
    elif case.has_tensorflow_code and not leaves and "team-version-mismatch" not in ids:
        builds = []
    nearest = min(builds, key=lambda b: (not is_agreed(case, b), distance(b.version, present)), default=None)
    tensorflow = Release.of(nearest) if nearest else _present_tensorflow(case)
    return Target(tensorflow, None, python, leaves or python != case.python)


def _python_for_cpu(case: Case) -> str:
    """The user's own, unless TensorFlow has no wheel for it or the team uses another."""
    known = {
        python for build in case.compat.builds("tensorflow", case.mac or "arm64") for python in build.pythons
    }
    is_possible = case.python in known or not case.on_mac
    if is_possible and is_agreed_python(case, case.python):
        return case.python
    return max(known, key=lambda python: (is_agreed_python(case, python), Version(python)))


def _present_tensorflow(case: Case) -> Release:
    tensorflow, version, agreed = case.tensorflow, case.tensorflow_version, case.agreed("tensorflow")
    # On any other system, Apple's build is called tensorflow.
    is_foreign = tensorflow is None or (tensorflow.name == "tensorflow-macos" and not case.on_mac)
    name = tensorflow.name if tensorflow and not is_foreign else "tensorflow"
    return (
        Release(name, version) if version and allows(agreed, version) else Release(name, None, within=agreed)
    )
