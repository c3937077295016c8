"""The cures that install TensorFlow, or a pair that works, for a log's findings."""

from __future__ import annotations

from dataclasses import replace

from tfdoctor.knowledge.compat import PLUGIN
from tfdoctor.knowledge.ranges import parse_version, series
from tfdoctor.plan import log_jax_cures
from tfdoctor.plan.log_installers import Cure
from tfdoctor.plan.log_versions import Versions
from tfdoctor.records import stack
from tfdoctor.records.log import Clues
from tfdoctor.records.report import Finding

_PLAIN_DEPENDENCIES = ("numpy", "h5py", "grpcio", "protobuf", "ml-dtypes", "jaxlib", PLUGIN)


def new_environment(finding: Finding, versions: Versions) -> Cure:
    python = versions.newest_python
    is_jax = versions.clues.shows("jax") and not versions.clues.shows("tensorflow")
    summary = f"Make a new Python {python} environment for Apple silicon"
    if versions.clues.shows("uv-project", "poetry"):
        summary = f"See that pyproject.toml allows Python {python}, then move the project to an arm64 one"
    return Cure(summary, ("jax",) if is_jax else versions.pair(python), python=python)


def working_pair(finding: Finding, versions: Versions) -> Cure:
    evidence, clues = finding.evidence, versions.clues
    near = evidence.get("newest_tensorflow") or evidence.get("asked") or clues.tensorflow
    # With no Python named, only the newest pair is likely to have a wheel for it.
    machine = evidence.get("machine") or clues.machine or "arm64"
    pair = (
        versions.pair(clues.python, near, machine) if clues.python else versions.pair(versions.newest_python)
    )
    if not pair:
        return new_environment(finding, versions)
    # The two names share their files, so the one that goes must go first.
    name = pair[0].partition("=")[0]
    older = parse_version(near)
    had_macos = "tensorflow-macos" in clues.versions or (older and older.release < (2, 15, 1))
    is_installed = finding.id == "plugin-cannot-load"
    remove = (
        ("tensorflow", "tensorflow-macos") if is_installed and (had_macos or name != "tensorflow") else ()
    )
    return Cure("Install a TensorFlow and a plugin that work together", pair, remove)


def for_missing_wheel(finding: Finding, versions: Versions) -> Cure | None:
    evidence = finding.evidence
    causes, package = evidence.get("causes", ()), evidence["package"]
    if package == "jax-metal" and causes != ["no-metal-here"]:
        return log_jax_cures.in_new_environment(versions)
    if package not in (*stack.TENSORFLOWS, PLUGIN, "tensorflow-deps") or causes == ["no-metal-here"]:
        return None
    if causes or evidence.get("machine") == "x86_64":
        return new_environment(finding, versions)
    cure = working_pair(finding, versions)
    return replace(cure, summary=f"In place of that requirement, {cure.summary[0].lower()}{cure.summary[1:]}")


def native_python(finding: Finding, versions: Versions) -> Cure:
    clues = versions.clues
    if not clues.shows("mac") and (
        clues.shows("linux", "emulator") or "core dumped" in finding.evidence["line"]
    ):
        summary = "Use an arm64 image, and take any --platform linux/amd64 out of your Docker files"
        return Cure(summary, variables={"DOCKER_DEFAULT_PLATFORM": "linux/arm64"})
    return new_environment(finding, versions)


def from_wheels(finding: Finding, versions: Versions) -> Cure | None:
    cure = install_tensorflow(finding, Versions(replace(versions.clues, versions={}), versions.compat))
    package = finding.evidence.get("package", "h5py").lower()
    if package not in _PLAIN_DEPENDENCIES:
        return None
    summary = f"Remove any pin on {package} or TensorFlow, and install releases that have wheels"
    return cure if cure.python else replace(cure, summary=summary, options=("--only-binary", package))


def reinstall(finding: Finding, versions: Versions) -> Cure | None:
    package = finding.evidence.get("package")
    if finding.evidence.get("needed") == "x86_64":
        return new_environment(finding, versions)
    if package == "tensorflow":
        return reinstall_tensorflow(finding, versions)
    if package == "tensorflow-text":
        return companion(package, versions)
    if package not in _PLAIN_DEPENDENCIES:
        return None
    options = ("--no-cache-dir", "--only-binary", package)
    wanted = (versions.fitting(package) or package) if package in stack.BOUNDED else package
    return Cure(f"Install {package} again, from a wheel", (wanted,), (package,), options)


def reinstall_tensorflow(finding: Finding, versions: Versions) -> Cure:
    if forwards_to := finding.evidence.get("forwards_to"):
        return Cure("Install the code", (f"{forwards_to}=={versions.clues.tensorflow}",))
    summary = "Unless a file or folder of yours is named tensorflow, remove every TensorFlow and install one"
    wanted = working_pair(finding, versions)
    if finding.id != "tensorflow-files-missing":
        summary = "Install TensorFlow again, with this Python"
    if not may_be_mac(versions.clues) or wanted.python:
        return Cure(summary, (versions.tensorflow,), ("tensorflow", "tensorflow-macos"))
    return Cure(summary, wanted.install, ("tensorflow", "tensorflow-macos"))


def may_be_mac(clues: Clues) -> bool:
    return clues.shows("mac") or not clues.shows("linux", "windows")


def install_tensorflow(finding: Finding, versions: Versions) -> Cure:
    cure = working_pair(finding, versions) if may_be_mac(versions.clues) else Cure("", ("tensorflow",))
    if finding.id == "wrong-interpreter" and not cure.python:
        return replace(cure, summary=finding.fix.summary.rstrip("."))
    return cure if cure.python else replace(cure, summary="Install it, with the Python that runs your code")


def companion(package: str, versions: Versions) -> Cure:
    tensorflow = parse_version(versions.clues.tensorflow)
    if tensorflow:
        return Cure(f"Install the {package} for your TensorFlow", (f"{package}=={series(tensorflow)}.*",))
    # Alone it would pull in the newest TensorFlow, which the plugin can't load.
    pair = versions.pair(versions.newest_python)
    if not may_be_mac(versions.clues):
        return Cure(f"Install {package}", (package,))
    return Cure(f"Install {package}, with a TensorFlow that the plugin fits too", (package, pair[0]))


def before_pyarrow_clash(finding: Finding, versions: Versions) -> Cure:
    pair = versions.pair(versions.clues.python or versions.newest_python)
    if not pair:
        return Cure("Remove pyarrow, if nothing of yours needs it", remove=("pyarrow",))
    return Cure("Move to an earlier TensorFlow", pair[:1])
