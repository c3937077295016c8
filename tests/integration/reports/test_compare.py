"""`compare`: planted causes are found, and none is made up."""

import csv
import io
import json
import random
import subprocess
import sys
from dataclasses import replace

import pytest

from tests.integration.reports.fleet import HANG, failing, save, sound_mac, team, with_packages
from tests.integration.rigs import macs
from tests.support.doctor import tfdoctor
from tests.support.facts import amend, facts_of
from tests.support.schema import validate
from tfdoctor.api.compare import compare, install_command
from tfdoctor.records.errors import DoctorError


def failure(tmp_path, machines, id="native-crash"):
    comparison = compare(save(tmp_path, machines))
    validate(json.loads(comparison.render("json")), "compare")
    return next(each for each in comparison.failures if each.id == id)


def version(facts, name):
    return next((d.version for d in facts.packages.distributions if d.name == name), None)


def test_a_planted_cause_among_30_reports(tmp_path):
    machines = [
        failing(with_packages(facts, {"wrapt": "1.99.0"})) if number % 6 == 1 else facts
        for number, facts in enumerate(team(30, seed=1))
    ]
    run = tfdoctor("compare", save(tmp_path, machines), "--format", "json")
    (found,) = run.report["failures"]
    assert (run.status, run.report["status"], found["verdict"]) == (0, "error", "separated")
    assert found["machines"] == ["mac-001", "mac-007", "mac-013", "mac-019", "mac-025"]
    assert [(c["text"], c["may_be_chance"]) for c in found["causes"]] == [("wrapt is 1.99.0", False)]
    assert sum(len(group["machines"]) for group in run.report["groups"]) == 30
    assert run.report["groups"][0]["failing"]


@pytest.mark.parametrize(
    ("is_hit", "cause"),
    [
        (lambda facts: facts.host.macos.startswith("14"), "macOS is 14.6.1 or below"),
        (lambda facts: "M3" in facts.host.chip, "chip family is Apple M3"),
        (lambda facts: version(facts, "torch") is None, "torch is not installed"),
        (
            lambda facts: facts.host.macos.startswith("15") and version(facts, "scipy"),
            "macOS is 15.1 or above and scipy is installed",
        ),
    ],
)
def test_ranges_families_absences_and_pairs(tmp_path, is_hit, cause):
    found = failure(tmp_path, [failing(facts) if is_hit(facts) else facts for facts in team(36, seed=2)])
    assert (found.verdict, found.causes[0].text, found.causes[0].may_be_chance) == ("separated", cause, False)


def test_two_failures_at_once_each_get_their_cause(tmp_path):
    machines = list(team(24, seed=3))
    machines[:5] = [failing(with_packages(facts, {"jaxtyping": "1.0"})) for facts in machines[:5]]
    switch = {"variables": {**machines[5].shell.variables, "TF_XLA_FLAGS": "--tf_xla_auto_jit=2"}}
    machines[5:9] = [failing(amend(facts, shell=switch), HANG) for facts in machines[5:9]]
    causes = {each.id: each.causes[0].text for each in compare(save(tmp_path, machines)).failures}
    assert causes == {"native-crash": "jaxtyping is installed", "hang": "TF_XLA_FLAGS is --tf_xla_auto_jit=2"}


def test_one_failure_with_two_causes(tmp_path):
    machines = list(team(30, seed=4))
    machines[:6] = [failing(with_packages(facts, {"left": "1.0"})) for facts in machines[:6]]
    machines[6:10] = [failing(with_packages(facts, {"right": "1.0"})) for facts in machines[6:10]]
    found = failure(tmp_path, machines)
    assert found.verdict == "partly"
    assert [(c.text, c.affected, c.unaffected) for c in found.causes[:2]] == [
        ("left is installed", 6, 0),
        ("right is installed", 4, 0),
    ]


def test_one_healthy_exception_does_not_hide_the_cause(tmp_path):
    machines = list(team(24, seed=5))
    machines[:7] = [with_packages(facts, {"left": "1.0"}) for facts in machines[:7]]
    machines[:6] = map(failing, machines[:6])
    best = failure(tmp_path, machines).causes[0]
    assert (best.text, best.affected, best.unaffected, best.may_be_chance) == (
        "left is installed",
        6,
        1,
        False,
    )


@pytest.mark.parametrize("seed", range(3))
def test_failures_at_random_get_no_sure_cause(tmp_path, seed):
    unlucky = random.Random(seed).sample(range(20), 2 + 2 * seed)
    machines = [failing(facts) if n in unlucky else facts for n, facts in enumerate(team(20, seed))]
    assert all(cause.may_be_chance for cause in failure(tmp_path, machines).causes)


def test_it_says_when_nothing_separates_or_the_numbers_are_too_few(tmp_path):
    alike = compare(save(tmp_path / "alike", [sound_mac(), sound_mac(), failing(sound_mac())]))
    assert "Nothing in the reports sets it apart from the 2 without it" in str(alike)
    every = compare(save(tmp_path / "every", [failing(sound_mac())] * 3))
    assert "nothing to compare with" in str(every)
    few = list(team(4, seed=6))
    assert "may be chance" in str(compare(save(tmp_path / "few", [failing(few[0]), *few[1:]])))


