"""Runs the real command where the system kills it if it takes much memory or CPU time."""

import resource
import subprocess

from tests.integration.rigs.needs import need_linux
from tests.support.doctor import COMMAND, Result, variables

MEMORY = 256 << 20
CPU_SECONDS = 30


def _cap():
    # Not on address space, which a mapped library would count against.
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


def capped(folder, *args):
    need_linux("to cap the memory of a process")
    (folder / ".git").mkdir(exist_ok=True)  # so that no policy above it is found
    run = subprocess.run(
        [*COMMAND, *map(str, args), "--format", "json"],
        env=variables(),
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        preexec_fn=_cap,
    )
    assert run.returncode in (0, 1, 2), run
    return Result(run.returncode, run.stdout, run.stderr)
