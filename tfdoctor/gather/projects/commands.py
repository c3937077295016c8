"""What a Mac is left with after a file's pip, uv and conda commands."""

from __future__ import annotations

import os
import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from packaging.utils import canonicalize_name

from tfdoctor.diagnose.setups.selection import holds, linux
from tfdoctor.gather.projects import documents
from tfdoctor.gather.projects.collector import NAME, Collector
from tfdoctor.gather.projects.limits import MOST_ENTRIES
from tfdoctor.gather.projects.requirements import RequirementsReader
from tfdoctor.gather.projects.shell import Command, Shell
from tfdoctor.gather.projects.source import Source
from tfdoctor.gather.projects.systems import is_for_others
from tfdoctor.records.project import Manifest
from tfdoctor.stacks import PLUGINS, STACKS

_FRAMEWORKS = {name for stack in STACKS for name in stack.resolver.FRAMEWORKS}
_MAC_ONLY = (*PLUGINS, *(name for stack in STACKS for name in stack.mac_only))
_CONDAS = ("conda", "mamba", "micromamba")
_PYTHON = re.compile(r"(?i)(?:.*/)?(?:c?python[@=-]{0,2}|pip|-)?([23]\.\d{1,2})(?:\.[\d*]+)?")
_OTHER_HARDWARE = re.compile(r"(?i)cuda|cudnn|rocm|\[tpu|directml|tensorflow[-_](?:gpu|cpu|intel)")
# The options that take the next word as their value.
_VALUED = re.compile(
    r"-[rcCifetpnP]|--(?:requirements?|constraints?|overrides?|editable|file|channel|name|prefix|target|root|src"
    r"|(?:extra-|default-)?index(?:-url|-strategy)?|find-links|trusted-host|no-binary|only-binary|platform|abi"
    r"|python(?:-version|-platform)?|implementation|upgrade-(?:strategy|package)|config-settings?|cache-dir|proxy"
    r"|(?:default-)?timeout|retries|log|cert|progress-bar|use-(?:feature|deprecated)|group|extra|optional|marker"
    r"|prerelease|resolution|exclude-newer|solver|with|with-requirements|root-user-action)"
)

Options = list[tuple[str, str]]


@dataclass(eq=False)
class _Step:
    command: Command
    environment: int
    collector: Collector
    upgrades: bool = False

    @property
    def rank(self) -> int:
        """Higher for the one that is more surely meant for a Mac."""
        if self.command.system == "mac" or any(entry.name in _MAC_ONLY for entry in self.collector.entries):
            return 2
        is_choice = self.command.block != (0, 0)  # the top level of a script all runs
        return 0 if is_choice and _OTHER_HARDWARE.search(" ".join(self.command.words)) else 1

    @property
    def way(self) -> tuple[object, ...]:
        return self.environment, self.command.block, self.command.system, self.rank > 0

    @property
    def frameworks(self) -> set[str]:
        """With tensorflow-macos as tensorflow, since either will do."""
        entries = (entry for entry in self.collector.entries if entry.role == "install")
        return {entry.name.partition("-")[0] for entry in entries if entry.name in _FRAMEWORKS}


def read_commands(source: Source, agreed: Collection[str]) -> Manifest:
    collector, is_image = Collector(source, "command", agreed), documents.is_image(source)
    session = _Session(source, agreed)
    others: list[Command] = []
    for command in Shell(collector).commands(documents.shell_lines(source)):
        if is_image or not is_for_others(command.system):
            session.run(command)
        elif documents.has_install(" ".join(command.words)):
            others.append(command)
    if is_image:
        return _image(collector, session.steps)
    steps = _one_way(collector, session.steps)
    for step in steps:
        _apply(collector, step)
    if not session.has_installed and not collector.unread:
        why = "its install commands are not meant for Macs" if others else documents.NO_COMMANDS
        return collector.manifest(passed_over=why)
    if not any(step.frameworks for step in steps):
        for command in (each for each in others if re.search(r"(?i)tensorflow|jax", " ".join(each.words))):
            collector.skip("the command", command.line, "it is not meant for Macs")
    # Nobody runs on Linux a command that names the plugin, so it needs no marker.
    is_for_macs = any(step.rank == 2 and not step.collector.includes for step in steps)
    return collector.manifest(platforms=("sys_platform == 'darwin'",) if is_for_macs else ())


