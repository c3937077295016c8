"""Times `tfdoctor envs` on 30 environments beside one static `check`. Exits 1 if the ratio misses its limit.

.dev/bin/python -m benchmarks.envs
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import side_by_side
from tests.integration.rigs import macs
from tests.integration.rigs.pythons import CACHE
from tests.support.doctor import variables

TFDOCTOR = Path(sys.executable).with_name("tfdoctor")
COUNT, LIMIT = 30, 10


def main():
    # The hard case: every one holds TensorFlow and the plugin, whose binaries are read and linked.
    kinds = [macs.good(), macs.unpinned(), macs.old_plugin()]
    with tempfile.TemporaryDirectory(dir=CACHE) as home:
        for number in range(COUNT):
            kinds[number % len(kinds)].copy(Path(home, ".virtualenvs", f"env-{number}"))
        env = {name: value for name, value in variables(HOME=home, PATH="").items() if name != "PYENV_ROOT"}
        options = ["--platform", "macos-arm64", "--format", "json"]
        every = [TFDOCTOR, "envs", *options]
        one = [TFDOCTOR, "check", "--static", "--python", Path(home, ".virtualenvs", "env-0"), *options]
        rows = json.loads(subprocess.run(every, env=env, cwd=home, capture_output=True).stdout)[
            "environments"
        ]
        judged = sum(bool(row["verdict"]["findings"] and row["verdict"]["versions"]) for row in rows)
        if judged < COUNT:
            sys.exit(f"only {judged} of {COUNT} environments were judged")
        costs = side_by_side({"every": every, "one": one}, 7, env, home)
    ratio = costs["every"].seconds / costs["one"].seconds
    print(
        f"envs on {len(rows)} / check --static: {costs['every'].seconds:.2f} s / {costs['one'].seconds:.2f} s"
        f" = {ratio:.1f} (limit {LIMIT}); the largest process held {costs['every'].megabytes:.0f} MB"
    )
    sys.exit(ratio > LIMIT)


if __name__ == "__main__":
    main()
