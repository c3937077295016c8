"""The commands for a saved report hold nothing of its author's choosing."""

import json

import pytest

from tests.support.fixtures import judged
from tests.support.released import REPORTS, saved_report


def commands_of(report):
    plans = [report.plan, report.plan.cpu_alternative, report.plan.successor] if report.plan else []
    lines = [line for plan in filter(None, plans) for line in (*plan.commands, *plan.install, *plan.remove)]
    lines += [note.split("`")[1] for plan in filter(None, plans) for note in plan.notes if "`" in note]
    return lines + [line for finding in report.findings for line in finding.fix.commands]


def theirs(name, tool="uv"):
    document = json.loads(json.dumps(saved_report(name)).replace("/.venv", "/theirs"))
    facts = document["facts"]
    facts["manager"]["tool"], facts["shell"]["tools"] = tool, []
    facts["shell"]["pythons"] = {"3.11": "/theirs/python", "3.12": "theirs-python"}
    if tool in ("uv-project", "poetry"):
        facts["manager"]["project"] = "/theirs"
    return document, facts


@pytest.mark.parametrize("python", ["", "==3.11.*"], ids=["in-place", "new"])
@pytest.mark.parametrize("tool", ["pip", "uv", "conda", "uv-project", "poetry"])
@pytest.mark.parametrize("name", ["broken-mac", "probed"])
def test_no_path_and_no_package_of_theirs_is_named(name, tool, python):
    document, facts = theirs(name, tool)
    facts["request"]["policy"]["versions"] = {"theirs": "==1", "python": python}
    report = judged(document)
    assert commands_of(report)
    assert [line for line in commands_of(report) if "theirs" in line] == []
    assert "In the commands, " in report.subject


def test_what_tfdoctor_knows_stays_in_the_command():
    document, facts = theirs("broken-mac", "pip")
    facts["packages"]["distributions"].append({**facts["packages"]["distributions"][0], "name": "pip"})
    facts["request"]["policy"]["versions"] = {"theirs": "==1"}
    command = "PATH_TO_ENV/bin/python -m pip install tensorflow==2.19.1 'setuptools<82'"
    assert judged(document).plan.commands[-1] == command


@pytest.mark.parametrize("text", ["theirs", "numpy===theirs/x", "numpy==1+theirs.zip"])
def test_a_requirement_of_theirs_is_not_installed(text):
    document = saved_report("healthy")
    plugin = next(d for d in document["facts"]["packages"]["distributions"] if d["name"].endswith("metal"))
    plugin["requires"].append(text)
    report = judged(document)
    assert "dependency-conflict" in [finding.id for finding in report.findings]
    assert [line for line in commands_of(report) if "theirs" in line] == []


def test_a_name_that_only_conda_knows_is_not_given_to_pip():
    document = saved_report()
    document["facts"]["request"]["policy"]["versions"] = {"keras-base": ""}
    assert "keras-base" not in " ".join(commands_of(judged(document)))


def test_no_file_of_their_choosing_is_moved():
    document = saved_report("healthy")
    packages = document["facts"]["packages"]
    copy = {**packages["plugins"][0], "path": "~/theirs", "real_path": "~/theirs", "owner": None}
    packages["plugins"].append(copy)
    corrupt = {"name": "other", "folder": "~", "metadata": "theirs", "problem": "has no METADATA file"}
    packages["distributions"].append({**packages["distributions"][0], **corrupt})
    assert {line for line in commands_of(judged(document)) if line.startswith("mv")} == {
        "mv PATH_TO_FILE PATH_TO_FILE.off"
    }


@pytest.mark.parametrize("name", REPORTS)
def test_a_usual_report_needs_no_stand_in(name):
    assert "In the commands" not in judged(saved_report(name)).subject