def test_a_machine_that_ran_nothing_is_not_counted_as_free_of_a_crash(tmp_path):
    hit = with_packages(sound_mac(), {"left": "1.0"})
    static = replace(amend(hit, request={"static": True}), runs=())
    found = failure(tmp_path, [failing(hit), failing(hit), static, sound_mac()])
    assert (found.unaffected, found.unchecked, found.causes[0].text) == (1, 1, "left is installed")


def test_two_real_environments_differ_by_their_findings_first(tmp_path):
    save(tmp_path, {"works": facts_of(macs.good()), "fails": facts_of(macs.unpinned())})
    pair = compare([tmp_path / "works.json", tmp_path / "fails.json"])
    rows = [tuple(vars(each).values()) for each in pair.differences]
    assert rows[0] == ("findings", "plugin-cannot-load", "passed", "error")
    assert next(row for row in rows if row[0] != "findings") == ("packages", "tensorflow", "2.18.1", "2.22.0")
    assert not any(row[1] == "tensorflow-metal" for row in rows)
    assert next(csv.reader(io.StringIO(pair.render("csv")))) == ["section", "name", "works", "fails"]


def test_before_and_after_a_macos_upgrade(tmp_path):
    before = amend(sound_mac(), host={"macos": "15.5", "macos_build": "24F74"})
    after = failing(amend(before, host={"macos": "26.0", "macos_build": "25A354"}))
    save(tmp_path, {"1-before": before, "2-after": after})
    lines = [" ".join(line.split()) for line in str(compare(tmp_path)).splitlines()]
    assert lines[-8:-2] == [
        "Findings",
        "native-crash passed error",
        "activation-dropped passed warning",
        "Machine",
        "macOS 15.5 26.0",
        "macOS build 24F74 25A354",
    ]


def test_bad_reports_are_named_and_left_out(tmp_path):
    save(tmp_path, [sound_mac()] * 3)
    whole = (tmp_path / "mac-000.json").read_text()
    (tmp_path / "cut.json").write_text(whole[:900])
    (tmp_path / "newer.json").write_text(json.dumps({**json.loads(whole), "schema": 2}))
    (tmp_path / "._mac-000.json").write_bytes(b"\0\5\26\7")
    run = tfdoctor("compare", tmp_path, "--format", "json")
    assert (run.status, len(run.report["machines"])) == (2, 3)
    cut, newer = run.stderr.splitlines()
    assert ("cut.json: it is cut short" in cut, "newer.json: it has schema 2" in newer) == (True, True)
    assert [each["file"] for each in run.report["left_out"]] == [
        f"{tmp_path}/cut.json",
        f"{tmp_path}/newer.json",
    ]
    with pytest.raises(DoctorError, match=r"cut\.json can't be used"):
        compare([tmp_path / "cut.json", tmp_path / "newer.json"])
    with pytest.raises(DoctorError, match="two reports or more"):
        compare([tmp_path / "mac-000.json"] * 2)


@pytest.mark.parametrize("size", [2, 4])
def test_no_cell_of_the_csv_is_a_formula(tmp_path, size):
    starts = ["=1+1", "+SUM(1)", "-2", "@x"][:size]
    machines = {
        text: amend(sound_mac(), host={"chip": f"\t {text}"}, shell={"variables": {text: f'{text}";=2\n=3'}})
        for text in starts
    }
    comparison = compare(save(tmp_path, machines))
    cells = [cell for row in csv.reader(io.StringIO(comparison.render("csv"))) for cell in row]
    assert {f"'{text}" for text in starts} <= set(cells)
    assert not [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@")) or "\n" in cell]
    assert sorted(comparison.to_frame()["machine"]) == sorted(starts)


def test_reports_of_one_name_are_told_apart_by_their_folders(tmp_path):
    for name in ("ana", "raj"):
        save(tmp_path / name, {"report": failing(sound_mac())})
    comparison = compare(tmp_path)
    assert [machine.label for machine in comparison.machines] == ["ana/report", "raj/report"]
    assert (comparison.exit_status(), comparison.exit_status("error")) == (0, 1)
    assert compare(tmp_path, ignore=["native-crash"]).status == "warning"


def test_without_pandas_one_line_gives_the_command():
    script = "import sys; sys.modules['pandas'] = None; from tfdoctor.cli import main; main()"
    run = subprocess.run([sys.executable, "-c", script, "compare", "a", "b"], capture_output=True, text=True)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert run.stderr.endswith(f"{sys.executable} -m pip install pandas\n")


def test_the_command_suits_the_tool_that_installed_tfdoctor(tmp_path, monkeypatch):
    pipx, uvx = tmp_path / "tfdoctor", tmp_path / "archive-v0" / "abc"
    pipx.mkdir()
    (pipx / "pipx_metadata.json").write_text("{}")
    for prefix, ending in ((pipx, "pipx inject tfdoctor pandas"), (uvx, "--with pandas")):
        monkeypatch.setattr(sys, "prefix", str(prefix))
        assert install_command("pandas").endswith(ending)
    monkeypatch.setattr(sys, "prefix", str(macs.good().root))
    assert "pandas numpy==" in install_command("pandas")
    monkeypatch.setitem(sys.modules, "pip", None)
    assert "uv pip install --python" in install_command("pandas")
