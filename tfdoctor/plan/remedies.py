"""Gives each finding its commands: the plan's, or its own where no installer can cure it."""

from __future__ import annotations

import os
from dataclasses import replace

from tfdoctor.diagnose.case import Case
from tfdoctor.knowledge.workarounds import NO_PLUGIN_OPTIMIZERS, WORKAROUNDS, Workaround
from tfdoctor.plan.startup import RETRAIN
from tfdoctor.records.report import Finding, Fix, Plan
from tfdoctor.render.shell import command_line, set_variable, short_path, unset_variable


def with_fix(case: Case, finding: Finding, plan: Plan | None) -> Finding:
    is_jax_probe = finding.evidence.get("framework") == "jax" and "rows" in finding.evidence
    if plan and finding.id in plan.cures and not is_jax_probe:
        return replace(finding, fix=Fix(" ".join((f"{plan.summary}.", *plan.notes)), plan.commands))
    if finding.fix.commands or finding.fix.code:
        return finding
    remedy = _REMEDIES.get(finding.id)
    fix = remedy(case, finding) if remedy and finding.severity != "info" else None
    return replace(finding, fix=fix or _without_plugin(case, finding) or finding.fix)


def _run(case: Case, finding: Finding, *words: str) -> Fix:
    return Fix(finding.fix.summary, (command_line(case.facts.shell, words),))


def _rename(case: Case, path: str, new_path: str) -> str:
    shell = case.facts.shell
    return command_line(shell, ("mv", short_path(shell, path), short_path(shell, new_path)))


def _activation(case: Case, finding: Finding) -> Fix | None:
    if finding.basis != "observed":
        return _apply(case, NO_PLUGIN_OPTIMIZERS, "To be safe")
    if cure := finding.evidence["cured_by"]:
        return _apply(case, WORKAROUNDS[cure], f"{RETRAIN} A run here showed that this cures it")
    return Fix(f"No known workaround cured it here, so use the CPU, without the plugin. {RETRAIN}")


def _apply(case: Case, workaround: Workaround, lead: str) -> Fix:
    if workaround.variables:
        commands = tuple(set_variable(case.facts.shell, *pair) for pair in workaround.variables.items())
        return Fix(f"{lead}; add it to your shell's start-up file too.", commands)
    return Fix(f"{lead}, put this line straight after `import tensorflow as tf`.", code=workaround.code)


def _shadow(case: Case, finding: Finding) -> Fix | None:
    path = finding.evidence["file"]
    folder, name = os.path.split(path)
    if os.path.normpath(folder) != case.facts.shell.folder or not name.endswith(".py"):
        return None  # a folder may be a source tree, which renaming would break
    return Fix("Rename it.", (_rename(case, path, os.path.join(folder, f"my_{name}")),))


def _twice(case: Case, finding: Finding) -> Fix | None:
    copies = [p for p in case.facts.packages.plugins if p.path in finding.evidence.get("files", ())]
    shell = case.facts.shell
    if not copies:
        return None
    if any(copy.by_variable for copy in copies):
        variable = "TF_PLUGGABLE_DEVICE_LIBRARY_PATH"
        return Fix(f"{variable} names it again.", (unset_variable(shell, variable),))
    if copies[0].real_path == copies[1].real_path:
        if any(
            os.path.dirname(os.path.dirname(c.path)) in shell.variables.get("PYTHONPATH", "") for c in copies
        ):
            return Fix("PYTHONPATH adds the second name.", (unset_variable(shell, "PYTHONPATH"),))
        return Fix("Take the second name off sys.path: look for it in the .pth files of site-packages.")
    home = case.tensorflow.folder if case.tensorflow else ""
    extra = min(reversed(copies), key=lambda copy: (copy.path.startswith(home), copy.owner is not None))
    return Fix("Put the extra copy aside.", (_rename(case, extra.path, f"{extra.path}.off"),))


