"""Splits lines of shell into commands, filling in plain variables and following tests of the system."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tfdoctor.gather.projects.collector import Collector
from tfdoctor.gather.projects.documents import ShellLine, has_install
from tfdoctor.gather.projects.limits import DEEPEST, LONGEST_CODE, LONGEST_RANGE, LONGEST_REQUIREMENT
from tfdoctor.gather.projects.systems import System, is_for_others, system_of, system_tested

_MATTERS = re.compile(
    r"(?i)pip|conda|mamba|\buv\b|venv|virtualenv|pyenv|python@|\binstall\b|\b(?:if|elif|else|fi|case|esac)\b"
    r"|^\s*(?:export\s+|local\s+|readonly\s+)?\w+="
)
_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)(?::?[-=]([^{}]{0,200}))?\})")
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)")
_PATTERN = re.compile(r"""\s*([\w*|"' .-]{1,80})\)""")
_REDIRECTION = re.compile(r"\d?>|<(?:<|$)")  # but not a <placeholder>
_BEFORE_COMMAND = {
    "sudo",
    "env",
    "time",
    "exec",
    "then",
    "do",
    "{",
    "!",
    "export",
    "local",
    "readonly",
    "arch",
    "RUN",
}


class Command(NamedTuple):
    words: list[str]
    line: int
    system: System
    block: tuple[int, int]


class _Branch(NamedTuple):
    system: System
    number: int
    is_case: bool = False
    is_after_mac: bool = False  # a Mac has taken an earlier branch


class Shell:
    def __init__(self, collector: Collector) -> None:
        self._collector = collector
        self._variables: dict[str, str] = {}
        self._branches: list[_Branch] = []
        self._count = self._size = self._block = 0

    def commands(self, lines: Iterable[ShellLine]) -> Iterator[Command]:
        for line in lines:
            text = line.text
            if line.block != self._block:
                self._block, self._branches = line.block, []
            if self._branches and self._branches[-1].is_case and (pattern := _PATTERN.match(text)):
                self._next_branch(system_of(pattern[1]))
                text = text[pattern.end() :]
            if text.lstrip().startswith("#") or not _MATTERS.search(text):
                continue
            for words, is_guard in self._split(text, line.number):
                guard = self._follow(words, is_guard, line)
                if guard:
                    line = line._replace(system=guard)
                elif words := self._without_prefix(words, line):
                    branch = self._branches[-1].number if self._branches else 0
                    yield Command(words, line.number, self._system(line), (line.block, branch))

    def _system(self, line: ShellLine) -> System:
        systems = [each for each in (line.system, *(branch.system for branch in self._branches)) if each]
        return next(filter(is_for_others, systems), systems[-1] if systems else None)

    def _split(self, text: str, number: int) -> Iterator[tuple[list[str], bool]]:
        """Each command's words, and whether the next runs only if it succeeds."""
        if len(text) <= LONGEST_REQUIREMENT:
            text = _VARIABLE.sub(self._value, re.sub(r"\$\([^()]{0,200}\)", "$?", text))
        if len(text) > LONGEST_REQUIREMENT:
            if has_install(text):
                self._collector.skip("the command", number, "it is too long")
            return
        self._size += len(text)
        if self._size > LONGEST_CODE:
            self._collector.source.refuse(number, f"its commands run to over {LONGEST_CODE:,} characters")
        # shlex would also take the # of a URL's #egg= for a comment.
        lexer = shlex.shlex(re.sub(r"\s#\s.*|\s#[^'\"]*$", "", text), posix=True, punctuation_chars=";&|()")
        lexer.whitespace_split, lexer.commenters = True, ""
        try:
            tokens = list(lexer)
        except ValueError:
            if has_install(text):
                self._collector.skip("the command", number, "its quotes are not closed")
            return
        words: list[str] = []
        for token in [*tokens, ";"]:
            is_in_test = words[:1] in (["if"], ["elif"]) and token != ";"
            if token.strip(";&|()") or not token or is_in_test:
                words.append(token)
            elif words:
                yield words, token == "&&"
                words = []

    def _value(self, variable: re.Match[str]) -> str:
        return self._variables.get(variable[1] or variable[2], variable[3] or variable[0])

    def _follow(self, words: list[str], is_guard: bool, line: ShellLine) -> System:
        """Keeps track of the branches. Returns the system that a test before && lets through."""
        keyword, tested = words[0], system_tested(" ".join(words))
        if keyword in ("if", "case"):
            if len(self._branches) >= DEEPEST:
                self._collector.source.refuse(line.number, "it is nested too deeply")
            self._count += 1
            self._branches.append(
                _Branch(tested if keyword == "if" else None, self._count, keyword == "case")
            )
        elif keyword in ("elif", "else") and self._branches:
            self._next_branch(tested if keyword == "elif" else None)
        elif keyword in ("fi", "esac") and self._branches:
            self._branches.pop()
        return tested if is_guard and keyword in ("[", "[[", "test") else None

    def _next_branch(self, system: System) -> None:
        last = self._branches.pop()
        is_after_mac = last.is_after_mac or last.system in ("mac", "all")
        self._count += 1
        system = "other" if is_after_mac and system != "mac" else system
        self._branches.append(_Branch(system, self._count, last.is_case, is_after_mac))

    def _without_prefix(self, words: list[str], line: ShellLine) -> list[str]:
        """From the program's name to the first redirection."""
        for index, word in enumerate(words):
            if assignment := _ASSIGNMENT.fullmatch(word):
                if not is_for_others(self._system(line)) and len(assignment[2]) <= LONGEST_RANGE:
                    self._variables[assignment[1]] = assignment[2]
            elif word not in (*_BEFORE_COMMAND, "if", "elif", "else") and not word.startswith("-"):
                ends = (at for at, each in enumerate(words) if at > index and _REDIRECTION.match(each))
                return words[index : next(ends, None)]
        return []
