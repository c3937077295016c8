"""JAX's static checks, on real Mac wheels."""

import pytest

from tests.integration.rigs import jax, macs
from tests.integration.rigs.environments import mac_environment, new_environment
from tests.integration.rigs.jax import with_versions
from tests.support.doctor import check
from tests.support.facts import amend, facts_of, raised
from tfdoctor.api.judging import judge


@pytest.fixture(scope="module")
def pinned():
    return facts_of(jax.pinned())


def with_variables(facts, **variables):
    return amend(facts, shell={"variables": variables})


def test_an_unpinned_jax_metal_is_too_new():
    result = check(jax.unpinned())
    assert (result.status, result.ids()) == (1, ["jax-too-new"])
    plan = result.report["plan"]
    assert plan["install"] == ["jax==0.5.0", "jaxlib==0.5.0", "jax-metal==0.1.1"]
    assert plan["successor"]["remove"] == plan["cpu_alternative"]["remove"] == ["jax-metal"]
    assert plan["successor"]["install"][-1].startswith("jax-mps==")


@pytest.mark.parametrize("environment", [jax.pinned, jax.successor])
def test_a_sound_set_passes_and_is_not_scolded_for_lacking_tensorflow(environment):
    result = check(environment(), "--gpu", "--macos", "14.4", "--fail-on", "warning")
    assert (result.status, result.report["plan"]) == (0, None)
    assert {"jax-too-new", "jax-jaxlib-mismatch", "macos-too-old", "gpu-not-found"} <= {
        *result.report["passed"]
    }
    assert result.skipped["plugin-missing"] == "this environment holds JAX, not TensorFlow"


def test_the_header_names_jax(pinned):
    assert list(judge(pinned).versions) == ["jax", "jaxlib", "jax-metal", "numpy"]


@pytest.mark.parametrize("jaxlib", ["0.4.38", "0.5.1"])
def test_halves_that_disagree_are_one_finding(pinned, jaxlib):
    report = judge(with_versions(pinned, jaxlib=jaxlib))
    assert (raised(report), report.plan.install[:2]) == (
        ["jax-jaxlib-mismatch"],
        ("jax==0.5.0", "jaxlib==0.5.0"),
    )


def test_a_missing_jaxlib(tmp_path):
    result = check(jax.pinned().copy(tmp_path / "env").uninstall("jaxlib"))
    assert result.ids() == ["jax-jaxlib-mismatch"]
    assert "jaxlib==0.5.0" in result.report["plan"]["install"]


def test_macos_is_held_to_apples_word_and_not_to_the_wheels_tag(pinned):
    report = judge(amend(pinned, host={"macos": "14.3.1"}))
    assert raised(report, "error") == ["macos-too-old"]
    assert "update macOS to 14.4" in report.plan.notes[-1]


def test_the_pjrt_mismatch_is_lifted_by_its_variable():
    facts = facts_of(mac_environment("3.9", "jax-metal==0.1.0"))
    assert "ENABLE_PJRT_COMPATIBILITY" in judge(facts).findings[0].detail
    assert raised(judge(facts)) == ["jax-too-new"]
    assert raised(judge(with_variables(facts, ENABLE_PJRT_COMPATIBILITY="1"))) == []


def test_too_new_is_a_warning_while_jax_is_kept_on_the_cpu():
    report = judge(with_variables(facts_of(jax.unpinned()), JAX_PLATFORMS="cpu"))
    assert (raised(report, "error"), raised(report)) == ([], ["jax-too-new"])


@pytest.mark.parametrize(("version", "id"), [("0.12.1", "jax-too-new"), ("0.10.2", "dependency-conflict")])
def test_a_successor_with_the_wrong_jax_keeps_its_plugin(version, id):
    report = judge(with_versions(facts_of(jax.successor()), jax=version, jaxlib=version))
    assert raised(report, "error") == [id]
    assert report.plan.install[-1].startswith("jax-mps==")


@pytest.mark.parametrize(
    ("other", "ids"),
    [
        ("applejax==0.9.7", {"package-overlap", "jax-too-new"}),
        ("jax-metal==0.1.1", {"package-overlap", "jax-too-new"}),
        ("metaljax==0.11.9", {"package-overlap"}),
    ],
)
def test_of_two_plugins_the_one_that_fits_is_kept(tmp_path, other, ids):
    result = check(jax.successor().copy(tmp_path / "env").install("--no-deps", other))
    assert sorted(result.ids()) == sorted(ids)
    plan = result.report["plan"]
    kept = {"jax-mps"} - set(plan["remove"]) | {each.partition("==")[0] for each in plan["install"]}
    assert other.partition("==")[0] in plan["remove"]
    assert kept - {"jax", "jaxlib"} == {"jax-mps"}


def test_metaljax_must_be_named(tmp_path):
    environment = jax.successor().copy(tmp_path / "env").uninstall("jax-mps").install("metaljax==0.11.9")
    facts = facts_of(environment)
    report = judge(facts)
    assert (raised(report, "warning"), report.plan) == (["gpu-not-found"], None)
    assert report.findings[0].fix.commands == ("export JAX_PLATFORMS=metal,cpu",)
    assert raised(judge(amend(facts, request={"gpu": True})), "error") == ["gpu-not-found"]
    assert raised(judge(with_variables(facts, JAX_PLATFORMS="metal"))) == []
    assert raised(judge(with_variables(facts, JAX_PLATFORMS="cpu"))) == []
    assert raised(judge(with_variables(facts, JAX_PLATFORMS="METAL")), "error") == ["gpu-not-found"]


