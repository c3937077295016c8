"""A saved report is someone else's word. It may not choose what a printed command runs, installs or moves."""

from __future__ import annotations

import re
from collections.abc import Sequence

from packaging.utils import canonicalize_name

from tfdoctor.gather.policy import is_plain_range
from tfdoctor.knowledge.ranges import parse_requirement
from tfdoctor.records.facts import Facts
from tfdoctor.render.shell import short_path
from tfdoctor.stacks import MEMBERS, STACKS, judged_packages

_KNOWN = {*judged_packages(), *MEMBERS, *(name for stack in STACKS for name in stack.libraries_on_top)}
_KNOWN |= {"pip", "uv", "setuptools", "six", "wheel"}
_PROGRAMS = {"uv", "poetry", "conda", "mamba", "micromamba", "python3", "python", "tfdoctor"}
_PROGRAMS |= {"arch", "/usr/bin/arch", "chflags", "env", "perl", "source", "Set-Content"}
_BEFORE_PACKAGES = ("install", "uninstall", "add", "remove", "download", "create")
_BEFORE_A_PATH = ("--python", "-p", "-LiteralPath", "-arm64", "activate", "source", "use", "pin")
_BEFORE_A_NAME = (
    "--python-platform",
    "-c",
    "--group",
    "--optional",
    "--extra",
    "--extras",
    "--with",
    "--name",
)
_USUAL = re.compile(r"(?:\.[/\\])?\.?venv(?:-(?:new|old)\d*)?")
_HARMLESS = re.compile(r"zsh|3\.\d+|cpython-3\.\d+-macos-aarch64-none")
_INSIDE = re.compile(
    r"(?:-uv)?(?:/(?:bin|Scripts))?/(?:python(?:3(?:\.\d+)?)?(?:\.exe)?|uv|activate|Activate\.ps1)"
    r"|/[Ll]ib(?:/python3\.\d+)?/site-packages/tfdoctor_workaround\.pth|"
)
_STAND_INS = {
    "PATH_TO_ENV": "its environment",
    "PATH_TO_SPARE_ENV": "a free name beside its environment",
    "PATH_TO_PROJECT": "its project",
    "PATH_TO_PYTHON": "the Python in question",
    "PATH_TO_FILE": "the file in question",
}


def is_known(text: str) -> bool:
    """Whether it asks the index for a package that tfdoctor knows."""
    if not (requirement := parse_requirement(text)):
        return False
    name = canonicalize_name(requirement.name)
    is_plain = is_plain_range(str(requirement.specifier)) and not re.search(r"[/\\]", text)
    return name in _KNOWN and not requirement.url and is_plain


def _is_known_to_conda(word: str) -> bool:
    return bool(re.fullmatch(r"python=3\.\d+", word)) or is_known(word.removesuffix("-base"))


class Vetter:
    """Lets through only what it recognises, so that a new kind of command is held to the rule too."""

    def __init__(self, facts: Facts) -> None:
        self._shell, manager = facts.shell, facts.manager
        self._roots = {
            "PATH_TO_ENV": facts.interpreter.prefix,
            "PATH_TO_SPARE_ENV": manager.spare_prefix,
        }
        self._has_dropped = False

    def __call__(self, words: Sequence[str]) -> Sequence[str]:
        if words[0] == "mv":
            return self._move(*words[1:])
        vetted = [words[0] if words[0] in _PROGRAMS else self._path(words[0])]
        packages: list[bool] = []
        is_conda = words[0] in ("env", "conda", "mamba", "micromamba")
        for place, (before, word) in enumerate(zip(words, words[1:]), 1):
            if word.startswith("-") or before in _BEFORE_A_NAME or (words[0], before) == ("perl", "-e"):
                vetted.append(word)
            elif before in ("--project", "--directory"):
                vetted.append("PATH_TO_PROJECT")
            elif before in _BEFORE_A_PATH:
                vetted.append(word if _HARMLESS.fullmatch(word) else self._path(word))
            elif any(verb in words[:place] for verb in _BEFORE_PACKAGES):
                packages.append(_is_known_to_conda(word) if is_conda else is_known(word))
                vetted += [word] * packages[-1]
            else:
                is_path = re.search(r"[/\\]", word) or word in self._roots.values()
                vetted.append(self._path(word) if is_path and before != "-Value" else word)
        self._has_dropped |= not all(packages)
        if packages and not any(packages):
            return "echo", "Left out: a command for packages that tfdoctor does not know."
        return vetted

    def _move(self, source: str, target: str) -> Sequence[str]:
        if source == short_path(self._shell, self._roots["PATH_TO_ENV"]):
            is_usual = source == ".venv" and re.fullmatch(r"\.venv-old\d*", target)
            return ("mv", source, target) if is_usual else ("mv", "PATH_TO_ENV", "PATH_TO_SPARE_ENV")
        return "mv", "PATH_TO_FILE", "PATH_TO_FILE.off"

    def _path(self, word: str) -> str:
        """A usual name in the current folder stays. Any other place gets a word that stands for it."""
        for stand_in, root in self._roots.items():
            short = short_path(self._shell, root)
            for spelling in filter(None, (short, root)):
                rest = word[len(spelling) :]
                if word.startswith(spelling) and _INSIDE.fullmatch(rest.replace("\\", "/")):
                    return (spelling if _USUAL.fullmatch(spelling) else stand_in) + rest
        if word.endswith(".pth"):
            return "PATH_TO_FILE"
        if word.endswith("pyproject.toml"):
            return word if word == "./pyproject.toml" else "PATH_TO_PROJECT/pyproject.toml"
        return "PATH_TO_PYTHON"

    def note(self, commands: str) -> str:
        used = [f"{word} stands for {meaning}" for word, meaning in _STAND_INS.items() if word in commands]
        used += ["packages that tfdoctor does not know are left out"] * self._has_dropped
        if not used:
            return ""
        return f"In the commands, {', and '.join(used)}: `tfdoctor check` on that machine gives them whole."
