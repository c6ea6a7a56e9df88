"""Tallies against plain numpy."""

import numpy as np
import pytest

from sim.stats.intervals import Sums, estimate
from sim.stats.metrics import categories, distribution, figure
from sim.stats.tally import Accumulator, Layout, Tally
from sim.stats.totals import CELLS, TaskTotals

ENDS_UNIT, ONE, VALUE, CHANCES, HITS, SIGNED = range(6)
METRICS = [
    distribution("value", "", "", VALUE, ONE, 3),
    figure("rate", "", HITS, CHANCES),
    figure("signed", "", SIGNED, ENDS_UNIT, "signed"),
    categories("last", "", "", HITS, ENDS_UNIT, "abcd"),
]


def tallied(rows, block):
    accumulator = Accumulator(Layout(METRICS), rows.shape[1])
    for first in range(0, len(rows), block):
        accumulator.add(rows[first : first + block])
    return Tally(METRICS, {CELLS: accumulator.totals})


@pytest.mark.parametrize("block", [1, 7, 500])
def test_figures_are_ratios_over_units_even_when_units_span_blocks(block):
    rng, n = np.random.default_rng(1), 500
    ends, value, chances = rng.random(n) < 0.3, rng.integers(0, 7, n), rng.integers(0, 3, n)
    hits, signed, one, ends[-1] = rng.binomial(chances, 0.4), rng.integers(-5, 5, n), np.ones(n, int), True
    tally = tallied(np.column_stack([ends, one, value, chances, hits, signed]), block)

    def expected(key, x, y, scale="share"):
        x, y = (np.bincount(np.cumsum(ends) - ends, column).astype(int) for column in (x, y))
        sums = Sums(*(int(v.sum()) for v in (y != 0, x, y, x * x, x * y, y * y)))
        tail = x[x > 0].var() / x[x > 0].mean() ** 2 if scale == "count" else 0
        return key, pytest.approx(estimate(sums, scale, tail), rel=1e-12), y.sum()

    assert [list(tally.figures(metric)) for metric in METRICS] == [
        [
            expected(None, value, one, "count"),
            *(expected(str(v), value == v, one) for v in range(4)),
            expected("4+", value >= 4, one),
        ],
        [expected(None, hits, chances)],
        [expected(None, signed, ends, "signed")],
        [expected(key, (hits == v) & ends, ends) for v, key in enumerate("abcd")],
    ]


def test_a_rate_whose_denominator_never_arose_is_left_out():
    assert list(tallied(np.array([[1, 1, 2, 0, 0, 0]]), 1).figures(METRICS[1])) == []


def test_totals_do_not_overflow():
    accumulator, done = Accumulator(Layout(METRICS), 6), TaskTotals()
    accumulator.add(np.array([[1, 1, 0, 0, 0, 2**30], [1, 1, 0, 0, 0, -(2**30)]]))
    for _ in range(5000):
        done = done.plus(2, {CELLS: accumulator.totals})
    (found,) = Tally(METRICS, done.totals).figures(METRICS[2])
    assert found.estimate.high == pytest.approx(1.96 * 2**30 / 100, rel=1e-3)