def _image(collector: Collector, steps: list[_Step]) -> Manifest:
    """All that can be wrong for a Mac is to expect its packages there."""
    entries = (entry for step in steps for entry in step.collector.entries if entry.role == "install")
    misplaced = [e for e in entries if e.name in _MAC_ONLY and holds(e.marker, linux("3.11"))]
    if not misplaced:
        return collector.manifest(passed_over="an image is Linux, even on a Mac")
    first = min(misplaced, key=lambda entry: _MAC_ONLY.index(entry.name))
    collector.entries = [replace(first, marker="", ranges=("",), origin="direct")]
    return collector.manifest(is_image=True, markers_known=False)


def _one_way(collector: Collector, steps: list[_Step]) -> list[_Step]:
    """Where a file gives several ways to install a framework, the first of those that are most for Macs."""
    ranks: dict[object, int] = {}
    for step in steps:
        ranks[step.way] = max(step.rank, ranks.get(step.way, 0))
    chosen: dict[str, _Step] = {}
    for step in sorted(steps, key=lambda step: -ranks[step.way]):
        for name in step.frameworks:
            chosen.setdefault(name, step)
    environment = next((step.environment for step in [*chosen.values(), *reversed(steps)]), 0)
    rivals = {step.way for step in steps if any(chosen[name].way != step.way for name in step.frameworks)}
    rivals -= {step.way for step in chosen.values()}
    best = max((ranks[step.way] for step in chosen.values()), default=0)
    kept = []
    for step in steps:
        is_rival = step.way in rivals and (step.frameworks or step.rank == 2)
        if step.environment == environment and not is_rival and (step.rank or not best):
            kept.append(step)
        elif step.frameworks and (ranks[step.way] == best or step in chosen.values()):
            collector.skip(
                "another way to install", step.command.line, "to judge it, paste it into `check -`"
            )
        elif step.environment == environment and not step.frameworks and not is_rival:
            collector.skip("the command", step.command.line, "it is for other hardware")
    return kept


def _apply(collector: Collector, step: _Step) -> None:
    """A later command replaces a package if it gives a range or upgrades, and else leaves it as it is."""
    new = step.collector.entries
    moved = {
        e.name for e in new if e.role == "install" and not e.marker and (step.upgrades or e.ranges != ("",))
    }
    collector.entries = [entry for entry in collector.entries if entry.name not in moved]
    collector.absorb(step.collector)


