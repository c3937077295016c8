"""setup.py, by its syntax tree. It is never run, so what only running would tell is named as not read."""

from __future__ import annotations

import ast
import os
import re
import warnings
from collections import ChainMap
from collections.abc import Collection, Iterable
from functools import partial
from typing import NamedTuple, Union

from packaging.utils import canonicalize_name

from tfdoctor.gather.projects.collector import NAME, Collector
from tfdoctor.gather.projects.conditions import Markers, markers_of
from tfdoctor.gather.projects.limits import LONGEST_CODE, LONGEST_RANGE, MOST_ENTRIES, MOST_OPERATORS
from tfdoctor.gather.projects.requirements import RequirementsReader
from tfdoctor.gather.projects.source import Source
from tfdoctor.gather.projects.specifiers import all_of
from tfdoctor.records.project import MAIN, Manifest

_FILE = re.compile(r"[\w./-]*(?:req|dep)[\w./-]*\.(?:txt|in)")
_ADDING = ("append", "extend", "insert", "add", "update")


class _Item(NamedTuple):
    text: str | None  # None where only running the code would tell
    line: int
    marker: str = ""
    is_doubtful: bool = False  # it stands under a test that no marker can express


# A string and a list are both held as items, so that either can differ between systems.
_Items = tuple[_Item, ...]
_Value = Union[_Items, dict[str, "_Value"]]


def read_setup_py(source: Source, agreed: Collection[str]) -> Manifest:
    reader, collector = _Reader(source), Collector(source, "script", agreed)
    try:
        reader.run(_parse(source).body)
    except (RecursionError, MemoryError):
        source.refuse(None, "it is nested too deeply")
    arguments = reader.names.get("setup()")
    if not isinstance(arguments, dict):
        source.refuse(None, "it is code with no call of setup(), and tfdoctor runs none")
    for item in _items(arguments.get("python_requires", ())):
        if item.text and not item.marker:
            collector.add_python(item.text, item.line)
    _collect(collector, arguments.get("**", ()), MAIN, "")
    _collect(collector, arguments.get("install_requires", ()), MAIN, "")
    extras = arguments.get("extras_require", {})
    for key, value in extras.items() if isinstance(extras, dict) else [("**", extras)]:
        extra, _, marker = key.partition(":")
        _collect(collector, value, f"extra {extra}" if extra else MAIN, marker)
    return collector.manifest()


def _parse(source: Source) -> ast.Module:
    if len(source.text) > LONGEST_CODE or sum(map(source.text.count, "+-*/%.([|&^@<>")) > MOST_OPERATORS:
        source.refuse(None, "it is longer than the limit for a setup.py")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of its odd escapes, which are not ours to report
            return ast.parse(source.text)
    except (SyntaxError, ValueError) as error:
        source.refuse(getattr(error, "lineno", None), f"not valid Python: {getattr(error, 'msg', error)}")


def _collect(collector: Collector, value: _Value, section: str, marker: str) -> None:
    source = collector.source
    for item in _items(value):
        fields = {"section": section, "marker": all_of(marker, item.marker)}
        for text in filter(
            None, (each.partition("#")[0].strip() for each in (item.text or "$").splitlines())
        ):
            name, is_file = re.match(NAME, text), _FILE.fullmatch(text)
            if is_file and os.path.isfile(source.beside(text)) and not item.is_doubtful:
                RequirementsReader(collector).include(source, text, item.line, **fields)
            elif is_file or not name or (item.is_doubtful and collector.wants(canonicalize_name(name[0]))):
                collector.skip("the requirements", item.line, "only running the code would tell them")
            elif "${" in text:
                collector.add_unsettled(text, item.line, **fields)
            else:
                collector.add_requirement(text, partial(int, item.line), **fields)


def _items(value: _Value) -> _Items:
    if not isinstance(value, dict):
        return value
    return tuple(item for each in value.values() if not isinstance(each, dict) for item in each)


