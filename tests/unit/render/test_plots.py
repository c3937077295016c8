import pytest

from tfdoctor.render.probes import plot
from tfdoctor.render.terminal import Terminal


def test_two_curves_that_part():
    lines = plot([0, 0, 0, 5], [0, 0, 0, 0], "step 4", Terminal(width=15, unicode=False))
    assert lines == ["    5 |      **", *["      |"] * 4, "    0 |++++++..", "         step 4"]


@pytest.mark.parametrize("suspect", [[1.0], [1.0, 1.0], [None, None], [1e30, None, -1e30], [1.0] * 500])
def test_odd_series_fit_the_terminal(suspect):
    lines = plot(suspect, [1.0, 1.0], "step 2", Terminal(width=40))
    assert len(lines) == 7
    assert max(map(len, lines)) <= 40
