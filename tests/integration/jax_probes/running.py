"""Runs the JAX probes, and what they hand to the user: a fix's code, and a reproducer."""

import json
import subprocess
from pathlib import Path

from tests.integration.probes.running import judged_again
from tests.integration.rigs.jax_backend import faults, metal_environment
from tests.support.doctor import empty_folder, tfdoctor, variables
from tfdoctor.stacks.jax import JAX
from tfdoctor.stacks.jax.probes.catalog import ROWS
from tfdoctor.stacks.jax.probes.findings import jax_reproducer

JAX_PROBES = tuple(each.id for each in JAX.probes)


def probe(jax, *args, planted=(), env=None):
    environment, settings = metal_environment(jax), {**faults(*planted), **(env or {})}
    run = tfdoctor("probe", "--python", environment.root, "--format", "json", *args, env=settings)
    run.environment, run.settings = environment, settings
    return run


def outcomes(run):
    return {result["id"]: result["outcome"] for result in run.report["probes"]}


def finding_of(run, probe):
    (found,) = (f for f in run.report["findings"] if f["evidence"]["rows"][0].startswith(probe))
    return found


def told_apart(run, probe):
    finding = finding_of(run, probe)
    return finding["id"], finding["severity"], finding["evidence"]["kind"]


def in_python(run, *args, input=None, **other_settings):
    """With the run's Python, and its faults unless others are given."""
    settings = variables(**{**run.settings, **other_settings})
    command = [run.environment.python, *args]
    return subprocess.run(
        command, input=input, env=settings, cwd=empty_folder(), capture_output=True, text=True
    )


def errors_of(run, code_by_row):
    """How far each piece of code, on the run's backend, is from what the row's own code gives on the CPU."""
    jobs = [{"program": ROWS[row].program(), "code": code} for row, code in code_by_row]
    done = in_python(run, Path(__file__).with_name("try_code.py"), input=json.dumps(jobs))
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def reproducer_for(run, probe):
    (finding,) = (f for f in judged_again(run).findings if f.evidence["rows"][0].startswith(probe))
    return jax_reproducer(finding)
