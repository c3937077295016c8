"""`fix` on Linux, where TensorFlow really runs, with real pip, uv and micromamba."""

import os
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace

import pytest

from tests.integration.rigs import macs
from tests.integration.rigs.conda import conda_environment
from tests.integration.rigs.device import cpu_environment, faults, gpu_environment
from tests.integration.rigs.environments import replace_file
from tests.support.doctor import COMMAND, check, variables
from tests.support.facts import amend, facts_of
from tfdoctor.api.judging import judge

TRAINING = """
import numpy as np, tensorflow as tf
random = np.random.RandomState(0)
x, y = random.randn(64, 8).astype("float32"), random.randn(64, 1).astype("float32")
layers = tf.keras.layers
model = tf.keras.Sequential([tf.keras.Input((8,)), layers.Dense(16, activation="relu"), layers.Dense(1)])
model.set_weights([random.randn(*weights.shape).astype("float32") for weights in model.get_weights()])
model.compile("sgd", "mse", jit_compile=False)
print(model.fit(x, y, epochs=2, shuffle=False, verbose=0).history["loss"][-1])
"""


def owned_by_pip(environment):
    environment.install("pip")
    for marker in environment.site.glob("*.dist-info/INSTALLER"):
        replace_file(marker, b"pip\n")
    return environment


@pytest.mark.parametrize("tool", ["pip", pytest.param("uv", marks=pytest.mark.slow)])
def test_numpy_2_is_cured_and_undone(tmp_path, fix, tool):
    environment = cpu_environment("2.15.1").copy(tmp_path / "env").install("--no-deps", "numpy==2.0.2")
    if tool == "pip":
        owned_by_pip(environment)
    before = environment.versions()
    cured = fix(environment, "--yes")
    assert (cured.status, cured.report["repair"]["cured"]) == (0, ["numpy-mismatch"])
    assert cured.report["repair"]["commands"][0].startswith(
        "uv pip" if tool == "uv" else f"{environment.python} -m pip"
    )
    assert "import-failed" in cured.report["passed"]
    undone = fix(environment, "--undo", "--yes")
    assert environment.versions() == before
    assert (undone.ids("error"), undone.finding("numpy-mismatch")["basis"]) == (
        ["numpy-mismatch"],
        "observed",
    )


def test_two_records_of_one_package_do_not_cost_its_files(tmp_path, fix):
    environment = owned_by_pip(cpu_environment().copy(tmp_path / "env"))
    stale = next(cpu_environment().site.glob("ml_dtypes-*.dist-info"))
    shutil.copytree(stale, environment.install("--no-deps", "ml-dtypes==0.5.1").site / stale.name)
    result = fix(environment, "--yes", "--static")
    assert (result.ids(), result.report["repair"]["cured"]) == ([], ["package-overlap"])
    assert (environment.site / "ml_dtypes/__init__.py").exists()


def flaky_uv(tmp_path, then):
    """The real uv, except that its first real install gets no further than `then`."""
    script = tmp_path / "bin" / "uv"
    script.parent.mkdir()
    real = shutil.which("uv", path=os.path.dirname(sys.executable))
    script.write_text(
        f'#!/bin/sh\ncase "$*" in *--dry-run*|*uninstall*) ;; *) {then};; esac\nexec {real} "$@"\n'
    )
    script.chmod(0o755)
    return {"PATH": f"{script.parent}{os.pathsep}{os.environ['PATH']}"}


@pytest.fixture
def gutted(tmp_path):
    """Its plan uninstalls before it installs, so a failure in between leaves no TensorFlow."""
    environment = macs.good().copy(tmp_path / "env")
    (environment.site / "tensorflow/python/framework/ops.py").unlink()
    return environment


def test_a_failed_install_is_rolled_back(tmp_path, fix, gutted):
    before = gutted.versions()
    once = (
        f"mkdir {tmp_path}/failed 2>/dev/null && echo 'error: no https://me:hunter2@index.example' && exit 1"
    )
    refusal = fix(gutted, "--yes", env=flaky_uv(tmp_path, once)).refusal
    assert (
        refusal
        == "tfdoctor: the fix failed: error: no https://****@index.example. The earlier versions are back.\n"
    )
    assert gutted.versions() == before


