"""Check the `bounds` of compat.yaml against real tensorflow-cpu wheels, on x86_64 Linux.

For each row whose basis is a run, the nearest release inside each edge of `works` must train, save and load
a small model; the nearest release outside it must not, nor the newest release when the edge is a cap.
Releases below the floor that TensorFlow declares do not count as inside.
A row with under_numpy is left to --try.
Exit status: 0 when every bound holds, 1 when one does not, 2 when the trials could not be made.

    python scripts/verify_bounds.py                       # the oldest and newest series of each row
    python scripts/verify_bounds.py --series 2.18 2.19    # every row, under these series
    python scripts/verify_bounds.py --series 2.18.1 --try "" "numpy>=2.3" "keras==3.5.0 protobuf==6.*"

A trial takes 10 to 30 seconds, and each series downloads about 250 MB.
"""

from __future__ import annotations

import argparse
import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import Distribution
from pathlib import Path

import yaml
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version
from uv import find_uv_bin

# The last release of each series that Macs have too, and the newest Python that it shares with the plugin.
RELEASES = {
    **dict.fromkeys(["2.5.0", "2.6.0", "2.7.0", "2.8.0"], "3.9"),
    **dict.fromkeys(["2.9.2", "2.10.0", "2.11.0"], "3.10"),
    **dict.fromkeys(["2.12.0", "2.13.1", "2.14.1", "2.15.1"], "3.11"),
    **dict.fromkeys(["2.16.2", "2.17.1", "2.18.1", "2.19.1", "2.20.0", "2.21.0", "2.22.0"], "3.12"),
}
PACKAGES = ("numpy", "protobuf", "keras", "ml-dtypes")
OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "!=": "=="}
TIMEOUT_S = 300

PROBE = """
def step(name):
    print(name, flush=True)

step("import")
import numpy as np
import tensorflow as tf

step("tensors")
assert tf.matmul(np.ones((1, 2), "float32"), [[1.0], [2.0]]).numpy().tolist() == [[3.0]]
assert tf.cast([1.5], tf.bfloat16).numpy().astype("float32").tolist() == [1.5]

step("build")
layers = tf.keras.layers
model = tf.keras.Sequential([
    tf.keras.Input((6, 2)), layers.Conv1D(2, 3), layers.BatchNormalization(), layers.Dropout(0.1),
    layers.Flatten(), layers.Dense(4, activation="relu"), layers.Dense(2, activation="softmax"),
])
model.compile("adam", "sparse_categorical_crossentropy", metrics=["accuracy"])

step("fit")
x, y = np.random.rand(8, 6, 2).astype("float32"), np.arange(8) % 2
assert np.isfinite(model.fit(x, y, batch_size=4, verbose=2).history["loss"]).all()

step("save")
is_keras_3 = hasattr(model, "stateless_call")
path = "model.keras" if is_keras_3 else "model"
model.save(path)

step("load")
loaded = tf.keras.models.load_model(path)
assert np.allclose(loaded.predict(x, verbose=0), model(x).numpy(), atol=1e-5)
"""
STEPS = ("import", "tensors", "build", "fit", "save", "load")


class SetupError(Exception):
    """A trial could not be made, which says nothing about the bound."""


class NoSuchRelease(SetupError):
    """No release in the range has a wheel for this Python."""


@dataclass(frozen=True)
class Bound:
    tensorflow: SpecifierSet
    package: str
    works: SpecifierSet
    was_run: bool

    def __str__(self) -> str:
        return f"tensorflow{self.tensorflow} needs {self.package}{self.works}"


@dataclass(frozen=True)
class Outcome:
    versions: str
    failure: str | None

    def __str__(self) -> str:
        return f"{self.versions}: {self.failure or 'works'}"


def read_bounds(path: Path) -> list[Bound]:
    return [
        Bound(
            SpecifierSet(row["tensorflow"]),
            row["package"],
            SpecifierSet(row["works"]),
            row["basis"].startswith("run"),
        )
        for row in yaml.safe_load(path.read_text(encoding="utf-8"))["bounds"]
        if not {"mac", "under_numpy"} & row.keys()
    ]


