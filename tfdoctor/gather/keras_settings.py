"""The backend that Keras 3 finds in its keras.json."""

from __future__ import annotations

import json
import os

from tfdoctor.gather.files import read_text

_DEFAULT = "tensorflow"
_KNOWN = (_DEFAULT, "jax", "torch", "numpy", "openvino")


def configured_backend() -> str:
    """KERAS_BACKEND overrides it. Any name that Keras lacks is "other", so that no report quotes the file."""
    home = os.path.expanduser("~")
    folder = os.environ.get(
        "KERAS_HOME", os.path.join(home if os.access(home, os.W_OK) else "/tmp", ".keras")
    )
    try:
        settings = json.loads(read_text(os.path.expanduser(os.path.join(folder, "keras.json")), 65536) or "")
    except (ValueError, RecursionError):  # Keras passes over such a file too
        return _DEFAULT
    backend = settings.get("backend", _DEFAULT) if isinstance(settings, dict) else _DEFAULT
    return backend if backend in _KNOWN else "other"
