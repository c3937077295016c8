"""Each format, as people and their tools save it; and files that can't be read."""

import pytest

import tfdoctor
from tests.support.files import BAD, FORMATS, GOOD, judge, sample, verdict, write
from tfdoctor.gather.projects.limits import LARGEST_MB
from tfdoctor.gather.projects.specifiers import from_conda, from_poetry

CANNOT_LOAD = {"plugin-cannot-load": "error"}
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "case": lambda text: text.replace("tensorflow", "TensorFlow"),
    "underscore": lambda text: text.replace("tensorflow-metal", "tensorflow_metal"),
    "fenced": lambda text: f"```text\n{text}\n```\n",
    "tabs": lambda text: text.replace("    ", "\t"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n").replace("\\\n\n", "\\\n"),
}


@pytest.mark.parametrize("name", FORMATS)
def test_a_bad_pair_is_found_on_its_line_and_a_good_one_passes(name):
    report = judge(sample(name, BAD), name)
    assert verdict(report) == CANNOT_LOAD
    location = report.findings[0].location
    line = sample(name, BAD).splitlines()[location.line - 1]
    assert (location.file, "tensorflow" in line, "metal" in line) == (name, True, False)
    report = judge(sample(name, GOOD), name)
    assert (verdict(report), "plugin-cannot-load" in report.passed) == ({}, True)


@pytest.mark.parametrize("name", FORMATS)
def test_the_format_is_told_by_content_however_it_was_saved(name):
    for way, save in SAVED.items():
        assert verdict(judge(save(sample(name, BAD)), "pasted")) == CANNOT_LOAD, way


def test_a_json_list_of_packages():
    rows = '[{"name": "tensorflow", "version": "2.20.0"}, {"name": "tensorflow_metal", "version": "1.2.0"}]'
    assert verdict(judge(rows, "list.json")) == CANNOT_LOAD


def test_includes_add_and_constraints_only_narrow():
    write("base/common.txt", "tensorflow\n-c limits.txt\n")
    write("base/limits.txt", "tensorflow<2.20\ntensorflow-gpu==2.4.0\n")
    report = judge("--requirement=base/common.txt\ntensorflow-metal\n")
    assert (verdict(report), report.versions["tensorflow"]) == ({}, "2.19.1")
    write("base/limits.txt", "rich\ntensorflow==2.21.0\n")
    location = judge("-r base/common.txt\ntensorflow-metal\n").findings[0].location
    assert (location.file, location.line) == ("base/limits.txt", 2)


def test_an_include_from_the_network_is_named_as_skipped():
    assert "Skipped the include at r.txt:1" in judge("-r https://index.example/r.txt\n", "r.txt").subject


@pytest.mark.parametrize(
    ("read", "text", "ranges"),
    [
        (from_poetry, "^0.7.1", (">=0.7.1,<0.8",)),
        (from_poetry, "~2.10", (">=2.10,<2.11",)),
        (from_poetry, ">= 2.9 < 2.11 || 2.15.*", (">=2.9,<2.11", "==2.15.*")),
        (from_conda, "=3.10", ("==3.10.*",)),
        (from_conda, " 1.23.2 py38_0", ("==1.23.2",)),
        (from_conda, ">=2.9,<2.11|2.15.*", (">=2.9,<2.11", "==2.15.*")),
    ],
)
def test_other_tools_ranges(read, text, ranges):
    assert read(text) == ranges


BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12)
)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("r.txt", "rich\ntensorflow=2.15\n", r"r.txt:2: .*write == in place of ="),
        ("r.txt", "tensorflow; sys_platform = 'darwin'\n", r"r.txt:1: .*not a requirement"),
        ("r.txt", "\n-r gone.txt\n", r"r.txt:2: it includes gone.txt, and there is no such file"),
        ("r.txt", "-r r.txt\n", r"r.txt:1: .*cycle: r.txt -> r.txt"),
        ("r.txt", b"\x7fELF\x02\x01\x01\0\0\0\x03\x04\x05", r"r.txt: it is a binary file"),
        ("pyproject.toml", "[project]\nname = ml\n", r"pyproject.toml:2: not valid TOML"),
        ("pyproject.toml", '[project]\ndependencies = "tensorflow"\n', r"toml:2: .*must be a list"),
        ("pyproject.toml", '[tool.poetry.dependencies]\ntensorflow = "new"\n', r"toml:2: 'new' is not a"),
        ("uv.lock", 'version = 1\n[[package]]\nversion = "1"\n', r"uv.lock:2: this package has no name"),
        ("Pipfile.lock", '{\n"default": }', r"Pipfile.lock:2: not valid JSON"),
        ("setup.cfg", "[options]\ntensorflow\n", r"setup.cfg:2: not a valid setup.cfg"),
        ("environment.yml", "dependencies:\n  - pip\n - x: [\n", r"yml:3: not valid YAML"),
        ("environment.yml", BOMB + "dependencies: *a12\n", r"yml:\d+: with its aliases"),
        ("environment.yml", "dependencies: " + "[" * 60 + "]" * 60, r"nested too deeply"),
        ("report.md", "## tfdoctor: 1 error\n", r"it is a report in Markdown"),
        ("report.json", "", r"report.json:1: not valid JSON"),
        ("setup.py", "raise SystemExit\n", r"it is code"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_malformed_file_gets_its_name_line_and_cause(name, text, message):
    with pytest.raises(tfdoctor.DoctorError, match=message):
        judge(text, name)


def test_a_file_past_the_limit_is_refused():
    with open("uv.lock", "wb") as file:
        file.truncate(LARGEST_MB * 1024 * 1024 + 1)
    with pytest.raises(tfdoctor.DoctorError, match=f"larger than {LARGEST_MB} MB"):
        tfdoctor.check(files="uv.lock")


def test_no_password_is_shown():
    url = "https://me:hunter2hunter2@index.example"
    report = judge(f"--index-url {url}\ntensorflow @ {url}/tensorflow-2.20.0-cp311.whl\ntensorflow-metal\n")
    assert verdict(report) == CANNOT_LOAD
    assert "hunter2" not in report.render("json")
    with pytest.raises(tfdoctor.DoctorError, match="not a requirement") as refusal:
        judge(f"tensorflow==2.18 {'x' * 40} {url}\n")
    assert "hunter2" not in str(refusal.value)


def test_in_a_folder_only_the_files_that_a_mac_uses_speak():
    write("requirements-linux.txt", "tensorflow-cpu\n")
    write("requirements-cuda.txt", "-r gone.txt\n")
    write("requirements.in", "tensorflow\ntensorflow-metal\n")
    write("requirements.txt", sample("requirements.txt", GOOD))
    write("Pipfile", sample("Pipfile", BAD))
    write("Pipfile.lock", sample("Pipfile.lock", GOOD))
    write("mkdocs.yml", "site_name: [\n")
    report = tfdoctor.check(files=".")
    assert verdict(report) == {}
    assert report.subject.startswith("Pipfile.lock, requirements.txt, for")
    assert "Skipped requirements-cuda.txt and 1 like it" in report.subject
    assert verdict(tfdoctor.check(files="Pipfile")) == CANNOT_LOAD
    assert verdict(tfdoctor.check(files="Pipfile", with_siblings=True)) == {}
    write("requirements/mac.txt", "tensorflow\ntensorflow-metal\n")
    assert verdict(tfdoctor.check(files=".")) == CANNOT_LOAD


def test_a_project_with_none_of_the_stacks_is_skipped_and_not_scolded():
    for report in (judge('julia_version = "1.10"\n', "Manifest.toml"), judge("torch\nnumpy\n")):
        assert (report.findings, report.passed, bool(report.skipped)) == ((), (), True)
