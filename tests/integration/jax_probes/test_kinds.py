"""jax 0.5.0 with the faults that are neither a refusal nor plain wrong numbers."""

import pytest

from tests.integration.jax_probes.running import errors_of, finding_of, outcomes, probe, told_apart
from tests.integration.probes.running import rows_of
from tests.integration.rigs.jax_backend import BEST_PIN

pytestmark = pytest.mark.xdist_group("jax-kinds")

PLANTED = (
    *("misshape:conv-transpose", "short:scatter-add", "segfault:scan", "repeat-random", "abort:complex64"),
    *("wrong:float64:1e-7", "late-error:einsum:INTERNAL: the kernel failed"),
    "late-error:lgamma:RESOURCE_EXHAUSTED: Out of memory while trying to allocate 128 bytes.",
)
ONLY = "jax-scatter,jax-conv-transpose,jax-lgamma,jax-scan,jax-einsum,jax-dtypes,jax-random"


@pytest.fixture(scope="module")
def run():
    return probe(BEST_PIN, "--only", ONLY, planted=(*PLANTED, "name:mps"))


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("jax-conv-transpose", ("jax-miscompile", "warning", "wrong-shape")),
        ("jax-scatter", ("jax-miscompile", "error", "wrong-shape")),
        ("jax-scan", ("native-crash", "error", "crash")),
        ("jax-einsum", ("jax-unsupported-op", "warning", "run-error")),
        ("jax-dtypes/complex", ("native-crash", "warning", "crash")),
        ("jax-dtypes/float64", ("jax-unsupported-dtype", "warning", "lost-digits")),
        ("jax-random", ("random-repeats", "error", "wrong-numbers")),
    ],
)
def test_each_kind_of_fault_is_told_apart(run, row, expected):
    assert told_apart(run, row) == expected
    assert finding_of(run, row)["evidence"]["backend"] == "mps"


def test_a_wrong_shape_is_quoted(run):
    assert "the shape (11, 8), not (12, 8)" in finding_of(run, "jax-scatter")["detail"]
    assert "'tensor<1x14x14x15xf32>'" in finding_of(run, "jax-conv-transpose")["evidence"]["line"]


def test_an_abort_keeps_its_last_words(run):
    assert "failed assertion" in finding_of(run, "jax-dtypes/complex")["evidence"]["line"]


def test_a_gpu_that_another_program_has_filled_is_not_blamed(run):
    assert outcomes(run)["jax-lgamma"] == "skipped"
    assert {row["note"] for row in rows_of(run, "jax-lgamma").values()} == {"the GPU has no free memory"}


def test_a_transposed_convolution_has_forms_that_give_the_cpus_numbers(run):
    evidence = finding_of(run, "jax-conv-transpose")["evidence"]
    assert list(evidence["cures"].values()) == ["insert-zeros", "stride-by-slicing"]
    assert max(errors_of(run, evidence["ways_round"].items())) < 1e-4


def test_a_hang_is_stopped_and_the_next_row_still_runs():
    run = probe(BEST_PIN, "--only", "jax-einsum", "--timeout", "10", planted=["hang:einsum"])
    assert (told_apart(run, "jax-einsum"), outcomes(run)) == (
        ("hang", "error", "hang"),
        {"jax-einsum": "timed-out"},
    )
    assert list(rows_of(run, "jax-einsum", "passed")) == ["attention"]
