"""What tfdoctor assumes of macOS and of Apple's plugin, held against the real ones."""

import pytest

from tests.integration.probes.running import result_of, rows_of
from tests.support.doctor import tfdoctor

pytestmark = [pytest.mark.metal, pytest.mark.xdist_group("metal")]


@pytest.fixture(scope="module")
def checked(metal_python):
    return tfdoctor("check", "--python", metal_python, "--gpu", "--format", "json")


@pytest.fixture(scope="module")
def probed(metal_python):
    return tfdoctor("probe", "--python", metal_python, "--gpu", "--format", "json")


def test_the_plugin_loads_and_lists_a_gpu(checked):
    assert {"plugin-cannot-load", "gpu-not-found"} <= set(checked.report["passed"])


def test_the_plugin_can_be_hidden_from_the_reference(probed):
    reference = next(run for run in probed.report["facts"]["runs"] if run["spec"]["plugin_hidden"])
    assert next(step["values"] for step in reference["steps"] if step["name"] == "devices") == {"gpus": []}


def test_rounding_stays_within_the_tolerances(probed):
    rows = rows_of(probed, "ops")
    for name in ("matmul", "conv2d", "softmax"):
        assert (name, rows[name]["outcome"], rows[name].get("device")) == (name, "passed", "GPU")


def test_placement_is_read_from_the_plugins_graphs(probed):
    rows = rows_of(probed, "linalg-placement")
    assert (rows["matmul-float32"]["device"], rows["matmul-float64"]["device"]) == ("GPU", "CPU")


def test_the_lack_of_xla_is_recognised_and_cured(probed):
    assert probed.finding("xla-unsupported")["evidence"]["cures"]["grouped-conv/jit-compile"] == "no-jit"


def test_the_dropped_activation_is_seen_by_both_commands_and_cured(checked, probed):
    assert probed.finding("activation-dropped")["evidence"]["cured_by"]
    assert checked.finding("activation-dropped")["evidence"]["cured_by"]


def test_the_footprint_is_read_inside_and_outside_the_child(probed):
    assert "mb_per_step" in rows_of(probed, "lstm-memory")["lstm"], result_of(probed, "lstm-memory")
    run = next(run for run in probed.report["facts"]["runs"] if not run["spec"]["plugin_hidden"])
    assert run["peak_memory"] > 100 * 2**20
