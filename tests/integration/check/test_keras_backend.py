"""Keras 3 beside JAX alone. The real Keras says, for each setting, whether it can be imported."""

import json
import subprocess

import pytest

from tests.integration.rigs.environments import shared_environment
from tests.support.doctor import check, variables

NO_TENSORFLOW = "No module named 'tensorflow'"


@pytest.mark.parametrize(
    ("saved", "variable", "fails"),
    [
        (None, None, True),
        (None, "jax", False),
        (json.dumps({"backend": "jax"}), "", False),
        (json.dumps({"backend": "jax"}), "tensorflow", True),
        ('{"backend": "jax",', None, True),
    ],
)
def test_the_warning_comes_where_the_import_fails(tmp_path, saved, variable, fails):
    environment = shared_environment("3.11", "jax==0.5.0", "keras==3.8.0")
    if saved:
        (tmp_path / "keras.json").write_text(saved)
    env = {"KERAS_HOME": str(tmp_path), **({} if variable is None else {"KERAS_BACKEND": variable})}
    result = check(environment, "--static", env=env)
    assert (result.status, result.ids("warning"), result.report["plan"]) == (
        0,
        ["tensorflow-missing"] * fails,
        None,
    )
    if fails:
        assert result.finding("tensorflow-missing")["fix"]["commands"] == ["export KERAS_BACKEND=jax"]
    command = [environment.python, "-c", "import keras"]
    run = subprocess.run(command, env=variables(**env), capture_output=True, text=True)
    assert (bool(run.returncode), NO_TENSORFLOW in run.stderr) == (fails, fails)
