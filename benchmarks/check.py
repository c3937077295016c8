"""Holds `tfdoctor check` beside other tools: what each catches, and how long it takes.

    .dev/bin/python -m benchmarks.check

Exits 1 if tfdoctor gets an environment wrong, or a ratio misses its limit.
"""

import functools
import itertools
import re
import shutil
import sys
import tempfile
from importlib import metadata
from pathlib import Path

from benchmarks.measure import once, side_by_side
from tests.integration.rigs import macs
from tests.integration.rigs.device import cpu_environment, faults, gpu_environment
from tests.integration.rigs.environments import mac_environment, new_environment, shared_environment
from tests.support import CACHE, ROOT
from tests.support.doctor import empty_folder, variables

BIN = Path(sys.executable).parent
MEMORY_LIMIT = 80
VARIABLES = variables(
    MACOSX_DEPLOYMENT_TARGET="14.0",  # or uv assumes a macOS too old for the wheels
    **faults("drop-activation"),  # as on a real Mac
)


@functools.cache
def installed():
    """The command as users get it. A checkout reads the table as YAML, and a wheel as JSON."""
    folder = CACHE / "benchmarked"
    shutil.rmtree(folder, ignore_errors=True)
    environment = new_environment(folder, "3.11")
    return (
        environment.install("--compile-bytecode", "--refresh-package", "tfdoctor", ROOT).root / "bin/tfdoctor"
    )


def static(environment, *options):
    platform = f"macos-{environment.mac}"
    return [
        installed(),
        "check",
        "--static",
        "--platform",
        platform,
        "--python",
        environment.root,
        *options,
    ]


def others(environment):
    """uv can be told the platform. The other two read only requirements, for this machine."""
    return {
        "pip check": [sys.executable, "-m", "pip", "--python", environment.root, "check"],
        "uv pip check": [
            BIN / "uv",
            "pip",
            "check",
            "-p",
            environment.root,
            *environment.installer_options[:2],
        ],
        "pipdeptree": [BIN / "pipdeptree", "--python", environment.python, "--warn", "fail"],
    }


def catches(scratch):
    """A tool that objects to the healthy environment too has told nothing by objecting to a broken one."""
    environments = {
        "healthy: 2.18.1 + plugin 1.2.0": macs.good(),
        "unpinned: 2.22.0 + plugin 1.2.0": macs.unpinned(),
        "2.15.0 + plugin 0.5.0": macs.old_plugin(),
        "2.10.0 + NumPy 2": macs.uncapped_numpy(),
        "2.15.0, NumPy 2 forced in": macs.forced_numpy(scratch / "numpy"),
        "2.15.0 without tensorflow-macos": macs.forwarder_alone(scratch / "forwarder"),
        "unpinned jax-metal": mac_environment("3.12", "jax-metal==0.1.1"),
    }
    is_right = True
    for name, environment in environments.items():
        commands = {"tfdoctor": static(environment), **others(environment)}
        statuses = {
            tool: once(command, VARIABLES, empty_folder()).status for tool, command in commands.items()
        }
        print(f"{name:34}", "; ".join(f"{tool} exits {status}" for tool, status in statuses.items()))
        is_right &= statuses["tfdoctor"] == (0 if name.startswith("healthy") else 1)
    return is_right


def timed(title, commands, against, limits, rounds):
    costs = side_by_side(commands, rounds, VARIABLES, empty_folder())
    print(f"\n{title}")
    is_within = True
    for name, cost in costs.items():
        ratio, limit = cost.times(costs[against]), limits.get(name)
        print(
            f"  {name:22} {cost.seconds:6.3f} s {ratio:6.3f} {cost.megabytes:5.0f} MB",
            f"limit {limit}" if limit else "",
        )
        if limit:
            is_small = cost.megabytes < MEMORY_LIMIT or "--static" not in commands[name]
            is_within &= cost.status in (0, 1) and ratio <= limit and is_small
    return is_within


def against_pip(name, environment):
    """The pip beside tfdoctor, and the newest, which starts much sooner than older ones."""
    ours = {"tfdoctor, JSON": static(environment, "--format", "json"), "tfdoctor, text": static(environment)}
    limits = {"tfdoctor, JSON": 0.6, "tfdoctor, text": 0.6}
    newest = shared_environment("3.11", "pip")
    newest_pip = {"pip check": [newest.python, *others(environment)["pip check"][1:]]}
    rivals = {metadata.version("pip"): others(environment), newest.versions()["pip"]: newest_pip}
    return [
        timed(f"Static, on {name}, against pip {version}", {**ours, **tools}, "pip check", limits, 45)
        for version, tools in rivals.items()
    ]


def with_distributions(count, root):
    """The healthy environment, filled up with renamed copies of real distributions' metadata."""
    environment = macs.good().copy(root)
    real = sorted(environment.site.glob("*.dist-info"))
    for number, model in zip(range(count - len(real)), itertools.cycle(real)):
        name, version = f"filler{number}", model.stem.partition("-")[2]
        copy = environment.site / f"{name}-{version}.dist-info"
        copy.mkdir()
        text = re.sub(r"(?m)^Name: .*", f"Name: {name}", (model / "METADATA").read_text("utf-8"), count=1)
        (copy / "METADATA").write_text(text, "utf-8")
        (copy / "RECORD").write_text(f"{name}.py,,\n")
        (environment.site / f"{name}.py").touch()
    return environment


def main():
    print(", ".join(f"{tool} {metadata.version(tool)}" for tool in ("pip", "uv", "pipdeptree")))
    with tempfile.TemporaryDirectory() as scratch:
        results = [catches(Path(scratch))]
        results += against_pip("2.18.1 + 1.2.0", macs.good()) + against_pip("2.22.0 + 1.2.0", macs.unpinned())
        sizes = {str(count): with_distributions(count, Path(scratch, str(count))) for count in (50, 2000)}
        commands = {count: static(environment, "--format", "json") for count, environment in sizes.items()}
        results.append(timed("Static, by the number of distributions", commands, "50", {"2000": 2}, 45))
    for name, environment in (("tensorflow-cpu", cpu_environment()), ("the test GPU", gpu_environment())):
        commands = {
            "tfdoctor": [installed(), "check", "--python", environment.root],
            "import tensorflow": [environment.python, "-c", "import tensorflow"],
        }
        results.append(
            timed(f"The whole check, on {name}", commands, "import tensorflow", {"tfdoctor": 1.2}, 7)
        )
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
