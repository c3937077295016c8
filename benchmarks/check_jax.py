"""Times `check` of JAX beside a bare import and one operation. Exits 1 if the ratio misses its limit.

.dev/bin/python -m benchmarks.check_jax
"""

import sys

from benchmarks.check import installed, timed
from tests.integration.rigs.jax_backend import metal_environment


def main():
    environment = metal_environment()
    bare = [environment.python, "-c", "import jax.numpy as np; print(np.ones((2, 2)) @ np.ones(2))"]
    commands = {"tfdoctor": [installed(), "check", "--python", environment.root], "import and one op": bare}
    sys.exit(not timed("The whole check, on JAX", commands, "import and one op", {"tfdoctor": 1.6}, 9))


if __name__ == "__main__":
    main()
