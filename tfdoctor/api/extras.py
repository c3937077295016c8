"""How to add a package to tfdoctor's own environment, by the tool that made it."""

from __future__ import annotations

import importlib.metadata
import importlib.util
import os
import sys
from contextlib import suppress
from pathlib import Path

from tfdoctor.gather import layout, locate
from tfdoctor.model.machine import Shell
from tfdoctor.plan.shell import command_line


def install_command(package: str) -> str:
    """A sentence that ends in the command."""
    prefix, packages = Path(sys.prefix), [package]
    # Beside TensorFlow, the package must not move the NumPy that TensorFlow was chosen with.
    if layout.holds(prefix, "tensorflow", "jax"):
        with suppress(importlib.metadata.PackageNotFoundError):
            packages.append(f"numpy=={importlib.metadata.version('numpy')}")
    if os.path.exists(prefix / "pipx_metadata.json"):
        words = ["pipx", "inject", prefix.name, *packages]
    elif locate.is_tool_environment(prefix) and not os.path.exists(prefix / "uv-receipt.toml"):
        return f"Run it again with this straight after `uvx`: --with {package}"
    elif importlib.util.find_spec("pip") is None and "uv" in layout.venv_settings(prefix):
        words = ["uv", "pip", "install", "--python", sys.executable, *packages]
    else:
        words = [sys.executable, "-m", "pip", "install", *packages]
    return (
        f"Install it with: {command_line(Shell(dialect='powershell' if os.name == 'nt' else 'posix'), words)}"
    )
