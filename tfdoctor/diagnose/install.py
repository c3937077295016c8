"""Is the stack there, whole, built for this Python, and the copy that gets imported?"""

from __future__ import annotations

from collections.abc import Iterator

from tfdoctor.diagnose.case import JAX_RUN, MAIN_RUN, Case, label
from tfdoctor.diagnose.outcomes import Fault, Outcomes, Skip
from tfdoctor.records import stack
from tfdoctor.records.packages import Binary, Distribution

_SYSTEM_NAMES = {"Darwin": "macOS"}


def stray_python_home(case: Case) -> str | None:
    """A PYTHONHOME that stops the interpreter, and would stop a new one too."""
    interpreter, home = case.facts.interpreter, case.facts.shell.variables.get("PYTHONHOME")
    return (
        home if home and interpreter.trouble == "fails" and home.rstrip("/\\") != interpreter.prefix else None
    )


def _broken_interpreter(case: Case) -> Outcomes:
    interpreter = case.facts.interpreter
    evidence = {"python": interpreter.executable, "problem": interpreter.trouble_detail}
    if (home := stray_python_home(case)) and not case.facts.host.assumed:
        yield Fault("python-home", "observed", {**evidence, "python_home": home})
    elif interpreter.trouble and not case.facts.host.assumed:
        yield Fault("interpreter" if interpreter.trouble != "fails" else "start-up", "observed", evidence)
    elif interpreter.trouble in ("gone", "fails"):
        # A venv that was copied from a Mac links to that Mac's Python.
        yield Fault("interpreter-elsewhere", "observed", evidence)


def environment_unreadable(case: Case) -> Outcomes:
    yield from _broken_interpreter(case)
    if case.facts.request.before_install:
        return
    yield from _corrupt_metadata(case)
    for owner, binary in _binaries(case):
        if binary.problem:
            evidence = {"file": binary.path, "problem": binary.problem, "packages": [owner] if owner else []}
            yield Fault("binary", "files", evidence, predicts="trouble")
            return
    yield from _damaged_plugin(case)
    is_own_check = [*case.tensorflows, *case.plugin_packages]
    gutted = [d for d in _imported(case) if _lacks_files(d) and d not in is_own_check]
    if gutted:
        evidence = {"owners": [label(d) for d in gutted], "packages": [d.name for d in gutted]}
        yield Fault("gutted", "files", evidence, predicts="trouble")


def _imported(case: Case) -> list[Distribution]:
    """The members of the stacks that are in use."""
    jax = (*stack.JAX_MEMBERS, "numpy", "ml-dtypes") if case.uses_jax else ()
    return [
        d
        for d in case.installed.values()
        if d.name in jax or (case.tensorflow and d.name not in stack.JAX_MEMBERS)
    ]


def _lacks_files(distribution: Distribution) -> bool:
    if distribution.contents and distribution.contents.missing == (stack.CUDA_PRNG,):
        return False  # jaxlib does without it
    # conda moves files that a RECORD lists into other packages, and keeps its own account of them.
    return bool(
        distribution.contents and distribution.contents.missing_count and not distribution.conda_package
    )


def _corrupt_metadata(case: Case) -> Outcomes:
    corrupt = [d for d in case.facts.packages.distributions if d.problem]
    # An empty record left beside the true one harms little.
    ours = [d for d in corrupt if stack.is_member(d.name) and d is case.installed[d.name]]
    if found := ours or corrupt:
        evidence = {
            "package": found[0].name,
            "problem": found[0].problem,
            "folder": found[0].folder,
            "records": [d.metadata for d in found],
        }
        yield Fault("metadata" if ours else "other-metadata", "files", evidence, predicts="trouble")


def _damaged_plugin(case: Case) -> Outcomes:
    plugin = case.plugin
    if plugin is None:
        for package in case.plugin_packages:
            if case.on_mac and package.contents and package.contents.missing_count:
                evidence = {"package": label(package), "packages": [package.name]}
                yield Fault("plugin-gone", "files", evidence)
    elif plugin.link and plugin.link.unreadable:
        owner = plugin.owner if plugin.link.unreadable == plugin.path else _tensorflow_name(case)
        unreadable = {"file": plugin.link.unreadable, "problem": plugin.link.problem}
        if not (case.tensorflow and case.tensorflow.contents and case.tensorflow.contents.missing_count):
            yield Fault("binary", "files", {**unreadable, "packages": [owner] if owner else []}, "no-import")
    elif plugin.altered:
        yield Fault("altered", "files", {"file": plugin.path, "packages": [plugin.owner]})


def _tensorflow_name(case: Case) -> str | None:
    return case.tensorflow.name if case.tensorflow else None


