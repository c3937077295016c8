"""The machine, the Python and the shell."""

import json
import os
import subprocess

import pytest

from tests.integration.rigs import macs
from tests.integration.rigs.conda import conda_environment
from tests.integration.rigs.environments import Environment, new_environment, shared_environment
from tests.integration.rigs.pythons import python
from tests.support.doctor import check, tfdoctor
from tests.support.facts import amend, facts_of, raised
from tfdoctor.api.judging import judge


def bare_mac(version):
    return shared_environment(version, mac="arm64")


def test_linux_has_no_metal_and_a_mac_has():
    here = check(shared_environment("3.11"), "--before-install")
    assert (here.status, here.ids("info")) == (0, ["no-metal-here"])
    assert check(shared_environment("3.11"), "--before-install", "--gpu").ids() == ["gpu-not-found"]
    assert "no-metal-here" in check(macs.good()).report["passed"]


@pytest.mark.parametrize(
    ("version", "install"),
    [
        ("3.8", ["tensorflow-macos==2.13.0", "tensorflow-metal==1.0.1"]),
        ("3.9", ["tensorflow==2.19.1", "tensorflow-metal==1.2.0"]),
        ("3.12", ["tensorflow==2.19.1", "tensorflow-metal==1.2.0"]),
    ],
)
def test_before_install_says_what_to_install(version, install):
    result = check(bare_mac(version), "--before-install", "--macos", "14.4", "--gpu")
    assert (result.status, result.ids()) == (0, [])
    assert (result.report["plan"]["python"], result.report["plan"]["install"]) == (
        None,
        [*install, "setuptools<82"],
    )
    assert "tensorflow-missing" in result.skipped


def test_python_3_13_needs_a_new_environment():
    result = check(bare_mac("3.13"), "--before-install")
    assert (result.status, result.ids()) == (1, ["python-unsupported"])
    assert result.report["plan"]["python"] == "3.12"
    spare = f"{bare_mac('3.13').root}-new"
    assert result.report["plan"]["commands"] == [
        f"uv venv --python cpython-3.12-macos-aarch64-none {spare}",
        f"uv pip install --python {spare} --python-platform aarch64-apple-darwin "
        "tensorflow==2.19.1 tensorflow-metal==1.2.0 'setuptools<82'",
    ]


def test_python_3_13_is_a_warning_where_no_plugin_is_asked_for():
    assert check(bare_mac("3.13")).finding("python-unsupported")["severity"] == "warning"
    assert check(bare_mac("3.13"), "--gpu").finding("python-unsupported")["severity"] == "error"


def test_an_intel_conda_on_apple_silicon():
    root = conda_environment("osx-64", "python=3.11").root
    result = check(Environment(root, mac="arm64"), "--before-install")
    assert (result.status, result.ids()) == (1, ["intel-python"])
    assert result.report["plan"]["commands"][0].startswith("env CONDA_SUBDIR=osx-arm64 micromamba create")
    assert check(Environment(root, mac="x86_64"), "--before-install").ids() == []


def test_a_universal_python_in_a_rosetta_shell_needs_only_a_native_shell():
    report = judge(amend(facts_of(macs.good()), interpreter={"machine": "x86_64", "native_too": True}))
    assert raised(report) == ["intel-python"]
    assert (report.findings[0].fix.commands, report.plan) == (("arch -arm64 zsh",), None)


def test_an_intel_container_on_apple_silicon():
    facts = facts_of(shared_environment("3.11"), before_install=True)
    report = judge(amend(facts, host={"machine": "arm64"}, interpreter={"machine": "x86_64"}))
    assert raised(report) == ["intel-python"]
    assert "linux/arm64" in report.findings[0].fix.summary


@pytest.mark.parametrize(
    ("macos", "severity"), [("11.7", "error"), ("12.0", "warning"), ("12.1", None), ("26.1", None)]
)
def test_macos_against_the_wheel_and_the_binary(macos, severity):
    result = check(macs.good(), "--macos", macos)
    assert [f["severity"] for f in result.report["findings"] if f["id"] == "macos-too-old"] == [
        severity
    ] * bool(severity)


