"""Finds a real interpreter of a given minor version."""

import functools
import os
import subprocess
from pathlib import Path

from uv import find_uv_bin

from tests.integration.rigs.horizon import within_the_table
from tests.support import CACHE


def uv(*args, env=None, cwd=None, input=None, within_table=True):
    if within_table and args[:2] in (("pip", "install"), ("pip", "compile")):
        args = (*args, *within_the_table(CACHE))
    run = subprocess.run(
        [find_uv_bin(), *map(str, args)],
        env={**os.environ, "UV_PYTHON_DOWNLOADS": "never", **(env or {})},
        cwd=cwd,
        input=input,
        capture_output=True,
        text=True,
    )
    if run.returncode:
        raise RuntimeError(f"uv {' '.join(map(str, args))} failed:\n{run.stderr}")
    return run.stdout


@functools.cache
def python(version):
    """From pyenv, from this machine by uv's search, or from conda-forge."""
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    for found in sorted(pyenv.glob(f"versions/{version}.*/bin/python")):
        return found
    find = ("python", "find", "--no-project", "--system", version)
    try:
        return Path(uv(*find).strip())
    except RuntimeError:
        pass
    from tests.integration.rigs.conda import conda_environment

    return conda_environment(None, f"python={version}").python
