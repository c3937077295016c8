"""Faults that only one row can meet. test_healthy.py shows the same rows staying quiet."""

import pytest

from tests.integration.probes.running import KERAS_2, KERAS_3, findings_about, probe, rows_of
from tests.integration.rigs.device import gpu_environment

pytestmark = pytest.mark.slow


def failed(run, id):
    return {name for name, row in rows_of(run, id, "failed").items() if not row.get("known_limit")}


def test_each_wrong_kernel_is_found_by_its_row():
    planted = [
        *("nan:SoftmaxCrossEntropyWithLogits", "nan:Relu6Grad", "nan:Min"),
        *("cut-off:Conv2D:1000000", "swallow-nan:Tanh", "drop-activation:AddV2", "drop-activation:Reshape"),
    ]
    run = probe(gpu_environment(KERAS_2), "--only", "ops,fused-activation", planted=planted)
    assert failed(run, "ops") == {"categorical-cross-entropy", "relu6", "min", "large-image", "nan-inputs"}
    assert failed(run, "fused-activation") == {"residual-relu", "group-norm-relu"}
    assert set(run.ids("error")) == {"wrong-result", "activation-dropped"}
    assert run.finding("activation-dropped")["evidence"]["cured_by"] == "turn-off-remapper"


@pytest.mark.parametrize(
    ("tensorflow", "fault", "row"),
    [(KERAS_2, "norm-under-adam", "batch-norm-adam"), (KERAS_3, "second-adam", "second-model")],
)
def test_an_abort_in_the_rewriter_is_laid_at_its_trigger(tensorflow, fault, row):
    run = probe(gpu_environment(tensorflow), "--only", "loss-divergence", planted=[f"mutation-error:{fault}"])
    evidence = run.finding("plugin-optimizer-failed")["evidence"]
    assert (run.status, evidence["rows"]) == (1, [f"loss-divergence/{row}"])
    assert evidence["cured_by"] == "turn-off-remapper"


@pytest.mark.parametrize(
    ("planted", "tried"),
    [
        (["cache:CudnnRNN:262144", "ignore-cache-switch"], ["no-buffer-cache", "zero-cache-size"]),
        (["leak:CudnnRNN:262144"], ["no-buffer-cache", "zero-cache-size", "generic-lstm"]),
    ],
)
def test_a_cache_variable_is_advised_only_where_it_stops_the_growth(planted, tried):
    run = probe(gpu_environment(KERAS_2), "--only", "lstm-memory", planted=planted)
    evidence = run.finding("memory-growth")["evidence"]
    assert (evidence["tried"], evidence["cured_by"]) == (tried, tried[-1])


# The test GPU takes about five times as long as the CPU for this layer. So that it can keep up, each of the
# reference's timed steps gets a wait.
WAITING_REFERENCE = """
import os, time
if os.environ.get("CUDA_VISIBLE_DEVICES") == "-1":
    clock = time.perf_counter
    time.perf_counter = lambda: time.sleep(0.1) or clock()
"""


@pytest.mark.parametrize(("planted", "found"), [([], []), (["slow:Tanh:20"], ["gpu-slower"])])
def test_a_recurrent_layer_is_noted_only_where_it_is_slow(tmp_path, planted, found):
    (tmp_path / "sitecustomize.py").write_text(WAITING_REFERENCE)
    run = probe(
        gpu_environment(KERAS_2), "--only", "speed", planted=planted, env={"PYTHONPATH": str(tmp_path)}
    )
    assert rows_of(run, "speed")["recurrent"]["outcome"] == "passed"  # and not skipped for a busy machine
    assert [finding["id"] for finding in findings_about(run, "speed/recurrent")] == found
