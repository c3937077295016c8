"""Installs tfdoctor from each kind of source, with each installer, on the oldest and newest Python.

.dev/bin/python -m scripts.try_installs
"""

import itertools
import sys
import tempfile
from pathlib import Path

from tests.integration.rigs import installs


def main() -> int:
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        built = installs.build(Path(scratch, "built"))
        for way in itertools.product(installs.SOURCES, installs.INSTALLERS, installs.PYTHONS):
            source, installer, python = way
            folder = Path(scratch, "-".join(way))
            try:
                installs.assert_it_works(installs.install(built[source], installer, python, folder), folder)
                outcome = "works"
            except (AssertionError, RuntimeError) as error:
                outcome, failures = f"FAILS: {error}", failures + 1
            print(f"{source:6} {installer:8} {python:7} {outcome}", flush=True)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
