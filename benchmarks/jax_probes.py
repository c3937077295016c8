"""Times the JAX probes against a bare `import jax` and one op, on the healthy test backend.

Run from the repository's root: python -m benchmarks.jax_probes [--rounds 5]
"""

import argparse
import sys

from benchmarks.measure import side_by_side
from tests.integration.rigs.jax_backend import BEST_PIN, NEWEST, metal_environment
from tests.support.doctor import COMMAND, empty_folder, variables

MOST_TIMES = 5
ONE_OP = "import jax; jax.numpy.arange(3).block_until_ready()"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    ratios = []
    for jax in (BEST_PIN, NEWEST):
        environment = metal_environment(jax)
        commands = {
            "bare": [environment.python, "-c", ONE_OP],
            "probe": [*COMMAND, "probe", "--gpu", "--fail-on", "warning", "--python", environment.root],
        }
        bare, probe = side_by_side(commands, rounds, variables(), empty_folder()).values()
        if bare.status or probe.status:
            sys.exit(f"A command failed with jax {jax}, so its time means nothing.")
        ratios.append(probe.seconds / bare.seconds)
        print(
            f"jax {environment.versions()['jax']}: import and one op {bare.seconds:.2f} s, "
            f"probe {probe.seconds:.2f} s = {ratios[-1]:.1f} times (limit {MOST_TIMES}); "
            f"{probe.megabytes:.0f} MB"
        )
    sys.exit(max(ratios) > MOST_TIMES)


if __name__ == "__main__":
    main()
