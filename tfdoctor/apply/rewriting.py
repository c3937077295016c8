"""Makes an edit in a project file's own text. Its comments, layout, encoding and line endings stay."""

from __future__ import annotations

import codecs
import difflib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomlkit
import yaml
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from tomlkit.exceptions import TOMLKitError

from tfdoctor.gather.projects.collector import name_pattern
from tfdoctor.gather.projects.scripts import header_of
from tfdoctor.gather.projects.source import Keys, Source
from tfdoctor.gather.secrets import scrub
from tfdoctor.knowledge.ranges import parse_requirement
from tfdoctor.plan.edits.syntax import written
from tfdoctor.records.edits import Edit, Line
from tfdoctor.records.project import Entry

Replacements = Mapping[Entry, Sequence[Line]]
_TOML = {"pyproject", "poetry", "pipfile", "pixi"}
_LINES = {"requirements", "setup.cfg", "conda"}
EDITABLE = {*_TOML, *_LINES, "header"}
_LARGEST = 2**20  # bytes. Keeping the layout takes hundreds of times a file's size in memory.
_COMMENT = re.compile(r"(?<=\S)\s+#.*")
_OF_A_REQUIREMENT = ("version", "markers", "extras", "platform", "python", "sys_platform", "platform_machine")


class NotEditable(Exception):
    """The file says it in a way that only a person can change."""


def _encoding(content: bytes) -> str:
    """One that keeps a byte order mark as a character, so that it is written back as it was."""
    marks = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
    return next(
        (name for mark, name in marks.items() if content.startswith(mark)), json.detect_encoding(content)
    )


def _text(content: bytes) -> str:
    text = content.decode(_encoding(content), "surrogateescape")
    return re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))


def _as_saved(text: str, before: bytes) -> bytes:
    old = before.decode(_encoding(before), "surrogateescape")
    ending = re.search(r"\r\n?|\n", old)
    text = "\ufeff" * old.startswith("\ufeff") + text.replace("\n", ending[0] if ending else "\n")
    return text.encode(_encoding(before), "surrogateescape")


def diff_of(path: str, before: bytes, after: bytes, context: int = 0) -> str:
    sides = (_text(each).encode("utf-8", "replace").decode().splitlines() for each in (before, after))
    return scrub(
        "\n".join(difflib.unified_diff(next(sides), next(sides), path, path, n=context, lineterm=""))
    )


def edited_files(edit: Edit) -> dict[str, bytes]:
    """Each file's new content. Nothing is written."""
    home = edit.beside.file if edit.beside else edit.file
    others = [entry.file for entry in (*edit.replaced, *(edit.python[:1] if edit.python else ()))]
    files = {}
    try:
        for path in dict.fromkeys([home, *others]):
            before = Path(path).read_bytes()
            if len(before) > _LARGEST:
                raise NotEditable
            files[path] = _as_saved(_edited(_text(before), path, edit, path == home), before)
    except (OSError, UnicodeError, LookupError, RecursionError, TOMLKitError, yaml.YAMLError) as error:
        raise NotEditable from error
    return files


def _edited(text: str, path: str, edit: Edit, is_home: bool) -> str:
    replaced: Replacements = {entry: lines for entry, lines in edit.replaced.items() if entry.file == path}
    added: Sequence[Line] = edit.added if is_home else ()
    if edit.python and (python := edit.python[0]).file == path:
        rows = text.split("\n")
        number = _index(python)
        if len(re.findall(r"[\[{]", rows[number])) or "python" not in rows[number].lower():
            raise NotEditable
        rows[number] = _indent(rows[number]) + edit.python[1] + _comment(rows[number])
        text = "\n".join(rows)
    syntaxes = {entry.syntax for entry in replaced} | ({edit.syntax} if added else set())
    if not syntaxes:
        return text
    if syntaxes == {"header"}:
        return _edited_header(text, replaced, added, edit)
    if syntaxes <= _TOML:
        return _Toml(text).edited(replaced, added, edit)
    if syntaxes == {"conda"}:
        # The successors of conda's own packages are pip's.
        added = [*(line for e, lines in replaced.items() if e.origin == "conda" for line in lines), *added]
        replaced = {entry: () if entry.origin == "conda" else lines for entry, lines in replaced.items()}
        text, replaced, added = _edited_in_brackets(text, replaced, added)
    if syntaxes <= _LINES:
        return _edited_lines(text, replaced, added, edit.beside, syntaxes.pop())
    raise NotEditable


def _edited_header(text: str, replaced: Replacements, added: Sequence[Line], edit: Edit) -> str:
    """Past the `#` of each line, a script's header is a pyproject.toml."""
    rows, header = text.split("\n"), header_of(Source("", text))
    start = next(
        number for number, row in enumerate(rows, 1) if row.lower().split() == ["#", "///", "script"]
    )
    edit = replace(edit, syntax="pyproject", beside=edit.beside and replace(edit.beside, syntax="pyproject"))
    entries = {replace(entry, syntax="pyproject"): lines for entry, lines in replaced.items()}
    new = _Toml(header.text).edited(entries, added, edit).split("\n")[start:]
    rows[start : len(header.lines)] = [f"#{' ' * bool(row[:1].strip())}{row}" for row in new]
    return "\n".join(rows)