def uv(*args: str | Path) -> str:
    done = subprocess.run([find_uv_bin(), "--no-config", *args], capture_output=True, text=True)
    if done.returncode:
        error = NoSuchRelease if "No solution found" in done.stderr else SetupError
        raise error(done.stderr.strip())
    return done.stdout


def find_python(release: str) -> str:
    """uv sees only the active pyenv version, so look among the others before asking it."""
    minor = next((py for known, py in RELEASES.items() if series(known) == series(release)), "3.12")
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    return str(next(pyenv.glob(f"versions/{minor}.*/bin/python"), minor))


def series(release: str) -> tuple[int, ...]:
    return Version(release).release[:2]


class Environment:
    """One TensorFlow release, installed within its declared ranges and within every bound."""

    def __init__(self, folder: Path, release: str, bounds: Sequence[Bound]) -> None:
        self.folder = folder
        self.python = folder / "venv/bin/python"
        self.outcomes: dict[str, Outcome] = {}
        constraints, self.baseline = folder / "constraints.txt", folder / "baseline.txt"
        constraints.write_text("".join(f"{b.package}{b.works}\n" for b in bounds if release in b.tensorflow))
        uv("venv", "--python", find_python(release), folder / "venv")
        wheels_only = ",".join([*PACKAGES, "grpcio", "h5py", "scipy"])
        self.pip("install", f"tensorflow-cpu=={release}", "-c", constraints, "--only-binary", wheels_only)
        self.baseline.write_text(self.pip("freeze"))

    def pip(self, command: str, *args: str | Path) -> str:
        return uv("pip", command, "--python", self.python, *args)

    def declared_floor(self, package: str) -> SpecifierSet:
        site = next(self.folder.glob("venv/lib/python*/site-packages"))
        metadata = Distribution.at(next(site.glob("tensorflow_cpu-*.dist-info")))
        markers = {"python_version": site.parent.name.removeprefix("python"), "extra": ""}
        declared = [Requirement(line) for line in metadata.requires or []]
        edges = [
            f">={edge.version}"
            for requirement in declared
            if canonicalize_name(requirement.name) == package
            and (requirement.marker is None or requirement.marker.evaluate(markers))
            for edge in requirement.specifier
            if edge.operator in (">=", "~=")
        ]
        return SpecifierSet(",".join(edges))

    def trial(self, requirements: Sequence[str], *, lowest: bool = False) -> Outcome:
        """Force the newest (or oldest) matching releases in, as a later `pip install` would, and probe."""
        self.pip("sync", self.baseline)
        if requirements:
            wanted = self.folder / "wanted.txt"
            wanted.write_text("\n".join(requirements))
            choice = ["--no-deps", "--resolution", "lowest" if lowest else "highest"]
            pins = uv(
                *("pip", "compile", wanted, "--python", self.python, "--only-binary", ":all:"),
                *("--no-header", "--no-annotate", *choice),
            )
            self.pip("install", "--only-binary", ":all:", *pins.split())
        frozen = self.pip("freeze")
        if frozen not in self.outcomes:
            shown = [pin for pin in frozen.split() if pin.partition("==")[0] in PACKAGES]
            self.outcomes[frozen] = Outcome(" ".join(shown), self.probe())
        return self.outcomes[frozen]

    def probe(self) -> str | None:
        """The step that failed and the end of its output, or None when all of them pass."""
        env = {
            k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "TF_", "KERAS", "PROTOCOL"))
        }
        with tempfile.TemporaryDirectory(dir=self.folder) as cwd:
            env.update(KERAS_HOME=cwd, TF_CPP_MIN_LOG_LEVEL="2")
            try:
                done = subprocess.run(
                    [self.python, "-c", PROBE],
                    cwd=cwd,
                    env=env,
                    capture_output=True,
                    text=True,
                    errors="replace",
                    timeout=TIMEOUT_S,
                )
            except subprocess.TimeoutExpired:
                raise SetupError(f"the probe did not finish in {TIMEOUT_S} s") from None
        if done.returncode == 0:
            return None
        step = [line for line in ["start", *done.stdout.splitlines()] if line in ("start", *STEPS)][-1]
        lines = [line for line in done.stderr.splitlines() if not line.startswith("WARNING:")]
        last_frame = max((i for i, line in enumerate(lines) if line.startswith('  File "')), default=0)
        tail = "".join(f"\n        {line}" for line in lines[last_frame:][-14:] if line.strip(" ^~"))
        return f"fails at {step} (exit {done.returncode}){tail}"


