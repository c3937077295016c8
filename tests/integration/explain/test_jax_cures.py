"""The commands for a log about JAX come from the table, for the Python that the log shows."""

import subprocess

import pytest

from tests.integration.rigs.jax_backend import metal_environment
from tests.support.doctor import tfdoctor, variables

LOG = """Platform 'METAL' is experimental and not all JAX functionality may be correctly supported!
Traceback (most recent call last):
  File "/Users/me/.venv/lib/python{}/site-packages/jax/_src/dispatch.py", line 1, in _device_put
jaxlib.xla_extension.XlaRuntimeError: UNIMPLEMENTED: default_memory_space is not supported.
"""


@pytest.mark.parametrize(
    ("python", "pin", "new_python", "has_successor"),
    [
        ("3.9", "jax==0.4.26", None, False),
        ("3.12", "jax==0.5.0", None, True),
        ("3.14", "jax==0.11.2", None, False),
    ],
)
def test_the_pin_suits_the_python(python, pin, new_python, has_successor):
    plan = tfdoctor("explain", "-", "--format", "json", input=LOG.format(python)).report["plan"]
    assert (plan["install"][0], plan["python"], bool(plan["successor"])) == (pin, new_python, has_successor)


@pytest.mark.parametrize(
    ("error", "install"),
    [
        ("AttributeError: module 'scipy.linalg' has no attribute 'tril'", ["jax", "scipy<1.13"]),
        (
            "INVALID_ARGUMENT: Unknown NumPy dtype dtype('float32') char f kind f itemsize 0",
            ["jax", "numpy<2"],
        ),
    ],
)
def test_an_old_jax_under_new_neighbours(error, install):
    log = f'  File "/Users/me/.venv/lib/python3.11/site-packages/jax/_src/api.py", line 1\n{error}\n'
    assert tfdoctor("explain", "-", "--format", "json", input=log).report["plan"]["install"] == install


def test_real_jax_runs_again_after_the_cure_for_an_unknown_backend():
    start = f"{metal_environment().python} -c 'import jax; jax.devices()'"

    def run(script):
        env = variables(JAX_PLATFORMS="metal")
        return subprocess.run(script, shell=True, env=env, capture_output=True, text=True)

    finding = tfdoctor("explain", "-", "--format", "json", input=run(start).stderr).finding("gpu-not-found")
    assert finding["evidence"]["backend"] == "metal"
    assert run(f"{finding['fix']['commands'][0]}; {start}").returncode == 0
