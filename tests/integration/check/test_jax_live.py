"""JAX's live stage, in real JAX and on the test backend."""

import pytest

from tests.integration.jax_probes.test_stacks import both_stacks
from tests.integration.rigs.jax_backend import NEWEST, faults, jax_environment, metal_environment
from tests.support.doctor import check, tfdoctor

JAX_METAL = "jax-metal==0.1.1"


def test_jax_on_the_cpu_is_healthy_unless_a_gpu_is_required():
    assert "JAX imports, and runs on the CPU." in tfdoctor("check", "--python", jax_environment().root).stdout
    required = check(jax_environment(), "--gpu")
    assert (required.status, required.ids()) == (1, ["gpu-not-found"])


def test_a_backend_that_rounds_its_products_passes():
    result = check(metal_environment(posing_as=JAX_METAL), "--gpu")
    assert (result.status, result.ids()) == (0, [])
    assert {"gpu-not-found", "wrong-result", "native-crash"} <= set(result.report["passed"])


def test_a_run_bears_out_or_disproves_the_table():
    environment = metal_environment(NEWEST, posing_as=JAX_METAL)
    assert check(environment, "--static").finding("jax-too-new")["basis"] == "table"
    assert check(environment).ids() == []
    failed = check(environment, env=faults("too-new"))
    assert (failed.ids(), failed.finding("jax-too-new")["basis"]) == (["jax-too-new"], "observed")
    assert "default_memory_space" in failed.finding("jax-too-new")["evidence"]["line"]
    assert "jax==0.5.0" in failed.report["plan"]["install"]


@pytest.mark.parametrize(
    ("fault", "id"),
    [
        ("segfault:any", "native-crash"),
        ("failed-start", "gpu-not-found"),
        ("wrong:matmul", "wrong-result"),
        ("refuse:matmul", "jax-unsupported-op"),
        ("error:any:-[MPSGraphExecutable initWithMLIRBytecode:]: unrecognized selector", "macos-too-old"),
    ],
)
def test_a_failing_plugin_gives_one_finding_and_the_cpu(fault, id):
    result = check(metal_environment(posing_as=JAX_METAL), env=faults(fault))
    assert (result.ids(), result.finding(id)["basis"]) == ([id], "observed")
    assert "TensorFlow" not in result.finding(id)["title"]
    assert (result.report["plan"]["remove"], result.report["plan"]["install"]) == (["jax-metal"], [])


def test_a_hang_in_a_plugin_that_tfdoctor_does_not_know():
    result = check(metal_environment(), "--timeout", "8", env=faults("hang:start"))
    assert (result.ids(), result.report["plan"]) == (["hang"], None)
    assert result.finding("hang")["fix"]["commands"] == ["export JAX_PLATFORMS=cpu"]


def test_the_variable_that_the_fix_sets_selects_the_backend():
    environment, fault = metal_environment(), faults("not-default")
    (command,) = check(environment, env=fault).finding("gpu-not-found")["fix"]["commands"]
    name, value = command.removeprefix("export ").split("=")
    assert check(environment, "--gpu", env={**fault, name: value}).ids() == []


def test_a_variable_that_hides_an_unknown_plugin_is_named():
    result = check(metal_environment(), "--gpu", "--static", env={"JAX_PLATFORMS": "cpu"})
    assert result.finding("gpu-not-found")["fix"]["commands"] == ["unset JAX_PLATFORMS"]


def test_a_misspelt_backend_is_not_the_plugins_fault():
    result = check(metal_environment(posing_as=JAX_METAL), env={"JAX_PLATFORMS": "metal"})
    assert (result.ids(), result.report["plan"]) == (["gpu-not-found"], None)
    assert result.finding("gpu-not-found")["fix"]["commands"] == ["export JAX_PLATFORMS=METAL,cpu"]


@pytest.mark.parametrize(
    ("variable", "value", "id", "command"),
    [
        ("JAX_PLATFORMS", "cuda", "gpu-not-found", "export JAX_PLATFORMS=METAL,cpu"),
        ("XLA_FLAGS", "--xla_gpu_long_gone=true", "import-failed", "unset XLA_FLAGS"),
    ],
)
def test_a_variable_from_another_machine_is_not_the_plugins_fault(variable, value, id, command):
    result = check(metal_environment(posing_as=JAX_METAL), env={variable: value})
    assert (result.ids(), result.report["plan"]) == ([id], None)
    assert result.finding(id)["fix"]["commands"] == [command]


@pytest.mark.parametrize(
    ("requirements", "id"),
    [
        (["jaxlib==0.4.38"], "jax-jaxlib-mismatch"),
        (["jax==0.4.25", "jaxlib==0.4.25"], "numpy-mismatch"),
    ],
)
def test_a_predicted_failure_of_the_import_is_evidence(tmp_path, requirements, id):
    result = check(jax_environment().copy(tmp_path / "env").install("--no-deps", *requirements))
    assert (result.ids(), result.finding(id)["basis"]) == ([id], "observed")
    assert "plugin" not in result.finding(id)["detail"]


def test_both_stacks_are_examined_each_in_its_own_child():
    result = check(both_stacks(), env=faults("abort:start"))
    assert result.ids() == ["native-crash"]
    assert result.finding("native-crash")["evidence"]["framework"] == "jax"
    outcomes = {
        run["spec"]["task"]: {step["outcome"] for step in run["steps"]}
        for run in result.report["facts"]["runs"]
        if not run["spec"]["plugin_hidden"]
    }
    assert outcomes == {"live.check": {"done"}, "jax_live.check": {"done", "crashed"}}