def _index(entry: Entry) -> int:
    if entry.line is None:
        raise NotEditable
    return entry.line - 1


def _indent(row: str) -> str:
    return row[: len(row) - len(row.lstrip())]


def _comment(row: str) -> str:
    found = _COMMENT.search(row)
    return found[0] if found else ""


def _edited_lines(
    text: str, replaced: Replacements, added: Sequence[Line], beside: Entry | None, syntax: str
) -> str:
    old = text.split("\n")
    rows = [[row] for row in old]
    for entry, lines in replaced.items():
        first, last = _extent(old, entry)
        new = [line.standard for line in lines]
        lead, indent = _leads(old[first], syntax)
        comment = _comment(old[last])
        for number in range(first, last + 1):
            rows[number] = []
        rows[first] = [*lead, *(indent + each + comment * (not place) for place, each in enumerate(new))]
        rows[first] += [_indent(old[first]) + comment.strip()] if comment and not new else []
    if added and syntax == "conda":
        _add_for_pip(old, rows, added)
    elif added and beside:
        first, last = _extent(old, beside)
        lead, indent = _leads(old[first], syntax)
        if lead and beside not in replaced:
            rows[first] = [*lead, indent + old[first].partition("=")[2].strip()]
        rows[last] += [indent + line.standard for line in added]
    elif added and syntax == "requirements":
        rows.insert(len(rows) - (old[-1] == ""), [line.standard for line in added])
    elif added:
        raise NotEditable
    return "\n".join(row for each in rows for row in each)


def _extent(rows: Sequence[str], entry: Entry) -> tuple[int, int]:
    first = last = _index(entry)
    while rows[last].rstrip().endswith("\\") and last + 1 < len(rows):
        last += 1
    return first, last


def _leads(row: str, syntax: str) -> tuple[list[str], str]:
    """What must stay of a requirement's row as a row of its own, and what goes before each requirement."""
    if syntax == "conda":
        if not (item := re.match(r"\s*-\s+(?![\w\s]+:\s|\[)", row)):
            raise NotEditable
        return [], item[0]
    if syntax == "setup.cfg" and not _indent(row):
        if ";" in row:  # on the key's own line, that separates requirements
            raise NotEditable
        return [row.partition("=")[0] + "="], "    "
    return [], _indent(row)


def _conda_lists(text: str) -> list[Any]:
    """The nodes of an environment.yml's `dependencies:`, and then of its `pip:` if it has one."""
    document: Any = yaml.compose(text)
    packages = {key.value.lower(): value for key, value in document.value}["dependencies"]
    pairs = (pair for item in packages.value if isinstance(item, yaml.MappingNode) for pair in item.value)
    return [packages, *(value for key, value in pairs if key.value.lower() == "pip")][:2]


def _new_pip_block(packages: Any) -> list[str]:
    has_pip = any(re.match(r"pip\b(?!-)", str(item.value)) for item in packages.value)
    return ["pip:"] if has_pip else ["pip", "pip:"]


def _edited_in_brackets(
    text: str, replaced: Replacements, added: Sequence[Line]
) -> tuple[str, Replacements, Sequence[Line]]:
    """Edits the lists that are written as `[a, b]`, and returns what is left to do. No line moves."""
    if not re.search(r"(?i)(?:pip|dependencies)\W*\[", text):
        return text, replaced, added
    lists, left = _conda_lists(text), dict(replaced)
    spans: list[tuple[int, int, str]] = []
    for node in (each for each in lists if each.flow_style):
        for item in (each for each in node.value if isinstance(each, yaml.ScalarNode)):
            here = (e for e in left if e.line == item.start_mark.line + 1)
            here = (e for e in here if (e.origin == "conda") == (node is lists[0]))
            if entry := next((e for e in here if _is_written_as(e, item.value)), None):
                end, new = item.end_mark.index, _in_brackets(left.pop(entry))
                comma = None if new else re.match(r"[ ]*,[ ]*", text[end:])
                spans.append((item.start_mark.index, end + (comma.end() if comma else 0), new))
    if added and lists[-1].flow_style:
        new = _in_brackets(added)
        new = new if lists[1:] else f"{', '.join(_new_pip_block(lists[0]))} [{new}]"
        items = lists[-1].value
        # Before the last item, where no comma or comment is in the way.
        at = items[-1].start_mark.index if items else lists[-1].start_mark.index + 1
        spans, added = [*spans, (at, at, f"{new}, " if items else new)], ()
    for start, end, new in sorted(spans, reverse=True):
        text = text[:start] + new + text[end:]
    return text, left, added


def _in_brackets(lines: Sequence[Line]) -> str:
    return ", ".join(_string(line).as_string() for line in lines)


