"""Runs the user's model in children that share one folder, where the reference leaves its tensors."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from tfdoctor.diagnose.logs import matching_lines
from tfdoctor.gather.environment.probe_runs import refuse_if_disk_is_full
from tfdoctor.gather.environment.runs import Watch, run_worker
from tfdoctor.gather.secrets import scrub
from tfdoctor.process.memory import physical_memory
from tfdoctor.process.scratch import temporary_files_in
from tfdoctor.records.errors import DoctorError
from tfdoctor.records.facts import Facts
from tfdoctor.records.runs import GPU_GAVE_UP, ProbedModel, Run, RunSpec, Step

_FUNCTION = re.compile(r"(?:[^\W\d]\w*(?:\.\w+)*|.+\.py):[^\W\d]\w*")
_FORMS = "a .keras or .h5 file, or package.module:function"
# Of what a child prints, only these are kept: the user's own code may print the user's data.
_GPU_COMPLAINTS = ("command-buffer-error", "plugin-optimizer-failed")
_LAST_WORDS = re.compile(
    r"Fatal Python error|^F\d{4} |: F |failed assertion|terminat(?:e|ing) (?:called|due|with)"
)


def gather_model(source: str, inputs: str | None, trusted: bool, memory_cap: int | None) -> ProbedModel:
    """Refuses what can be seen to be unusable without starting a child."""
    cap = memory_cap or physical_memory() // 2
    if os.path.isdir(source):
        raise DoctorError(f"{source} is a folder, and --model takes {_FORMS}")
    if not _is_function(source):
        _check_file(source, f"; --model takes {_FORMS}")
        if (size := os.path.getsize(source)) > cap:
            raise DoctorError(
                f"{source} has {size / 2**20:,.0f} MB, which is more than the memory cap of "
                f"{cap / 2**20:,.0f} MB: raise it with --memory-cap"
            )
    if inputs is not None:
        _check_file(inputs, "; --inputs takes an .npz file")
    return ProbedModel(source, inputs, trusted, cap)


def _is_function(source: str) -> bool:
    return not os.path.exists(source) and _FUNCTION.fullmatch(source) is not None


def _check_file(path: str, hint: str) -> None:
    if not os.path.isfile(path):
        raise DoctorError(
            f"{path} is not a file{hint}" if os.path.exists(path) else f"there is no file {path}{hint}"
        )
    try:
        with open(path, "rb"):
            pass
    except OSError as error:
        raise DoctorError(f"{path} can't be read ({error.strerror})") from error


@dataclass(frozen=True)
class ModelRunner:
    facts: Facts
    model: ProbedModel
    folder: str

    def run(
        self, spec: RunSpec, limits: Sequence[float], timeout: float, on_step: Callable[[str], None]
    ) -> Run:
        """`limits` is the rule by which the search for the layer chooses its next cut."""
        model, interpreter = self.model, self.facts.interpreter
        request = {
            "rows": spec.rows,
            "workaround": spec.workaround,
            "folder": self.folder,
            "limits": limits,
            "shown": model.source,
            "file": None if _is_function(model.source) else os.path.abspath(model.source),
            "inputs_shown": model.inputs,
            "inputs": model.inputs and os.path.abspath(model.inputs),
            "trusted": model.trusted,
            "memory_cap": model.memory_cap,
        }
        # With one hash seed, the user's code builds the same model from a set in every child.
        variables = {"KERAS_BACKEND": "tensorflow", "PYTHONHASHSEED": "0", **temporary_files_in(self.folder)}
        if spec.plugin_hidden:
            variables["CUDA_VISIBLE_DEVICES"] = "-1"  # the one kind of GPU that needs no plugin
        watch = Watch(request, variables, model.memory_cap, stop_at=GPU_GAVE_UP)
        python, team_workarounds = (
            [*interpreter.launcher, interpreter.executable],
            self.facts.request.policy.workarounds,
        )
        try:
            run = run_worker(python, spec, timeout, on_step, watch, team_workarounds)
        except OSError as error:
            raise DoctorError(f"{interpreter.executable} can't be started ({error.strerror})") from error
        refuse_if_disk_is_full(run, self.folder)
        return replace(run, steps=tuple(map(_without_data, run.steps)), output="", shadows={})


def _without_data(step: Step) -> Step:
    lines = [line for _, line in matching_lines(step.output, _GPU_COMPLAINTS)]
    lines += [line for line in step.output.splitlines() if GPU_GAVE_UP in line or _LAST_WORDS.search(line)]
    values = {"refusal": scrub(step.values["refusal"])} if "refusal" in step.values else step.values
    # Keras lists a failed call's arguments, and TensorFlow the stack that made the failed node.
    said = re.split(r"(?:Call a|A)rguments received", step.error or "")[0].splitlines()
    error = "\n".join(line for line in said if line.strip() and not line.lstrip().startswith('File "'))
    return replace(
        step, values=values, error=step.error and error[:6000], output="\n".join(dict.fromkeys(lines))
    )