@pytest.mark.parametrize("value", ["mps", "metal,cpu", "cpu,metal"])
def test_a_backend_that_is_misspelt_or_another_plugins(pinned, value):
    (finding,) = (
        f for f in judge(with_variables(pinned, JAX_PLATFORMS=value)).findings if f.severity == "error"
    )
    assert finding.fix.commands == ("export JAX_PLATFORMS=METAL,cpu",)


def test_the_cpu_is_healthy_unless_the_gpu_is_required(tmp_path):
    facts = facts_of(jax.pinned().copy(tmp_path / "env").uninstall("jax-metal"))
    assert (raised(judge(facts)), judge(facts).plan) == ([], None)
    required = judge(amend(facts, request={"gpu": True}))
    assert (raised(required, "error"), required.plan.install[-1]) == (["gpu-not-found"], "jax-metal==0.1.1")


@pytest.mark.parametrize(
    ("versions", "severity", "id"),
    [
        ({"ml_dtypes": "0.3.2"}, "error", "dependency-conflict"),
        ({"scipy": "1.10.1"}, "warning", "dependency-conflict"),
        ({"numpy": "1.24.3"}, "error", "numpy-mismatch"),
    ],
)
def test_what_jax_requires(pinned, versions, severity, id):
    report = judge(with_versions(pinned, **versions))
    assert raised(report) == raised(report, severity) == [id]
    assert "TensorFlow" not in report.findings[0].title + report.findings[0].detail
    assert "jax==0.5.0" in report.plan.install


def test_numpy_1_under_an_ml_dtypes_for_numpy_2_is_an_error(pinned):
    report = judge(with_versions(pinned, numpy="1.26.4"))
    assert raised(report, "error") == ["dependency-conflict"]
    assert "ml-dtypes" in report.findings[0].detail


def test_an_intel_python_gets_a_new_environment_without_tensorflow():
    facts = facts_of(mac_environment("3.11", "jax==0.4.38", "jax-metal==0.1.1", machine="x86_64"))
    assert raised(judge(facts)) == []
    report = judge(amend(facts, host={"machine": "arm64"}))
    assert (raised(report), report.plan.python) == (["intel-python"], "3.11")
    assert report.plan.install == ("jax==0.4.38", "jaxlib==0.4.38", "jax-metal==0.1.1")


def test_a_local_jax_py(tmp_path):
    (tmp_path / "jax.py").write_text("raise SystemExit")
    assert check(jax.pinned(), cwd=tmp_path).finding("shadowed-import")["evidence"]["module"] == "jax"


def test_the_jax_that_tensorflow_2_12_brings_along_is_left_alone(tmp_path):
    environment = macs.intel().copy(tmp_path / "env").uninstall("jaxlib")
    result = check(environment, "--gpu")
    assert "jax" in environment.versions()
    assert [f for f in result.report["findings"] if f["evidence"].get("framework")] == []
    assert "only because tensorflow-macos" in result.skipped["jax-jaxlib-mismatch"]


def test_a_jax_that_an_earlier_tensorflow_left_behind_is_no_error(tmp_path):
    result = check(macs.good().copy(tmp_path / "env").install("--no-deps", "jax==0.4.20"))
    assert (result.status, result.report["plan"]) == (0, None)
    assert "jax-jaxlib-mismatch" in result.ids("warning")


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    """Real Windows wheels. The faulty releases were community builds, and never on it."""
    environment = new_environment(tmp_path_factory.mktemp("windows") / "env", "3.10")
    environment.install(
        "--python-platform", "windows", "jax==0.4.18", "jaxlib==0.4.18", "numpy<2", "scipy<1.13"
    )
    return amend(facts_of(environment), host={"system": "Windows"}, interpreter={"system": "Windows"})


@pytest.mark.parametrize(
    ("version", "is_bad"),
    [("0.3.2", False), ("0.3.5", True), ("0.3.7+cuda11.cudnn82", True), ("0.3.14", True), ("0.3.15", False)],
)
def test_the_windows_fault_is_cured_by_an_upgrade(windows, version, is_bad):
    report = judge(with_versions(windows, jax=version.partition("+")[0], jaxlib=version))
    assert raised(report) == ["jax-windows-int32"] * is_bad
    if is_bad:
        assert (report.plan.install, report.plan.remove) == (("jax==0.6.2", "jaxlib==0.6.2"), ())
        assert any("WSL" in note for note in report.plan.notes) == ("cuda" in version)


def test_a_windows_environment_seen_from_linux_gets_the_command_for_windows(windows):
    facts = amend(with_versions(windows, jax="0.3.7", jaxlib="0.3.7"), host={"system": "Linux"})
    assert "--upgrade jax jaxlib" in judge(facts).plan.notes[-1]


def test_the_same_release_is_sound_on_a_mac(pinned):
    assert "jax-windows-int32" not in raised(judge(with_versions(pinned, jax="0.3.7", jaxlib="0.3.7")))
