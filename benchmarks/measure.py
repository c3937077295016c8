"""Times whole commands side by side, so that a busy machine slows all of them alike."""

from __future__ import annotations

import os
import random
import statistics
import subprocess
import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process
    status: int
    rounds: tuple[float, ...] = ()  # the seconds of each

    def times(self, other: Cost) -> float:
        """Round by round: where a machine's speed jumps, two medians can come from different speeds."""
        return statistics.median(own / theirs for own, theirs in zip(self.rounds, other.rounds))


def once(command: Sequence[object], env: Mapping[str, str], cwd: object = None) -> Cost:
    quiet = subprocess.DEVNULL
    start = time.perf_counter()
    child = subprocess.Popen(list(map(str, command)), env=env, cwd=cwd, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024, child.returncode)


def side_by_side(
    commands: Mapping[str, Sequence[object]], rounds: int, env: Mapping[str, str], cwd: object = None
) -> dict[str, Cost]:
    """Medians over rounds, after one that warms the caches. Each is shuffled, so that order favours none."""
    costs = [
        {name: once(commands[name], env, cwd) for name in random.sample(list(commands), len(commands))}
        for _ in range(rounds + 1)
    ][1:]
    return {
        name: Cost(
            statistics.median(round[name].seconds for round in costs),
            max(round[name].megabytes for round in costs),
            costs[-1][name].status,
            tuple(round[name].seconds for round in costs),
        )
        for name in commands
    }