def _binaries(case: Case) -> Iterator[tuple[str | None, Binary]]:
    """Native libraries that the import needs, each with the name of its distribution."""
    packages = case.facts.packages
    yield from ((_tensorflow_name(case), binary) for binary in packages.tensorflow_libraries)
    yield from ((plugin.owner, plugin.binary) for plugin in packages.plugins)
    for distribution in _imported(case):
        if distribution.contents and not stack.may_be_plugin(distribution.name):
            yield from ((distribution.name, binary) for binary in distribution.contents.libraries)


def tensorflow_missing(case: Case) -> Outcomes:
    if stray_python_home(case) and not case.tensorflow:
        yield Skip("this Python does not start, so it can't say where its packages are")
    elif not case.tensorflow and not any(
        m.name == "tensorflow" and not m.local for m in case.facts.packages.modules
    ):
        evidence = {"python": case.facts.interpreter.executable}
        if not case.holds_jax or case.plugin_packages:
            yield Fault("absent", "files", evidence)
        elif _keras_wants_tensorflow(case):
            keras = case.installed["keras"].version
            yield Fault("keras-backend", "files", {**evidence, "keras": keras, "framework": "jax"})
        else:
            yield Fault("jax-instead", "files", evidence)


def _keras_wants_tensorflow(case: Case) -> bool:
    keras, shell = case.version("keras"), case.facts.shell
    if keras is None or keras.major < 3:
        return False
    return (shell.variables.get("KERAS_BACKEND") or shell.keras_backend) == "tensorflow"


def tensorflow_files_missing(case: Case) -> Outcomes:
    tensorflow = case.tensorflow
    if tensorflow is None:
        yield Skip("TensorFlow has no metadata to hold its files against")
        return
    contents = tensorflow.contents
    evidence = {"package": label(tensorflow)}
    has_code = any(
        m.name == "tensorflow" and m.folder == tensorflow.folder for m in case.facts.packages.modules
    )
    if contents and _lacks_files(tensorflow) and "tensorflow" in contents.modules:
        gone = {"missing_count": contents.missing_count, "missing_files": list(contents.missing)}
        yield Fault("gutted", "files", {**evidence, **gone}, predicts="trouble")
    elif not has_code and not tensorflow.editable:
        wanted = [name for name in case.requirements(tensorflow) if name in stack.TENSORFLOWS]
        if wanted:
            yield Fault("forwarder", "files", {**evidence, "forwards_to": wanted[0]}, predicts="no-import")
        else:
            yield Fault("empty", "files", evidence, predicts="no-import")


def package_overlap(case: Case) -> Outcomes:
    for overlap in case.facts.packages.overlaps:
        owners = [label(d) for d in case.facts.packages.distributions if d.name in overlap.owners]
        evidence = {"owners": owners, "packages": list(overlap.owners), "example": overlap.example}
        yield Fault("shared-files", "files", {**evidence, "count": overlap.count})


def wrong_architecture(case: Case) -> Outcomes:
    interpreter = case.facts.interpreter
    readable = [(owner, binary) for owner, binary in _binaries(case) if binary.system and binary.machines]
    wrong = [
        (owner, binary)
        for owner, binary in readable
        if binary.system != interpreter.system or interpreter.machine not in binary.machines
    ]
    if not readable:
        yield Skip("found no native library to read")
    elif wrong:
        binary = wrong[0][1]
        evidence = {
            "file": binary.path,
            "built_for": _platform(binary.system or "", "/".join(binary.machines)),
            "needed": _platform(interpreter.system, interpreter.machine),
            "packages": list(dict.fromkeys(owner for owner, _ in wrong if owner)),
        }
        mac_wheels_elsewhere = binary.system == "Darwin" and not case.on_mac
        yield Fault("mac-wheels" if mac_wheels_elsewhere else "binary", "files", evidence, predicts="trouble")


def _platform(system: str, machine: str) -> str:
    return f"{_SYSTEM_NAMES.get(system, system)} on {machine}"


def shadowed_import(case: Case) -> Outcomes:
    for name, providers in stack.MODULES.items():
        copies = [module for module in case.facts.packages.modules if module.name == name]
        homes = [d for d in case.facts.packages.distributions if d.name in providers]
        if not copies or any(home.folder == copies[0].folder or home.editable for home in homes):
            continue
        if (homes and len(copies) > 1) or (copies[0].local and name == "tensorflow"):
            yield Fault("local-file", "files", {"module": name, "file": copies[0].path})
    runs = filter(None, (case.run(MAIN_RUN), case.run(JAX_RUN)))
    for name, path in dict(shadow for run in runs for shadow in run.shadows.items()).items():
        yield Fault("local-file", "observed", {"module": name, "file": path})
