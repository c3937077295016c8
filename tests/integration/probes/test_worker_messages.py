"""Garbled messages are passed over, and no odd or missing one turns into a clean bill of health."""

import functools
import json
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from tests.integration.rigs import macs
from tests.support.facts import amend, facts_of, raised
from tests.support.seeded import seeded
from tfdoctor.api.judging import judge
from tfdoctor.diagnose.live import TOLERANCE
from tfdoctor.gather.environment.runs import Transcript
from tfdoctor.process.supervise import Ending
from tfdoctor.records.runs import Run
from tfdoctor.stacks.tensorflow.found import MAIN_RUN

EXITED, KILLED = Ending("exited", 0, None, ""), Ending("signalled", None, "SIGSEGV", "")
HEALTHY = {
    "import": {},
    "keras": {"module": "keras", "backend": "tensorflow"},
    "devices": {"gpus": ["METAL"]},
    "matmul": {"device": "/GPU:0", "error": 1e-7},
    "activation": {"dense": {"error": 1e-7, "linear_error": 0.9}},
}
# With lone surrogates, which is how Python holds a path or a message that is not UTF-8.
texts = st.text(st.characters() | st.sampled_from("\x1b\n{}\udcff"), max_size=20)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | texts,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text("abc", max_size=2), inner, max_size=3)
    ),
    max_leaves=5,
)


def messages(steps):
    """Text in place of a step's values is the error that it raised."""
    for name, result in steps.items():
        yield json.dumps({"begin": name}).encode()
        yield json.dumps({"end": name, "error" if isinstance(result, str) else "values": result}).encode()
    yield b'{"finished": true}'


def heard(lines, ending=EXITED):
    transcript = Transcript(lambda name: None)
    for line in lines:
        transcript.hear(line)
    return tuple(replace(step, seconds=0) for step in transcript.steps(ending))


@functools.cache
def mac():
    return amend(facts_of(macs.good()), request={"static": False})


def report_on(lines, ending=EXITED):
    run = Run(MAIN_RUN, heard(lines, ending), ending.exit_code, ending.signal)
    report = judge(replace(mac(), runs=(run,)))
    assert "internal-error" not in raised(report)
    assert all(line.isprintable() for line in str(report).split("\n"))
    json.loads(report.render("json").encode(), parse_constant=lambda word: {}[word])  # NaN is not JSON
    return report


@seeded(60)
@given(
    st.dictionaries(
        st.text("abc-/", min_size=1), st.dictionaries(st.text("xyz"), values, max_size=3), max_size=4
    )
)
def test_values_arrive_as_they_were_sent(steps):
    assert [(step.name, step.outcome, step.values) for step in heard(messages(steps))] == [
        (name, "done", result) for name, result in steps.items()
    ]


@seeded(100)
@given(st.data())
def test_garbage_between_messages_changes_nothing(data):
    lines = list(messages(HEALTHY))
    halves = st.builds(lambda line, size: line[:-1][:size], st.sampled_from(lines), st.integers(0, 60))
    garbage = (
        halves | st.binary() | values.map(lambda value: json.dumps(value).encode()) | st.just(b"[" * 100_000)
    )
    for junk in data.draw(st.lists(garbage, min_size=1, max_size=4)):
        lines.insert(data.draw(st.integers(0, len(lines))), junk)
    assert heard(lines) == heard(messages(HEALTHY))


@seeded(40)
@given(
    st.integers(0, 2 * len(HEALTHY)), st.sampled_from([EXITED, KILLED, Ending("timed-out", None, None, "")])
)
def test_a_child_that_stops_anywhere_short_of_the_end_is_an_error(count, ending):
    assert report_on(messages(HEALTHY)).ok
    assert not report_on(list(messages(HEALTHY))[:count], ending).ok


@seeded(60)
@given(st.none() | st.floats(min_value=0) | st.just(float("nan")), texts)
def test_only_a_small_error_passes(error, gpu):
    report = report_on(
        messages({**HEALTHY, "devices": {"gpus": [gpu]}, "matmul": {"device": "/GPU:0", "error": error}})
    )
    assert ("wrong-result" in report.passed) == report.ok == (error is not None and error <= TOLERANCE)


@seeded(60)
@given(st.sampled_from(list(HEALTHY)), texts)
def test_whatever_a_step_raises_is_reported(name, error):
    done = list(HEALTHY)[: list(HEALTHY).index(name)]
    assert raised(report_on(messages({**{step: HEALTHY[step] for step in done}, name: error})), "error")
