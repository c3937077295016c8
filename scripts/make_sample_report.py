"""Writes examples/broken-mac.json, from real Mac wheels that it lays out on this machine.

python -m scripts.make_sample_report [FILE]
"""

import os
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from tests.integration.rigs import macs
from tfdoctor.api.check import check
from tfdoctor.api.report import redacted_report
from tfdoctor.gather.saved.identity import Identity, gather_identity
from tfdoctor.gather.saved.redaction import redact

SAMPLE = Path(__file__).resolve().parent.parent / "examples" / "broken-mac.json"
NOTE = "A sample, not from a Mac: real Mac wheels, laid out and read on Linux."


def sample(home):
    """What `pip install tensorflow tensorflow-metal` gives, as the project in someone's home folder."""
    project = Path(home).resolve() / "project"
    environment = macs.unpinned().copy(project / ".venv")
    before = Path.cwd()
    os.chdir(project)
    try:
        facts = check(environment.root, platform="macos-arm64", macos="15.2").facts
    finally:
        os.chdir(before)
    # The shell is this machine's, and no part of the sample.
    shell = replace(facts.shell, variables={}, commands=(), kernels=(), tools=("uv",))
    facts = replace(facts, shell=shell, origin=replace(facts.origin, note=NOTE))
    return redacted_report(redact(facts, Identity(str(project.parent))), gather_identity())


def main():
    path = Path(sys.argv[1]) if sys.argv[1:] else SAMPLE
    with tempfile.TemporaryDirectory() as home:
        path.write_text(sample(home).render("json"), "utf-8")
    print(f"wrote {path}")


if __name__ == "__main__":
    main()
