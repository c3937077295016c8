"""Can this machine and this Python take the plugin?"""

from __future__ import annotations

from packaging.version import Version

from tfdoctor.diagnose.case import Case, label
from tfdoctor.diagnose.outcomes import Fault, Outcomes, Skip
from tfdoctor.knowledge.ranges import parse_version
from tfdoctor.records import stack
from tfdoctor.records.packages import Distribution

NOT_A_MAC = Skip("this is not a Mac")

# Apple supports no release of the plugin before Monterey, though the oldest wheels are tagged for Big Sur.
OLDEST_MACOS = Version("12.0")


def no_metal_here(case: Case) -> Outcomes:
    host = case.facts.host
    if not case.on_mac:
        yield Fault("container" if host.container else "other-system", "observed", {"system": host.system})


def intel_python(case: Case) -> Outcomes:
    host, interpreter = case.facts.host, case.facts.interpreter
    if host.machine == "arm64" and interpreter.machine == "x86_64":
        wording = (
            "container" if not case.on_mac else "rosetta-shell" if interpreter.native_too else "intel-build"
        )
        wording = "jax" if case.only_jax and wording == "intel-build" else wording
        evidence = {"python": interpreter.executable, "universal": interpreter.native_too}
        yield Fault(wording, "files" if interpreter.trouble else "observed", evidence, predicts="trouble")


def python_unsupported(case: Case) -> Outcomes:
    if not case.on_mac:
        yield NOT_A_MAC
        return
    supported = sorted({python for build in case.plugin_builds for python in build.pythons}, key=Version)
    is_other_plugin = case.plugin is not None and case.plugin.owner != stack.PLUGIN
    if case.python in supported or is_other_plugin:
        return
    if case.apple_plugin and case.apple_plugin > case.plugin_builds[-1].version:
        return  # a release that the table has not seen has a wheel for this Python, since it is installed
    evidence = {"python": case.python, "oldest": supported[0], "newest": supported[-1]}
    if case.wants_gpu:
        yield Fault("wanted", "table", evidence, predicts="no-import" if case.plugin else None)
    elif case.facts.host.metal_gpu is not False and case.would_use_gpu:
        yield Fault("unasked", "table", evidence)


def macos_too_old(case: Case) -> Outcomes:
    if not case.on_mac:
        yield NOT_A_MAC
        return
    if case.macos is None:
        yield Skip("the macOS version is not known: give it with --macos")
        return
    evidence = {"macos": case.facts.host.macos}
    installed = [] if case.facts.request.before_install else [*case.plugin_packages, *case.tensorflows]
    for distribution in installed:
        if (floor := _oldest_macos(case, distribution)) and case.macos < Version(floor):
            needs = {"package": label(distribution), "needs": floor}
            yield Fault("below-wheel", "files", {**evidence, **needs}, predicts="trouble")
            return
    if installed and case.plugin:
        built_for = case.plugin.binary.minimum_macos
        if built_for and case.macos < Version(built_for):
            yield Fault("below-binary", "files", {**evidence, "needs": built_for})
    elif case.macos < OLDEST_MACOS and (case.wants_gpu or case.would_use_gpu):
        yield Fault(
            "wanted" if case.wants_gpu else "unasked", "table", {**evidence, "needs": str(OLDEST_MACOS)}
        )


def _oldest_macos(case: Case, distribution: Distribution) -> str | None:
    """The table has it from the wheel's name. The tags inside several of Apple's wheels are wrong."""
    version = parse_version(distribution.version)
    build = version and case.compat.build(distribution.name, version, case.facts.host.machine)
    return build.macos if build else distribution.macos


def macos_version_masked(case: Case) -> Outcomes:
    seen = case.facts.interpreter.seen_macos
    if not case.on_mac:
        yield NOT_A_MAC
    elif seen is None:
        yield Skip("only this Python, running on the Mac, can tell which macOS it sees")
    elif seen.startswith("10.16"):
        by_variable = case.facts.shell.variables.get("SYSTEM_VERSION_COMPAT") == "1"
        evidence = {"seen": seen, "macos": case.facts.host.macos or "11 or later"}
        yield Fault("variable" if by_variable else "old-build", "observed", evidence)


def wrong_interpreter(case: Case) -> Outcomes:
    shell, examined = case.facts.shell, case.facts.interpreter.executable
    if case.facts.host.assumed:
        yield Skip("--platform says nothing of that Mac's shell")
        return
    # An environment that was merely named on the command line has no claim to `python` and `pip`.
    strays = [command for command in shell.commands if shell.active and not command.is_examined]
    if not case.has_tensorflow_code and not case.only_jax:
        strays = [command for command in strays if command.has_tensorflow]
    elif case.facts.manager.tool not in ("pip", "conda"):
        strays = [command for command in strays if not command.name.startswith("pip")]
    # Macs have several `python3` and `pip3` as a rule; those count only where the short name is absent.
    names = {command.name for command in shell.commands}
    strays = [c for c in strays if not (c.name.endswith("3") and c.name[:-1] in names)]
    if strays:
        evidence = {"command": strays[0].name, "leads_to": strays[0].python, "python": examined}
        absent = "command-jax" if case.only_jax else "installed-elsewhere"
        yield Fault("command" if case.has_tensorflow_code else absent, "files", evidence)
    elif case.has_tensorflow_code and "ipykernel" in case.installed:
        # A user's kernel named python3 hides the one that ipykernel puts in each environment.
        default = next((kernel for kernel in shell.kernels if kernel.name == "python3"), None)
        if default and not default.has_tensorflow and not any(kernel.is_examined for kernel in shell.kernels):
            yield Fault(
                "kernel", "files", {"kernel": default.name, "leads_to": default.python, "python": examined}
            )
