"""Every JAX probe on a backend that differs as a sound GPU may: in rounding and eigenvector signs."""

import pytest

from tests.integration.jax_probes.running import JAX_PROBES, outcomes, probe
from tests.integration.probes.running import children, judged_again, rows_of, text_of
from tests.integration.rigs.jax_backend import BEST_PIN, NEWEST
from tfdoctor.render.json import report_json
from tfdoctor.stacks import PROBES
from tfdoctor.stacks.jax.probes.catalog import ROWS
from tfdoctor.stacks.jax.probes.verdicts import TOLERANCES

pytestmark = pytest.mark.xdist_group("jax-healthy")

ODD_SETTINGS = {
    "JAX_PLATFORMS": "metal",  # a successor's backend, and no CPU
    "JAX_ENABLE_X64": "1",
    "JAX_DEFAULT_PRNG_IMPL": "rbg",
    "JAX_NUMPY_RANK_PROMOTION": "raise",
    "JAX_NUMPY_DTYPE_PROMOTION": "strict",
    "JAX_TRANSFER_GUARD": "disallow",
    "JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS": "0",
}


@pytest.fixture(scope="module")
def plain():
    return probe(BEST_PIN, "--gpu")


@pytest.fixture(scope="module")
def thorough(tmp_path_factory):
    folder = tmp_path_factory.mktemp("jax-healthy")
    env = {**ODD_SETTINGS, "JAX_COMPILATION_CACHE_DIR": str(folder), "TMPDIR": str(folder)}
    run = probe(NEWEST, "--gpu", "--thorough", planted=["name:metal", "not-default"], env=env)
    run.folder = folder
    return run


@pytest.fixture(params=["plain", "thorough"])
def run(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize("id", JAX_PROBES)
def test_each_probe_stays_quiet(run, id):
    assert outcomes(run)[id] == "passed"
    assert {row["outcome"] for row in rows_of(run, id).values()} == {"passed"}
    assert set(PROBES[id].raises) <= set(run.report["passed"])


def test_only_jax_is_probed_in_one_child_with_no_word_of_tensorflow(run):
    assert (run.status, run.report["findings"], run.report["skipped"]) == (0, [], [])
    assert (tuple(outcomes(run)), len(children(run))) == (JAX_PROBES, 1)
    assert "tensorflow" not in text_of(run, verbose=True).lower()


def test_reduced_precision_would_fail_a_float32_bound_and_is_well_within_its_own(run):
    for id, row in (("jax-einsum", "attention"), ("jax-scan", "recurrent")):
        assert TOLERANCES["float32"] < rows_of(run, id)[row]["error"] < TOLERANCES["products"] / 4


def test_thorough_runs_every_row_against_numpy_and_the_cpu(plain, thorough):
    assert children(thorough)[0]["rows"] == sorted(ROWS, key=lambda id: JAX_PROBES.index(id.split("/")[0]))
    assert len(children(plain)[0]["rows"]) < len(ROWS)
    assert rows_of(thorough, "jax-linalg")["eigh"]["against"] == ["numpy", "cpu"]
    assert rows_of(plain, "jax-random")["normal"]["against"] == ["cpu"]


def test_nothing_is_left_in_the_users_cache_or_temporary_folder(thorough):
    assert list(thorough.folder.iterdir()) == []


def test_a_saved_report_is_judged_alike(plain):
    assert report_json(judged_again(plain)) == plain.stdout
