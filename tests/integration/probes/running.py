"""Runs `tfdoctor probe`, and reads its report back."""

from tests.integration.rigs.device import faults
from tests.support.doctor import tfdoctor
from tfdoctor.api.probe import judge
from tfdoctor.gather.saved.reports import load_facts
from tfdoctor.render.terminal import Terminal
from tfdoctor.render.text import report_text

KERAS_2, KERAS_3 = "2.15.1", "2.18.1"


def probe(environment, *args, planted=(), env=None):
    variables = {**faults(*planted), **(env or {})}
    return tfdoctor("probe", "--python", environment.root, "--format", "json", *args, env=variables)


def result_of(run, id):
    return next(result for result in run.report["probes"] if result["id"] == id)


def rows_of(run, id, outcome=None):
    rows = result_of(run, id)["measurements"]["rows"]
    return {name: row for name, row in rows.items() if outcome in (None, row["outcome"])}


def findings_about(run, row):
    return [finding for finding in run.report["findings"] if row in finding["evidence"].get("rows", ())]


def children(run):
    return [child["spec"] for child in run.report["facts"]["runs"]]


def judged_again(run):
    return judge(load_facts(run.report["facts"]))


def text_of(run, verbose=False, **terminal):
    return report_text(judged_again(run), Terminal(**terminal), verbose)
