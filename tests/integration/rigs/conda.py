"""A real micromamba, and real conda environments."""

import asyncio
import functools
import shutil
import subprocess
from pathlib import Path

from filelock import FileLock

from tests.integration.rigs.environments import Environment
from tests.support import CACHE


@functools.cache
def micromamba():
    if found := shutil.which("micromamba"):
        return Path(found)
    import rattler

    async def install(prefix):
        machine = rattler.VirtualPackage.detect()
        records = await rattler.solve(["conda-forge"], ["micromamba"], virtual_packages=machine)
        await rattler.install(records, prefix, show_progress=False)

    program = CACHE / "micromamba" / "bin" / "micromamba"
    with FileLock(CACHE / "micromamba.lock"):
        if not program.exists():
            asyncio.run(install(program.parent.parent))
    return program


def conda_environment(platform, *packages):
    """Shared: never change it. `platform` is conda's, such as "osx-64", or None for this machine's."""
    root = CACHE / "-".join(["conda", platform or "native", *packages])
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{root}.lock"):
        if not (root / "complete").exists():
            shutil.rmtree(root, ignore_errors=True)
            target = ["--platform", platform] if platform else []
            create = [micromamba(), "create", "-qy", "-p", root, *target, "-c", "conda-forge", *packages]
            subprocess.run(create, check=True, capture_output=True)
            (root / "complete").touch()
    return Environment(root)
