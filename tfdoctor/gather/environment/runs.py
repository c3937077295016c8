"""Runs the worker or a script in the examined interpreter, and turns what it says into facts."""

from __future__ import annotations

import ast
import json
import os
import shutil
import signal
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tfdoctor.gather.secrets import scrub
from tfdoctor.process.supervise import Ending, supervise
from tfdoctor.process.watchdog import scratch_folder, temporary_files_in
from tfdoctor.records.errors import DoctorError
from tfdoctor.records.facts import Facts
from tfdoctor.records.runs import GPU_GAVE_UP, Outcome, Run, RunSpec, Step
from tfdoctor.stacks.tensorflow.workarounds import GRAPH_SETTINGS, SETTINGS

if TYPE_CHECKING:
    from tfdoctor.diagnose.probes import Job

TOO_OLD = "tfdoctor: too old:"
_BOOT = Path(__file__).resolve().parents[2] / "worker" / "boot.py"
# Valid in any Python, and a syntax error in any shell that `--python` names by mistake.
_START = (
    f"(lambda sys: sys.exit('{TOO_OLD} %d.%d' % sys.version_info[:2]) if sys.version_info < (3, 8) else "
    "eval(compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec'), {}))(__import__('sys'))"
)


OnStep = Callable[[str], None]


def _child_variables(added: Mapping[str, str]) -> dict[str, str]:
    variables = {**os.environ, **added}
    variables.pop("__PYVENV_LAUNCHER__", None)  # would make the child believe that it is tfdoctor's Python
    return variables


def _worker_command(python: Sequence[str], module: str, *arguments: str) -> list[str]:
    return [*python, "-c", _START, str(_BOOT), module, *arguments]


def describe(python: Sequence[str], timeout: float) -> dict[str, Any] | Ending:
    """What it says of itself, or else how it ended. Raises OSError if `python` can't start."""
    marker = os.urandom(8).hex()
    said: list[bytes] = []
    ending = supervise(
        _worker_command(python, "interpreter", marker),
        timeout=timeout,
        variables=_child_variables({}),
        marker=marker.encode(),
        on_message=said.append,
    )
    with suppress(IndexError, ValueError, SyntaxError):  # a dying child can garble it
        return dict(ast.literal_eval(said[0].decode()))
    return ending._replace(output=scrub(ending.output))


def run_worker(
    python: Sequence[str],
    spec: RunSpec,
    timeout: float,
    on_step: OnStep = lambda name: None,
    job: Job | None = None,
    memory_cap: int | None = None,
    team_workarounds: Sequence[str] = (),
) -> Run:
    """Raises OSError if `python` can't start.

    With a `job`, each step keeps its own output, and the child is stopped once the GPU gives up.
    """
    names = [] if spec.plugin_hidden else list(team_workarounds)
    workarounds = [SETTINGS[name] for name in (*names, spec.workaround or "") if name in SETTINGS]
    request = {
        "task": spec.task,
        **({} if job else {"rows": spec.rows}),
        "plugin_hidden": spec.plugin_hidden,
        "optimizer_options": dict(item for each in workarounds for item in each.optimizer_options.items()),
        "team_workarounds": names,
        "graph_settings": {name: [w.variables, w.optimizer_options] for name, w in GRAPH_SETTINGS.items()},
        **({"watched": True, **job.request} if job else {}),
    }
    added = dict(item for each in workarounds for item in each.variables.items())
    variables = _child_variables({**added, **(job.variables if job else {})})
    if spec.plugin_hidden:
        variables.pop("TF_PLUGGABLE_DEVICE_LIBRARY_PATH", None)
    marker = os.urandom(8).hex()
    outputs = StepOutputs(marker, GPU_GAVE_UP) if job else None

    def with_output(steps: Sequence[Step]) -> tuple[Step, ...]:
        return tuple(replace(step, output=outputs.of(step.name)) if outputs else step for step in steps)

    def on_tell(news: Any, steps: Sequence[Step]) -> None:
        if job and job.listener:
            job.listener(news, Run(spec, with_output(steps)))

    transcript = Transcript(on_step, on_tell)
    ending = supervise(
        _worker_command(python, "session", marker, json.dumps(request)),
        timeout=timeout,
        variables=variables,
        marker=marker.encode(),
        on_message=transcript.hear,
        memory_cap=memory_cap,
        should_stop=outputs.hear if outputs else None,
    )
    ending = _with_crash_signal(ending)
    steps = with_output(transcript.steps(ending))
    output = scrub(ending.output)
    return Run(spec, steps, ending.exit_code, ending.signal, output, transcript.shadows, ending.peak_memory)


def _with_crash_signal(ending: Ending) -> Ending:
    """On macOS a worker that crashes exits with the signal's number, to keep the crash dialog away."""
    if sys.platform != "darwin":
        return ending
    # faulthandler announces every crash but SIGTRAP, which tells one from a plain exit with that status.
    announced = (signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGILL, signal.SIGSEGV)
    for crash in (signal.SIGTRAP, *(announced if "Fatal Python error: " in ending.output else ())):
        if ending.exit_code == crash:
            return ending._replace(how="signalled", exit_code=None, signal=crash.name)
    return ending


