"""Redacts facts. The findings are made afterwards, so they hold nothing that the facts don't."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import is_dataclass, replace
from typing import Any, Literal, get_args, get_origin

from tfdoctor.gather.saved.identity import Identity, host_names, name_rules, ordinary_words, user_names
from tfdoctor.gather.saved.loader import annotations_of
from tfdoctor.gather.saved.places import Rule, address_rules, home_rules, shape_rules
from tfdoctor.gather.secrets import scrub
from tfdoctor.knowledge.cards import card_ids
from tfdoctor.records.facts import Facts
from tfdoctor.stacks import MEMBERS, MODULES, PROBES

# tfdoctor's own words, and the maker's: no user writes these.
_FIXED = {
    "Facts": ("host", "origin"),
    "Interpreter": ("system", "machine", "launcher", "version"),
    "Manager": ("conda_program",),
    "Shell": ("tools",),
    "Policy": ("ignore", "probes", "workarounds"),
    "Binary": ("system", "machines", "uuid"),
    "Plugin": ("digest",),
    "Probing": ("ids",),
    "RunSpec": ("task", "workaround"),
    "Run": ("signal",),
}
# Others chose these names. Every key, and any field that is in neither table, is treated as free text.
_IDENTIFIERS = {
    "Distribution": ("name", "version", "metadata", "conda_package"),
    "Contents": ("modules",),
    "Link": ("missing_symbols",),
}


def personal_names(identity: Identity) -> dict[str, str]:
    """Each name, and what it becomes."""
    hosts, users = host_names(identity.hosts), user_names(identity.users)
    return {**dict.fromkeys(hosts, "HOST"), **dict.fromkeys(users, "USER")}


def redact(facts: Facts, identity: Identity, spared: Collection[str] = ()) -> Facts:
    """`spared` are names to treat as ordinary words, which are hidden only where they stand as names."""
    redacted: Facts = Redactor(identity, [*spared, *_stack_words(facts)]).value(facts)
    return replace(redacted, origin=replace(facts.origin, redacted=True))


def _stack_words(facts: Facts) -> Iterator[str]:
    yield from (*MEMBERS, *MODULES, *card_ids(), *PROBES)
    for distribution in facts.packages.distributions:
        if distribution.name in MEMBERS:
            yield from (re.split(r"[^\w.-]", text)[0] for text in distribution.requires)


class Redactor:
    def __init__(self, identity: Identity, words: Iterable[str] = ()) -> None:
        self._ordinary = ordinary = ordinary_words(words)
        names, shapes = personal_names(identity), shape_rules()
        # Addresses go whole, before a name in one is replaced. Shapes go last, as one could take half a name.
        wholes = [*home_rules(identity.home, identity.other_homes), *address_rules(identity.servers)]
        self._rules: dict[bool, list[Rule]] = {
            is_identifier: [*wholes, *name_rules(names, ordinary, is_identifier), *shapes]
            for is_identifier in (False, True)
        }
        self._done: dict[tuple[str, bool], str] = {}  # one folder is named by every package in it

    def text(self, text: str, is_identifier: bool = False) -> str:
        if text in self._ordinary:
            return text
        if (text, is_identifier) not in self._done:
            hidden = scrub(text)
            for pattern, replacement in self._rules[is_identifier]:
                hidden = pattern.sub(replacement, hidden)
            self._done[text, is_identifier] = hidden
        return self._done[text, is_identifier]

    def value(self, value: Any, is_identifier: bool = False) -> Any:
        if isinstance(value, str):
            return self.text(value, is_identifier)
        if isinstance(value, (tuple, list)):
            return type(value)(self.value(item, is_identifier) for item in value)
        if isinstance(value, Mapping):
            return {self.value(key): self.value(item) for key, item in value.items()}
        if not is_dataclass(value) or isinstance(value, type):
            return value
        kind: Any = type(value)
        changes = {
            name: self.value(getattr(value, name), name in _IDENTIFIERS.get(kind.__name__, ()))
            for name, annotation in annotations_of(kind).items()
            if name not in _FIXED.get(kind.__name__, ()) and not _is_choice(annotation)
        }
        return replace(value, **changes)


def _is_choice(annotation: Any) -> bool:
    return get_origin(annotation) is Literal or any(get_origin(a) is Literal for a in get_args(annotation))
