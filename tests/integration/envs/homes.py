"""What the tests put in a home folder."""

import json
import subprocess

from tests.integration.rigs.conda import conda_environment
from tests.integration.rigs.environments import shared_environment


def with_ipykernel():
    return shared_environment("3.11", "ipykernel")


def conda():
    return conda_environment(None, "python=3.11", "numpy=2.0")


def register(interpreter, name, *options):
    install = [interpreter, "-m", "ipykernel", "install", "--user", "--name", name, *options]
    subprocess.run(install, check=True, capture_output=True)


def write_kernel(folder, name, text):
    (folder / "kernels" / name).mkdir(parents=True)
    (folder / "kernels" / name / "kernel.json").write_text(
        text if isinstance(text, str) else json.dumps(text)
    )


def script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
