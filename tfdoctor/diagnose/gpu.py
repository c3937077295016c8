"""Is there a GPU, and are its numbers right?"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from tfdoctor.diagnose.case import MAIN_RUN, Case
from tfdoctor.diagnose.outcomes import Fault, Outcomes, Skip
from tfdoctor.diagnose.plugin import NO_PLUGIN, plugin_label
from tfdoctor.knowledge.workarounds import REMAPPER_OFF, WORKAROUNDS
from tfdoctor.records.runs import Run, RunSpec

# A float32 sum of 64 products, in any order, is right to about 1e-6 of the largest result.
TOLERANCE = 1e-3
NO_GPU = Skip("there is no GPU to try")


def is_small(error: float | None) -> bool:
    return error is not None and error <= TOLERANCE


def _measured(case: Case, step: str) -> Mapping[str, Any] | None:
    run = case.run(MAIN_RUN)
    return run.values(step) if run else None


def gpu_not_found(case: Case) -> Outcomes:
    required, devices = case.facts.request.gpu, _measured(case, "devices")
    evidence = {"system": case.facts.host.system}
    if devices and devices["gpus"]:
        return
    if devices and case.plugin:
        wording = "not-listed" if case.facts.host.metal_gpu is not False or not case.on_mac else "intel-gpu"
        yield Fault(wording, "observed", {**evidence, "plugin": plugin_label(case.plugin)})
    elif case.facts.request.before_install:
        if required and case.facts.host.metal_gpu is False:
            yield Fault("intel-gpu" if case.on_mac else "not-a-mac", "observed", evidence)
        elif not case.facts.host.metal_gpu:
            yield Skip("this machine has no GPU that is known to suit the plugin")
    elif required and not case.plugin:
        yield Fault("no-plugin" if case.on_mac else "not-a-mac", "observed" if devices else "files", evidence)
    elif not case.plugin:
        yield Skip("no plugin is installed, and --gpu was not given")
    elif case.run(MAIN_RUN):
        yield Skip("TensorFlow did not get as far as listing devices")
    elif not (required and case.plugin.link and not case.plugin.link.unreadable):
        yield Skip("only a run can list the devices")


def wrong_result(case: Case) -> Outcomes:
    product = _measured(case, "matmul")
    if product is None:
        yield Skip("the matrix product did not finish")
    elif "GPU" not in product["device"]:
        yield NO_GPU
    elif not is_small(product["error"]):
        yield wrong_numbers("A matrix product", product["error"])
    else:
        for errors in (_measured(case, "activation") or {}).values():
            if not is_small(errors["error"]) and not is_small(errors["linear_error"]):
                yield wrong_numbers("A Dense layer with ReLU", errors["error"])
                return


def wrong_numbers(what: str, error: float | None) -> Fault:
    evidence = {"what": what, "relative_error": error, "tolerance": TOLERANCE}
    return Fault("not-a-number" if error is None else "wrong-numbers", "observed", evidence)


def _dropped_forms(run: Run | None) -> list[str]:
    forms = (run.values("activation") if run else None) or {}
    return [form for form, errors in forms.items() if is_small(errors["linear_error"])]


def _is_sound(run: Run | None) -> bool:
    forms = run.values("activation") if run else None
    return forms is not None and all(is_small(errors["error"]) for errors in forms.values())


def _trials(case: Case) -> list[RunSpec]:
    return [
        replace(MAIN_RUN, workaround=name)
        for name, w in WORKAROUNDS.items()
        if not w.is_set_in(case.facts.shell.variables)
    ]


def wanted_workaround_runs(case: Case) -> list[RunSpec]:
    """The next workaround to try, each in a fresh child, until one cures the dropped activation."""
    if not _dropped_forms(case.run(MAIN_RUN)) or any(_is_sound(case.run(trial)) for trial in _trials(case)):
        return []
    return [trial for trial in _trials(case) if case.run(trial) is None][:1]


def activation_dropped(case: Case) -> Outcomes:
    run = case.run(MAIN_RUN)
    if forms := _dropped_forms(run):
        cure = next((trial.workaround for trial in _trials(case) if _is_sound(case.run(trial))), None)
        tried = _measured(case, "activation") or {}
        dense_escapes = "dense" in tried and "dense" not in forms
        other_backend = (_measured(case, "keras") or {}).get("backend", "tensorflow") != "tensorflow"
        wording = "raw-ops-only" if dense_escapes or other_backend else "seen"
        yield Fault(wording, "observed", {"forms": forms, "cured_by": cure})
    elif _is_sound(run):
        return
    elif _measured(case, "activation"):
        yield Skip("the GPU's results are wrong in another way")
    elif _measured(case, "devices") == {"gpus": []}:
        yield NO_GPU
    else:
        yield from _expected_from_versions(case)


def _expected_from_versions(case: Case) -> Outcomes:
    if case.plugin is None:
        yield NO_PLUGIN
    elif case.apple_plugin is None or not case.on_mac or case.apple_plugin > case.plugin_builds[-1].version:
        yield Skip("only a run can tell for this plugin")
    elif any(fault.id == "activation-dropped" for fault in case.compat.plugin_faults(case.apple_plugin)):
        if REMAPPER_OFF.is_set_in(case.facts.shell.variables):
            yield Skip("TURN_OFF_REMAPPER is set, and only a run can confirm that it helps")
        else:
            yield Fault("expected", "table", {"plugin": plugin_label(case.plugin)})
