"""Facts are read back by their annotations, whatever has become of them."""

import copy
import dataclasses
import functools
import json
import subprocess
from contextlib import suppress
from typing import get_args

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.integration.rigs import macs
from tests.integration.rigs.pythons import python
from tests.support import ROOT
from tests.support.fixtures import judged
from tests.support.released import saved_report
from tests.support.seeded import seeded
from tfdoctor.api.check import check as check_api
from tfdoctor.gather.saved.loader import _reader, annotations_of
from tfdoctor.gather.saved.reports import load_facts
from tfdoctor.records.errors import DoctorError
from tfdoctor.records.facts import Facts
from tfdoctor.render.json import dump

SEEDED = settings(seeded(120), phases=[Phase.generate])  # shrinking would take minutes


def test_python_3_9_reads_every_kind_of_fact():
    script = "import json, sys; from tfdoctor.gather.saved.reports import load_facts as load;"
    script += "print(len(load(json.load(sys.stdin)).runs))"
    facts = saved_report("probed")["facts"]
    root = ROOT
    run = subprocess.run(
        [python("3.9"), "-c", script], input=json.dumps(facts), cwd=root, capture_output=True, text=True
    )
    assert run.stdout == f"{len(facts['runs'])}\n", run.stderr


def test_every_field_of_the_facts_has_a_type_that_can_be_read_back():
    def records_in(kind):
        if dataclasses.is_dataclass(kind):
            yield kind
        for part in annotations_of(kind).values() if dataclasses.is_dataclass(kind) else get_args(kind):
            yield from records_in(part)

    records = set(records_in(Facts))
    assert len(records) > 15
    assert all(_reader(kind) for record in records for kind in annotations_of(record).values())


def test_facts_come_back_as_they_were():
    facts = check_api(macs.good().root, platform="macos-arm64").facts
    loaded = load_facts(json.loads(dump(facts)))
    assert (loaded, loaded.origin) == (facts, facts.origin)


def places(value, path=()):
    """A list's first item stands for the others, so that no one list takes most of the draws."""
    keys = value if isinstance(value, dict) else range(min(len(value), 1)) if isinstance(value, list) else ()
    for key in keys:
        yield (*path, key)
        yield from places(value[key], (*path, key))


@functools.cache
def with_places(name):
    return saved_report(name), list(places(saved_report(name)["facts"], ("facts",)))


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
)


@SEEDED
@given(st.sampled_from(["broken-mac", "probed"]), st.integers(0, 10**6), st.just(...) | ANY_JSON)
def test_any_change_gives_a_report_or_one_line(name, draw, value):
    original, paths = with_places(name)
    document, path = copy.deepcopy(original), paths[draw % len(paths)]
    parent = functools.reduce(lambda part, key: part[key], path[:-1], document)
    if value is ...:
        del parent[path[-1]]
    else:
        parent[path[-1]] = value
    with suppress(DoctorError):
        report = judged(document)
        assert "internal-error" not in [finding.id for finding in report.findings]
        assert all(
            text.replace("\n", "").isprintable() for text in map(report.render, ("text", "json", "junit"))
        )
        report.render("markdown").encode()
