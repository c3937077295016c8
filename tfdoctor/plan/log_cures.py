"""The cure for each finding of a log, as specific as the log allows."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from tfdoctor.knowledge.compat import PLUGIN, Compat
from tfdoctor.knowledge.workarounds import NO_PLUGIN_OPTIMIZERS
from tfdoctor.plan import log_dependency_cures, log_install_cures, log_jax_cures
from tfdoctor.plan.julia import update_command
from tfdoctor.plan.log_installers import Cure, commands_for
from tfdoctor.plan.log_versions import Versions
from tfdoctor.records.log import Clues
from tfdoctor.records.report import Finding, Fix, Plan

_HIDE_GPU = 'tf.config.set_visible_devices([], "GPU")'
_LEGACY_OPTIMIZER = "optimizer = tf.keras.optimizers.legacy.Adam()"
_WITHOUT_PLUGIN = Cure("Remove the plugin and use the CPU", remove=(PLUGIN,))


def with_cure(
    finding: Finding, clues: Clues, compat: Compat, interpreter: str | None
) -> tuple[Finding, Plan | None]:
    """The finding with its commands, and the plan if those change packages."""
    clues = replace(clues, python=finding.evidence.get("python") or clues.python)
    choose = _CURES.get(finding.id)
    cure = choose(finding, Versions(clues, compat)) if choose else None
    if finding.id == "wrong-interpreter" and interpreter:
        cure = Cure(f"Run your code with {interpreter}, or choose that as the notebook's kernel")
    if cure is None:
        return finding, None

    def plan_of(cure: Cure) -> Plan:
        commands = commands_for(cure, clues, interpreter)
        return Plan(cure.summary, commands, cure.install, cure.remove, cure.python, cures=(finding.id,))

    plan = plan_of(cure)
    if finding.id == "plugin-cannot-load":
        plan = replace(plan, cpu_alternative=plan_of(_WITHOUT_PLUGIN))
    if finding.id == "jax-too-new" and (successor := log_jax_cures.successor(Versions(clues, compat))):
        plan = replace(plan, successor=plan_of(successor))
    cured = replace(finding, fix=Fix(f"{cure.summary}.", plan.commands, cure.code))
    return cured, plan if cure.install or cure.remove else None


def _find_shadow(finding: Finding, versions: Versions) -> Cure | None:
    module = finding.evidence.get("module", "").lower()
    if module not in ("tensorflow", "keras", "jax") or "file" in finding.evidence:
        return None
    code = f'from importlib.util import find_spec; print(find_spec("{module}"))'
    summary = "Rename it. Run in your script's folder, this shows what Python finds, and imports nothing"
    return Cure(summary, command=("python", "-c", code))


def _without_xla(finding: Finding, versions: Versions) -> Cure:
    trigger = finding.evidence.get("trigger")
    if trigger == "optimizer":
        return Cure("Use the legacy form of your optimizer, which needs no XLA", code=_LEGACY_OPTIMIZER)
    if trigger == "convolution":
        summary = "Keras compiles every grouped convolution. To run on the CPU, put this after the import"
        return Cure(summary, code=_HIDE_GPU)
    return Cure(finding.fix.summary.rstrip("."), code="model.compile(..., jit_compile=False)")


def _always(cure: Cure) -> Callable[[Finding, Versions], Cure]:
    return lambda finding, versions: replace(cure, summary=cure.summary or finding.fix.summary.rstrip("."))


def _on_cpu(finding: Finding, versions: Versions) -> Cure:
    return Cure(f"{finding.fix.summary} For the whole script, put this after the import", code=_HIDE_GPU)


def _julia_update(finding: Finding, versions: Versions) -> Cure | None:
    update = update_command()
    return (
        None
        if finding.evidence["symptom"] == "log-float64"
        else Cure(finding.fix.summary.rstrip("."), command=update)
    )


def _crash(finding: Finding, versions: Versions) -> Cure:
    if versions.clues.shows("jax-metal"):
        return Cure("See whether it runs on the CPU", variables={"JAX_PLATFORMS": "cpu"})
    if finding.evidence.get("plugin_to_blame"):
        return _WITHOUT_PLUGIN
    return Cure("Examine the environment", command=("tfdoctor", "check"))


_JAX_ON_CPU = _always(Cure("", variables={"JAX_PLATFORMS": "cpu"}))
_CURES: dict[str, Callable[[Finding, Versions], Cure | None]] = {
    "python-unsupported": log_install_cures.new_environment,
    "plugin-loaded-twice": log_install_cures.new_environment,
    "intel-python": log_install_cures.native_python,
    "macos-version-masked": _always(Cure("", variables={"SYSTEM_VERSION_COMPAT": "0"})),
    "macos-too-old": _always(Cure("", command=("softwareupdate", "--list"))),
    "no-mac-wheel": log_install_cures.for_missing_wheel,
    "build-failed": log_install_cures.from_wheels,
    "plugin-cannot-load": log_install_cures.working_pair,
    "broken-binary": log_install_cures.reinstall,
    "wrong-architecture": log_install_cures.reinstall,
    "tensorflow-files-missing": log_install_cures.reinstall_tensorflow,
    "tensorflow-missing": log_install_cures.install_tensorflow,
    "wrong-interpreter": log_install_cures.install_tensorflow,
    "numpy-mismatch": log_dependency_cures.within_bounds,
    "protobuf-mismatch": log_dependency_cures.within_bounds,
    "keras-mismatch": log_dependency_cures.within_bounds,
    "dependency-conflict": log_dependency_cures.for_conflict,
    "needs-tf-keras": log_dependency_cures.legacy_keras,
    "pyarrow-clash": log_install_cures.before_pyarrow_clash,
    "native-crash": _crash,
    "gpu-not-found": _always(
        Cure("", variables={"JAX_PLATFORMS": ""}, command=("tfdoctor", "check", "--gpu"))
    ),
    "shadowed-import": _find_shadow,
    "xla-unsupported": _without_xla,
    "slow-optimizer": _always(Cure("", code=_LEGACY_OPTIMIZER)),
    "missing-gpu-kernel": _on_cpu,
    "kernel-rejects-input": _on_cpu,
    "plugin-optimizer-failed": _always(
        Cure("To turn the rewriter off, put this line after the import", code=NO_PLUGIN_OPTIMIZERS.code)
    ),
    "jax-too-new": log_jax_cures.pin_for_metal,
    "jax-jaxlib-mismatch": log_jax_cures.matching_halves,
    "jax-unsupported-op": _JAX_ON_CPU,
    "jax-unsupported-dtype": _JAX_ON_CPU,
    "jax-miscompile": _JAX_ON_CPU,
    "jax-windows-int32": log_jax_cures.past_windows_fault,
    "windows-dll-load": _always(Cure("", command=("winget", "install", "Microsoft.VCRedist.2015+.x64"))),
    "nnlib-no-metal-conv": _julia_update,
    "metal-jl-unsupported": _julia_update,
}
