"""Times `tfdoctor compare` on 30 to 300 reports. Exits 1 if time or memory grows faster than their number.

.dev/bin/python -m benchmarks.compare
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import side_by_side
from tests.integration.reports.fleet import failing, save, team
from tests.support.doctor import variables

TFDOCTOR = Path(sys.executable).with_name("tfdoctor")
SIZES = (30, 165, 300)
# Start-up would flatter a plain ratio, so the cost of each further report is held level too.
STEEPER = 1.3
ROUNDS = 15  # a ratio of two differences magnifies the noise


def planted(size):
    """Only two facts together separate, which is the longer search."""
    for facts in team(size, seed=2):
        has_scipy = any(each.name == "scipy" for each in facts.packages.distributions)
        yield failing(facts) if has_scipy and facts.host.macos.startswith("15") else facts


def main():
    with tempfile.TemporaryDirectory() as top:
        folders = {size: save(Path(top, str(size)), planted(size)) for size in SIZES}
        commands = {size: [TFDOCTOR, "compare", folders[size], "--format", "json"] for size in SIZES}
        answer = json.loads(subprocess.run(commands[SIZES[-1]], capture_output=True, check=True).stdout)
        cause = answer["failures"][0]["causes"][0]["text"]
        costs = side_by_side(commands, ROUNDS, variables())
    for size, cost in costs.items():
        print(f"{size:4} reports {cost.seconds:6.2f} s {cost.megabytes:5.0f} MB")
    few, middle, many = costs.values()
    time, memory = many.seconds / few.seconds, many.megabytes / few.megabytes
    slope = (many.seconds - middle.seconds) / (middle.seconds - few.seconds)
    limit = SIZES[-1] / SIZES[0]
    print(f"{limit:g} times the reports: {time:.1f} times the time, {memory:.2f} times the memory")
    print(f"the later reports cost {slope:.2f} times the earlier (limit {STEEPER}); found: {cause}")
    sys.exit(max(time, memory) > limit or slope > STEEPER or "scipy" not in cause or "macOS" not in cause)


if __name__ == "__main__":
    main()
