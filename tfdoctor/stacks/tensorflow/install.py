"""Can this Mac install TensorFlow and the plugin, and are they there and whole?"""

from __future__ import annotations

from typing import Any

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.diagnose.install import binaries, lacks_files
from tfdoctor.diagnose.machine import NO_MACOS, NOT_A_MAC
from tfdoctor.diagnose.outcomes import Fault, Outcomes, Skip
from tfdoctor.diagnose.registry import check
from tfdoctor.diagnose.setups import Package, Setup, pythons_of
from tfdoctor.diagnose.setups.environment import EnvironmentSetup
from tfdoctor.diagnose.setups.project import MACS, NO_WHEEL, ProjectSetup
from tfdoctor.diagnose.wheels import misplaced_wheels
from tfdoctor.knowledge.compat import MAC_TENSORFLOWS, PLUGIN
from tfdoctor.records.cures import (
    AddPlugin,
    DropPlugin,
    FitPlugin,
    Reinstall,
    ReplaceFramework,
    Require,
    Steps,
)
from tfdoctor.records.project import PYTHON
from tfdoctor.render.shell import set_variable
from tfdoctor.stacks.tensorflow.family import companion_builds
from tfdoctor.stacks.tensorflow.found import (
    NO_VERSION,
    TENSORFLOWS,
    misses_gpu,
    other_backend,
    plugin_builds,
    plugin_library,
    plugin_of,
    plugin_packages,
    tensorflow_of,
    tensorflows,
    wants_gpu,
    without_plugin,
)
from tfdoctor.stacks.tensorflow.resolution import Resolution, allowed_releases

# Apple supports no release of the plugin before Monterey, though the oldest wheels are tagged for Big Sur.
OLDEST_MACOS = Version("12.0")
# With one of these errors, there is no TensorFlow to judge.
ABSENT = ("tensorflow-missing", "tensorflow-files-missing", "no-mac-wheel")
_FIRST_ON_CONDA = SpecifierSet(">=2.4")  # for Apple silicon


@check("python-unsupported", after=["intel-python"], before_install=True)
def python_unsupported(setup: Setup) -> Outcomes:
    plugin, builds = plugin_of(setup), plugin_builds(setup)
    if not setup.mac:
        yield NOT_A_MAC
        return
    if plugin and plugin.demand:
        builds = [each.build for each in allowed_releases(setup.compat, PLUGIN, setup.mac, plugin.demand)]
    elif plugin and plugin.version and plugin.version > builds[-1].version:
        return  # a release that the table has not seen has a wheel for this Python, since it is installed
    supported = pythons_of(builds)
    if setup.python in supported or not builds or (plugin and (plugin.name != PLUGIN or not plugin.is_wheel)):
        return
    evidence = {"python": setup.python, "oldest": supported[0], "newest": supported[-1]}
    if plugin and plugin.demand:
        named = {"asked": PLUGIN + plugin.demand.text, "pythons": [setup.python]}
        at = setup.packages.get(PYTHON, plugin).entry
        yield Fault("project", "table", {**evidence, **named}, FitPlugin(), at=at)
    elif wants_gpu(setup):
        cure = FitPlugin() if plugin else AddPlugin()
        yield Fault("wanted", "table", evidence, cure, predicts="no-import" if plugin else None)
    elif setup.metal_gpu is not False and misses_gpu(setup):
        yield Fault("unasked", "table", evidence, AddPlugin())


@check("no-mac-wheel", on=ProjectSetup)
def no_mac_wheel(setup: ProjectSetup) -> Outcomes:
    resolution, macs = setup.resolved(Resolution), MACS[setup.platform.machine]
    yield from misplaced_wheels(setup, Resolution)
    foreign = list(filter(resolution.is_not_for_macs, resolution.entries))
    for entry in [entry for entry in foreign if not entry.name.startswith("nvidia")] or foreign[:1]:
        package = entry.name + ("[and-cuda]" if "and-cuda" in entry.extras else "")
        evidence = {"package": package, "asked": package, "macs": macs}
        yield Fault("project-package", "table", evidence, ReplaceFramework(), at=entry)
    for name in filter(resolution.wants, (*MAC_TENSORFLOWS, PLUGIN)):
        if lack := _lack_of_wheel(resolution, name):
            wording, more = lack
            evidence = {"package": name, "asked": resolution.asked(name), "macs": macs, **more}
            cure = None if wording == "project-macos" else ReplaceFramework()
            yield Fault(wording, "table", evidence, cure, at=resolution.demand(name).entry)


