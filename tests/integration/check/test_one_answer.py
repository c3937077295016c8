"""Faults that an environment, a file and a log must all show. The environments are of real Mac wheels."""

import pytest

import tfdoctor
from tests.integration.rigs import jax, macs
from tests.integration.rigs.environments import mac_environment
from tests.support.project import project  # noqa: F401
from tests.support.sources import as_freeze, as_log, of_report

ML_DTYPES_CRASH = """\
  File "/Users/ada/env/lib/python3.11/site-packages/tensorflow/python/framework/dtypes.py", line 37
    from tensorflow.tsl.python.lib.core import pywrap_ml_dtypes
ImportError: initialization failed
TypeError: Unable to convert function return value to a Python type! The signature was
	() -> handle
"""


def changed(environment, *requirements):
    return lambda root: environment().copy(root).install("--no-deps", *requirements)


def tensorflow(version, plugin=None, python="3.11"):
    return lambda: mac_environment(
        python, f"tensorflow=={version}", *([f"tensorflow-metal=={plugin}"] if plugin else [])
    )


OLD_KERAS = ("numpy==1.26.4", "keras==3.16.0", "ml-dtypes==0.5.1")
# The environment, what the log says beside its versions, the cause, and what the change must hold.
ROWS = {
    "old plugin": (
        lambda root: macs.old_plugin(),
        "the kernel dies",
        "plugin-cannot-load",
        "tensorflow-metal==1.1.0",
    ),
    "ml-dtypes": (
        changed(tensorflow("2.14.0", "1.1.0"), "ml-dtypes==0.3.2", "numpy==1.26.4"),
        ML_DTYPES_CRASH,
        "dependency-conflict",
        "ml-dtypes==0.2.0",
    ),
    "2.18 under NumPy 1": (changed(macs.good, *OLD_KERAS), "", "keras-mismatch", "keras>=3.5.0,!=3.16.0"),
    "2.19 under NumPy 1": (
        changed(tensorflow("2.19.1", "1.2.0"), *OLD_KERAS),
        "",
        "keras-mismatch",
        "keras>=3.5.0,!=3.16.0",
    ),
    "2.16 and Keras 3.16": (
        changed(tensorflow("2.16.2", "1.2.0"), "tensorflow-metal==1.0.1", "keras==3.16.0"),
        "",
        "plugin-cannot-load",
        "keras>=3,!=3.16.0",
    ),
    "pyarrow": (changed(tensorflow("2.20.0"), "pyarrow==21.0.0"), "", "pyarrow-clash", "tensorflow==2.19.1"),
    "probability": (
        changed(tensorflow("2.19.1", "1.2.0"), "tensorflow-probability==0.25.0"),
        "",
        "needs-tf-keras",
        "tf-keras==2.19.*",
    ),
}


def answers(environment, said="", macos="15.2"):
    versions, python = environment.versions(), environment.site.parent.name.removeprefix("python")
    has_plugin = any("metal" in name for name in versions)
    report = tfdoctor.check(environment.root, platform="macos-arm64", macos=macos, cpu=not has_plugin)
    return of_report(report), as_freeze(versions, python, macos), as_log(versions, python, macos, said)


@pytest.mark.parametrize("row", ROWS)
def test_tensorflow(row, tmp_path):
    make, said, cause, pin = ROWS[row]
    environment, freeze, log = answers(make(tmp_path / "env"), said)
    assert environment == freeze == log
    assert cause in environment.causes
    assert pin in environment.install
    assert environment.report.exit_status() == freeze.report.exit_status() == log.report.exit_status()


def test_jax_metal_on_too_old_a_macos_is_removed():
    environment, freeze, log = answers(jax.pinned(), macos="13.5")
    assert environment == freeze == log
    assert (environment.causes, environment.remove) == ({"macos-too-old"}, ("jax-metal",))
    assert "jax-metal" not in freeze.report.findings[0].fix.code
