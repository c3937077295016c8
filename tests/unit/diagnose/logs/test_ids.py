"""Each id fires, stays quiet on a near miss, and survives what pasting does to a log."""

import json
import textwrap

import pytest

from tests.support.messages import MESSAGES
from tfdoctor.api.explain import explain
from tfdoctor.diagnose.logs.scan import matching_lines
from tfdoctor.stacks import log_messages


def each_line(change):
    return lambda log: "\n".join(map(change, log.splitlines()))


def cut(line, width):
    return "\n".join(line[start : start + width] for start in range(0, len(line), width))


def between_words(line):
    return textwrap.fill(line, 60, break_long_words=False, break_on_hyphens=False)


MANGLINGS = {
    "colours": lambda log: log.replace(" ", "\x1b[0m \x1b[1;31m"),
    "crlf": lambda log: log.replace("\n", "\r\n") + "\r\n",
    "progress bar": lambda log: f" 10%|█   |\r 20%|██  |\r{log}",
    "utf-16": lambda log: log.encode("utf-16"),
    "utf-16 with no mark": lambda log: log.encode("utf-16-be"),
    "invalid bytes": lambda log: b"caf\xe9 \xff\xfe\n" + log.encode() + b"\n\xc3",
    "wrapped by a terminal": each_line(lambda line: cut(line, 80)),
    "wrapped and quoted": lambda log: textwrap.indent(each_line(between_words)(log), "> > "),
    "wrapped with timestamps": lambda log: textwrap.indent(
        each_line(between_words)(log), "2026-01-02T03:04:05.6789012Z "
    ),
    "joined": lambda log: log.replace("\n", " "),
    "in a JSON string": lambda log: json.dumps({"message": log}),
    "curly quotes": lambda log: log.replace(" '", " \u2018").replace("' ", "\u2019 "),
    "no-break spaces": lambda log: log.replace(" ", "\xa0"),
    "html": lambda log: log.replace("'", "&#39;").replace('"', "&quot;").replace("<", "&lt;"),
}


def test_every_id_has_its_messages():
    assert sorted(MESSAGES) == sorted(log_messages())


@pytest.mark.parametrize("id", MESSAGES)
def test_fires(id):
    (finding,) = explain(MESSAGES[id][0]).findings
    assert (finding.id, finding.basis) == (id, "observed")
    assert finding.evidence["line"] in MESSAGES[id][0]
    assert finding.fix.summary


@pytest.mark.parametrize("id", MESSAGES)
def test_stays_quiet(id):
    report = explain(MESSAGES[id][1])
    assert report.status == "ok"
    assert id not in [finding.id for finding in report.findings]


@pytest.mark.parametrize("mangling", MANGLINGS)
def test_survives_pasting(mangling):
    reports = {id: explain(MANGLINGS[mangling](log)) for id, (log, _) in MESSAGES.items()}
    missed = [id for id, report in reports.items() if [finding.id for finding in report.findings] != [id]]
    assert missed == []


def test_the_live_stage_gets_the_first_line_of_each_id_in_its_own_order():
    xla, twice = MESSAGES["xla-unsupported"][0], MESSAGES["plugin-loaded-twice"][0]
    found = matching_lines(
        f"{xla}\n  {twice}\n{xla} again", ["plugin-loaded-twice", "hang", "xla-unsupported"]
    )
    assert list(found) == [("plugin-loaded-twice", twice), ("xla-unsupported", xla)]
