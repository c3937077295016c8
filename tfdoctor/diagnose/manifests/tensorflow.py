"""The checks of a project's TensorFlow, causes before their effects."""

from __future__ import annotations

from functools import partial

from tfdoctor.diagnose.dependencies import OWN_CHECKS
from tfdoctor.diagnose.manifests import bounds, intent, pairs, wheels
from tfdoctor.diagnose.manifests.answers import NO_WHEEL
from tfdoctor.diagnose.manifests.engine import Check
from tfdoctor.diagnose.manifests.resolution import Resolution

_NO_CODE = (*NO_WHEEL, "dependency-conflict", "tensorflow-files-missing")
_NOT_LOADING = (*_NO_CODE, "plugin-cannot-load")

CHECKS: tuple[Check[Resolution], ...] = (
    ("python-unsupported", wheels.python_unsupported, ()),
    ("no-mac-wheel", wheels.no_mac_wheel, ()),
    ("dependency-conflict", wheels.dependency_conflict, NO_WHEEL),
    ("tensorflow-files-missing", wheels.tensorflow_files_missing, _NO_CODE),
    ("plugin-cannot-load", pairs.plugin_cannot_load, ("tensorflow-files-missing",)),
    *((f"{name}-mismatch", partial(bounds.mismatch, package=name), _NOT_LOADING) for name in OWN_CHECKS),
    ("gpu-not-found", intent.gpu_not_found, _NO_CODE),
    ("team-version-mismatch", intent.team_version_mismatch, _NOT_LOADING),
    ("plugin-needs-marker", intent.plugin_needs_marker, ()),
    ("pair-reported-broken", pairs.pair_reported_broken, _NOT_LOADING),
    ("pair-untested", pairs.pair_untested, _NOT_LOADING),
    ("activation-dropped", pairs.activation_dropped, _NOT_LOADING),
)