def _interpreter(case: Case, finding: Finding) -> Fix | None:
    interpreter, shell = case.facts.interpreter, case.facts.shell
    if "kernel" in finding.evidence:
        python = short_path(shell, interpreter.executable)
        return _run(case, finding, python, "-m", "ipykernel", "install", "--user", "--name", "tensorflow")
    if not case.has_tensorflow_code and not case.only_jax:
        return _run(case, finding, "tfdoctor", "check", "--python", finding.evidence["leads_to"])
    if finding.evidence["command"].startswith("pip") and "pip" not in case.installed:
        python = short_path(shell, interpreter.executable)
        return Fix(
            "Give it a pip of its own.", (command_line(shell, (python, "-m", "ensurepip", "--default-pip")),)
        )
    if interpreter.kind == "venv" and shell.dialect == "posix":
        return _run(case, finding, "source", short_path(shell, f"{interpreter.prefix}/bin/activate"))
    return None


def _python_home(case: Case, finding: Finding) -> Fix | None:
    command = unset_variable(case.facts.shell, "PYTHONHOME")
    return Fix(finding.fix.summary, (command,)) if "python_home" in finding.evidence else None


def _unmask(case: Case, finding: Finding) -> Fix | None:
    return Fix(finding.fix.summary, (set_variable(case.facts.shell, "SYSTEM_VERSION_COMPAT", "0"),))


def _native_shell(case: Case, finding: Finding) -> Fix | None:
    return _run(case, finding, "arch", "-arm64", "zsh") if case.on_mac else None


def _rewriter_off(case: Case, finding: Finding) -> Fix | None:
    return _apply(case, NO_PLUGIN_OPTIMIZERS, "To turn the rewriter off")


def _jax_variable(case: Case, finding: Finding) -> Fix | None:
    if "variable" not in finding.evidence:
        return None
    variable, backend = finding.evidence["variable"], finding.evidence["backend"]
    shell = case.facts.shell
    # With the CPU named too, an operation that the GPU lacks can still be sent there.
    chosen = (set_variable(shell, "JAX_PLATFORMS", f"{backend},cpu"),) if backend else ()
    unset = (
        (unset_variable(shell, variable),)
        if variable and (variable != "JAX_PLATFORMS" or not backend)
        else ()
    )
    return Fix(finding.fix.summary, (*unset, *chosen))


def _keras_on_jax(case: Case, finding: Finding) -> Fix | None:
    command = set_variable(case.facts.shell, "KERAS_BACKEND", "jax")
    return Fix(finding.fix.summary, (command,)) if "keras" in finding.evidence else None


def _without_plugin(case: Case, finding: Finding) -> Fix | None:
    """For a plugin that no package owns, and so no installer can remove."""
    plugin = case.plugin
    at_fault = finding.id in ("plugin-cannot-load", "wrong-result") or finding.evidence.get("plugin_to_blame")
    if finding.evidence.get("framework") == "jax":
        return (
            Fix(finding.fix.summary, (set_variable(case.facts.shell, "JAX_PLATFORMS", "cpu"),))
            if at_fault
            else None
        )
    if plugin is None or plugin.owner or not (at_fault or finding.evidence.get("file") == plugin.path):
        return None
    if plugin.by_variable:
        return Fix("Use the CPU.", (unset_variable(case.facts.shell, "TF_PLUGGABLE_DEVICE_LIBRARY_PATH"),))
    return Fix("Put the plugin aside and use the CPU.", (_rename(case, plugin.path, f"{plugin.path}.off"),))


_REMEDIES = {
    "activation-dropped": _activation,
    "environment-unreadable": _python_home,
    "shadowed-import": _shadow,
    "tensorflow-missing": _keras_on_jax,
    "plugin-loaded-twice": _twice,
    "wrong-interpreter": _interpreter,
    "macos-version-masked": _unmask,
    "intel-python": _native_shell,
    "plugin-optimizer-failed": _rewriter_off,
    "gpu-not-found": _jax_variable,
    "import-failed": _jax_variable,
}
