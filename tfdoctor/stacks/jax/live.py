"""What JAX's run in a child can show, and which causes its output can name."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import ClassVar

from tfdoctor.diagnose.live import LiveStage
from tfdoctor.diagnose.outcomes import Fault, to_finding
from tfdoctor.diagnose.setups.environment import EnvironmentSetup
from tfdoctor.records.cures import Cure, FitPlugin, MeetRequirements, ReplaceFramework, Require
from tfdoctor.records.report import Finding
from tfdoctor.records.runs import Run, RunSpec, Step
from tfdoctor.stacks.jax.found import (
    JAX_RUN,
    is_bound_to_other_accelerator,
    platforms,
    plugins_of,
    without_plugin,
)
from tfdoctor.stacks.jax.gpu import backend_of, choose_backend

# Errors from the files that may explain a failure whose output names nothing.
_STACK_SUSPECTS = ("jax-jaxlib-mismatch", "numpy-mismatch", "dependency-conflict")

_PLUGIN_SUSPECTS = ("jax-too-new", "macos-too-old", "dependency-conflict")

_BUILT_IN = {"gpu", "cuda", "rocm", "tpu"}

_UNKNOWN_FLAGS = re.compile(r"Unknown flags? in XLA_FLAGS.*")


class JaxLive(LiveStage):
    run = JAX_RUN
    import_step = "jax-import"
    loading_steps = ("start", "jax-import")
    working_steps = ("jax-op",)
    named_at_import: ClassVar[Mapping[str, Cure | None]] = {
        **dict.fromkeys(("wrong-architecture", "windows-dll-load", "broken-binary")),
        "jax-jaxlib-mismatch": ReplaceFramework(),
        "numpy-mismatch": Require("numpy"),
        "dependency-conflict": MeetRequirements(),
    }
    named_later: ClassVar[Mapping[str, Cure | None]] = {
        "macos-too-old": FitPlugin(),
        "jax-too-new": FitPlugin(),
        "jax-windows-int32": ReplaceFramework(),
        "jax-unsupported-op": None,
    }
    wordings: ClassVar[Mapping[str, str]] = {"jax-unsupported-op": "log-unnamed"}

    def why_no_run(self, setup: EnvironmentSetup) -> str | None:
        return None if "jax" in setup.installed else "there is no JAX to import"

    def follow_ups(self, setup: EnvironmentSetup, run: Run) -> list[RunSpec]:
        """JAX loads its plugins after the import, so only a later failure can be theirs."""
        is_late = (
            run.failures and run.values("jax-import") and not self.known_cause(setup, run, run.failures[0])
        )
        return [self.hidden_run] if is_late else []

    def blame(self, setup: EnvironmentSetup) -> tuple[bool | None, str]:
        hidden = setup.run(self.hidden_run)
        if hidden is None:
            return None, ""
        if hidden.values("jax-op") is not None:
            return True, "With its plugins hidden, JAX works: a plugin is to blame."
        # Where no plugin is known of, that hiding them changes nothing goes without saying.
        return False, "It fails with its plugins hidden too." if plugins_of(setup) else ""

    def suspects(self, step: Step, blame: bool | None) -> tuple[str, ...]:
        return _PLUGIN_SUSPECTS if blame else _STACK_SUSPECTS

    def believes(self, setup: EnvironmentSetup, id: str, line: str, blame: bool | None) -> bool:
        """The back ends for CUDA and TPUs fail in the same words, and a start can fail for other causes."""
        run = setup.run(self.run)
        on_metal = plugins_of(setup) or (run and "METAL" in f"{run.output} {run.values('jax-devices')}")
        return id != "jax-too-new" or (
            bool(on_metal) and ("Unable to initialize" not in line or "PJRT" in line)
        )

    def drop_plugin(self, setup: EnvironmentSetup) -> Cure | None:
        return without_plugin(setup)

    def used_gpu(self, run: Run) -> bool:
        devices = run.values("jax-devices") or {}
        return bool(devices.get("accelerator") and devices["accelerator"] == devices["default"])

    def known_cause(self, setup: EnvironmentSetup, run: Run, step: Step) -> Finding | None:
        if flags := _UNKNOWN_FLAGS.search(run.output):
            named = {"variable": "XLA_FLAGS", "backend": None, "line": flags[0]}
            cure = choose_backend(setup, "XLA_FLAGS", None)
            return to_finding("import-failed", Fault("jax-xla-flags", "observed", named, cure))
        if platforms(setup) and _lacks_platform(setup, step):
            backend = next((backend_of(setup, plugin) for plugin in plugins_of(setup)), None)
            named = {"variable": "JAX_PLATFORMS", "value": platforms(setup), "backend": backend}
            cure = choose_backend(setup, "JAX_PLATFORMS", backend)
            return to_finding("gpu-not-found", Fault("jax-unknown-platform", "observed", named, cure))
        return None

    def unexplained(self, step: Step, run: Run, blame: bool | None) -> tuple[str, str]:
        if step.outcome == "raised" and step.name == "jax-devices" and blame:
            return "gpu-not-found", "jax-no-start"
        return super().unexplained(step, run, blame)


def _lacks_platform(setup: EnvironmentSetup, step: Step) -> bool:
    """JAX knows the built-in names even with nothing behind them, and then fails in other words."""
    error = step.error or ""
    if "not in the list of known backends" in error:
        return True
    failing = re.search(r"Unable to initialize backend '(\w+)'", error)
    names = {failing[1]} if failing else set(platforms(setup).split(","))
    is_at_start = (step.name, step.outcome) == ("jax-devices", "raised")
    return is_at_start and names <= _BUILT_IN and not is_bound_to_other_accelerator(setup)
