"""Completion, as the real shells load it."""

import os
import subprocess
import sys

import pytest

from tests.integration.rigs.needs import need_program
from tests.support.doctor import variables

BIN = os.path.dirname(sys.executable)


def in_shell(shell, script):
    need_program(shell, "to try its completions")
    env = variables(PATH=f"{BIN}{os.pathsep}{os.environ['PATH']}")
    return subprocess.run([shell, "-c", script], env=env, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("pr", ["probe"]),
        ("check --form", ["--format"]),
        ("check --format j", ["json", "junit"]),
        ("check --ignore plugin-c", ["plugin-cannot-load"]),
        ("explain needs-", ["needs-tf-keras"]),
    ],
)
def test_bash(typed, offered):
    script = f"""
        eval "$(tfdoctor --show-completion)"
        COMP_WORDS=(tfdoctor {typed}); COMP_CWORD={len(typed.split())}
        _tfdoctor_completion tfdoctor; echo "${{COMPREPLY[@]}}"
    """
    assert in_shell("bash", script).split() == offered


def test_zsh():
    script = """
        compdef() { completer=$1 }; _arguments() { print -r -- "$@" }
        eval "$(tfdoctor --show-completion; true)"
        words=(tfdoctor check --ignore plugin-c); CURRENT=4
        $completer
    """
    assert "plugin-cannot-load" in in_shell("zsh", script)
