"""The rules for TensorFlow's family, the same from each source; and Keras on another backend."""

from dataclasses import replace

import pytest

import tfdoctor
from tests.support.files import write
from tests.support.sources import SOURCES, as_environment, facts_from_table
from tests.unit.diagnose.test_projects import apply
from tfdoctor.api.judging import judge
from tfdoctor.records.machine import Shell
from tfdoctor.records.runs import Run, RunSpec, Step
from tfdoctor.stacks import environment_setup
from tfdoctor.stacks.tensorflow.companions import TASK, wanted_imports

PAIR = {"tensorflow": "2.19.1", "tensorflow-metal": "1.2.0", "numpy": "2.1.3", "protobuf": "5.29.5"}
BASE = {**PAIR, "keras": "3.10.0", "ml-dtypes": "0.5.1", "setuptools": "80.9.0"}
# What breaks, what cures it, and a near miss.
CASES = {
    "tensorboard": (
        {"tensorboard": "2.19.0", "setuptools": "82.0.0"},
        "setuptools<82",
        {"tensorboard": "2.19.0"},
    ),
    "metadata": (
        {"tensorflow-metadata": "1.21.0"},
        "tensorflow-metadata<1.21",
        {"tensorflow-metadata": "1.17.3"},
    ),
    "keras-hub": ({"keras-hub": "0.32.0"}, "keras-hub==0.31.0", {"keras-hub": "0.31.0"}),
    "text": ({"tensorflow-text": "2.20.1"}, "tensorflow-text==2.19.*", {"tensorflow-text": "2.19.0"}),
    "forests": ({"tensorflow-decision-forests": "1.12.0"}, "tensorflow==2.19.0", {}),
    "io": ({"tensorflow-io": "0.37.1"}, "tensorflow==2.16.2", {}),
    "addons": ({"tensorflow-addons": "0.23.0"}, "tensorflow==2.15.1", {}),
}


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("case", CASES)
def test_each_fault_and_its_cure(case, source):
    broken, cure, sound = CASES[case]
    answer = source({**BASE, **broken}, "3.11")
    assert answer.causes == {"companion-broken", "activation-dropped"}
    assert cure in answer.install
    assert source({**BASE, **sound}, "3.11").causes == {"activation-dropped"}


def test_a_package_that_no_tensorflow_suits_costs_no_other_cure():
    versions = {**BASE, "tensorflow-addons": "0.23.0", "tensorflow-text": "2.19.0", "numpy": "1.23.5"}
    answer = as_environment(versions, "3.11")
    assert "tensorflow==2.19.1" in answer.install
    assert answer.report.plan.cures == ("numpy-mismatch",)


def test_a_file_is_judged_by_what_an_installer_would_bring():
    path = write(
        "requirements-mac.txt", "tensorflow==2.19.1\ntensorflow-datasets\ntensorflow-hub\nkeras-hub\n"
    )
    findings = tfdoctor.check(files=path).findings
    assert [(f.evidence["package"], f.location.line) for f in findings] == [
        ("tensorflow-hub", 3),
        ("tensorflow-metadata", 2),
    ]
    apply(path, findings[0].fix)
    assert tfdoctor.check(files=path).findings == ()


def imported(versions, **outcomes):
    steps = [
        Step(f"importing {module}", outcome, error="ImportError: no") for module, outcome in outcomes.items()
    ]
    run = Run(RunSpec(TASK, rows=tuple(outcomes)), tuple(steps))
    return replace(facts_from_table({**BASE, **versions}, "3.11", "15.2"), runs=(run,))


def broken_in(facts):
    return [(f.evidence["package"], f.basis) for f in judge(facts).findings if f.id == "companion-broken"]


def test_an_import_outweighs_the_table_only_where_it_can():
    doubted = {
        "tensorflow-hub": "0.16.1",
        "setuptools": "82.0.0",
        "tensorflow-io": "0.37.1",
        "keras-hub": "0.31.0",
    }
    facts = imported(doubted, tensorflow_hub="done", tensorflow_io="done", keras_hub="raised")
    assert broken_in(facts) == [("keras-hub", "observed"), ("tensorflow-io", "files")]


def test_check_imports_the_doubted_and_probe_all_that_a_crash_has_not_reached():
    versions = {"tensorflow-hub": "0.16.1", "keras-hub": "0.31.0", "tensorflow-io": "0.37.1"}
    setup = environment_setup(imported(versions, tensorflow_hub="crashed"))
    assert [spec.rows for spec in wanted_imports(setup)] == [("tensorflow_io",)]
    assert [spec.rows for spec in wanted_imports(setup, every=True)] == [("keras_hub", "tensorflow_io")]


@pytest.mark.parametrize(("tensorflow", "is_mentioned"), [("2.20.0", True), ("2.18.1", False)])
def test_other_backends_are_mentioned_where_the_plugin_cannot_follow(tensorflow, is_mentioned):
    plan = as_environment({**BASE, "tensorflow": tensorflow, "tensorflow-metal": "1.1.0"}, "3.11").report.plan
    assert ("keras[mlx]" in " ".join(plan.notes)) == is_mentioned
    assert "keras[mlx]" not in " ".join(plan.cpu_alternative.notes)


def with_backend(versions, backend, python="3.13"):
    facts = facts_from_table(versions, python, "15.2")
    shell = Shell(variables={"KERAS_BACKEND": backend} if backend else {})
    return judge(replace(facts, request=replace(facts.request, cpu=False), shell=shell))


@pytest.mark.parametrize("backend", ["mlx", "torch"])
def test_keras_on_another_backend_is_healthy(backend):
    versions = {"keras": "3.16.0", backend: "1.0"}
    assert with_backend(versions, backend).findings == ()
    assert with_backend({**versions, "tensorflow": "2.22.0", "numpy": "2.2.6"}, backend).findings == ()
    unset = with_backend(versions, None)
    assert (unset.status, unset.plan) == ("ok", None)
    assert unset.findings[0].fix.commands == (f"export KERAS_BACKEND={backend}",)
    assert not with_backend({backend: "1.0"}, backend).ok
