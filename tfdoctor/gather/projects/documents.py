"""Finds the lines of shell in a README, a script, a Dockerfile or a notebook, and whom each is meant for."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tfdoctor.gather.projects.source import Source, listed, strings, table
from tfdoctor.gather.projects.systems import System, is_for_others, system_of, system_tested

NO_COMMANDS = "it holds no pip, uv or conda command that installs anything"

# A prompt, with an environment's name or a host before it; a notebook's magic; or the mark of a list.
_PROMPT = re.compile(
    r"(?:\([\w./ -]{1,80}\)\s{0,9})?(?:(?:[\w.-]{1,40}@[^$%#]{1,120}[$%#]|[$%>\u276f\u279c]{1,3}|[-*+]"
    r"|\d{1,2}[.)]|(?:PS )?[A-Z]:\\[^>]{0,200}>)\s+|[!%$](?=[A-Za-z]{2,9}[\d.]{0,5}\s)|!)?"
)
_INSTALL = re.compile(
    r"(?i)\b(?:(?:pip[\d.]{0,5}|conda|mamba|micromamba)(?:[ \t]{1,9}-[\w-]{1,40}){0,5}"
    r"[ \t]+(?:install|create)|uv[ \t]+(?:add|pip[ \t]+sync|run[ \t]+--with))\b"
)
_FENCE = re.compile(r"(`{3,}|~{3,})[^`]*$|</?pre\b")
_RULE = re.compile(r"([=~^*+#\"-])\1{2,}")
_HEADING = re.compile(r"(#{1,6})\s|<h([1-6])")
# Lines that stand as headings: a bold line, a summary, a tab.
_LABEL = re.compile(r"(?:\*\*[^*]+\*\*|__[^_]+__):?$|(?:<details>)?<summary|=== \"|\.\. [\w-]*tab[\w-]*::")
_ASIDE = re.compile(r"(?i)troubleshoot|known (?:issues|problems)|\bfaq\b|change ?log")
_WARNS = re.compile(r"(?i)\b(?:do not|don.t|never|avoid|instead of|no longer|rather than|no need)\b[^.:;,]*$")
_FAILS = re.compile(
    r"(?i)\s*(?:fails|breaks|does not|doesn.t|won.t|will (?:not|fail)|is (?:not|broken|wrong))\b"
)
_LONGEST_PROSE = 5000

Numbered = tuple[int, str]


class ShellLine(NamedTuple):
    number: int
    text: str
    system: System = None
    block: int = 0  # lines of one block run in turn, where two blocks may be two ways to do the same


def is_document(name: str) -> bool:
    return name.endswith((".md", ".markdown", ".mdx", ".rst")) or name in ("readme", "readme.txt", "install")


def is_code(name: str) -> bool:
    return name.endswith((".sh", ".bash", ".zsh", ".command", ".ipynb")) or _names_image(name)


def _names_image(name: str) -> bool:
    return bool(re.search(r"(?:^|\.)(?:docker|container)file(?:$|[._-])", name)) and not is_document(name)


def is_image(source: Source) -> bool:
    name = os.path.basename(source.path).lower()
    first = next((line for line in source.lines if line.strip() and not line.startswith(("#", "ARG "))), "")
    return _names_image(name) or (
        not is_document(name) and bool(re.fullmatch(r"FROM (?:--\S+ )?\S+(?i: as \S+)?", first))
    )


def _is_notebook(source: Source) -> bool:
    looks_so = (
        source.text.lstrip().startswith("{") and '"cell_type"' in source.text and '"cells"' in source.text
    )
    return looks_so or source.path.lower().endswith(".ipynb")


def has_install(text: str) -> bool:
    return _INSTALL.search(text) is not None


def is_for_commands(source: Source, name: str) -> bool:
    """By its name, or by its first line."""
    if is_document(name):
        return has_install(source.text)
    is_script = source.text.startswith("#!") and not name.endswith((".txt", ".in", ".yml", ".yaml"))
    return is_code(name) or is_script or _is_notebook(source) or is_image(source)


def is_pasted_commands(source: Source, name: str) -> bool:
    """Not where pip itself would read the file, nor where a list of what is installed follows the command."""
    if re.search(r"requirements|constraints", name) or not has_install(source.text):
        return False
    if re.search(
        r"(?mi)^(?:# )?(?:package|name) +version\b|\b(?:pip3?|conda) (?:freeze|list) *\n+\w\S*[= ]+\d",
        source.text,
    ):
        return False
    lines = (line.strip() for line in source.lines if has_install(line))
    return any(
        not re.match(r"#|\[notice\]|WARNING:|DEPRECATION:|Note:|You should consider", line) for line in lines
    )


def shell_lines(source: Source) -> Iterable[ShellLine]:
    name, numbered = os.path.basename(source.path).lower(), list(enumerate(source.with_fences.split("\n"), 1))
    if _is_notebook(source):
        return _in_notebook(source)
    if is_image(source):
        return _in_dockerfile(numbered)
    if is_code(name) or source.text.startswith("#!"):
        return (ShellLine(number, text) for number, text in _joined(numbered))
    is_marked_up = is_document(name) or bool(re.search(r"(?m)^(?:```|~~~|##)", source.with_fences))
    return _Document(is_marked_up, name.endswith(".rst")).read(numbered)


def _joined(lines: Iterable[Numbered]) -> Iterator[Numbered]:
    """A backslash continues a line."""
    held: list[str] = []
    start = 0
    for number, line in lines:
        start, line = start if held else number, line.rstrip()
        is_comment = line.lstrip().startswith("#")
        if line.endswith("\\") and not is_comment:
            held.append(line[:-1])
        elif not (held and is_comment):
            yield start, " ".join([*held, line])
            held = []
    if held:
        yield start, " ".join(held)


def _without_prompt(text: str) -> str:
    prompt = _PROMPT.match(text)
    return text[prompt.end() :] if prompt else text


def _in_dockerfile(lines: list[Numbered]) -> Iterator[ShellLine]:
    for number, line in _joined(lines):
        text = re.sub(r"(?i)^\s*(?:(?:run|arg|env)\s+(?:--\S+\s+)*)?", "", line)
        if text.startswith("["):  # RUN ["pip", "install", ...]
            text = re.sub(r'",\s*"', '" "', text.strip("[]"))
        yield ShellLine(number, text)


def _in_notebook(source: Source) -> Iterator[ShellLine]:
    document = source.json()
    if not isinstance(table(document).get("cells"), list):
        source.refuse(None, "it is not a notebook: it has no cells")
    offset, number = 0, 1
    for cell in map(table, listed(document["cells"])):
        lines = "".join(strings(cell.get("source"))).splitlines() if cell.get("cell_type") == "code" else []
        is_shell = bool(lines) and lines[0].startswith(("%%bash", "%%sh", "%%script "))
        tested: System = None
        for index, line in _joined(enumerate(lines)):
            text = line.strip()
            if not is_shell and text.startswith(("if ", "elif ", "else:")):
                tested = ("other" if tested == "mac" else None) if text == "else:" else system_tested(text)
            elif is_shell or text.startswith(("!", "%", "pip ", "conda ")):
                if has_install(text) and offset >= 0:  # JSON keeps no positions
                    found = source.text.find(
                        json.dumps(lines[index].strip(), ensure_ascii=False)[1:-1], offset
                    )
                    number, offset = number + source.text.count("\n", offset, max(found, offset)), found
                text = re.sub(r"(?<!\$)\{(?!sys\.executable)", "${", text.lstrip("!%"))
                yield ShellLine(number, text, tested if line[:1].isspace() else None)


class _Document:
    """Markdown, reST or pasted text. Headings, comments and the sentence before say whom a block is for."""

    def __init__(self, is_marked_up: bool, is_rest: bool) -> None:
        self._is_marked_up, self._is_rest = is_marked_up, is_rest
        self._headings: list[tuple[int, System]] = []
        self._rules: list[str] = []  # reST ranks its headings by the order in which their rules first appear
        self._lead: System = None
        self._comment: System = None
        self._block = 0

    def read(self, lines: list[Numbered]) -> Iterator[ShellLine]:
        fence, previous = "", ""
        for number, line in _joined(lines):
            text = re.sub(r"^(?:> ?){1,5}(?=```|$)", "", line.strip())
            rule = None if fence or not previous else _RULE.fullmatch(text)
            mark = _FENCE.match(text)
            is_code = bool(fence) or line.startswith(("    ", "\t", "  " if self._is_rest else "\t"))
            if rule and (self._is_rest or rule[1] in "=-"):
                self._rules += [] if rule[1] in self._rules else [rule[1]]
                self._open(self._rules.index(rule[1]) + 1, previous)
            elif mark and (not fence or (mark[1] or "<").startswith(fence)):
                fence, self._comment = "" if fence else mark[1] or "<", None
                self._block += 1
            elif text.startswith("#") and (is_code or not self._is_marked_up):
                self._note(text)
            elif heading := _HEADING.match(text):
                self._open(int(heading[2] or len(heading[1])), text)
            elif not fence and _LABEL.match(text) and not has_install(text):
                self._open(9, text)
            elif fence or _is_command(_without_prompt(text)):
                remark = system_of(text.partition(" #")[2]) if " #" in text else None
                yield ShellLine(number, _without_prompt(text), remark or self._system, self._block)
            elif text and not text.startswith((".. code", ".. sourcecode", "::")):
                yield from self._prose(number, text[:_LONGEST_PROSE], is_continued=bool(previous))
            previous = "" if mark or rule or fence else text

    @property
    def _system(self) -> System:
        heading = next((system for _, system in reversed(self._headings) if system), None)
        # In a section for Macs, a sentence that names CUDA or Linux only compares.
        lead = None if heading == "mac" and self._lead != "intel" else self._lead
        return self._comment or lead or heading

    def _open(self, level: int, title: str) -> None:
        system = "other" if _ASIDE.search(title) else system_of(title)
        is_projects_name = level == 1 and not self._headings and not re.search(r"(?i)install|set ?up", title)
        if is_projects_name and system and len(title.split()) > 2:
            system = None if is_for_others(system) else "all"
        self._headings = [*(each for each in self._headings if each[0] < level), (level, system)]
        self._lead = self._comment = None
        self._block += 1

    def _note(self, comment: str) -> None:
        if not has_install(comment):
            self._comment = system_of(comment)
            self._block += bool(
                self._comment or re.search(r"(?i)^#\s*(?:or|alternativ\w+|option)\b", comment)
            )

    def _prose(self, number: int, text: str, is_continued: bool) -> Iterator[ShellLine]:
        """Only what is set as code counts in a sentence, and not where the sentence warns against it."""
        self._block += 1
        self._comment, self._lead = None, self._lead if is_continued else None
        parts = re.split(r"`+|</?code>", text)
        for index in range(0, len(parts), 2):
            before, code, after = (*parts[index : index + 3], "", "")[:3]
            *earlier, sentence = re.split(r"[.!?]\s+(?=\S)", before)
            self._lead = system_of(sentence) or (None if earlier else self._lead)
            if _is_command(code) and not _WARNS.search(before[-200:]) and not _FAILS.match(after):
                said_after = re.match(r"\s*\(?(?:on|for|if)\b[^.,;]*", after)
                yield ShellLine(
                    number, code, (said_after and system_of(said_after[0])) or self._system, self._block
                )


def _is_command(text: str) -> bool:
    """Outside a fence, where most lines are prose."""
    tool = r"(?i:pip[\d.]*|python[\d.]*\s+-m|py\s+-|uv|conda|mamba|micromamba|pyenv|virtualenv|brew)"
    others = r"sudo|arch|source|cd|export|if|elif|else|then|fi|case|esac|RUN"
    if not re.match(rf"(?:\S{{0,200}}/)?(?:{tool}|{others})(?:\s|\d|$)|[A-Z_]+=", text):
        return False
    words = set(text.partition(" #")[0].lower().split())
    is_sentence = not words.isdisjoint(
        ("is", "the", "and", "or", "to", "on", "you", "will", "fails", "does", "for")
    )
    return not is_sentence and "`" not in text
