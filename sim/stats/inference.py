"""Intervals and tests for figures made from `sim.stats.moments`, and Holm's correction.

A figure here is the largest of one or more candidates. The gap between the best and the worst seat,
for one, is the largest of all differences between two seats. Whichever candidate looks largest has
been favoured by chance, so a bound that leans on it is widened by Bonferroni's rule.

A paired difference is tested by Student's t, unless it rests on a few units and the rest are exactly equal.
Its p-value is then the sign test's. Its interval reaches towards zero as that test does, with the
continuity correction, and away from zero as far as the exact interval for so many rare events.
"""

from collections.abc import Sequence
from math import inf, sqrt
from typing import NamedTuple

import numpy as np
import scipy  # It loads `special` when that is first used.

from sim.stats.intervals import TAIL, Estimate, unseen_share
from sim.stats.metrics import Scale
from sim.stats.moments import Linear, Moments

LEVEL = 2 * TAIL
_FEW = 100  # units that differ
_SURELY = 4  # standard errors, which chance exceeds once in 30,000 times


class Test(NamedTuple):
    estimate: Estimate
    p: float  # two-sided, that the figure is zero


class _Gap(NamedTuple):
    value: float
    error: float
    differing: int  # the units that it rests on
    units: int

    @property
    def is_sparse(self) -> bool:
        return self.differing <= _FEW and self.differing < self.units

    def lower_bound(self, tail: float) -> float:
        k = self.differing
        if not self.is_sparse:
            errors = scipy.special.stdtrit(self.units - 1, 1 - tail)
        elif self.value > 0:
            errors = scipy.special.ndtri(1 - tail) + 1 / sqrt(k)
        else:
            errors = (scipy.special.gammaincinv(k + 1, 1 - tail) - k) / sqrt(k)
        return self.value - float(errors) * self.error

    def p_value(self) -> float:
        """Return the chance of so large a value, if the truth were zero."""
        n, k = self.units, self.differing
        if not self.is_sparse:
            return float(scipy.special.stdtr(n - 1, -self.value / self.error)) if self.error else 0.5
        # Differences of unequal sizes count as the equal ones that would give the same sum and squares.
        lead = self.value * sqrt(k / (self.error**2 * (n - 1) / n + self.value**2 / n))
        wins = min(k, (k + lead) / 2)
        return float(scipy.special.betainc(wins, k - wins + 1, 0.5)) if wins > 0 else 1.0


def judge(moments: Moments, figure: Sequence[Linear], minus: Sequence[Linear] = ()) -> Test:
    """Estimate and test a figure, or its difference from another."""

    def gap_of(difference: Linear) -> _Gap:
        error, differing = moments.error(difference), moments.units_behind(difference)
        return _Gap(difference.value, error, differing, moments.units)

    others = minus or [Linear(0.0, np.zeros_like(figure[0].gradient))]
    gaps = [[gap_of(ours.minus(theirs)) for theirs in others] for ours in figure]
    value, freedom = max(min(gap.value for gap in line) for line in gaps), moments.units - 1
    if freedom < 1:
        return Test(Estimate(value, -inf, inf), 1.0)
    if not any(gap.error for line in gaps for gap in line):
        reach = unseen_share(moments.units) * max(1.0, abs(value))
        return Test(Estimate(value, value - reach, value + reach), 1.0 if value == 0 else 2.0**-freedom)
    turned = [[gap._replace(value=-gap.value) for gap in column] for column in zip(*gaps, strict=True)]
    ends, chances = [], []
    for side in (gaps, turned):
        # The figure is above any of its candidates, less the other's true best, whichever that is.
        ends.append(max(min(gap.lower_bound(TAIL / len(side)) for gap in line) for line in side))
        chances.append(2 * len(side) * min(max(gap.p_value() for gap in line) for line in side))
    return Test(Estimate(value, ends[0], -ends[1]), min(1.0, *chances))


def across_networks(found: Estimate, values: Sequence[float], scale: Scale) -> Test:
    """Test a figure by its value with each network, and widen its interval to Student's t over those.

    Each value has the noise of its deals and of its training, so that interval covers both. It rests on few
    values and is sometimes very short, so the interval over deals is kept wherever it reaches further.
    """
    freedom, error = len(values) - 1, float(np.std(values, ddof=1)) / sqrt(len(values))
    reach = float(scipy.special.stdtrit(freedom, 1 - TAIL)) * error
    least, most = {"share": (0, 1), "gap": (-1, 1), "count": (0, inf)}.get(scale, (-inf, inf))
    low, high = max(least, found.value - reach), min(most, found.value + reach)
    p = 2 * scipy.special.stdtr(freedom, -abs(found.value) / error) if error else found.value == 0
    return Test(Estimate(found.value, min(low, found.low), max(high, found.high)), float(p))


def any_of(chances: Sequence[float]) -> float:
    """Join independent two-sided tests into one of whether any figure is other than zero."""
    return float(scipy.special.chdtrc(len(chances), np.sum(scipy.special.ndtri(np.array(chances) / 2) ** 2)))


def widening(count: int) -> float:
    """Return how much wider so many intervals must be to hold all at once, by Bonferroni's rule."""
    return float(scipy.special.ndtri(1 - TAIL / count) / scipy.special.ndtri(1 - TAIL))


def contenders(moments: Moments, figure: Sequence[Linear]) -> list[Linear]:
    """Leave out each candidate that is surely not the largest, so that Bonferroni's rule costs less."""
    largest = max(figure, key=lambda candidate: candidate.value)
    gaps = (largest.minus(candidate) for candidate in figure)
    return [c for c, gap in zip(figure, gaps, strict=True) if gap.value <= _SURELY * moments.error(gap)]


def holm(chances: Sequence[float]) -> list[float]:
    """P-values that bound the chance of any false finding among them all (Holm, 1979)."""
    adjusted, highest = [1.0] * len(chances), 0.0
    for rank, place in enumerate(np.argsort(chances, kind="stable")):
        highest = adjusted[place] = min(1.0, max(highest, (len(chances) - rank) * chances[place]))
    return adjusted
