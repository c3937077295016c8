"""What a log gives away makes the verdict and the fix specific."""

import pytest
from packaging.version import Version

from tests.support.messages import (
    NO_TENSORFLOW,
    NUMA,
    PLUGIN,
    RENAMED,
    SITE,
    TWICE,
    XLA,
    not_found,
    symbol_missing,
)
from tfdoctor.api.explain import explain
from tfdoctor.knowledge.compat import load_compat


def ids(log):
    return [finding.id for finding in explain(log).findings]


def test_uuids_name_both_builds():
    compat = load_compat()
    plugin = compat.build("tensorflow-metal", Version("1.1.0"), "arm64")
    tensorflow = compat.build("tensorflow", Version("2.18.1"), "arm64")
    symbol = compat.link(tensorflow, plugin).first_missing
    log = f"{symbol_missing(PLUGIN, symbol)}\n  Referenced from: <{plugin.uuids[0]}> {PLUGIN}\n"
    report = explain(f"{log}  Expected in: <{tensorflow.uuids[0]}> {SITE}/tensorflow/python/_pywrap.so")
    (finding,) = report.findings
    assert (finding.evidence["plugin"], finding.evidence["missing_symbols"]) == ("1.1.0", [symbol])
    assert "2.18.1" in finding.evidence["tensorflow"]
    assert report.plan.install == ("tensorflow==2.18.1", "tensorflow-metal==1.2.0", "setuptools<82")
    assert report.plan.cpu_alternative.remove == ("tensorflow-metal",)


def test_a_pasted_pip_list_gives_the_range_that_this_tensorflow_needs():
    listing = "numpy              2.3.0\ntensorflow         2.18.1\ntensorflow-hub     0.16.1\n"
    report = explain(f"{listing}ImportError: numpy.core.umath failed to import")
    assert report.versions == {"numpy": "2.3.0", "tensorflow": "2.18.1", "tensorflow-hub": "0.16.1"}
    assert report.plan.install == ("tensorflow==2.18.1", "numpy>=1.26.0,<2.1.0")


def test_the_python_in_a_path_decides_the_pair():
    assert explain(RENAMED.replace("3.11", "3.8")).plan.install[0].startswith("tensorflow-macos==2.13")


@pytest.mark.parametrize(("machine", "id"), [("x86_64", "intel-python"), ("arm64", "no-mac-wheel")])
def test_a_list_of_versions_gives_away_the_cpu(machine, id):
    builds = load_compat().builds("tensorflow", machine)
    offered = ", ".join(str(build.version) for build in builds if "3.10" in build.pythons)
    asked = {"x86_64": "2.18.1", "arm64": "2.10.0"}[machine]
    (finding,) = explain(not_found(f"tensorflow=={asked}", offered)).findings
    assert (finding.id, finding.evidence["machine"]) == (id, machine)


def test_causes_are_ranked_and_narrowed():
    def causes(lead):
        return explain(f"{lead}\n{not_found('tensorflow-metal')}").findings[0].evidence["causes"]

    assert causes("")[:2] == ["python-unsupported", "intel-python"]
    assert causes(f"Looking in {SITE}/pip")[0] == "intel-python"
    assert causes("Looking in /home/ada/wheels") == ["no-metal-here"]


def test_an_empty_wheel_is_told_from_another_interpreter():
    assert ids(f"  - Installing tensorflow (2.15.0)\n{NO_TENSORFLOW}") == ["tensorflow-files-missing"]
    assert ids(f"  - Installing tensorflow (2.18.1)\n{NO_TENSORFLOW}") == ["wrong-interpreter"]


def test_the_culprit_of_a_colocation_block():
    (finding,) = explain(
        "InvalidArgumentError: Cannot assign a device for operation dense/MatMul/ReadVariableOp: Could not\n"
        "Colocation Debug Info:\nColocation group had the following types and supported devices:\n"
        "ReadVariableOp: GPU CPU\nResourceApplyAdamWithAmsgrad: CPU\n_Arg: GPU CPU\n\nColocation members:"
    ).findings
    assert finding.evidence["op"] == "ResourceApplyAdamWithAmsgrad"


def test_a_machine_with_no_gpu_lacks_no_kernel():
    assert ids("Cannot assign a device for operation x: but available devices are [ /device:CPU:0 ]") == []