def _add_for_pip(old: Sequence[str], rows: list[list[str]], added: Sequence[Line]) -> None:
    """Into the `pip:` block of an environment.yml, which is made if there is none."""
    lists = _conda_lists("\n".join(old))
    last = lists[-1].value[-1]
    indent = _leads(old[last.start_mark.line], "conda")[1]
    if not lists[1:]:
        rows[last.start_mark.line] += [indent + each for each in _new_pip_block(lists[0])]
        indent = f"    {indent}"
    rows[last.start_mark.line] += [indent + line.standard for line in added]


class _Toml:
    def __init__(self, text: str) -> None:
        self._source, self._document = Source("", text), tomlkit.parse(text)

    def edited(self, replaced: Replacements, added: Sequence[Line], edit: Edit) -> str:
        # Every place is found first, since an entry knows only its line in the old text.
        places = {entry: self._place(entry) for entry in (*replaced, *filter(None, [edit.beside]))}
        if added and not edit.beside:
            raise NotEditable
        if edit.beside and (added or edit.syntax == "pixi"):
            keys, item = places[edit.beside]
            if edit.syntax == "pixi":
                added = [*(line for lines in replaced.values() for line in lines), *added]
                self._set(self._pixi_table(keys, edit.target), added, edit.syntax)
            elif edit.syntax == "pyproject":
                array = self._at(keys)
                for line in reversed(added):
                    array.insert(list(array).index(item) + 1, _string(line))
            else:
                self._set(keys, added, edit.syntax)
        for entry, lines in replaced.items():
            keys, item = places[entry]
            if entry.syntax == "pyproject":
                _replace_item(self._at(keys), item, lines)
                continue
            if entry.syntax == "pixi":
                is_set = keys == self._pixi_table(keys, edit.target) and any(
                    each.name == entry.name for each in added
                )
            elif is_set := bool(lines):
                self._set(keys, lines, entry.syntax)
            if not is_set:
                self._at(keys).pop(item, None)
        return tomlkit.dumps(self._document)

    def _at(self, keys: Keys) -> Any:
        value: Any = self._document
        for place, key in enumerate(keys, 1):
            if key not in value:
                value[key] = tomlkit.table(is_super_table=place < len(keys))
            value = value[key]
        return value

    def _place(self, entry: Entry) -> tuple[Keys, str]:
        """The array and the item, or the table and the key."""
        found = []
        for keys, value in _walk(self._document, ()):
            if entry.syntax == "pyproject" and isinstance(value, list):
                found += [(keys, keys, str(each)) for each in value if _is_written_as(entry, each)]
            elif entry.syntax != "pyproject" and canonicalize_name(keys[-1]) == entry.name:
                found.append((keys, keys[:-1], keys[-1]))
        lines = ((self._source.line_of_key(*path) or 0, keys, item) for path, keys, item in found)
        before = [each for each in lines if each[0] <= _index(entry) + 1]
        if not before:
            raise NotEditable
        return max(before, key=lambda each: each[0])[1:]

    def _pixi_table(self, keys: Keys, target: str) -> Keys:
        feature = keys[: keys.index("target")] if target and "target" in keys else keys[:-1]
        return (*feature, *(("target", target) if target else ()), "pypi-dependencies")

    def _set(self, keys: Keys, lines: Sequence[Line], syntax: Any) -> None:
        table = self._at(keys)
        for name, value in tomlkit.parse("\n".join(written(lines, syntax))).items():
            key = next((each for each in table if canonicalize_name(each) == name), name)
            old = table.get(key)
            old = old[0] if isinstance(old, list) else old
            # Such as `optional` and `source`.
            rest = (
                {k: v for k, v in old.items() if k not in _OF_A_REQUIREMENT} if isinstance(old, dict) else {}
            )
            if rest and isinstance(value, str):
                value = tomlkit.value(f"{{ version = {value.as_string()} }}")  # type: ignore[attr-defined]
            for each in (value if isinstance(value, list) else [value]) if rest else ():
                each.update(rest)
            table[key] = value


def _walk(value: Any, keys: Keys) -> Iterator[tuple[Keys, Any]]:
    for key, each in value.items():
        yield (*keys, key), each
        if isinstance(each, dict):
            yield from _walk(each, (*keys, key))


def _is_written_as(entry: Entry, item: object) -> bool:
    if entry.origin == "conda":
        return bool(re.match(rf"(?:\S*::)?{name_pattern(entry.name)}", str(item)))
    requirement = parse_requirement(item) if isinstance(item, str) else None
    if requirement is None or canonicalize_name(requirement.name) != entry.name:
        return False
    is_same_range = requirement.url or requirement.specifier == SpecifierSet(entry.ranges[0])
    return bool(is_same_range) and str(requirement.marker or "") in entry.marker


def _string(line: Line) -> Any:
    return tomlkit.string(line.standard.replace('"', "'"))


def _replace_item(array: Any, item: str, lines: Sequence[Line]) -> None:
    """The first takes the old one's place, and with it its comment."""
    place = list(array).index(item)
    for line in reversed(lines[1:]):
        array.insert(place + 1, _string(line))
    if lines:
        array[place] = _string(lines[0])
    else:
        del array[place]