def test_where_restoring_fails_too_it_says_how(tmp_path, fix, gutted):
    before = gutted.versions()
    refusal = fix(gutted, "--yes", env=flaky_uv(tmp_path, "exit 1")).refusal
    assert f"run: tfdoctor fix --undo --python {gutted.root} --platform macos-arm64\n" in refusal
    assert "tensorflow" not in gutted.versions()
    fix(gutted, "--undo", "--yes")
    assert gutted.versions() == before


def test_an_interrupted_install_is_rolled_back(tmp_path, fix_variables, gutted):
    before = gutted.versions()
    env = variables(
        **{**fix_variables, **flaky_uv(tmp_path, f"mkdir {tmp_path}/began 2>/dev/null && sleep 600")}
    )
    command = [*COMMAND, "fix", "--yes", "--python", gutted.root, "--platform", "macos-arm64"]
    doctor = subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True)
    while not (tmp_path / "began").exists():
        assert doctor.poll() is None
        time.sleep(0.1)
    doctor.send_signal(signal.SIGTERM)
    assert doctor.communicate()[1] == "tfdoctor: interrupted. The earlier versions are back.\n"
    assert (doctor.returncode, gutted.versions()) == (130, before)


def test_a_micromamba_environment_is_recognised():
    environment = conda_environment(None, "python=3.11", "numpy=2.0")
    facts = facts_of(environment)
    assert (facts.interpreter.kind, facts.manager.tool, facts.manager.conda_program) == (
        "conda",
        "conda",
        "micromamba",
    )
    assert judge(facts).plan.commands == (f"{environment.python} -m pip install tensorflow",)


def test_what_conda_installed_is_taken_away_by_conda():
    conda = facts_of(conda_environment(None, "python=3.11", "numpy=2.0"))
    mac = facts_of(macs.uncapped_numpy())
    mixed = [d for d in mac.packages.distributions if d.name != "numpy"]
    mixed += [d for d in conda.packages.distributions if d.name in ("numpy", "pip")]
    mixed = [d if d.name != "numpy" else replace(d, contents=None) for d in mixed]
    commands = judge(
        amend(mac, packages={"distributions": tuple(mixed)}, manager=vars(conda.manager))
    ).plan.commands
    assert commands[0] == f"micromamba remove -y -p {mac.interpreter.prefix} --force numpy"
    assert "-m pip install tensorflow-macos==2.10.0 'numpy>=1.23,<2'" in commands[1]


def final_loss(environment, env):
    run = subprocess.run(
        [environment.python, "-c", TRAINING], env=variables(**env), capture_output=True, check=True
    )
    return float(run.stdout.split()[-1])


def test_the_start_up_file_makes_an_unchanged_script_train_like_the_cpu(tmp_path, fix):
    environment, fault = gpu_environment().copy(tmp_path / "env"), faults("drop-activation")
    like_the_cpu = pytest.approx(final_loss(cpu_environment(), {}), rel=1e-4)
    assert final_loss(environment, fault) != like_the_cpu
    result = fix(environment, "--yes", env=fault)
    assert (result.status, result.report["repair"]["cured"]) == (0, ["activation-dropped"])
    assert "retraining" in " ".join(result.report["repair"]["notes"])
    assert final_loss(environment, fault) == like_the_cpu
    assert check(environment, "--static").report["facts"]["shell"]["variables"]["TURN_OFF_REMAPPER"] == "1"
    fix(environment, "--undo", "--yes", "--static")
    assert not list(environment.site.glob("tfdoctor*"))


@pytest.mark.slow
def test_a_start_up_file_that_the_device_ignores_is_taken_back(tmp_path, fix):
    environment = gpu_environment().copy(tmp_path / "env")
    result = fix(environment, "--yes", env=faults("drop-activation", "ignore-remapper-switch"))
    assert (result.status, result.report["repair"]["changed"]) == (1, False)
    assert "taken back" in result.report["repair"]["notes"][0]
    assert "use_plugin_optimizers" in result.finding("activation-dropped")["fix"]["code"]
    assert not list(environment.site.glob("tfdoctor*"))