@check("no-mac-wheel", on=ProjectSetup, after=NO_WHEEL)
def companion_without_wheel(setup: ProjectSetup) -> Outcomes:
    resolution, machine = setup.resolved(Resolution), setup.platform.machine
    for name in resolution.measured_companions if setup.manifest.markers_known else ():
        builds = companion_builds(setup.compat, name, machine)
        if resolution.companions(name) or builds[0].machine == "any":
            continue
        evidence: dict[str, Any] = {"package": name, "asked": resolution.asked(name), "macs": MACS[machine]}
        if pythons := pythons_of(each for each in builds if resolution.demand(name).allows(each.version)):
            wording = "project-python"
            evidence.update(pythons=[resolution.python], oldest=pythons[0], newest=pythons[-1])
        else:
            wording = "project-release"
            evidence.update(oldest=str(builds[0].version), newest=str(builds[-1].version))
        has_other = any(resolution.python in each.pythons for each in builds)
        cures = (ReplaceFramework(), Require(name)) if has_other else ()
        yield Fault(wording, "table", evidence, cures, at=resolution.demand(name).entry)


def _lack_of_wheel(resolution: Resolution, name: str) -> tuple[str, dict[str, Any]] | None:
    demand, machine = resolution.demand(name), resolution.platform.machine
    if not resolution.is_from_index(name):
        is_condas = demand.entry.origin == "conda" and name == "tensorflow" and machine == "arm64"
        return ("project-package", {}) if is_condas and not demand.meets(_FIRST_ON_CONDA) else None
    if resolution.installable(name):
        return None
    builds = [release.build for release in resolution.allowed(name)]
    if not builds:
        # The table starts at 2.5, and Intel Macs have earlier wheels.
        if machine != "arm64" and name == "tensorflow" and not demand.meets(SpecifierSet(">=2.5")):
            return None
        finals = [b.version for b in resolution.compat.builds(name, machine) if not b.version.is_prerelease]
        return "project-release", {"oldest": str(finals[0]), "newest": str(finals[-1])}
    if floors := [build.macos for build in builds if resolution.python in build.pythons]:
        return "project-macos", {"macos": str(resolution.macos), "needs": min(floors, key=Version)}
    plugins = [release.build for release in resolution.allowed(PLUGIN)] if resolution.wants(PLUGIN) else []
    if plugins and resolution.python not in pythons_of(plugins):
        return None  # that is python-unsupported
    pythons = pythons_of(builds)
    return "project-python", {"pythons": [resolution.python], "oldest": pythons[0], "newest": pythons[-1]}


@check("dependency-conflict", on=ProjectSetup, after=NO_WHEEL)
def two_tensorflows(setup: ProjectSetup) -> Outcomes:
    resolution = setup.resolved(Resolution)
    if resolution.is_contradictory and setup.manifest.kind != "listing":
        first, second = map(resolution.asked, reversed(MAC_TENSORFLOWS))
        at = resolution.demand(resolution.choice[0].build.name).entry
        yield Fault("project", "table", {"first": first, "second": second}, ReplaceFramework(), at=at)


@check("macos-too-old", after=["no-mac-wheel"], before_install=True)
def macos_too_old(setup: Setup) -> Outcomes:
    if not setup.on_mac or setup.macos is None:
        yield NO_MACOS if setup.on_mac else NOT_A_MAC
        return
    evidence, library = {"macos": str(setup.macos)}, plugin_library(setup)
    present = [] if setup.request.before_install else [*plugin_packages(setup), *tensorflows(setup)]
    for package in present:
        if (floor := _oldest_macos(setup, package)) and setup.macos < Version(floor):
            needs = {"package": str(package), "needs": floor}
            cure = without_plugin(setup)
            yield Fault("below-wheel", setup.basis, {**evidence, **needs}, cure, "trouble", package.entry)
            return
    if present and library:
        built_for = library.binary.minimum_macos
        if built_for and setup.macos < Version(built_for):
            yield Fault("below-binary", "files", {**evidence, "needs": built_for})
    elif setup.macos < OLDEST_MACOS and (wants_gpu(setup) or misses_gpu(setup)):
        wording, plugin = "wanted" if wants_gpu(setup) else "unasked", plugin_of(setup)
        evidence["needs"] = str(OLDEST_MACOS)
        yield Fault(
            wording, "table", evidence, DropPlugin() if plugin else None, at=plugin.entry if plugin else None
        )


def _oldest_macos(setup: Setup, package: Package) -> str | None:
    """The table has it from the wheel's name. The tags inside several of Apple's wheels are wrong."""
    version = package.version if package.is_wheel else None
    build = version and setup.compat.build(package.name, version, setup.platform.machine)
    return build.macos if build else package.distribution.macos if package.distribution else None


