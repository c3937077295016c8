"""The cures that move the packages around TensorFlow, for a log's findings."""

from __future__ import annotations

from dataclasses import replace

from tfdoctor.knowledge.ranges import parse_version
from tfdoctor.plan.log_install_cures import companion, may_be_mac, new_environment
from tfdoctor.plan.log_installers import Cure
from tfdoctor.plan.log_jax_cures import older_scipy
from tfdoctor.plan.log_versions import Versions
from tfdoctor.records import stack
from tfdoctor.records.report import Finding

_NUMPY_BY_API = {0xE: "1.20", 0xF: "1.22", 0x10: "1.23", 0x11: "1.25"}
_LAST_MINOR_FOR = {"numpy<2": 12, "numpy<1.24": 11}  # of Python 3


def legacy_keras(finding: Finding, versions: Versions) -> Cure:
    return replace(companion("tf-keras", versions), variables={"TF_USE_LEGACY_KERAS": "1"})


def within_bounds(finding: Finding, versions: Versions) -> Cure | None:
    package, evidence = finding.id.removesuffix("-mismatch"), finding.evidence
    if evidence["symptom"] in ("log-moved", "log-keras-save"):  # the log does not say which version to take
        return None
    fitting, installed = versions.fitting(package), parse_version(evidence.get("installed"))
    generated = parse_version(evidence.get("generated"))
    wanted = fitting
    if generated and installed:
        wanted = f"protobuf>={generated},<{generated.major + 1}"
    elif "alias" in evidence:
        wanted = "numpy<1.24"
    elif floor := _NUMPY_BY_API.get(int(evidence.get("api", "0"), 16)):
        wanted = f"numpy>={floor},<2"
    elif evidence["symptom"] == "log-either":
        wanted = fitting or "numpy>=1.23.5,<2"
    elif evidence["symptom"] == "log-newer":
        wanted = {"numpy": "numpy<2", "protobuf": "protobuf<3.21"}[package]
    if wanted is None:
        return _resolve_again(finding, versions)
    python = parse_version(versions.clues.python)
    if python and python.minor > _LAST_MINOR_FOR.get(wanted, python.minor):
        return Cure(f"Upgrade the package that failed: {wanted} has no wheel for Python {python}")
    # TensorFlow 2.14 fails in the same words under a newer ml-dtypes; naming it brings its pin back.
    also: tuple[str, ...] = (
        (versions.tensorflow,) if "dependency-conflict" in evidence.get("causes", ()) else ()
    )
    if _is_only_jax(versions):  # likewise, the newest ml-dtypes can't be imported under NumPy 1
        also = ("jax",)
    return Cure(f"Install a {package} that fits", (wanted, *also))


def _is_only_jax(versions: Versions) -> bool:
    return versions.clues.shows("jax") and not versions.clues.shows("tensorflow")


def _resolve_again(finding: Finding, versions: Versions) -> Cure | None:
    if _is_only_jax(versions):
        return Cure("Have the installer put back what JAX needs", ("jax",))
    return Cure("Have the installer put back what TensorFlow needs", (versions.tensorflow,))


def for_conflict(finding: Finding, versions: Versions) -> Cure | None:
    evidence = finding.evidence
    if "module" in evidence:
        return Cure("Install it", (evidence["needed"].lower(),))
    if evidence["symptom"] == "log-scipy":
        return older_scipy(versions)
    if evidence["symptom"] == "log-unresolved":
        return _apart(finding, versions)
    if evidence.get("package") in stack.COMPANIONS and "needed" in evidence:
        return companion(evidence["package"], versions)
    is_own = "package" not in evidence or ("needed" in evidence and evidence["package"] in stack.TENSORFLOWS)
    return _resolve_again(finding, versions) if is_own else None


def _apart(finding: Finding, versions: Versions) -> Cure | None:
    """Only its owner can say which pin of a project is to give way."""
    clues = versions.clues
    if finding.evidence["package"] not in stack.TENSORFLOWS:
        return None
    if clues.shows("uv-project", "poetry") or not may_be_mac(clues):
        return None
    summary = "Loosen the other pin that the message names, or give TensorFlow an environment of its own"
    return replace(new_environment(finding, versions), summary=summary)
