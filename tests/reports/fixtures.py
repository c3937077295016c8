"""The reports of schema 1."""

import json
from pathlib import Path

from tfdoctor.api.saved import judge_saved
from tfdoctor.gather.saved.reports import load_saved

# Never change or regenerate these: every later release must open them as they are.
SCHEMA_1 = Path(__file__).with_name("schema-1")


def fixture(name="broken-mac"):
    return json.loads((SCHEMA_1 / f"{name}.json").read_text())


def judged(document):
    return judge_saved(load_saved("saved.json", document))
