"""A team's reports: the facts of real Mac wheels, with written answers where only a Mac could give one."""

import functools
import random
from dataclasses import replace

from tests.integration.rigs import macs
from tests.support.facts import amend, facts_of
from tfdoctor.records.packages import Distribution
from tfdoctor.records.report import Report
from tfdoctor.records.runs import Run, Step
from tfdoctor.render.json import report_json
from tfdoctor.stacks.tensorflow.found import MAIN_RUN

SOUND = Run(
    MAIN_RUN,
    (
        Step("import", "done"),
        Step("keras", "done", values={"backend": "tensorflow"}),
        Step("devices", "done", values={"gpus": ["/physical_device:GPU:0"]}),
        Step("matmul", "done", values={"device": "/device:GPU:0", "error": 1e-7}),
        Step("activation", "done", values={"dense": {"error": 1e-7, "linear_error": 0.9}}),
    ),
    exit_code=0,
)
CRASH = Run(MAIN_RUN, (*SOUND.steps[:3], Step("matmul", "crashed")), signal="SIGSEGV")
HANG = Run(MAIN_RUN, (*SOUND.steps[:3], Step("matmul", "timed-out", 120)))

MACOS = ("14.4", "14.6.1", "15.1", "15.2", "15.5")
CHIPS = ("Apple M1", "Apple M2 Max", "Apple M3", "Apple M3 Pro", "Apple M4")
EXTRAS = ("pandas", "scipy", "matplotlib", "pillow", "tqdm", "torch", "scikit-learn", "opencv-python")


@functools.cache
def sound_mac():
    facts = facts_of(macs.good(), macos="15.2")
    facts = amend(facts, request={"static": False}, host={"assumed": False}, interpreter={"stands_in": False})
    return replace(facts, runs=(SOUND,))


def with_packages(facts, versions):
    folder = facts.interpreter.site_packages
    kept = [replace(d, version=versions.get(d.name, d.version)) for d in facts.packages.distributions]
    new = [
        Distribution(name, versions[name], folder, name) for name in versions.keys() - {d.name for d in kept}
    ]
    return amend(facts, packages={"distributions": (*kept, *new)})


def team(size, seed):
    """Sound machines that differ in all the ways in which real ones do."""
    draw = random.Random(seed)
    for number in range(size):
        host = {
            "macos": draw.choice(MACOS),
            "chip": draw.choice(CHIPS),
            "memory": draw.choice([8, 16, 32]) << 30,
        }
        versions = {name: f"1.{draw.randrange(4)}.0" for name in EXTRAS if draw.random() < 0.6}
        versions[f"own-project-{number}"] = "0.1"
        yield with_packages(amend(sound_mac(), host=host), versions)


def failing(facts, run=CRASH):
    return replace(facts, runs=(run,))


def save(folder, machines):
    """Only the facts are written: `compare` makes the findings anew."""
    folder.mkdir(parents=True, exist_ok=True)
    named = (
        machines if isinstance(machines, dict) else {f"mac-{n:03}": facts for n, facts in enumerate(machines)}
    )
    for label, facts in named.items():
        (folder / f"{label}.json").write_text(report_json(Report((), "2026-01-01", facts=facts)))
    return folder
