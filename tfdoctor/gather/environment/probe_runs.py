"""Runs probes in children that share one folder, where the reference leaves its tensors."""

from __future__ import annotations

import errno
import json
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from tfdoctor.gather.environment.host import ask, is_in_low_power_mode, is_on_battery
from tfdoctor.gather.environment.runs import Watch, run_worker
from tfdoctor.gather.secrets import scrub
from tfdoctor.knowledge import jax_rows
from tfdoctor.process.memory import physical_memory
from tfdoctor.process.scratch import scratch_folder, temporary_files_in
from tfdoctor.records.errors import DoctorError
from tfdoctor.records.facts import Facts
from tfdoctor.records.machine import Host
from tfdoctor.records.runs import GPU_GAVE_UP, Probing, Run, RunSpec, Step

# No probe needs a quarter of this, and a leak must stop long before the Mac starts to swap.
_LARGEST_CAP = 6 * 1024**3
# The last is NumPy's, for a write that was cut short.
_DISK_IS_FULL = re.compile(
    r"No space left|quota exceeded|not enough space on the disk|\d requested and \d+ written"
)
# A user's settings must not change the workloads, and the probes must leave nothing in a user's cache.
_JAX_SETTINGS = {
    "JAX_CHECK_TRACER_LEAKS": "false",
    "JAX_DEBUG_INFS": "false",
    "JAX_DEBUG_NANS": "false",
    "JAX_DEFAULT_PRNG_IMPL": "threefry2x32",  # the others differ from one device to the next, by design
    "JAX_DISABLE_JIT": "false",
    "JAX_ENABLE_COMPILATION_CACHE": "false",
    "JAX_ENABLE_X64": "false",
    "JAX_LEGACY_PRNG_KEY": "allow",
    "JAX_NUMPY_DTYPE_PROMOTION": "standard",
    "JAX_NUMPY_RANK_PROMOTION": "allow",
    "JAX_TRANSFER_GUARD": "allow",
}


def gather_probing(ids: Sequence[str], thorough: bool, host: Host) -> Probing:
    times_a_mac = host.system == "Darwin" and "speed" in ids
    return Probing(
        tuple(ids),
        thorough,
        memory=physical_memory(),
        on_battery=times_a_mac and is_on_battery(ask),
        low_power=times_a_mac and is_in_low_power_mode(ask),
    )


@dataclass(frozen=True)
class ProbeRunner:
    python: Sequence[str]
    folder: str
    thorough: bool
    timeout: float
    memory_cap: int
    team_workarounds: Sequence[str] = ()

    def run(self, spec: RunSpec, on_step: Callable[[str], None]) -> Run:
        if spec.task == jax_rows.TASK:
            return self._watch(spec, {"programs": self._write_programs(spec)}, _JAX_SETTINGS, on_step)
        request = {
            "rows": spec.rows,
            "workaround": spec.workaround,
            "thorough": self.thorough,
            "folder": self.folder,
        }
        variables = {"KERAS_BACKEND": "tensorflow"}
        if spec.plugin_hidden:
            variables["CUDA_VISIBLE_DEVICES"] = "-1"  # the one kind of GPU that needs no plugin
        return self._watch(spec, request, variables, on_step)

    def _write_programs(self, spec: RunSpec) -> str:
        """In a file, since Windows allows a command line only 32,000 characters."""
        path = os.path.join(self.folder, "programs.json")
        try:
            with open(path, "w", encoding="utf-8") as file:
                json.dump({item: jax_rows.job(item, self.thorough) for item in spec.rows}, file)
        except OSError as error:
            cause = "the disk is full" if error.errno == errno.ENOSPC else error.strerror
            raise _no_room(self.folder, cause) from error
        return path

    def _watch(
        self,
        spec: RunSpec,
        request: Mapping[str, Any],
        variables: Mapping[str, str],
        on_step: Callable[[str], None],
    ) -> Run:
        variables = {**variables, **temporary_files_in(self.folder)}
        watch = Watch(request, variables, self.memory_cap, stop_at=GPU_GAVE_UP)
        try:
            run = run_worker(self.python, spec, self.timeout, on_step, watch, self.team_workarounds)
        except OSError as error:
            raise DoctorError(f"{self.python[-1]} can't be started ({error.strerror})") from error
        refuse_if_disk_is_full(run, self.folder)
        # Each step holds its own output, so a saved report need not hold it twice.
        return replace(run, steps=tuple(map(_scrubbed, run.steps)), output="")


def refuse_if_disk_is_full(run: Run, folder: str) -> None:
    """Work that failed for want of room says nothing of the GPU, for it or against it."""
    for step in run.steps:
        if any(map(_DISK_IS_FULL.search, [step.error or "", *step.values.get("raised", {}).values()])):
            raise _no_room(folder, "the disk is full")


def _no_room(folder: str, cause: str | None) -> DoctorError:
    place = os.path.dirname(folder)
    return DoctorError(f"the probes can't write to {place} ({cause}): free some space, or set TMPDIR")


def _scrubbed(step: Step) -> Step:
    if "raised" not in step.values:
        return step
    raised = {variant: scrub(error) for variant, error in step.values["raised"].items()}
    return replace(step, values={**step.values, "raised": raised})


@contextmanager
def probe_runner(
    facts: Facts, thorough: bool, timeout: float, memory_cap: int | None
) -> Iterator[ProbeRunner]:
    python = [*facts.interpreter.launcher, facts.interpreter.executable]
    with scratch_folder() as folder:
        cap = memory_cap or min(physical_memory() // 2, _LARGEST_CAP)
        yield ProbeRunner(python, folder, thorough, timeout, cap, facts.request.policy.workarounds)