class Transcript:
    """Follows a worker's messages. A dying child can garble one, so a bad message is passed over."""

    def __init__(self, on_step: OnStep, on_tell: Callable[[Any, Sequence[Step]], None] | None = None) -> None:
        self.shadows: dict[str, str] = {}
        self._on_step, self._on_tell = on_step, on_tell
        self._steps: list[Step] = []
        self._current = "start"
        self._progress: Mapping[str, Any] = {}
        self._since = time.monotonic()
        self._finished = False

    def hear(self, line: bytes) -> None:
        try:
            message: Any = json.loads(line, parse_constant=lambda word: None)  # JSON has no NaN
        except (ValueError, RecursionError):
            return
        if not isinstance(message, dict):
            return
        if "begin" in message:
            self._current, self._since = str(message["begin"]), time.monotonic()
            self._progress = {}
            self._on_step(self._current)
        elif isinstance(message.get("progress"), dict):
            self._progress = message["progress"]
        elif "error" in message:
            error = scrub(str(message["error"])).strip()
            self._steps.append(Step(self._current, "raised", self._seconds(), self._progress, error))
        elif isinstance(message.get("values"), dict):
            self._steps.append(Step(self._current, "done", self._seconds(), message["values"]))
        elif "tell" in message and self._on_tell:
            self._on_tell(message["tell"], self._steps)
        elif "shadow" in message:
            self.shadows[str(message["shadow"])] = str(message.get("path"))
        elif "finished" in message:
            self._finished = True

    def steps(self, ending: Ending) -> tuple[Step, ...]:
        if self._finished:
            return tuple(self._steps)
        outcome: Outcome = "crashed"
        if ending.how != "exited" and ending.how != "signalled":
            outcome = ending.how
        return (*self._steps, Step(self._current, outcome, self._seconds(), self._progress))

    def _seconds(self) -> float:
        return round(time.monotonic() - self._since, 3)


# Of a long output, the first lines hold the first error, and the last ones a crash.
_FIRST_LINES = 30
_LAST_LINES = 60
_LONGEST_LINE = 1000


class StepOutputs:
    def __init__(self, marker: str, stop_at: str) -> None:
        self._marker = marker
        self._stop_at = stop_at
        self._current: list[str] = []
        self._lines = {"start": self._current}
        self._gpu_stopped_at: tuple[list[str], str] | None = None

    def hear(self, raw: bytes) -> bool:
        """Returns whether the child should be stopped."""
        line = raw.decode("utf-8", "replace").rstrip()
        if line.startswith(self._marker):
            self._current = self._lines.setdefault(line[len(self._marker) :], [])
        elif self._stop_at in line:
            self._gpu_stopped_at = self._gpu_stopped_at or (self._current, line)
        elif line:
            self._current.append(line)
            del self._current[_FIRST_LINES:-_LAST_LINES]
        return self._gpu_stopped_at is not None

    def of(self, step: str) -> str:
        lines = self._lines.get(step, [])
        kept = [scrub(line)[:_LONGEST_LINE] for line in lines]
        if self._gpu_stopped_at and self._gpu_stopped_at[0] is lines:
            kept.append(scrub(self._gpu_stopped_at[1]))
        return "\n".join(kept)


def script_fails(facts: Facts, path: str, timeout: float) -> bool:
    python = [*facts.interpreter.launcher, facts.interpreter.executable]
    with scratch_folder() as folder:
        variables = _child_variables({"KERAS_BACKEND": "tensorflow", **temporary_files_in(folder)})
        try:
            # A copy, so that no file beside the script can win an import.
            copy = shutil.copyfile(path, os.path.join(folder, "reproducer.py"))
            # It starts TensorFlow twice, and says nothing that would restart the deadline.
            ending = supervise([*python, copy], timeout=2 * timeout, variables=variables)
        except OSError as error:
            raise DoctorError(f"{path} was written, but can't be run ({error.strerror})") from error
    # A script that fails in its own run on the CPU shows nothing of the GPU.
    return ending.exit_code != 0 and "subprocess.CalledProcessError" not in ending.output


def run_in(
    facts: Facts,
    spec: RunSpec,
    timeout: float,
    on_step: OnStep,
    job: Job | None = None,
    memory_cap: int | None = None,
) -> Run:
    """In the examined interpreter, with the workarounds that the team's own code applies."""
    python = [*facts.interpreter.launcher, facts.interpreter.executable]
    try:
        return run_worker(python, spec, timeout, on_step, job, memory_cap, facts.request.policy.workarounds)
    except OSError as error:
        raise DoctorError(f"{python[-1]} can't be started ({error.strerror})") from error
