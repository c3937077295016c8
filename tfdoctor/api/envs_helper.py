"""Examines a share of the environments, in a process of its own."""

from __future__ import annotations

import json
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from dataclasses import replace
from pathlib import Path

from tfdoctor.gather.environment import facts_around
from tfdoctor.gather.interpreter import NotExaminable, gather_interpreter
from tfdoctor.gather.locate import GIVEN, Choice
from tfdoctor.gather.saved.records import load_record
from tfdoctor.gather.secrets import scrub
from tfdoctor.model import stack
from tfdoctor.model.errors import DoctorError
from tfdoctor.model.facts import Facts, Request
from tfdoctor.model.frozen import frozen
from tfdoctor.model.machine import Host, Interpreter
from tfdoctor.model.report import INTERNAL_ERROR
from tfdoctor.model.survey import Verdict

# A thread only waits for an interpreter to start, and one that hangs holds its thread.
_THREADS = 8


@frozen
class Order:
    pythons: tuple[str, ...]
    host: Host
    request: Request
    timeout: float | None


@frozen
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
    from tfdoctor.api.judging import judge

    interpreter = facts.interpreter
    if (interpreter.trouble and not facts.host.assumed) or interpreter.trouble == "fails":
        summary = f"its Python {interpreter.trouble_detail}"
        return Verdict("error", summary, ("environment-unreadable",), versions=judge(facts).versions)
    if not _has_framework([each.name for each in facts.packages.distributions]):
        return Verdict("unused", "no TensorFlow or JAX")
    report = judge(facts)
    found = [finding for finding in report.findings if finding.severity != "info"]
    summary = found[0].title if found else "its files show nothing wrong"
    return Verdict(
        report.status, summary, tuple(dict.fromkeys(f.id for f in found)), versions=report.versions
    )


def _has_framework(names: Sequence[str]) -> bool:
    return any(
        name in (*stack.TENSORFLOWS, *stack.JAX_MEMBERS) or stack.may_be_plugin(name) for name in names
    )