def test_a_wrong_tag_inside_apples_wheel_raises_no_alarm(tmp_path):
    environment = new_environment(tmp_path / "env", "3.10", mac="arm64").install(
        "--no-deps", "tensorflow-metal==0.8.0"
    )
    assert "macosx_13_0" in (environment.site / "tensorflow_metal-0.8.0.dist-info/WHEEL").read_text()
    assert "macos-too-old" in check(environment, "--macos", "12.6").report["passed"]


def test_macos_before_install_and_unknown():
    assert check(bare_mac("3.11"), "--before-install", "--macos", "11.7").ids() == ["macos-too-old"]
    assert "--macos" in check(macs.good()).skipped["macos-too-old"]


def test_macos_seen_as_10_16():
    facts = amend(facts_of(macs.good()), host={"macos": "14.4"})
    masked = judge(amend(facts, interpreter={"seen_macos": "10.16"}), ["activation-dropped"])
    assert raised(masked) == ["macos-version-masked"]
    assert masked.findings[0].fix.commands == ("export SYSTEM_VERSION_COMPAT=0",)
    assert "macos-version-masked" in judge(amend(facts, interpreter={"seen_macos": "14.4"})).passed


@pytest.fixture(scope="module")
def with_pip(tmp_path_factory):
    """Two environments of the standard venv, each with a pip. The first has TensorFlow."""
    roots = [tmp_path_factory.mktemp("venv") / name for name in ("with it", "without")]
    for root in roots:
        subprocess.run([python("3.11"), "-m", "venv", "--without-pip", root], check=True)
        Environment(root).install("pip")
    (Environment(roots[0]).site / "tensorflow").symlink_to(macs.good().site / "tensorflow")
    return [Environment(root) for root in roots]


def in_shell(active, *first_on_path, **variables):
    path = os.pathsep.join(map(str, first_on_path))
    env = {"VIRTUAL_ENV": str(active.root), "PATH": path, **variables}
    return tfdoctor("check", "--static", "--format", "json", env=env)


@pytest.mark.xdist_group("with_pip")
def test_pip_belongs_to_another_python(with_pip, tmp_path):
    has, lacks = with_pip
    assert "wrong-interpreter" in in_shell(has, has.root / "bin", lacks.root / "bin").report["passed"]
    (tmp_path / "pip").symlink_to(lacks.root / "bin" / "pip")
    evidence = in_shell(has, tmp_path, has.root / "bin").finding("wrong-interpreter")["evidence"]
    assert (evidence["command"], evidence["leads_to"]) == ("pip", str(lacks.python))


@pytest.mark.xdist_group("with_pip")
def test_tensorflow_went_to_the_python_that_pip_belongs_to(with_pip, tmp_path):
    has, lacks = with_pip
    (tmp_path / "pip").symlink_to(has.root / "bin" / "pip")
    fix = in_shell(lacks, tmp_path, lacks.root / "bin").finding("wrong-interpreter")["fix"]
    assert fix["commands"] == [f"tfdoctor check --python '{has.python}'"]


@pytest.mark.xdist_group("with_pip")
def test_an_environment_that_is_only_named_has_no_claim_to_the_shell(with_pip):
    has, lacks = with_pip
    assert (
        "wrong-interpreter" in check(has, "--static", env={"PATH": str(lacks.root / "bin")}).report["passed"]
    )


def test_the_default_kernel_is_another_python(tmp_path):
    environment = new_environment(tmp_path / "env", "3.11").install("--no-deps", "ipykernel")
    (environment.site / "tensorflow").symlink_to(macs.good().site / "tensorflow")

    def with_kernel(name, python):
        (tmp_path / "kernels" / name).mkdir(parents=True)
        (tmp_path / "kernels" / name / "kernel.json").write_text(
            json.dumps({"argv": [str(python), "-m", "x"]})
        )
        return check(environment, "--static", env={"JUPYTER_DATA_DIR": str(tmp_path)})

    assert "wrong-interpreter" in with_kernel("python3", shared_environment("3.11").python).ids()
    assert "wrong-interpreter" in with_kernel("mine", environment.python).report["passed"]
