import pytest
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.knowledge.ranges import intersect, is_below, is_within, simplest, spelled


@pytest.mark.parametrize(
    ("inner", "outer", "within", "overlap"),
    [
        (">=1.23.5,<2.0.0", "<2", True, True),
        (">=1.20", "<2", False, True),
        (">=3.20,<5", "<4.21", False, True),
        (">=3", "!=3.16.0", False, True),
        ("==2.18.*", ">=2.18,<2.19", True, True),
        (">2", "<=2", False, False),
    ],
)
def test_ranges_against_ranges(inner, outer, within, overlap):
    ranges = SpecifierSet(inner), SpecifierSet(outer)
    assert (is_within(*ranges), intersect(*ranges)) == (within, overlap)


@pytest.mark.parametrize(
    ("version", "below"), [("1.2", True), ("1.26", False), ("1.30", False), ("2.4", False)]
)
def test_below_is_not_above_or_excluded(version, below):
    assert is_below(Version(version), SpecifierSet(">=1.26,!=1.30,<2.1")) is below


def test_implied_clauses_are_left_out():
    assert spelled(simplest(SpecifierSet("<2,<2.0.0,>=1.20,>=1.23,!=1.21.0"))) == ">=1.23,<2"
