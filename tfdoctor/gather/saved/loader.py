"""Rebuilds dataclasses from JSON by their annotations, and holds each value to its type."""

from __future__ import annotations

import ast
import builtins
import dataclasses
import functools
import itertools
import math
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin

DEEPEST = 40
_LARGEST_NUMBER = 2**64
_KINDS = {str: "text", int: "a whole number", float: "a number", bool: "true or false"}

T = TypeVar("T")
Lacks = set[str]
Reader = Callable[[Any, int, Lacks], Any]


class Misfit(ValueError):
    """A value is not what its annotation says. `place` leads to it."""

    def __init__(self, problem: str) -> None:
        super().__init__(problem)
        self.place: list[str] = []


def load_record(kind: type[T], saved: object) -> tuple[T, Lacks]:
    """Unknown keys are passed over. Absent ones get their defaults, and are named, as "Host.chip"."""
    lacks: Lacks = set()
    return _reader(cast(Any, kind))(saved, 0, lacks), lacks


@functools.cache
def annotations_of(kind: Any) -> dict[str, Any]:
    names = {**vars(builtins), **vars(sys.modules[kind.__module__])}
    return {
        field.name: _evaluated(ast.parse(str(field.type), mode="eval").body, names)
        for field in dataclasses.fields(kind)
    }


def _evaluated(node: ast.expr, names: Mapping[str, Any]) -> Any:
    """`typing.get_type_hints` would do, but Python 3.9 can't evaluate `X | None`."""
    if isinstance(node, ast.BinOp):
        return Union[_evaluated(node.left, names), _evaluated(node.right, names)]
    if isinstance(node, ast.Subscript):
        return _evaluated(node.value, names)[_evaluated(node.slice, names)]
    if isinstance(node, ast.Tuple):
        return tuple(_evaluated(item, names) for item in node.elts)
    return names[node.id] if isinstance(node, ast.Name) else ast.literal_eval(node)


@functools.cache
def _reader(kind: Any) -> Reader:
    origin, arguments = get_origin(kind), get_args(kind)
    if dataclasses.is_dataclass(kind):
        readers = {name: _reader(each) for name, each in annotations_of(cast(Any, kind)).items()}
        return functools.partial(_record, kind, readers)
    if kind in _KINDS:
        return functools.partial(_scalar, kind)
    if kind in (Any, object):
        return _anything
    if origin is Literal:
        return functools.partial(_choice, arguments)
    if origin is Union:
        options = [_reader(option) for option in arguments if option is not type(None)]
        return functools.partial(_either, options, type(None) in arguments)
    if origin is tuple:
        is_open = arguments[-1] is ...
        return functools.partial(_items, list(map(_reader, arguments[:1] if is_open else arguments)), is_open)
    if origin in (Mapping, dict) and arguments[0] is str:
        return functools.partial(_mapping, _reader(arguments[1]))
    raise TypeError(f"a fact can't be of the type {kind}")


def _inner(read: Reader, key: object, value: Any, depth: int, lacks: Lacks) -> Any:
    try:
        if depth >= DEEPEST:
            raise Misfit(f"is nested more than {DEEPEST} deep")
        return read(value, depth + 1, lacks)
    except Misfit as misfit:
        misfit.place.insert(0, str(key)[:30])
        raise


def _record(kind: Any, readers: dict[str, Reader], saved: Any, depth: int, lacks: Lacks) -> Any:
    if not isinstance(saved, dict):
        raise Misfit("should be an object")
    values = {}
    for field in dataclasses.fields(kind):
        name = field.name
        # An absent record is read as an empty one, so that each of its own fields is named as lacking.
        if name in saved or dataclasses.is_dataclass(field.default_factory):
            values[name] = _inner(readers[name], name, saved.get(name, {}), depth, lacks)
        elif field.default is dataclasses.MISSING and field.default_factory is dataclasses.MISSING:
            raise Misfit(f"has no '{name}'")
        else:
            lacks.add(f"{kind.__name__}.{name}")
    return kind(**values)


def _scalar(kind: type, saved: Any, depth: int, lacks: Lacks) -> Any:
    if type(saved) is not kind and (kind, type(saved)) != (float, int):
        raise Misfit(f"should be {_KINDS[kind]}")
    if kind in (int, float) and not (abs(saved) < _LARGEST_NUMBER and math.isfinite(saved)):
        raise Misfit("is out of range")
    return saved


def _choice(choices: tuple[Any, ...], saved: Any, depth: int, lacks: Lacks) -> Any:
    if not any(type(saved) is type(choice) and saved == choice for choice in choices):
        raise Misfit(f"should be one of {', '.join(map(str, choices))}")
    return saved


def _either(options: list[Reader], may_be_none: bool, saved: Any, depth: int, lacks: Lacks) -> Any:
    if saved is None and may_be_none:
        return None
    for read in options[:-1]:
        with suppress(Misfit):
            return read(saved, depth, lacks)
    return options[-1](saved, depth, lacks)


def _items(readers: list[Reader], is_open: bool, saved: Any, depth: int, lacks: Lacks) -> tuple[Any, ...]:
    if not isinstance(saved, list) or not (is_open or len(saved) == len(readers)):
        raise Misfit("should be a list" if is_open else f"should be a list of {len(readers)}")
    pairs = zip(itertools.cycle(readers), saved)
    return tuple(_inner(read, index, item, depth, lacks) for index, (read, item) in enumerate(pairs))


def _mapping(read: Reader, saved: Any, depth: int, lacks: Lacks) -> dict[str, Any]:
    if not isinstance(saved, dict):
        raise Misfit("should be an object")
    return {key: _inner(read, key, value, depth, lacks) for key, value in saved.items()}


def _anything(saved: Any, depth: int, lacks: Lacks) -> Any:
    if isinstance(saved, dict):
        return _mapping(_anything, saved, depth, lacks)
    return list(_items([_anything], True, saved, depth, lacks)) if isinstance(saved, list) else saved
