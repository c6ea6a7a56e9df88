"""Intervals and tests for figures made from `sim.stats.moments`, and Holm's correction.

A figure here is the largest of one or more candidates. The gap between the best and the worst seat,
for one, is the largest of all differences between two seats. Whichever candidate looks largest has
been favoured by chance, so a bound that leans on it is widened by Bonferroni's rule.
"""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from sim.stats.intervals import TAIL, Estimate, unseen_share
from sim.stats.moments import Linear, Moments

LEVEL = 2 * TAIL
_SURELY = 4  # standard errors, which chance exceeds once in 30,000 times


class Test(NamedTuple):
    estimate: Estimate
    p: float  # two-sided, that the figure is zero


def judge(moments: Moments, figure: Sequence[Linear], minus: Sequence[Linear] = ()) -> Test:
    """A figure, or its difference from another. With one candidate each, this is Student's paired test."""
    from scipy.special import stdtr, stdtrit

    others = minus or [Linear(0.0, np.zeros_like(figure[0].gradient))]
    gaps = [[ours.minus(theirs) for theirs in others] for ours in figure]
    values = np.array([[gap.value for gap in line] for line in gaps])
    errors = np.array([[moments.error(gap) for gap in line] for line in gaps])
    value, freedom = float(values.min(axis=1).max()), moments.units - 1
    if freedom < 1:
        return Test(Estimate(value, -inf, inf), 1.0)
    if not errors.any():
        reach = unseen_share(moments.units) * max(1.0, abs(value))
        return Test(Estimate(value, value - reach, value + reach), 1.0 if value == 0 else 2.0**-freedom)
    ends, chances = [], []
    for gap, error in ((values, errors), (-values.T, errors.T)):
        # The figure is above any of its candidates, less the other's true best, whichever that is.
        ends.append(float((gap - stdtrit(freedom, 1 - TAIL / len(gap)) * error).min(axis=1).max()))
        t = np.divide(gap, error, out=np.zeros_like(gap), where=error > 0).min(axis=1).max()
        chances.append(2 * len(gap) * float(stdtr(freedom, -t)))
    return Test(Estimate(value, ends[0], -ends[1]), min(1.0, *chances))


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
