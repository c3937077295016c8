"""Verdicts and the next run, from figures that are written by hand, for what is slow or rare to provoke."""

from dataclasses import replace

import pytest

from tests.integration.rigs.device import gpu_environment
from tests.support.facts import facts_of, raised
from tfdoctor.api.probe import judge
from tfdoctor.records.errors import DoctorError
from tfdoctor.records.runs import ProbedModel, Probing, Run, RunSpec, Step
from tfdoctor.stacks import environment_setup
from tfdoctor.stacks.tensorflow.models import wanted_model_run
from tfdoctor.stacks.tensorflow.models.record import TASK

LOSSES = [2.0, 1.9, 1.8, 1.7, 1.6, 1.5]
LAYERS = [{"path": [name], "kind": "Dense"} for name in "abc"]
LAYERS += [{"path": ["net"], "kind": "Sequential", "whole": True, "has_parts": True}]
FLAT = {"kilobytes": [1000] * 64, "steps_per_sample": 1, "step_seconds": 0.01}
LEAK = {**FLAT, "kilobytes": list(range(0, 64_000, 1000))}


def timings(*seconds, busy=1):
    clocks = {"yardstick_clock": busy, "yardstick_cpu": 1}
    rows = [{"batch": batch, "step_seconds": s, **clocks} for batch, s in zip((8, 32, 128, 512), seconds)]
    return {"timings": rows, "training": True}


REFERENCE = {
    "inputs": {"precision": "float32"},
    "outputs": {"layers": LAYERS, "noise": [1e-5], "response": [0.5], "finite": [True]},
    "layers": {"noise": [1e-5] * 4, "compared": 3},
    "gradients": {"noise": [1e-5] * 4, "compared": 3},
    "training": {
        "losses": LOSSES,
        "disturbed_losses": [LOSSES] * 2,
        "move_noise": 0,
        "own_loss": True,
        "own_optimizer": True,
    },
    "speed": timings(1, 4, 16, 64),
}
RIGHT = {
    "outputs": {"errors": [1e-6], "places": {"on_gpu": ["MatMul"], "on_cpu": []}},
    "layers": {"errors": [1e-6] * 4, "once_activated": [None] * 4},
    "gradients": {"errors": [1e-6] * 4},
    "training": {"losses": LOSSES, "move_error": 0, "places": None},
    "speed": timings(1, 4, 16, 64),
    "memory": FLAT,
}


@pytest.fixture(scope="module")
def probed():
    """Follows the schedule to its end. A GPU's step gives its values, a Step, or a function of the spec."""
    start = replace(
        facts_of(gpu_environment()), probing=Probing((), model=ProbedModel("net.keras", memory_cap=2**30))
    )

    def follow(reference=None, **on_gpu):
        facts = start
        while spec := wanted_model_run(environment_setup(facts)):
            assert spec.task == TASK
            assert len(facts.runs) < 15
            steps = [Step("import", "done", 4), Step("inputs", "done", values=REFERENCE["inputs"])]
            for row in (row for row in spec.rows if not row.startswith("search")):
                name = row.partition(":")[0]
                usual = {**REFERENCE, "memory": FLAT} if spec.plugin_hidden else {**RIGHT, "walk": {}}
                given = ((reference or {}) if spec.plugin_hidden else on_gpu).get(name, {})
                given = given(spec) if callable(given) else given
                steps.append(
                    given if isinstance(given, Step) else Step(row, "done", 1, {**usual[name], **given})
                )
                if steps[-1].outcome not in ("done", "raised"):
                    break
            facts = replace(facts, runs=(*facts.runs, Run(spec, tuple(steps))))
        return judge(facts)

    return follow


def result(report, name):
    return next(each for each in report.probes if each.id == f"model-{name}")


def test_a_healthy_model_takes_two_children(probed):
    report = probed()
    assert (raised(report), len(report.facts.runs)) == ([], 2)
    assert {each.outcome for each in report.probes} == {"passed"}


@pytest.mark.parametrize(
    ("noise", "error", "outcome"),
    [(1e-5, 0.002, "failed"), (0.002, 0.002, "passed"), (0.2, 0.3, "skipped"), (0.2, None, "failed")],
)
def test_the_limit_follows_the_models_own_sensitivity(probed, noise, error, outcome):
    report = probed({"outputs": {"noise": [noise]}}, outputs={"errors": [error]})
    assert result(report, "outputs").outcome == outcome
    assert raised(report) == ["wrong-result"] * (outcome == "failed")


def test_a_wrong_layer_is_blamed_even_where_the_outputs_hide_it(probed):
    report = probed({"outputs": {"response": [0.0]}}, layers={"errors": [0, 0.3, 0, 0]})
    assert [finding.evidence["layer"] for finding in report.failing()] == ["b"]


def test_a_wrong_gradient_in_another_layer_is_a_second_finding(probed):
    forward = {"errors": [0, 0.3, 0, 0]}
    assert len(probed(layers=forward, gradients=forward).failing()) == 1
    report = probed(layers=forward, gradients={"errors": [0.2, 0.3, 0, 0]})
    assert [finding.evidence["layer"] for finding in report.failing()] == ["b", "a"]


def test_what_does_not_come_back_in_a_fresh_process_is_only_noted(probed):
    report = probed(outputs=lambda spec: {"errors": [0.5 if "memory" in spec.rows else 0]})
    assert raised(report) == []
    assert "failed once" in result(report, "outputs").note


def test_the_mildest_cure_is_named(probed):
    cures = ("no-plugin-optimizers", "no-meta-optimizer")
    report = probed(outputs=lambda spec: {"errors": [0 if spec.workaround in cures else 0.5]})
    assert report.findings[0].evidence["cured_by"] == "no-plugin-optimizers"


