"""A bug in one check of a project file is tfdoctor's own, and the other checks still run."""

import pytest

from tests.team.files import judge, verdict
from tests.team.test_julia import OLD, manifest
from tfdoctor.diagnose.manifests import jax, julia, tensorflow


def crash(*arguments):
    raise ZeroDivisionError("planted")


@pytest.mark.parametrize(
    ("checks", "text", "found"),
    [
        (tensorflow, "tensorflow==2.20.0\ntensorflow-metal\njax\n", "plugin-cannot-load"),
        (jax, "tensorflow\njax-metal\n", "jax-too-new"),
    ],
)
def test_in_a_python_project(monkeypatch, checks, text, found):
    planted = [(id, crash if id == "no-mac-wheel" else check, after) for id, check, after in checks.CHECKS]
    monkeypatch.setattr(checks, "CHECKS", planted)
    report = judge(text)
    assert (verdict(report), report.exit_status()) == ({"internal-error": "error", found: "error"}, 2)
    assert "no-mac-wheel" in [each.id for each in report.skipped]
    assert "no-mac-wheel" not in report.passed
    assert "ZeroDivisionError: planted" in str(report).replace("\n ", "")


def test_in_a_julia_project(monkeypatch):
    monkeypatch.setitem(julia.CHECKS, julia.NO_CONVOLUTION, crash)
    report = judge(manifest(OLD), "Manifest.toml")
    assert verdict(report) == {"internal-error": "error", "metal-jl-unsupported": "warning"}
    assert (report.exit_status(), report.passed) == (2, ())
