"""Examines many environments in helper processes. Threads alone would keep to one core."""

from __future__ import annotations

import json
import math
import os
import queue
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from tfdoctor.api.judging import judge
from tfdoctor.gather.environment.facts import facts_around
from tfdoctor.gather.environment.interpreter import START_TIMEOUT, NotExaminable, gather_interpreter
from tfdoctor.gather.environment.locate import GIVEN, Choice
from tfdoctor.gather.saved.loader import load_record
from tfdoctor.gather.secrets import scrub
from tfdoctor.process.supervise import supervise
from tfdoctor.records.errors import DoctorError
from tfdoctor.records.facts import Facts, Request
from tfdoctor.records.machine import Host, Interpreter
from tfdoctor.records.report import INTERNAL_ERROR
from tfdoctor.records.survey import Verdict
from tfdoctor.stacks import STACKS

# A thread only waits for an interpreter to start, and one that hangs holds its thread.
_THREADS = 8


@dataclass(frozen=True)
class Order:
    pythons: tuple[str, ...]
    host: Host
    request: Request
    timeout: float | None


@dataclass(frozen=True)
class Answer:
    python: str
    verdict: Verdict
    # As the interpreter itself gives them, which sees through a wrapper.
    prefix: str | None = None
    executable: str | None = None
    is_global: bool = False


def serve(marker: str, order_json: str) -> None:
    order = load_record(Order, json.loads(order_json))[0]
    with ThreadPoolExecutor(_THREADS) as pool:
        started = {
            pool.submit(gather_interpreter, Choice(Path(python), GIVEN), order.host, order.timeout): python
            for python in order.pythons
        }
        # The files are read on this one thread: several would only fight over the interpreter's lock.
        for future in as_completed(started):
            print(marker + json.dumps(_examine(started[future], future, order), default=vars), flush=True)


def _examine(python: str, started: Future[Interpreter], order: Order) -> Answer:
    try:
        facts = facts_around(started.result(), order.host, order.request)
        interpreter = facts.interpreter
        verdict = replace(_verdict(facts), python=interpreter.version, machine=interpreter.machine)
    except NotExaminable as error:
        return Answer(python, Verdict("skipped", error.brief, python=error.version))
    except DoctorError as error:
        summary = str(error).removeprefix(f"{python} is ")
        return Answer(python, Verdict("error", summary, ("environment-unreadable",)))
    except Exception as error:
        summary = scrub(f"a bug in tfdoctor itself: {type(error).__name__}: {error}")
        return Answer(python, Verdict("skipped", summary, (INTERNAL_ERROR,)))
    return Answer(python, verdict, interpreter.prefix, interpreter.executable, interpreter.kind == "global")


def _verdict(facts: Facts) -> Verdict:
    interpreter = facts.interpreter
    if (interpreter.trouble and not facts.host.assumed) or interpreter.trouble == "fails":
        summary = f"its Python {interpreter.trouble_detail}"
        return Verdict("error", summary, ("environment-unreadable",), versions=judge(facts).versions)
    names = [each.name for each in facts.packages.distributions]
    if not any(name in stack.frameworks or stack.is_plugin(name) for name in names for stack in STACKS):
        return Verdict("unused", "no TensorFlow or JAX")
    report = judge(facts)
    found = [finding for finding in report.findings if finding.severity != "info"]
    summary = found[0].title if found else "its files show nothing wrong"
    ids = tuple(dict.fromkeys(finding.id for finding in found))
    return Verdict(report.status, summary, ids, versions=report.versions)


_MOST_HELPERS = 8
_WORTH_A_HELPER = 3  # starting one costs about as much as two environments
_LARGEST_SHARE = 60  # their paths must fit a Windows command line
_GRACE = 30
# Isolated, so that neither a local random.py nor a kernel's PYTHONPATH gets into tfdoctor's own imports.
_START = (
    f"import sys; sys.path[:] = sys.argv[3:]; from {serve.__module__} import serve; serve(*sys.argv[1:3])"
)

_Variables = tuple[tuple[str, str], ...]
_Share = tuple[tuple[str, ...], _Variables]


def ask_helpers(
    order: Order, jobs: Sequence[tuple[Path, Mapping[str, str]]], on_answer: Callable[[], None]
) -> list[Answer]:
    """Each job is a Python and the variables to set for it. The answers come in the same order."""
    cores = min(os.cpu_count() or 1, _MOST_HELPERS)
    keys = [(str(python), tuple(variables.items())) for python, variables in jobs]
    alike: dict[_Variables, list[str]] = {}
    for python, variables in dict.fromkeys(keys):
        alike.setdefault(variables, []).append(python)
    shares = []
    for variables, pythons in alike.items():
        count = max(min(cores, len(pythons) // _WORTH_A_HELPER), math.ceil(len(pythons) / _LARGEST_SHARE), 1)
        shares += [(tuple(pythons[first::count]), variables) for first in range(count)]
    waiting, done = queue.SimpleQueue[_Share](), queue.SimpleQueue[tuple[_Variables, list[Answer]]]()
    for share in shares:
        waiting.put(share)

    def work() -> None:
        with suppress(queue.Empty):
            while share := waiting.get_nowait():
                done.put((share[1], _ask(replace(order, pythons=share[0]), dict(share[1]), on_answer)))

    # Daemons, so that Ctrl-C does not wait for a Python that hangs. The helpers end with this process.
    for _ in shares[:_MOST_HELPERS]:
        threading.Thread(target=work, daemon=True).start()
    results = [done.get() for _ in shares]
    answers = {(answer.python, variables): answer for variables, share in results for answer in share}
    return [answers[key] for key in keys]


def _ask(order: Order, variables: Mapping[str, str], on_answer: Callable[[], None]) -> list[Answer]:
    """One answer for each Python, whatever becomes of the helper."""
    answers: dict[str, Answer] = {}

    def hear(line: bytes) -> None:
        with suppress(ValueError):
            answer = load_record(Answer, json.loads(line))[0]
            answers[answer.python] = answer
            on_answer()

    marker = os.urandom(8).hex()
    try:
        own_path = [folder for folder in sys.path if folder and folder != os.getcwd()]
        own_path.append(str(Path(__file__).parents[2]))
        ending = supervise(
            [sys.executable, "-I", "-c", _START, marker, json.dumps(order, default=vars), *own_path],
            timeout=(order.timeout or START_TIMEOUT) + _GRACE,
            variables={**os.environ, **variables},
            marker=marker.encode(),
            on_message=hear,
        )
        said = scrub(ending.output).strip().rpartition("\n")[2][:200] or ending.signal or ending.how
        cause = "its files gave no answer in time" if ending.how == "timed-out" else said
    except Exception as error:  # on this thread it would be lost, and the caller would wait for ever
        cause = f"{type(error).__name__}: {error}"
    lost = Verdict("skipped", f"not examined: {cause}")
    return [answers.get(python) or Answer(python, lost) for python in order.pythons]
