"""The team's policy, for project files and for environments."""

import pytest

import tfdoctor
from tests.integration.rigs import macs
from tests.support.doctor import check
from tests.support.doctor import tfdoctor as run
from tests.support.files import judge, verdict, write

PAIR = "tensorflow==2.18.1\ntensorflow-metal==1.2.0\n"


def on_mac(**options):
    return tfdoctor.check(macs.good().root, platform="macos-arm64", **options)


@pytest.mark.parametrize(
    ("name", "heading"), [("tfdoctor.toml", ""), ("pyproject.toml", "[tool.tfdoctor]\n")]
)
def test_it_is_found_from_a_folder_below(name, heading):
    write(name, f'{heading}ignore = ["activation-dropped"]\n')
    report = judge(PAIR, "models/requirements-mac.txt")
    assert (report.findings, [f.id for f in report.ignored], report.policy_file) == (
        (),
        ["activation-dropped"],
        name,
    )
    assert [f.id for f in on_mac().ignored] == ["activation-dropped"]


def test_flags_win(project):
    write("tfdoctor.toml", 'fail-on = "warning"\n')
    assert not judge(PAIR).ok
    assert run("check", ".", cwd=project).status == 1
    assert run("check", ".", "--fail-on", "error", cwd=project).status == 0
    write("tfdoctor.toml", 'device = "gpu"\n')
    assert verdict(judge("tensorflow==2.18.1")) == {"gpu-not-found": "error"}
    assert verdict(judge("tensorflow==2.18.1", cpu=True)) == {}
    assert "gpu-not-found" in judge(PAIR).passed


def test_fix_and_explain_keep_to_it(project):
    write("tfdoctor.toml", 'device = "cpu"\nignore = ["tensorflow-missing"]\n')
    words = ("--python", macs.good().root, "--platform", "macos-arm64", "--format", "json")
    assert run("fix", "--dry-run", *words, cwd=project).report["plan"]["remove"] == ["tensorflow-metal"]
    log = "ModuleNotFoundError: No module named 'tensorflow'\n"
    assert (run("explain", input=log, cwd=project).status, run("explain", input=log).status) == (0, 1)


def test_agreed_versions(project):
    write("tfdoctor.toml", '[versions]\npython = "3.11"\ntensorflow = "2.18"\ntensorflow_metal = ">=1.2"\n')
    assert "team-version-mismatch" in on_mac().passed
    assert "team-version-mismatch" in judge(PAIR).passed
    write("tfdoctor.toml", '[versions]\ntensorflow = "2.19.1"\n')
    finding = check(macs.good(), cwd=project).finding("team-version-mismatch")
    assert "tensorflow==2.19.1 (found 2.18.1)" in finding["detail"]
    finding = judge(PAIR).findings[0]
    assert (finding.id, finding.location.line) == ("team-version-mismatch", 1)
    assert finding.fix.code == "tensorflow==2.19.1\ntensorflow-metal==1.2.0\nsetuptools<82"


def test_an_agreed_version_of_any_package():
    write("tfdoctor.toml", 'versions = { pandas = "2.2" }\n')
    assert verdict(judge(f"{PAIR}pandas==2.1.0")) == {"team-version-mismatch": "error"}
    assert verdict(judge(f"{PAIR}pandas==2.2.3")) == {}


def test_a_workaround_that_nothing_ran_is_skipped_and_not_passed():
    write("tfdoctor.toml", 'workarounds = ["no-plugin-optimizers"]\n')
    for report in (judge(PAIR), on_mac()):
        assert (report.findings, "activation-dropped" in [each.id for each in report.skipped]) == ((), True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('fail_on = "error"', "no policy key 'fail_on'; did you mean fail-on"),
        ('ignore = ["pair-untsted"]', "did you mean pair-untested"),
        ('probes = ["randm"]', "did you mean random"),
        ('workarounds = ["no-plugin-optimiser"]', "did you mean no-plugin-optimizers"),
        ('workarounds = ["hide-gpu"]', 'set device = "cpu"'),
        ('device = "metal"', "it is one of gpu, cpu"),
        ('ignore = "hang"', "must be a list"),
        ("versions = { python = 3.10 }", "in quotes"),
        ('versions = { numpy = "new" }', "no version or range"),
        ('versions = { "vendor/x" = "" }', "no package's name"),
        ('versions = { "--pre" = "" }', "no package's name"),
        ('versions = { "numpy @ https://index.example/a" = "" }', "no package's name"),
        ('versions = { numpy = "===vendor/x" }', "no version or range"),
        ('versions = { numpy = "1.0+x.tar.gz" }', "no version or range"),
    ],
)
def test_a_mistake_is_refused_with_its_line(text, message):
    write("pyproject.toml", f"[tool.other]\n\n[tool.tfdoctor]\n{text}\n")
    with pytest.raises(tfdoctor.DoctorError, match=f"pyproject.toml:4: .*{message}"):
        judge(PAIR)


def test_it_chooses_the_probes_unless_only_does():
    write("tfdoctor.toml", 'probes = ["random"]\n')
    assert [result.id for result in tfdoctor.probe().probes] == ["random"]
    assert [result.id for result in tfdoctor.probe(only="speed").probes] == ["speed"]
