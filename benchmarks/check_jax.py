"""Shows what knowing JAX costs `check`. Exits 1 if a ratio misses its limit.

.dev/bin/python -m benchmarks.check_jax [REVISION]

Where there is no JAX, it counts the modules for JAX that are loaded, and times this tree beside the git
revision, if one is given. Where there is, it times `check` beside a bare import and one operation.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.check import timed
from tests.device import cpu_environment
from tests.jax_backend import metal_environment
from tests.support import macs
from tests.support.doctor import empty_folder, variables

ROOT = Path(__file__).resolve().parent.parent
LIMIT = 1.05  # two runs of one tree differ by a few percent
_LIST_MODULES = "import atexit; atexit.register(lambda: print(*sys.modules, file=sys.stderr));"


def check_from(tree, *arguments, before=""):
    start = f"import sys; sys.path.insert(0, {str(tree)!r}); {before} from tfdoctor.cli import main; main()"
    return [sys.executable, "-c", start, "check", "--format", "json", *map(str, arguments)]


def own_modules(tree, arguments):
    command = check_from(tree, *arguments, before=_LIST_MODULES)
    run = subprocess.run(command, capture_output=True, text=True, env=variables(), cwd=empty_folder())
    return [name for name in run.stderr.split() if name.startswith("tfdoctor")]


def without_jax(earlier):
    mac = ["--platform", "macos-arm64", "--python"]
    for label, arguments, rounds in (
        ("static, sound", [*mac, macs.good().root], 31),
        ("static, with a plan", [*mac, macs.unpinned().root], 31),
        ("whole", ["--python", cpu_environment().root], 5),
    ):
        loaded = own_modules(ROOT, arguments)
        for_jax = [name for name in loaded if "jax" in name]
        print(f"\nNo JAX, {label}: {len(for_jax)} of the {len(loaded)} modules loaded are for JAX")
        yield bool(loaded) and not for_jax
        if earlier:
            commands = {
                "this tree": check_from(ROOT, *arguments),
                "revision": check_from(earlier, *arguments),
            }
            yield timed(f"No JAX, {label}", commands, "revision", {"this tree": LIMIT}, rounds)


def with_jax():
    environment = metal_environment()
    bare = [environment.python, "-c", "import jax.numpy as np; print(np.ones((2, 2)) @ np.ones(2))"]
    commands = {"tfdoctor": check_from(ROOT, "--python", environment.root), "import and one op": bare}
    return timed("The whole check, on JAX", commands, "import and one op", {"tfdoctor": 1.6}, 9)


def main():
    with tempfile.TemporaryDirectory() as folder:
        if revision := next(iter(sys.argv[1:]), None):
            archive = subprocess.run(
                ["git", "archive", revision], cwd=ROOT, stdout=subprocess.PIPE, check=True
            )
            subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        results = [*without_jax(folder if revision else None), with_jax()]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
