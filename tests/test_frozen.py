"""`frozen` behaves as `dataclass(frozen=True)` does. Each test runs on both."""

import copy
from dataclasses import FrozenInstanceError, asdict, dataclass, field, replace
from functools import cached_property

import pytest

from tfdoctor.model.frozen import frozen

pytestmark = pytest.mark.parametrize("decorate", [frozen, dataclass(frozen=True)], ids=["ours", "python's"])


@pytest.fixture
def pin(decorate):
    @decorate
    class Pin:
        name: str
        version: str = "1"
        notes: list = field(default_factory=list, compare=False, repr=False)

        @cached_property
        def line(self):
            return f"{self.name}=={self.version}"

    return Pin("keras")


@pytest.mark.parametrize("name", ["name", "version", "notes", "unknown"])
def test_nothing_can_be_set_or_deleted(pin, name):
    with pytest.raises(FrozenInstanceError):
        setattr(pin, name, "2")
    with pytest.raises(FrozenInstanceError):
        delattr(pin, name)


def test_the_compared_fields_decide_equality_and_the_hash(pin):
    assert len({pin, replace(pin, notes=["other"]), replace(pin, version="2")}) == 2
    assert pin != ("keras", "1")


def test_a_subclass_adds_its_fields_and_is_not_its_parent(pin, decorate):
    @decorate
    class Marked(type(pin)):
        marker: str = ""

    assert Marked("keras") == Marked("keras") != Marked("keras", marker="x")
    assert Marked("keras") != pin


def test_it_prints_copies_and_caches(pin):
    assert repr(pin).endswith(".Pin(name='keras', version='1')")
    assert pin.line == "keras==1"
    assert asdict(copy.deepcopy(pin)) == {"name": "keras", "version": "1", "notes": []}


def test_a_method_of_its_own_stays(decorate):
    @decorate
    class Quiet:
        def __repr__(self):
            return "quiet"

    assert repr(Quiet()) == "quiet"
