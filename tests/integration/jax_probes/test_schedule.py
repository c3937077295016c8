"""What is run next, and who is blamed, after outcomes that the test backend can't be made to give at will."""

from dataclasses import replace

import pytest

from tests.integration.rigs.jax_backend import metal_environment
from tests.support.facts import facts_of, raised
from tfdoctor.api.probe import judge
from tfdoctor.diagnose.probes import wanted_probe_run
from tfdoctor.records.facts import Request
from tfdoctor.records.runs import Probing, Run, Step
from tfdoctor.stacks import environment_setup

DEVICES = {"backends": ["cpu", "METAL"], "default": "METAL", "accelerator": "METAL"}
FIRST = "jax-linalg/inv"


@pytest.fixture(scope="module")
def facts():
    return replace(facts_of(metal_environment()), request=Request(), probing=Probing(("jax-linalg",)))


def off_by(name, error):
    return Step(name, "done", 1, {"shapes": [[8]], "expected_shapes": [[8]], "errors": {"numpy": error}})


def played(facts, answer):
    """`answer(item, number of earlier children)` gives a step, or None for a right result."""
    while spec := wanted_probe_run(environment_setup(facts)):
        assert len(facts.runs) < 20
        steps = [Step("jax-devices", "done", values=DEVICES)]
        for item in spec.rows:
            steps.append(answer(item, len(facts.runs)) or off_by(item, 0.0))
            if steps[-1].outcome not in ("done", "raised"):
                break
        facts = replace(facts, runs=(*facts.runs, Run(spec, tuple(steps))))
    return judge(facts)


def test_a_failure_that_a_fresh_child_does_not_repeat_is_not_blamed(facts):
    report = played(facts, lambda item, earlier: off_by(item, 0.5) if not earlier else None)
    assert (raised(report), report.probes[0].outcome) == ([], "passed")
    assert "failed once, but not in a fresh process" in report.probes[0].note


def test_a_row_that_fails_on_the_cpu_too_is_not_blamed(facts):
    report = played(facts, lambda item, _: Step(item, "raised", error="No.") if FIRST in item else None)
    assert raised(report) == []
    assert report.probes[0].measurements["rows"]["inv"]["note"] == "it fails on the CPU too"
    assert report.all_clear.endswith("The rest was skipped.")


def test_a_probe_is_given_up_after_two_hangs(facts):
    report = played(facts, lambda item, _: Step(item, "timed-out", 120) if "+" not in item else None)
    rows = report.probes[0].measurements["rows"].values()
    assert [row["outcome"] for row in rows] == ["timed-out", "timed-out", "skipped", "skipped"]
    assert sum(step.outcome == "timed-out" for run in report.facts.runs for step in run.steps) == 3
    (finding,) = report.findings
    assert (finding.id, finding.evidence["kind"], finding.evidence["cured_by"]) == ("hang", "hang", "on-cpu")


def test_work_that_metal_dropped_is_not_a_pass(facts):
    words = "Error: command buffer exited with error status."
    report = played(
        facts, lambda item, _: replace(off_by(item, 0.0), output=words) if item == FIRST else None
    )
    assert (raised(report), len(report.facts.runs)) == (["command-buffer-error"], 1)


def test_a_crash_just_after_the_gpus_work_is_still_the_gpus(facts):
    late = Step(FIRST, "crashed", values={"stage": "reference"})
    assert raised(played(facts, lambda item, _: late if item == FIRST else None)) == ["native-crash"]
