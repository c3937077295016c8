"""Times `tfdoctor check` on large locks beside a bare parse of each. Exits 1 if a ratio misses its limit.

.dev/bin/python -m benchmarks.projects
"""

import hashlib
import random
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import side_by_side
from tests.support.doctor import variables

TFDOCTOR = Path(sys.executable).with_name("tfdoctor")
PARSER = "tomllib" if sys.version_info >= (3, 11) else "tomli"
STACK = {"numpy": "2.0.2", "keras": "3.8.0", "tensorflow": "2.20.0", "tensorflow-metal": "1.2.0"}
WHEELS = 12  # for each package
ROUNDS = 13


def packages(count):
    """Each needs four earlier ones, so that all lead to NumPy and none can be left out of the graph."""
    versions = {**STACK, **{f"package-{number}": "1.0" for number in range(count - len(STACK))}}
    names, chance = list(versions), random.Random(0)
    for index, name in enumerate(names):
        files = [f"{name}-{versions[name]}-cp312-cp312-platform_{number}.whl" for number in range(WHEELS)]
        hashes = {file: f"sha256:{hashlib.sha256(file.encode()).hexdigest()}" for file in files}
        yield name, versions[name], chance.sample(names[:index], min(index, 4)), hashes


def uv_lock(count):
    def needs(names):
        return "dependencies = [\n" + "".join(f'    {{ name = "{name}" }},\n' for name in names) + "]\n"

    parts, names = ['version = 1\nrequires-python = ">=3.10"\n'], []
    for name, version, needed, hashes in packages(count):
        names.append(name)
        wheels = "".join(
            f'    {{ url = "https://index.example/{f}", hash = "{h}" }},\n' for f, h in hashes.items()
        )
        source = 'source = { registry = "https://index.example/simple" }'
        parts.append(
            f'[[package]]\nname = "{name}"\nversion = "{version}"\n{source}\n'
            f"{needs(needed)}wheels = [\n{wheels}]\n"
        )
    parts.append(f'[[package]]\nname = "ml"\nversion = "1"\nsource = {{ virtual = "." }}\n{needs(names)}')
    return "\n".join(parts)


def poetry_lock(count):
    parts = []
    for name, version, needed, hashes in packages(count):
        files = "".join(f'    {{file = "{file}", hash = "{digest}"}},\n' for file, digest in hashes.items())
        needs = "".join(f'{each} = ">=1"\n' for each in needed)
        head = f'[[package]]\nname = "{name}"\nversion = "{version}"\ngroups = ["main"]\n'
        parts.append(f"{head}files = [\n{files}]\n\n[package.dependencies]\n{needs}")
    return "\n".join([*parts, '[metadata]\npython-versions = ">=3.10"\n'])


def measure(folder, name, make):
    commands = {"python": [sys.executable, "-c", f"import {PARSER}"], "version": [TFDOCTOR, "--version"]}
    for count in (len(STACK), 500, 5000):
        path = folder / str(count) / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(make(count))
        commands[count] = [TFDOCTOR, "check", path]
    parse = f"import {PARSER}, sys; {PARSER}.load(open(sys.argv[1], 'rb'))"
    commands["parse"] = [sys.executable, "-c", parse, folder / "500" / name]
    costs = side_by_side(commands, ROUNDS, variables(), folder)
    if {costs[count].status for count in (len(STACK), 500, 5000)} != {1}:
        sys.exit(f"{name}: tfdoctor missed the bad pair")
    seconds = {key: cost.seconds for key, cost in costs.items()}
    start_up, bare = seconds[len(STACK)], seconds["parse"] - seconds["python"]
    ratio = (seconds[500] - start_up) / bare
    growth = seconds[5000] / seconds[500]
    print(
        f"{name}: start-up {start_up:.2f} s (--version: {seconds['version']:.2f} s), bare parse {bare:.2f} s"
    )
    print(f"  500 packages {seconds[500]:.2f} s = start-up + {ratio:.2f} parses (limit 1.5)")
    beyond = (seconds[5000] - start_up) / (10 * bare)
    print(f"  5,000 packages {seconds[5000]:.2f} s = {growth:.1f} times 500 (limit 10)")
    print(f"    = start-up + {beyond:.2f} times ten parses of 500 (limit 1.5)")
    return ratio <= 1.5 and growth <= 10 and beyond <= 1.5


def main():
    with tempfile.TemporaryDirectory() as folder:
        results = [
            measure(Path(folder), *each) for each in (("uv.lock", uv_lock), ("poetry.lock", poetry_lock))
        ]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