def test_a_lost_update_is_found_before_the_loss_shows_it(probed):
    assert raised(probed(training={"move_error": 1.0})) == ["loss-diverges"]
    assert raised(probed({"training": {"move_noise": 0.5}}, training={"move_error": 1.0})) == []


@pytest.mark.parametrize(("noise", "found"), [(0.001, ["loss-diverges"]), (0.5, [])])
def test_a_small_group_of_weights_is_judged_by_its_own_noise(probed, noise, found):
    reference = {"training": {"group_noise": {"statistics": noise}}}
    assert raised(probed(reference, training={"group_errors": {"statistics": 1.0}})) == found


def test_a_tied_weights_gradient_is_blamed_on_the_last_reader_that_is_wrong(probed):
    def blamed(tied, *errors):
        report = probed({"outputs": {"tied": tied}}, gradients={"errors": errors})
        return report.failing()[0].evidence["layers"]

    assert blamed([], 0.2, 0, 0.3, 0) == ["c", "a"]
    assert blamed([[0, 2]], 0.2, 0, 0.3, 0) == ["c"]
    assert blamed([[0, 2]], 0.2, 0, 0, 0) == ["a"]


def test_what_was_left_out_is_not_passed(probed):
    assert "Not checked" not in probed().all_clear
    layers = [{"path": ["a"], "kind": "Dropout"}, *LAYERS[1:]]
    uncompiled = {"asked_by": ["model"], "is_compiled": False, "error": "no XLA"}
    report = probed(
        {"outputs": {"layers": layers}, "training": {"own_loss": False}}, outputs={"xla": uncompiled}
    )
    assert raised(report) == []
    assert {each.id for each in report.skipped} == {"xla-unsupported", "random-repeats"}
    assert report.all_clear.endswith("Not checked: its random layers, XLA (jit_compile) and its own loss.")


def test_an_optimizer_that_needs_xla_stops_only_fit(probed):
    xla = {"asked_by": ["optimizer"], "is_compiled": True, "error": "no XLA"}
    (finding,) = (each for each in probed(outputs={"xla": xla}).findings if each.id == "xla-unsupported")
    assert "so `fit` will fail" in finding.detail
    assert "model.optimizer" in finding.fix.code


def test_a_hang_in_the_backward_pass_is_traced_and_nothing_else_waits_for_it(probed):
    def hang(spec):
        return {} if spec.workaround else Step("gradients", "timed-out", 120)

    report = probed(gradients=hang, walk=Step("walk:backward", "timed-out", 120, {"layer": 2}))
    (finding,) = report.failing()
    assert (finding.id, finding.evidence["layer"], finding.evidence["tried"]) == ("hang", "c", ["on-cpu"])
    assert result(report, "training").outcome == "skipped"


def test_a_model_that_ran_on_the_cpu_is_no_result_for_the_gpu(probed):
    report = probed(outputs={"places": {"on_gpu": ["Reshape"], "on_cpu": [["MatMul", "a"]]}})
    assert "not a GPU result" in result(report, "outputs").note
    assert "wrong-result" not in report.passed


def test_memory_growth_is_blamed_only_if_the_cpu_has_none(probed):
    assert raised(probed(memory=lambda spec: {} if spec.workaround else LEAK)) == ["memory-growth"]
    assert raised(probed({"memory": LEAK}, memory=LEAK)) == []


@pytest.mark.parametrize(
    ("gpu", "note"),
    [
        (timings(9, 9, 9, 9), "the CPU is faster below batch 128, and the GPU is faster from batch 128"),
        (timings(0.5, 1, 2, 4), "the GPU is faster from batch 8 to 512"),
        (timings(1, 4, 16, 64), "the GPU and the CPU are about as fast from batch 8 to 512"),
        (timings(2, 8, 32, 128, busy=3), "the machine is too busy to tell"),
    ],
)
def test_the_speed_verdict(probed, gpu, note):
    assert result(probed(speed=gpu), "speed").note == note


def test_a_model_that_fits_only_without_gradients_keeps_its_other_results(probed):
    report = probed({"gradients": Step("gradients", "out-of-memory")})
    assert "--memory-cap" in result(report, "gradients").note
    assert result(report, "outputs").outcome == "passed"
    with pytest.raises(DoctorError, match="memory cap of 1,024 MB"):
        probed({"outputs": Step("outputs", "out-of-memory")})


def test_a_model_that_is_no_graph_is_refused_with_the_cause(probed):
    error = "AttributeError: Exception encountered when calling N.call().\n\n\x1b[1mit has no numpy\x1b[0m"
    with pytest.raises(DoctorError, match=r"as a graph, on the CPU too \(AttributeError: it has no numpy\)"):
        probed({"outputs": Step("outputs", "raised", error=error)})


def test_the_cpu_as_a_cure_is_advised_for_the_whole_model(probed):
    report = probed(outputs=lambda spec: {"errors": [0 if spec.workaround == "on-cpu" else 0.5]})
    assert "the whole model" in report.findings[0].fix.summary


def test_the_first_run_is_the_reference():
    facts = replace(facts_of(gpu_environment()), probing=Probing((), model=ProbedModel("net.keras")))
    rows = ("outputs", "layers", "gradients", "training", "speed")
    assert wanted_model_run(environment_setup(facts)) == RunSpec(TASK, plugin_hidden=True, rows=rows)


def test_a_model_that_is_slow_to_train_is_timed_only_if_its_numbers_are_right(probed):
    slow = {"training": Step("training", "done", 30, REFERENCE["training"])}
    assert result(probed(slow), "speed").outcome == "passed"
    report = probed(slow, gradients={"errors": [0.2, 0, 0, 0]})
    assert (raised(report), result(report, "speed").outcome) == (["wrong-result"], "skipped")
