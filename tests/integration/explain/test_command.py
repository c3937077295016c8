"""The command: its inputs, its refusals and what it lets through to a terminal."""

import gzip
import json
import random

import pytest

from tests.integration.rigs.environments import new_environment
from tests.support.doctor import tfdoctor
from tests.support.messages import NO_TENSORFLOW, PLUGIN, RENAMED, TWICE, XLA, not_found
from tfdoctor.api.explain import explain
from tfdoctor.records.errors import DoctorError


def test_a_file_gives_a_location_and_exit_status_1(tmp_path):
    (tmp_path / "train.log").write_text(f"Epoch 1\n{RENAMED}\n")
    result = tfdoctor("explain", "train.log", "--format", "json", cwd=tmp_path)
    assert result.status == 1
    assert result.finding("plugin-cannot-load")["location"] == {"file": "train.log", "line": 2}


def test_a_pipe_and_the_policy():
    assert tfdoctor("explain", input=XLA).status == 0
    assert tfdoctor("explain", "-", "--fail-on", "warning", input=XLA).status == 1
    ignoring = tfdoctor("explain", "--ignore", "plugin-loaded-twice", "--format", "json", input=TWICE)
    assert (ignoring.status, ignoring.report["ignored"][0]["id"]) == (0, "plugin-loaded-twice")


def test_an_id_prints_its_card():
    text = tfdoctor("explain", "internal-error")
    assert text.status == 0
    assert "What to do:" in text.stdout
    assert max(map(len, text.stdout.splitlines())) <= 80
    strict = tfdoctor("explain", "jax-too-new", "--format", "json", "--fail-on", "error")
    assert (strict.status, strict.ids()) == (1, ["jax-too-new"])


@pytest.mark.parametrize(
    ("argument", "content", "words"),
    [
        ("-", b" \n\n", "is empty"),
        ("-", random.Random(0).randbytes(5000), "binary"),
        ("-", gzip.compress(TWICE.encode()), "compressed"),
        ("gone.log", b"", "no file or check"),
        ("jax-to-new", b"", "did you mean jax-too-new"),
        (".", b"", "folder"),
    ],
    ids=["empty", "binary", "gzip", "missing", "misspelt", "folder"],
)
def test_bad_input_gets_one_line(argument, content, words):
    assert words in tfdoctor("explain", argument, input=content).refusal


@pytest.mark.parametrize("format", ["text", "json"])
def test_log_text_stays_text(format):
    hostile = "::error::x ##[group]y [bold]z[/bold] \x1b]0;title\x07\x1b[2J\x9b"
    secrets = "https://ada:hunter2hunter2@index.example/simple from-the-environment"
    log = f"{hostile} {secrets} {TWICE}"
    output = tfdoctor(
        "explain", "--format", format, input=log, env={"MY_TOKEN": "from-the-environment"}
    ).stdout
    assert "[bold]z[/bold]" in output
    assert [
        bad for bad in ("::error", "##[", "\x1b", "\x9b", "hunter2", "from-the-env") if bad in output
    ] == []


def test_an_unrecognised_error_is_scrubbed_too():
    all_clear = explain("OSError: no answer from https://ada:hunter2@index.example").all_clear
    assert "index.example" in all_clear
    assert "hunter2" not in all_clear


def notebook(*outputs):
    source = [f"# {TWICE}\n"]
    return json.dumps({"cells": [{"cell_type": "code", "source": source, "outputs": outputs}], "nbformat": 4})


def test_a_notebook_is_judged_by_its_outputs_only():
    name, _, value = NO_TENSORFLOW.partition(": ")
    error = {
        "output_type": "error",
        "ename": name,
        "evalue": value,
        "traceback": [f"\x1b[31m{name}\x1b[0m: {value}"],
    }
    report = explain(notebook({"output_type": "stream", "text": ["Epoch 1\n", XLA]}, error))
    assert [finding.id for finding in report.findings] == ["tensorflow-missing", "xla-unsupported"]
    assert report.findings[0].evidence["count"] == 1
    with pytest.raises(DoctorError, match="no saved outputs"):
        explain(notebook())


def crash_report(libraries, **more):
    images = [{"name": path.rpartition("/")[2], "path": path, "base": 4096} for path in libraries]
    frames = [{"imageIndex": index, "imageOffset": 8} for index in range(len(images))]
    body = {
        "procName": "Python",
        "exception": {"type": "EXC_CRASH", "signal": "SIGABRT"},
        "faultingThread": 1,
        "threads": [{"frames": []}, {"frames": frames}],
        "usedImages": images,
        **more,
    }
    return f"{json.dumps({'bug_type': '309'})}\n{json.dumps(body, indent=2)}"


def test_a_crash_report_names_the_library():
    report = explain(crash_report(["/usr/lib/system/libsystem_kernel.dylib", PLUGIN]))
    assert report.findings[0].title == "Python crashed in libmetal_plugin.dylib"
    assert report.plan.remove == ("tensorflow-metal",)


def test_a_crash_report_of_translated_code_or_of_another_framework():
    illegal = {"exception": {"type": "EXC_BAD_INSTRUCTION"}, "cpuType": "X86-64", "translated": True}
    assert [finding.id for finding in explain(crash_report([PLUGIN], **illegal)).findings] == ["intel-python"]
    assert explain(crash_report(["/x/libtorch_cpu.dylib"])).findings == ()


def test_an_environment_settles_the_cause(tmp_path):
    environment = new_environment(tmp_path / "env", "3.13")
    log = not_found("tensorflow-metal")
    assert explain(log).findings[0].id == "no-mac-wheel"
    report = explain(log, python=environment.root, platform="macos-arm64")
    assert [(finding.id, finding.severity) for finding in report.findings] == [
        ("python-unsupported", "error")
    ]
    assert (report.findings[0].evidence["line"], report.plan.python) == (log, "3.12")
