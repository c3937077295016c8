"""Times `tfdoctor explain` against `grep -cE` with the same patterns, and measures its memory.

Run it from the project's root: python benchmarks/explain.py. It exits with 1 if a limit is passed.
"""

from __future__ import annotations

import json
import os
import random
import re
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from itertools import count, cycle
from pathlib import Path
from typing import NamedTuple

from tfdoctor.knowledge.cards import load_card
from tfdoctor.stacks import log_messages

MB = 1_000_000
MOST_TIMES_GREP = 25
MOST_MEMORY = 100 * MB
MOST_GROWTH = 15  # for ten times the input
FATAL = 'INTERNAL: platform is already registered with name: "METAL"\n'


class Cost(NamedTuple):
    seconds: float  # of CPU time, which other work on the machine changes least
    memory: int
    output: str


def training() -> Iterator[str]:
    """Progress lines, with a harmless message and a real warning now and then."""
    chance = random.Random(0).random
    for step in count():
        yield f"{step % 938}/938 ━━━━━━━━━━ 5ms/step - accuracy: {chance():.4f} - loss: {chance():.4f}\n"
        if step % 100 == 0:
            yield "I tensorflow/registry.cc:117] Plugin optimizer for device_type GPU is enabled.\n"
        if step % 1000 == 0:
            yield f"W op_kernel.cc:1830] NOT_FOUND: could not find registered platform with id: {step:#x}\n"


def varied() -> Iterator[str]:
    """The hard case: no two lines are alike. The words are those of Python's own library."""
    source = Path(sysconfig.get_path("stdlib"), "argparse.py").read_text("utf-8")
    words, choices = re.findall(r"[A-Za-z_]{2,}", source), random.Random(0).choices
    while True:
        yield " ".join(choices(words, k=12)) + "\n"


def one_line() -> Iterator[str]:
    """No newline, and the beginnings of messages that never end."""
    return cycle(["dlopen(/a/b", " ImportError: ", "tensorflow 2.1 requires numpy ", "x" * 300, " " * 90])


def write(path: Path, lines: Iterator[str], size: int) -> Path:
    with path.open("wb") as file:
        while file.tell() < size:
            file.write("".join(next(lines) for _ in range(1000)).encode())
        file.write(FATAL.encode())
    return path


def as_posix(pattern: str) -> str:
    """grep has no look-arounds, and long counted repeats would slow it unfairly."""
    pattern = re.sub(r"\(\?<?[!=](?:\\.|\[[^\]]*\]|\([^()]*\)|[^()\\])*\)", "", pattern)
    pattern = re.sub(r"\(\?(?::|P<\w+>)", "(", pattern).replace(r"[^\n]", ".")
    pattern = re.sub(r"\{(\d+),\d+\}\??", lambda repeat: "*" if repeat[1] == "0" else "+", pattern)
    classes = {r"\w": "A-Za-z0-9_", r"\d": "0-9", r"\s": " ", r"\n": ""}

    def spelt_out(token: re.Match[str]) -> str:
        if token[0].startswith("["):
            return re.sub(r"\\[wdsn]", lambda name: classes[name[0]], token[0])
        return "[0-9]" if token[0] == r"\d" else token[0]

    return re.sub(r"\\.|\[[^\]]*\]", spelt_out, pattern)


def run(*command: str | Path) -> Cost:
    with tempfile.TemporaryFile("w+") as output:
        # The C locale is grep's fastest.
        child = subprocess.Popen(command, stdout=output, env={**os.environ, "LC_ALL": "C"})
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in (0, 1):
            sys.exit(f"{command[0]} failed")
        output.seek(0)
        unit = 1 if sys.platform == "darwin" else 1024
        return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit, output.read())


def explain(log: Path) -> Cost:
    cost = run(sys.executable, "-m", "tfdoctor", "explain", log, "--format", "json")
    if json.loads(cost.output)["findings"][0]["id"] != "plugin-loaded-twice":
        sys.exit("the log's last line was missed")
    return cost


def main() -> int:
    within = []
    with tempfile.TemporaryDirectory() as folder:
        log, patterns = Path(folder, "log"), Path(folder, "patterns")
        lines = [as_posix(pattern.line) for id in log_messages() for pattern in load_card(id).patterns]
        patterns.write_text("\n".join(lines) + "\n")
        print(f"{len(lines)} patterns; CPU seconds")
        for kind in (training, varied):
            small = explain(write(log, kind(), 10 * MB))
            large = explain(write(log, kind(), 100 * MB))
            grep = run("grep", "-cE", "-f", patterns, log)
            ratio, growth = large.seconds / grep.seconds, large.seconds / small.seconds
            print(
                f"{kind.__name__}, 100 MB: {large.seconds:.1f} s, "
                f"{ratio:.1f} times grep ({grep.seconds:.2f} s), "
                f"{growth:.1f} times 10 MB ({small.seconds:.2f} s), {large.memory / MB:.0f} MB of memory"
            )
            within += [ratio <= MOST_TIMES_GREP, growth <= MOST_GROWTH, large.memory < MOST_MEMORY]
        line = explain(write(log, one_line(), 50 * MB))
        print(f"one line of 50 MB: {line.seconds:.1f} s, {line.memory / MB:.0f} MB of memory")
        within += [line.seconds <= large.seconds, line.memory < MOST_MEMORY]
    return int(not all(within))


if __name__ == "__main__":
    sys.exit(main())
