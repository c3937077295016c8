"""Runs the worker in the examined interpreter, and turns its messages into facts."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import field, replace
from pathlib import Path
from typing import Any

from tfdoctor.gather.probe_output import StepOutputs
from tfdoctor.gather.secrets import scrub
from tfdoctor.knowledge.workarounds import WORKAROUNDS, Workaround
from tfdoctor.model.frozen import frozen
from tfdoctor.model.runs import Outcome, Run, RunSpec, Step
from tfdoctor.process.supervise import Ending, supervise

TOO_OLD = "tfdoctor: too old:"
_BOOT = Path(__file__).resolve().parent.parent / "worker" / "boot.py"
# Valid in any Python, and a syntax error in any shell that `--python` names by mistake.
_START = (
    f"(lambda sys: sys.exit('{TOO_OLD} %d.%d' % sys.version_info[:2]) if sys.version_info < (3, 8) else "
    "eval(compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec'), {}))(__import__('sys'))"
)


@frozen
class Watch:
    """What a long run needs beyond its spec. Each step of a watched run keeps its own output."""

    request: Mapping[str, Any] = field(default_factory=dict)
    variables: Mapping[str, str] = field(default_factory=dict)
    memory_cap: int | None = None
    stop_at: str | None = None  # the child is stopped once it prints this


def run_worker(
    python: Sequence[str],
    spec: RunSpec,
    timeout: float,
    on_step: Callable[[str], None] = lambda name: None,
    watch: Watch | None = None,
    standing: Sequence[str] = (),
    meanwhile: Callable[[], object] | None = None,
) -> Run:
    """`standing` names the workarounds of the team's own code. Raises OSError if `python` can't start."""
    names = [] if spec.plugin_hidden else list(standing)
    workaround = _together([*names, spec.workaround or ""])
    request = {
        "task": spec.task,
        "plugin_hidden": spec.plugin_hidden,
        "optimizer_options": workaround.optimizer_options,
        "standing": names,
        **({"watched": True, **watch.request} if watch else {}),
    }
    variables = {**os.environ, **workaround.variables, **(watch.variables if watch else {})}
    variables.pop("__PYVENV_LAUNCHER__", None)  # would make the child believe that it is tfdoctor's Python
    if spec.plugin_hidden:
        variables.pop("TF_PLUGGABLE_DEVICE_LIBRARY_PATH", None)
    marker = os.urandom(8).hex()
    transcript = Transcript(on_step)
    outputs = StepOutputs(marker, watch.stop_at) if watch else None
    ending = supervise(
        [*python, "-c", _START, str(_BOOT), marker, json.dumps(request)],
        timeout=timeout,
        variables=variables,
        marker=marker.encode(),
        on_message=transcript.hear,
        memory_cap=watch.memory_cap if watch else None,
        is_last_straw=outputs.hear if outputs else None,
        meanwhile=meanwhile,
    )
    steps = transcript.steps(ending)
    if outputs:
        steps = tuple(replace(step, output=outputs.of(step.name)) for step in steps)
    output = scrub(ending.output)
    return Run(spec, steps, ending.exit_code, ending.signal, output, transcript.shadows, ending.peak_memory)


def _together(names: Sequence[str]) -> Workaround:
    known = [WORKAROUNDS[name] for name in names if name in WORKAROUNDS]
    return Workaround(
        "+".join(each.name for each in known),
        {key: value for each in known for key, value in each.variables.items()},
        {key: value for each in known for key, value in each.optimizer_options.items()},
    )


class Transcript:
    """Follows a worker's messages. A dying child can garble one, so a bad message is passed over."""

    def __init__(self, on_step: Callable[[str], None]) -> None:
        self.shadows: dict[str, str] = {}
        self._on_step = on_step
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
