"""The command's arguments, and environments in which no probe can run."""

import pytest

from tests.integration.probes.running import KERAS_2, children, probe, text_of
from tests.integration.rigs.device import cpu_environment, gpu_environment
from tests.integration.rigs.environments import shared_environment
from tests.support.doctor import tfdoctor
from tfdoctor.knowledge.cards import card_ids
from tfdoctor.stacks import PROBES
from tfdoctor.stacks.tensorflow import TENSORFLOW


def outcomes(run):
    return {(result["outcome"], result["note"]) for result in run.report["probes"]}


def test_the_list_names_every_probe_and_runs_nothing():
    run = tfdoctor("probe", "--list", "--python", "/no/such/python")
    assert [line.split()[0] for line in run.stdout.splitlines() if not line.startswith(" ")] == list(PROBES)
    assert (run.status, max(map(len, run.stdout.splitlines())) <= 80) == (0, True)


def test_the_list_as_json_raises_only_known_checks():
    listed = tfdoctor("probe", "--list", "--format", "json").report["probes"]
    assert len(listed) == len(PROBES)
    assert {id for entry in listed for id in entry["raises"]} <= set(card_ids())


def test_the_list_as_markdown_is_a_table():
    lines = tfdoctor("probe", "--list", "--format", "markdown").stdout.splitlines()
    assert [line.split("`")[1] for line in lines[2:]] == list(PROBES)
    assert {line.count("|") for line in lines} == {5}


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["--only", "lstm-memry"], "did you mean lstm-memory?"),
        (["--only", "zzz"], "--list"),
        (["--ignore", "zzz"], "no check 'zzz'"),
        (["--timeout", "0"], "--timeout"),
        (["--list", "--format", "junit"], "use --format text, json or markdown"),
        (["--list", "--format", "github"], "use --format text, json or markdown"),
    ],
)
def test_bad_arguments_are_refused(args, words):
    assert words in tfdoctor("probe", *args).refusal


def test_without_a_gpu_the_probes_are_skipped():
    run = probe(cpu_environment(KERAS_2))
    assert (run.status, outcomes(run)) == (0, {("skipped", "there is no GPU to probe")})
    assert not {id for probe in TENSORFLOW.probes for id in probe.raises} & set(run.report["passed"])
    assert "All 10 probes were skipped: there is no GPU to probe." in text_of(run)
    assert "✓" not in text_of(run)


def test_with_the_gpu_flag_having_none_is_an_error():
    run = probe(cpu_environment(KERAS_2), "--gpu", "--only", "ops")
    assert (run.status, run.ids()) == (1, ["gpu-not-found"])


@pytest.mark.slow
def test_a_plugin_that_lists_no_gpu_gets_checks_diagnosis():
    run = probe(gpu_environment(KERAS_2), "--only", "random", planted=["no-device"])
    assert (run.ids(), outcomes(run)) == (["gpu-not-found"], {("skipped", "there is no GPU to probe")})


@pytest.mark.slow
def test_a_crash_at_import_gets_checks_diagnosis():
    run = probe(gpu_environment(KERAS_2), "--only", "random", planted=["abort:load"])
    evidence = run.finding("native-crash")["evidence"]
    assert (run.status, evidence["step"], evidence["plugin_to_blame"]) == (1, "import", True)
    assert outcomes(run) == {("skipped", "native-crash comes first")}


def test_without_tensorflow_nothing_is_run():
    run = probe(shared_environment("3.11"))
    assert (run.ids("error"), run.report["facts"]["runs"]) == (["tensorflow-missing"], [])
    assert outcomes(run) == {("skipped", "tensorflow-missing comes first")}


def test_a_jax_probe_without_jax_is_skipped_and_fails_only_where_a_gpu_is_required():
    run = probe(cpu_environment(KERAS_2), "--only", "jax-scan")
    assert (run.status, outcomes(run), children(run)) == (0, {("skipped", "JAX is not installed")}, [])
    required = probe(cpu_environment(KERAS_2), "--only", "jax-scan", "--gpu")
    assert (required.status, required.ids()) == (1, ["gpu-not-found"])