class _Session:
    def __init__(self, source: Source, agreed: Collection[str]) -> None:
        self._source, self._agreed = source, agreed
        self.steps: list[_Step] = []
        self.has_installed = False
        self._environment = self._count = 0
        self._python: tuple[str, int] | None = None

    def run(self, command: Command) -> None:
        program, words = os.path.basename(command.words[0]).lower(), command.words[1:]
        python = program
        if "-m" in words[:3]:  # python -m pip, or whatever variable stands for that Python
            at = words.index("-m")
            python = words[0] if program == "py" else program
            program, words = "".join(words[at + 1 : at + 2]).lower(), words[at + 2 :]
        program = "pip" if re.fullmatch(r"pip[\d.]*|\$\{?pip\w*\}?", program) else program
        names, options = _parted(words)
        if program == "uv" and names[:1] == ["pip"]:
            program, names = "pip", names[1:]
        action, names = "".join(names[:1]).lower(), names[1:]
        given = [
            value for key, value in options if key == "--python" or (key == "-p" and program not in _CONDAS)
        ]
        step = _Step(command, self._environment, Collector(self._source, "command", self._agreed))
        step.upgrades = any(key in ("-U", "--upgrade", "--force-reinstall") for key, _ in options)
        if program in ("venv", "virtualenv") or (program, action) in (("uv", "venv"), ("uv", "init")):
            self._start(step)
            self._name_python(step, [*given, python], is_inherited=True)
        elif program in ("pyenv", "brew") or (program, action) == ("uv", "python"):
            self._name_python(step, [name for name in names if program != "brew" or "python" in name])
        elif action in ("uninstall", "remove") and program in ("pip", "uv", *_CONDAS):
            self._remove(set(map(canonicalize_name, names)))
        elif program in _CONDAS and action in ("create", "install"):
            if action == "create":
                self._start(step)
            self._install(step, names, options, is_conda=True)
        elif program in _CONDAS and action == "env" and names[:1] in (["create"], ["update"]):
            self.has_installed = True
            step.collector.skip("the environment file", command.line, "give that file to `tfdoctor check`")
        elif (program, action) in (("pip", "install"), ("uv", "add"), ("uv", "run"), ("pip", "sync")):
            self._name_python(step, [*given, python])
            options += [("-r", name) for name in names if action == "sync"]
            names = (
                [value for key, value in options if key == "--with"] if action in ("run", "sync") else names
            )
            self._install(step, names, options, is_conda=False)
        found = step.collector
        if found.entries or found.unread or found.caps_others:
            self.steps.append(step)
            self._count += len(found.entries) or 1
            if self._count > MOST_ENTRIES:
                self._source.refuse(
                    command.line, f"its commands install packages over {MOST_ENTRIES:,} times"
                )

    def _start(self, step: _Step) -> None:
        step.environment = self._environment = self._environment + 1

    def _name_python(self, step: _Step, words: list[str], is_inherited: bool = False) -> None:
        version = next(filter(None, map(_PYTHON.fullmatch, words)), None)
        if version:
            self._python = version[1], step.command.line
        if self._python and (version or is_inherited):
            step.collector.add_python(*self._python)

    def _remove(self, names: Collection[str]) -> None:
        for step in self.steps:
            if step.environment == self._environment:
                step.collector.entries = [
                    entry for entry in step.collector.entries if entry.name not in names
                ]

    def _install(self, step: _Step, names: list[str], options: Options, is_conda: bool) -> None:
        collector, line = step.collector, step.command.line
        self.has_installed = True
        for key, value in options:
            if key in ("-e", "--editable"):
                names = [*names, value]
            elif key == "--file":
                collector.skip("conda's list of packages", line, "give that file to `tfdoctor check`")
            elif not is_conda and re.fullmatch(r"-[rc]|--(?:with-)?(?:requirement|constraint)s?", key):
                self._include(
                    collector, value, line, "constraint" if key.lstrip("-")[0] == "c" else "install"
                )
        for text in names:
            name = re.match(rf"(?:\S*::)?({NAME})", text)
            if re.search(r"[${]|<[A-Za-z]|=\d[\d.]*\.[xX]\b", text) and "/" not in text:
                collector.add_unsettled(re.sub(r"\.[xX]\b", ".$", text), line)
            elif re.fullmatch(r"\.{1,2}/?(?:\[.*\])?", text):
                collector.skip("the project's own requirements", line, "give its folder to `tfdoctor check`")
            elif name and not collector.wants(canonicalize_name(name[1])) and not re.search(r"/|\.whl", text):
                collector.pass_over(text[name.end() :])
            elif is_conda and name:
                collector.add_conda(text, line)
            elif name or "/" in text:
                collector.add_requirement(text, lambda: line)

    def _include(self, collector: Collector, name: str, line: int, role: str) -> None:
        # A command may run in another folder, so a missing file is no mistake.
        if os.path.isfile(self._source.beside(name)):
            RequirementsReader(collector).include(self._source, name, line, role=role)
        else:
            collector.skip("the include", line, "it is not on this disk")


def _parted(words: list[str]) -> tuple[list[str], Options]:
    names, options = [], []
    rest = iter(words)
    for word in rest:
        key, _, value = word.partition("=")
        if not word.startswith("-"):
            names.append(word)
        elif re.fullmatch(r"-[qUvy]+[re]?", word):  # several in one
            options += [(f"-{letter}", next(rest, "") if letter in "re" else "") for letter in word[1:]]
        elif re.fullmatch(r"-[rc]\S+\.\w+", word):
            options.append((word[:2], word[2:]))
        else:
            options.append((key, next(rest, "") if _VALUED.fullmatch(word) else value))
    return names, options
