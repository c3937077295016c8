"""The document formats, and the Python API that displays them."""

import subprocess
import sys
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

import tfdoctor
from tests.support.doctor import tfdoctor as run
from tests.support.files import BAD, GOOD, judge, sample
from tfdoctor.records.report import Finding, Fix, Location, Plan
from tfdoctor.records.runs import ProbeResult

ODD = "<b>x</b> *y* [z](u) ``` | 100%, é\n::error::boom \x1b[31m\x00"


def odd_report():
    finding = Finding(
        "hang", "error", "observed", ODD, ODD, Fix(ODD, (ODD,)), {"output": ODD}, Location(ODD, 3)
    )
    probes = (ProbeResult("ops", "failed", 1.0, note=ODD),)
    return tfdoctor.Report((finding,), "today", subject=ODD, probes=probes, plan=Plan(ODD, (ODD,)))


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def test_users_text_stays_text_in_markdown():
    page = Page(MarkdownIt().enable("table").render(odd_report().render("markdown")))
    assert {"b", "em", "a"}.isdisjoint(page.tags)
    assert (page.tags.count("td"), page.tags.count("pre")) == (4, 3)
    assert "<b>x</b> *y* [z](u)" in page.text


def test_users_text_stays_text_in_a_notebook():
    page = Page(odd_report()._repr_html_())
    assert page.tags.count("b") == 2  # the heading and the title
    assert "<b>x</b>" in page.text


def test_users_text_starts_no_workflow_command():
    first, *rest = odd_report().render("github").splitlines()
    assert first.startswith("::error file=<b>x</b> *y* [z](u) ``` | 100%25%2C é\\n%3A%3Aerror")
    assert rest
    assert all(line.startswith("tfdoctor: ") for line in rest)


def test_junit_is_well_formed_whatever_it_holds():
    root = ElementTree.fromstring(odd_report().render("junit"))
    assert root.find(".//failure").get("message").startswith("<b>x</b>")


def test_an_annotation_is_on_its_line_from_the_top_of_the_checkout(project, monkeypatch):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(project.parent))
    line = judge(sample("requirements.txt", BAD), "requirements.txt").render("github").splitlines()[0]
    assert line.startswith(f"::error file={project.name}/requirements.txt,line=4,title=")
    assert "%0A    +tensorflow==2.19.1;" in line


def test_junit_fails_where_the_exit_status_does():
    report = judge(sample("requirements.txt", GOOD))
    for fail_on, failures in (("error", "0"), ("warning", "1")):
        root = ElementTree.fromstring(replace(report, fail_on=fail_on).render("junit"))
        assert root.get("failures") == failures
        assert int(root.get("tests")) == len(report.passed) + len(report.skipped) + len(report.findings)


@pytest.mark.parametrize(
    ("words", "start"),
    [
        (["check", "-", "--format", "github"], "::error "),
        (["explain", "--format", "markdown"], "## tfdoctor: 1 error"),
        (["fix", "--dry-run", "--static", "--python", sys.executable, "--format", "junit"], "<?xml"),
        (["probe", "--python", sys.executable, "--format", "markdown"], "## tfdoctor: 1 error"),
    ],
)
def test_every_command_has_the_formats(words, start):
    text = "tensorflow-gpu\n" if "check" in words else "ModuleNotFoundError: No module named 'tensorflow'\n"
    result = run(*words, input=text)
    assert (result.status, result.stdout.startswith(start)) == (1, True), result


def test_a_bad_file_is_one_line_and_exit_2():
    assert "standard input:1" in run("check", "-", input="tensorflow=2\n").refusal


def test_a_script_can_stop_on_a_bad_report():
    judge(sample("requirements.txt", GOOD)).raise_for_status()
    report = judge(sample("requirements.txt", BAD))
    assert "[plugin-cannot-load]" in str(report)
    with pytest.raises(tfdoctor.ReportError, match="plugin-cannot-load"):
        report.raise_for_status()


def test_the_api_examines_this_python_by_default():
    for report in (tfdoctor.check(static=True), tfdoctor.probe()):
        assert isinstance(report, tfdoctor.Report)
        assert report.facts.interpreter.prefix == sys.prefix


def test_nothing_is_imported_before_it_is_needed():
    script = (
        "import sys, tfdoctor;"
        "loaded = lambda *words: [m for m in sys.modules if any(w in m for w in words)];"
        "print(loaded('tfdoctor.')); tfdoctor.check(static=True); print(loaded('manifests', 'toml', 'junit'))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n[]\n"