def test_the_cause_comes_first_and_its_abort_is_no_second_finding():
    assert ids(f"{NUMA}\n{TWICE}\nAbort trap: 6") == ["plugin-loaded-twice", "harmless-message"]
    assert ids(f"{not_found('tensorflow')}\n{NO_TENSORFLOW}") == ["no-mac-wheel"]


def test_a_warning_that_was_survived_does_not_explain_a_crash():
    log = "PluggableGraphOptimizer failed: INVALID_ARGUMENT\nzsh: segmentation fault  python train.py"
    assert ids(log) == ["native-crash", "plugin-optimizer-failed"]


def test_harmless_lines_do_not_hide_an_unknown_error():
    report = explain(f"{NUMA}\nKeyError: 'label'")
    assert report.status == "ok"
    assert "KeyError: 'label'" in report.all_clear
    assert "tfdoctor check" in report.all_clear


def test_repeats_are_counted_and_lines_numbered_across_blocks():
    log = "step 1\rstep 2\n" * 100_000 + f"{XLA}\nloss: 0.25\n" * 30_000 + "x" * 2_500_000 + f"\n{TWICE}"
    twice, xla = explain(log).findings
    assert (xla.evidence["count"], xla.location.line) == (30_000, 100_001)
    assert (twice.evidence["count"], twice.location.line) == (1, 160_002)


@pytest.mark.parametrize("offset", [0, 985, (1 << 21) - 75])
def test_a_message_anywhere_in_one_long_line(offset):
    (finding,) = explain("." * offset + TWICE + "." * 5000).findings
    assert (finding.id, finding.location.line) == ("plugin-loaded-twice", 1)
    assert 'name: "METAL"' in finding.evidence["line"]
    assert len(finding.evidence["line"]) < 2000


@pytest.mark.parametrize(
    ("lead", "command"),
    [
        ("", "python -m pip install 'numpy<2'"),
        ("$ uv pip list", "uv pip install 'numpy<2'"),
        ("$ uv run train.py", "uv add 'numpy<2'"),
        ("$ poetry run python train.py", "poetry add 'numpy<2'"),
    ],
)
def test_the_fix_is_in_the_words_of_the_installer(lead, command):
    assert explain(f"{lead}\nAttributeError: _ARRAY_API not found").plan.commands == (command,)


@pytest.mark.parametrize(
    "log",
    [
        "Unable to initialize backend 'xpu': Mismatched PJRT plugin PJRT API version (0.40)",
        "error: failed to legalize operation 'mhlo.sort' that was explicitly marked illegal",
        "meta_optimizer.cc:967] remapper failed:\nINVALID_ARGUMENT: Mutation::Apply error: fanout 'a'",
        "Keras 3.11.3 on torch\nMPSNDArray.mm:1: failed assertion `too large'\nzsh: abort python",
        "You're on Windows (`win_amd64`), but `tensorflow-text` (v2.18.1) only has wheels for",
    ],
)
def test_the_same_words_from_elsewhere(log):
    assert explain(log).status == "ok"


def test_any_failed_import_outranks_the_guess_about_a_source_tree():
    guess = "you should not try to import tensorflow from its source directory"
    assert ids(guess) == ["shadowed-import"]
    assert ids(f"ImportError: numpy.core.umath failed to import\n{guess}") == ["numpy-mismatch"]


def test_apples_packages_get_a_marker_in_a_project():
    (command,) = explain(f"$ uv run train.py\n{RENAMED}").plan.commands
    assert 'tensorflow-metal==1.2.0; sys_platform == "darwin"' in command


def test_a_library_that_tensorflow_itself_lacks_is_not_the_plugins_fault():
    assert ids(RENAMED.replace(PLUGIN, f"{SITE}/tensorflow/python/_pywrap_tfe.so")) == ["broken-binary"]


def test_a_conflict_with_one_side_is_a_missing_wheel():
    lines = ["The conflict is caused by:", *(f"    app 1.{n} depends on tensorflow>=2" for n in (2, 1))]
    assert ids("\n".join(lines)) == ["no-mac-wheel"]
    assert ids("\n".join([*lines, "    tensorflow 2.18.1 depends on numpy<2.1"])) == ["dependency-conflict"]


def test_no_fix_asks_for_a_numpy_that_this_python_lacks():
    log = f'File "{SITE}/tensorflow/__init__.py"\nAttributeError: _ARRAY_API not found'
    assert explain(log).plan.install == ("numpy<2",)
    assert explain(log.replace("3.11", "3.13")).plan is None
