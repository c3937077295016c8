"""What is installed around the pair, on real Mac wheels."""

import pytest

from tests.integration.rigs import macs
from tests.integration.rigs.environments import Environment, mac_environment, new_environment
from tests.integration.rigs.jax import with_versions
from tests.support.doctor import check, tfdoctor
from tests.support.facts import facts_of, raised
from tfdoctor.api.judging import judge


@pytest.fixture
def good(tmp_path):
    return macs.good().copy(tmp_path / "env")


def others(result):
    return [id for id in result.ids() if id != "activation-dropped"]


def test_no_tensorflow(tmp_path):
    environment = new_environment(tmp_path / "env", "3.12", mac="arm64")
    result = check(environment)
    assert (result.status, result.ids()) == (1, ["tensorflow-missing"])
    assert result.report["plan"]["install"] == [
        "tensorflow==2.19.1",
        "tensorflow-metal==1.2.0",
        "setuptools<82",
    ]
    with_jax = check(environment.install("--no-deps", "jax==0.5.0"))
    assert with_jax.finding("tensorflow-missing")["severity"] == "info"
    assert not {"plugin-missing", "tensorflow-missing"}.intersection(with_jax.ids())


def test_two_real_tensorflows_overlap_and_removing_one_guts_the_other(good):
    good.install("--no-deps", "--python-version", "3.10", "tensorflow-macos==2.15.0")
    overlapping = check(good)
    assert overlapping.finding("package-overlap")["evidence"]["packages"] == [
        "tensorflow",
        "tensorflow-macos",
    ]
    assert set(overlapping.report["plan"]["remove"]) >= {"tensorflow", "tensorflow-macos"}
    gutted = check(good.uninstall("tensorflow-macos"))
    assert gutted.ids("error") == ["tensorflow-files-missing"]
    assert (gutted.report["plan"]["remove"], gutted.report["plan"]["install"]) == (
        ["tensorflow"],
        ["tensorflow==2.18.1"],
    )


def test_intel_wheels_under_an_arm64_python():
    result = check(Environment(macs.intel().root, mac="arm64"))
    assert result.ids() == ["wrong-architecture"]
    assert result.finding("wrong-architecture")["evidence"]["built_for"] == "macOS on x86_64"
    assert result.report["plan"]["python"]


def test_one_intel_package_among_arm64_ones(good):
    Environment(good.root, mac="x86_64").install("--no-deps", "--reinstall", "numpy==2.0.2")
    result = check(good)
    assert result.finding("wrong-architecture")["evidence"]["packages"] == ["numpy"]
    assert (result.report["plan"]["remove"], result.report["plan"]["python"]) == (["numpy"], None)


def test_mac_wheels_on_linux_point_to_the_platform_option():
    result = tfdoctor("check", "--python", macs.good().root, "--format", "json")
    assert result.ids() == ["wrong-architecture"]
    assert "--platform" in result.finding("wrong-architecture")["detail"]


@pytest.mark.parametrize(
    ("requirement", "id", "severity"),
    [
        ("numpy==1.24.4", "numpy-mismatch", "error"),
        ("numpy==2.2.6", "numpy-mismatch", "warning"),
        ("protobuf==3.19.6", "protobuf-mismatch", "error"),
        ("keras==2.15.0", "keras-mismatch", "error"),
        ("tf-keras==2.16.0", "dependency-conflict", "warning"),
        ("transformers==4.46.3", "needs-tf-keras", "warning"),
    ],
)
def test_a_package_that_does_not_fit(good, requirement, id, severity):
    result = check(good.install("--no-deps", requirement))
    assert others(result) == [id]
    assert result.finding(id)["severity"] == severity
    assert result.finding(id)["fix"]["commands"] == result.report["plan"]["commands"]


def test_tf_keras_satisfies_a_keras_2_library_and_the_legacy_variable(good):
    legacy = {"TF_USE_LEGACY_KERAS": "1"}
    assert check(good, env=legacy).ids("error") == ["needs-tf-keras"]
    good.install("--no-deps", "transformers==4.46.3", "tf-keras==2.18.0")
    assert others(check(good, env=legacy)) == []


def test_an_absent_requirement_is_an_error_only_if_the_import_needs_it(good):
    assert check(good.uninstall("libclang")).finding("dependency-conflict")["severity"] == "warning"
    assert check(good.uninstall("absl-py")).finding("dependency-conflict")["severity"] == "error"


def test_pyarrow_clashes_with_2_20_only(tmp_path, good):
    environment = mac_environment("3.11", "tensorflow==2.20.0").copy(tmp_path / "2.20")
    assert "pyarrow-clash" in check(environment).report["passed"]
    result = check(environment.install("pyarrow==21.0.0"), "--ignore", "plugin-missing")
    assert result.ids() == ["pyarrow-clash"]
    assert not result.report["plan"]["install"][0].startswith("tensorflow==2.20")
    assert others(check(good.install("pyarrow==21.0.0"))) == []


@pytest.mark.parametrize("file", ["tensorflow.py", "keras/__init__.py", "numpy.py"])
def test_a_local_file_shadows_the_stack(tmp_path, file):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).touch()
    for place in ({"cwd": tmp_path}, {"env": {"PYTHONPATH": str(tmp_path)}}):
        result = check(macs.good(), **place)
        assert result.ids("error") == ["shadowed-import"]
        assert result.finding("shadowed-import")["evidence"]["file"] in (
            str(tmp_path / file),
            str(tmp_path / "keras"),
        )


def test_a_data_folder_named_like_a_package_shadows_nothing(tmp_path):
    (tmp_path / "keras").mkdir()
    (tmp_path / "keras" / "model.py").touch()
    assert "shadowed-import" in check(macs.good(), cwd=tmp_path).report["passed"]
    assert "shadowed-import" in check(macs.good(), cwd=macs.good().site).report["passed"]


def test_keras_3_16_cannot_save_under_numpy_1_on_a_tensorflow_that_takes_both():
    facts = with_versions(facts_of(macs.good()), keras="3.16.0")
    assert "keras-mismatch" not in raised(judge(facts))
    report = judge(with_versions(facts, numpy="1.26.4"))
    assert "keras-mismatch" in raised(report)
    assert any(each.startswith("keras") and "!=3.16.0" in each for each in report.plan.install)
