"""A message is found on its line whatever surrounds it, and however the log arrives."""

import json

from hypothesis import given
from hypothesis import strategies as st

import tfdoctor
from tests.support.messages import MESSAGES, TWICE, XLA
from tests.support.seeded import seeded
from tfdoctor.diagnose.logs.blocks import blocks_of
from tfdoctor.diagnose.logs.scan import Scanner

logs = st.sampled_from([shown for shown, _ in MESSAGES.values()])
# What a training run prints, in letters that spell no fault and name no other program.
chatter = st.lists(
    st.text("0123456789 .:%/=█é", max_size=30)
    | st.builds("Epoch {}: loss {:.4f}".format, st.integers(0, 999), st.floats(0, 9))
    | st.sampled_from(["\x1b[1;32mok\x1b[0m", " 10%|█  |\r 20%|██ |", "." * 2500]),
    max_size=12,
)


def found(log, shift=0):
    return [(each.id, each.severity, each.location.line + shift) for each in tfdoctor.explain(log).findings]


@seeded(100)
@given(logs, chatter, chatter, st.sampled_from(["\n", "\r\n"]), st.sampled_from(["utf-8", "utf-16"]))
def test_chatter_only_moves_a_finding_down(log, before, after, newline, encoding):
    text = newline.join([*before, *log.splitlines(), *after])
    assert found(text.encode(encoding)) == found(log, shift=len(before)) != []


@seeded(30)
@given(chatter)
def test_chatter_alone_shows_no_fault(lines):
    assert found("\n".join(["Starting", *lines])) == []


def hits(chunks):
    scanner = Scanner(["plugin-loaded-twice", "xla-unsupported"])
    for block in blocks_of(chunks):
        scanner.read(block)
    return [(hit.id, hit.number, hit.count) for hit in scanner.hits()]


@seeded(60)
@given(st.lists(st.sampled_from([[TWICE], [XLA], ["step 1"] * 70, ["é\rstep 2"]]), max_size=10), st.data())
def test_numbers_and_counts_are_right_wherever_the_stream_is_cut(parts, data):
    lines = [line for part in parts for line in part]
    content = "\r\n".join(lines).encode()
    cuts = sorted(data.draw(st.lists(st.integers(0, len(content)), max_size=12)))
    shown = {TWICE: "plugin-loaded-twice", XLA: "xla-unsupported"}
    expected = [
        (shown[line], lines.index(line) + 1, lines.count(line))
        for line in dict.fromkeys(lines)
        if line in shown
    ]
    assert hits(content[start:end] for start, end in zip([0, *cuts], [*cuts, None])) == expected


@seeded(150)
@given(
    logs,
    st.data(),
    st.binary(max_size=4) | st.sampled_from([b"\x1b]0;x\x07", b"\n::error::", b"9" * 5000, b"{0}"]),
)
def test_a_damaged_log_gives_a_report_that_is_only_text(log, data, patch):
    content = (
        b"Starting a run of the training script, as on any other day of the week or year\n" + log.encode()
    )
    at = data.draw(st.integers(len(content) - len(log.encode()), len(content)))
    content = content[:at] + patch + content[at:]
    report = tfdoctor.explain(content)
    lines = str(report).split("\n")
    assert all(line.isprintable() and not line.lstrip().startswith("::") for line in lines)
    for finding in json.loads(report.render("json"))["findings"]:
        assert 2 <= finding["location"]["line"] <= content.count(b"\n") + 1