@check("environment-unreadable", on=EnvironmentSetup)
def damaged_plugin(setup: EnvironmentSetup) -> Outcomes:
    library, tensorflow = plugin_library(setup), tensorflow_of(setup)
    if any(binary.problem for _, binary in binaries(setup)):
        return  # that is reported already
    if library is None:
        for package in plugin_packages(setup):
            if setup.on_mac and _misses_files(package):
                evidence = {"package": str(package), "packages": [package.name]}
                yield Fault("plugin-gone", "files", evidence, Reinstall((package.name,)))
    elif library.link and library.link.unreadable:
        owner = library.owner if library.link.unreadable == library.path else tensorflow and tensorflow.name
        if not (tensorflow and _misses_files(tensorflow)):
            unreadable = {"file": library.link.unreadable, "problem": library.link.problem}
            cure = Reinstall((owner,)) if owner else without_plugin(setup)
            yield Fault(
                "binary", "files", {**unreadable, "packages": [owner] if owner else []}, cure, "no-import"
            )
    elif library.altered and library.owner:
        evidence = {"file": library.path, "packages": [library.owner]}
        yield Fault("altered", "files", evidence, Reinstall((library.owner,)))


def _misses_files(package: Package) -> bool:
    contents = package.distribution and package.distribution.contents
    return bool(contents and contents.missing_count)


@check("tensorflow-missing", on=EnvironmentSetup)
def tensorflow_missing(setup: EnvironmentSetup) -> Outcomes:
    if tensorflow_of(setup):
        return
    if setup.stray_python_home:
        yield Skip("this Python does not start, so it can't say where its packages are")
    elif not any(each.name == "tensorflow" and not each.local for each in setup.facts.packages.modules):
        evidence = {"python": setup.interpreter.executable}
        if not (backend := other_backend(setup)) or "tensorflow" in setup.request.policy.versions:
            yield Fault("absent", "files", evidence, ReplaceFramework(offers_plugin=True))
        elif backend != (setup.shell.variables.get("KERAS_BACKEND") or setup.shell.keras_backend):
            cure = Steps(commands=(set_variable(setup.shell, "KERAS_BACKEND", backend),))
            yield Fault("unset-backend", "files", {**evidence, "backend": backend}, cure)
        else:
            yield Skip(f"Keras runs on {backend} here, and needs no TensorFlow")


@check("tensorflow-files-missing", on=EnvironmentSetup)
def tensorflow_files_missing(setup: EnvironmentSetup) -> Outcomes:
    tensorflow = tensorflow_of(setup)
    if tensorflow is None or (installed := tensorflow.distribution) is None:
        yield Skip("TensorFlow has no metadata to hold its files against")
        return
    contents, evidence = installed.contents, {"package": str(tensorflow)}
    folders = [module.folder for module in setup.facts.packages.modules if module.name == "tensorflow"]
    if contents and lacks_files(setup, installed) and "tensorflow" in contents.modules:
        gone = {"missing_count": contents.missing_count, "missing_files": list(contents.missing)}
        cures = Reinstall((tensorflow.name,)), FitPlugin()
        yield Fault("gutted", "files", {**evidence, **gone}, cures, predicts="trouble")
    elif installed.folder not in folders and not installed.editable:
        targets = [name for name in setup.requirements(tensorflow) if name in TENSORFLOWS]
        evidence.update({"forwards_to": targets[0]} if targets else {})
        yield Fault("forwarder" if targets else "empty", "files", evidence, ReplaceFramework(), "no-import")


@check("tensorflow-files-missing", on=ProjectSetup, after=[*NO_WHEEL, "dependency-conflict"])
def wheel_without_code(setup: ProjectSetup) -> Outcomes:
    resolution = setup.resolved(Resolution)
    if not resolution.choice:
        yield NO_VERSION
        return
    release = resolution.choice[0]
    at, target = resolution.demand(release.build.name).entry, release.build.forwards_to
    # A list with no plugin in it may be from Linux, where the same release has its code.
    is_complete = setup.complete and (setup.manifest.kind == "lock" or resolution.wants(PLUGIN))
    if resolution.tensorflow is None:
        yield Fault("project-empty", "table", {"package": str(release)}, ReplaceFramework(), at=at)
    elif is_complete and target and not resolution.wants(target):
        evidence = {"package": str(release), "forwards_to": target}
        yield Fault("project-forwarder", "table", evidence, ReplaceFramework(), at=at)