def edge_trials(bound: Bound, inside: SpecifierSet) -> Iterator[tuple[str, bool, bool]]:
    """Yield (requirement, take its lowest release, should work) for both sides of each edge."""
    for edge in sorted(bound.works, key=str):
        if edge.operator not in OPPOSITE:
            raise SetupError(f"{bound}: write {edge} with one of {' '.join(OPPOSITE)}")
        outside = f"{bound.package}{OPPOSITE[edge.operator]}{edge.version}"
        is_floor = edge.operator.startswith(">")
        yield f"{bound.package}{inside}", is_floor, True
        yield outside, not is_floor, False
        if not is_floor:
            yield outside, False, False


def verify(env: Environment, release: str, bound: Bound, bounds: Sequence[Bound]) -> bool:
    inside = env.declared_floor(bound.package)
    for other in bounds:
        if other.package == bound.package and release in other.tensorflow:
            inside &= other.works
    print(f"  {bound}")
    holds = True
    seen = set()
    for requirement, lowest, should_work in edge_trials(bound, inside):
        try:
            outcome = env.trial([requirement], lowest=lowest)
        except NoSuchRelease:
            if should_work:
                raise
            print(f"    not tried: no wheel of {requirement} for this Python")
            continue
        right = (outcome.failure is None) == should_work
        holds &= right
        if outcome not in seen:
            seen.add(outcome)
            print(f"    {'ok' if right else 'WRONG'}: {outcome}", flush=True)
    return holds


def plan(bounds: Sequence[Bound], asked: Sequence[str]) -> dict[str, list[Bound]]:
    """The rows to verify under each release: those asked for, or else each row's oldest and newest."""
    by_series = {".".join(map(str, series(release))): release for release in RELEASES}
    rows: dict[str, list[Bound]] = {by_series.get(name, name): [] for name in asked}
    for bound in bounds:
        if bound.was_run:
            covered = [release for release in (rows if asked else RELEASES) if release in bound.tensorflow]
            for release in covered if asked else {*covered[:1], *covered[-1:]}:
                rows.setdefault(release, []).append(bound)
    return {release: rows[release] for release in sorted(rows, key=Version)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("table", nargs="?", type=Path, default=Path(__file__).parents[1] / "compat.yaml")
    parser.add_argument("--series", nargs="+", default=[], help="TensorFlow series (2.18) or releases")
    parser.add_argument(
        "--try", dest="tries", nargs="+", metavar="SPECS", help="report on these instead of verifying"
    )
    args = parser.parse_args()
    if args.tries and not args.series:
        parser.error("--try needs --series")
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        parser.error("the tensorflow-cpu wheels that this runs are for x86_64 Linux")
    try:
        bounds = read_bounds(args.table)
        releases = plan(bounds, args.series)
    except (OSError, KeyError, TypeError, ValueError, yaml.YAMLError) as error:
        parser.error(f"can't plan the trials from {args.table}: {error!r}")

    wrong = []
    for release, rows in releases.items():
        print(f"tensorflow-cpu {release}", flush=True)
        try:
            with tempfile.TemporaryDirectory(prefix="verify-bounds-") as folder:
                env = Environment(Path(folder), release, bounds)
                for specs in args.tries or []:
                    print(f"  [{specs}] {env.trial(specs.split())}", flush=True)
                if not args.tries:
                    wrong += [
                        f"{row}, under {release}" for row in rows if not verify(env, release, row, bounds)
                    ]
        except SetupError as error:
            print(error, file=sys.stderr)
            return 2
    for line in wrong:
        print(f"Does not hold: {line}")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