def _called(node: ast.AST) -> str:
    function = node.func if isinstance(node, ast.Call) else None
    return str(getattr(function, "id", getattr(function, "attr", "")))


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self.names: ChainMap[str, _Value] = ChainMap()
        self._tests: dict[str, ast.expr] = {}  # what each name was last set to, for `if is_mac:`
        self._work = 0

    def run(self, body: Iterable[ast.stmt]) -> None:
        for node in body:
            if isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value:
                for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                    self._set(target, self._value(node.value))
                    self._tests[getattr(target, "id", "")] = node.value
            elif isinstance(node, ast.AugAssign) and isinstance(node.op, (ast.Add, ast.BitOr)):
                self._set(node.target, self._sum(self._value(node.target), self._value(node.value)))
            elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
                self._call(node.value)
            elif isinstance(node, ast.If):
                self._branch(node)
            elif isinstance(node, ast.With):
                for each in node.items:
                    if each.optional_vars:
                        self._set(each.optional_vars, self._value(each.context_expr))
                self.run(node.body)
            elif isinstance(node, ast.Try):
                self.run([*node.body, *node.orelse, *node.finalbody])
            elif isinstance(node, ast.FunctionDef) and "setup" in map(_called, ast.walk(node)):
                self.run(node.body)
            elif isinstance(node, ast.FunctionDef):
                self.names[node.name] = self._returned(node)
            else:
                self._doubt(node)

    def _returned(self, function: ast.FunctionDef) -> _Value:
        """Followed only where it takes nothing, and returns at its end."""
        returns = [each for each in ast.walk(function) if isinstance(each, ast.Return)]
        if function.args.args or returns != function.body[-1:] or not returns[0].value:
            return self._unknown(function)
        self.names = self.names.new_child()
        self.run(function.body)
        value, self.names = self._value(returns[0].value), self.names.parents
        return value

    def _doubt(self, node: ast.stmt) -> None:
        """A loop, say, may add anything to the lists that it touches."""
        added = self._unknown(node)
        for each in ast.walk(node):
            target: ast.expr | None = each.target if isinstance(each, ast.AugAssign) else None
            if isinstance(each, ast.Attribute) and each.attr in _ADDING:
                target = each.value
            if isinstance(each, ast.Subscript) and not isinstance(each.ctx, ast.Load):
                target = each.value
            if target:
                self._set(target, self._sum(self._value(target), added))

    def _set(self, target: ast.expr, value: _Value) -> None:
        if isinstance(target, ast.Name):
            self.names[target.id] = value
        elif isinstance(target, ast.Subscript):
            key = self._text(target.slice)
            added = {key: value} if key is not None else (_Item(None, target.lineno),)
            self._set(target.value, self._sum(self._value(target.value), added))

    def _call(self, node: ast.Call) -> None:
        name = _called(node)
        if name == "setup":
            self.names["setup()"] = self._keywords(node)
        elif isinstance(node.func, ast.Attribute):
            target, given = node.func.value, self._value(node.args[-1]) if node.args else self._keywords(node)
            if name in _ADDING:
                self._set(target, self._sum(self._value(target), given))
            elif name == "remove":
                texts = {item.text for item in _items(given)}
                self._set(
                    target, tuple(each for each in _items(self._value(target)) if each.text not in texts)
                )

    def _branch(self, node: ast.If) -> None:
        if "__name__" in (getattr(each, "id", "") for each in ast.walk(node.test)):
            self.run(node.body)
            return
        outer, sides = self.names, []
        for body in (node.body, node.orelse):
            self.names = outer.new_child()
            self.run(body)
            sides.append(self.names)
        self.names, markers = outer, markers_of(node.test, self._tests)
        for name in {**sides[0].maps[0], **sides[1].maps[0]}:
            outer[name] = self._either(markers, sides[0].get(name, ()), sides[1].get(name, ()))

    def _either(self, markers: Markers | None, first: _Value, second: _Value) -> _Value:
        if first is second:
            return first
        self._spend(1 + len(first) + len(second))
        if isinstance(first, dict) or isinstance(second, dict):
            one, other = (each if isinstance(each, dict) else {"**": each} for each in (first, second))
            return {
                key: self._either(markers, one.get(key, ()), other.get(key, ())) for key in {**one, **other}
            }
        both = set(first) & set(second)
        items = [item for item in first if item in both]
        for side, marker in zip((first, second), markers or ("", "")):
            for item in (item for item in side if item not in both):
                joined = all_of(item.marker, marker)
                is_doubtful = item.is_doubtful or not markers or len(joined) > LONGEST_RANGE
                items.append(item._replace(marker="" if is_doubtful else joined, is_doubtful=is_doubtful))
        return self._sum(tuple(items), ())

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > 500 * MOST_ENTRIES:
            self._source.refuse(None, "its lists are too long, or are built in too many steps")

    def _sum(self, first: _Value, second: _Value) -> _Value:
        self._spend(len(first) + len(second))
        if isinstance(first, dict) or isinstance(second, dict):
            one, other = (each if isinstance(each, dict) else {"**": each} for each in (first, second))
            return {**one, **other}
        return tuple(dict.fromkeys((*first, *second)))

    def _keywords(self, node: ast.Call) -> _Value:
        return self._table((each.arg, each.value) for each in node.keywords)

    def _table(self, pairs: Iterable[tuple[str | None, ast.expr]]) -> _Value:
        found: _Value = {}
        for key, node in pairs:
            found = self._sum(found, self._value(node) if key is None else {key: self._value(node)})
        return found

    def _text(self, node: ast.expr) -> str | None:
        value = self._value(node)
        is_one = (
            isinstance(value, tuple) and len(value) == 1 and not (value[0].marker or value[0].is_doubtful)
        )
        return _items(value)[0].text if is_one else None

    def _is_string(self, node: ast.expr) -> bool:
        node = self._tests.get(node.id, node) if isinstance(node, ast.Name) else node
        if isinstance(node, ast.BinOp):
            node = node.left if isinstance(node.left, (ast.Constant, ast.JoinedStr)) else node.right
        return isinstance(node, (ast.Constant, ast.JoinedStr))

    def _string(self, parts: Iterable[ast.expr], line: int) -> _Items:
        texts = (self._text(part.value if isinstance(part, ast.FormattedValue) else part) for part in parts)
        text = "".join("${unknown}" if each is None else each for each in texts)
        return (_Item(text if len(text) <= LONGEST_RANGE else None, line),)

    def _value(self, node: ast.expr) -> _Value:
        if isinstance(node, ast.Constant):
            return (_Item(node.value, node.lineno),) if isinstance(node.value, str) else ()
        if isinstance(node, ast.Name):
            return self.names.get(node.id, (_Item(None, node.lineno),))
        if isinstance(node, (ast.List, ast.Tuple, ast.Set)):
            return self._sum(tuple(item for each in node.elts for item in _items(self._value(each))), ())
        if isinstance(node, ast.Starred):
            return self._value(node.value)
        if isinstance(node, ast.Dict):
            return self._table(zip((self._text(key) if key else None for key in node.keys), node.values))
        if isinstance(node, ast.JoinedStr):
            return self._string(node.values, node.lineno)
        if isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Add, ast.BitOr)):
            if self._is_string(node.left) or self._is_string(node.right):
                return self._string([node.left, node.right], node.lineno)
            return self._sum(self._value(node.left), self._value(node.right))
        if isinstance(node, ast.IfExp):
            return self._either(
                markers_of(node.test, self._tests), self._value(node.body), self._value(node.orelse)
            )
        if isinstance(node, ast.Subscript):
            whole, key = self._value(node.value), self._text(node.slice)
            return (
                whole[key]
                if isinstance(whole, dict) and key in whole and key
                else (_Item(None, node.lineno),)
            )
        if isinstance(node, ast.Call):
            if (
                isinstance(node.func, ast.Name)
                and node.func.id in self.names
                and not (node.args or node.keywords)
            ):
                return self.names[node.func.id]
            if _called(node) == "dict" and not node.args:
                return self._keywords(node)
            if _called(node) in ("list", "tuple", "set", "sorted") and len(node.args) == 1:
                return self._value(node.args[0])
            if _called(node) in ("copy", "splitlines", "strip") and isinstance(node.func, ast.Attribute):
                return self._value(node.func.value)
        return self._unknown(node)

    def _unknown(self, node: ast.expr | ast.stmt) -> _Items:
        """Code that names one requirements file, and no package, is taken to read that file."""
        texts = set()
        for each in ast.walk(node):
            if isinstance(each, (ast.Constant, ast.Name)):
                items = _items(self._value(each))
                self._spend(len(items))
                texts |= {item.text or "" for item in items}
        files = [text for text in texts if _FILE.fullmatch(text)]
        is_plain = len(files) == 1 and not any(re.match(r"(?i)tensorflow|jax", text) for text in texts)
        return (_Item(files[0] if is_plain else None, node.lineno),)
