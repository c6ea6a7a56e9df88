"""95% intervals for a ratio of totals, from integer sums over independent units.

With x and y a unit's numerator and denominator, the estimate is r = Σx / Σy. Its variance is the
delta method's (Cochran, Sampling Techniques, section 6.3): n / (n - 1) · Σ(x - r·y)² / (Σy)².
A normal interval would be too short for rare events, so that variance is turned into an effective
number of trials or events, as Korn and Graubard (1998) do, and the exact interval for those is used.

The variance is itself estimated, so Student's t stands in for the normal quantile. A sample from a heavy
tail, such as payments that double again and again, tells the variance less well than its size suggests. It
gets Satterthwaite's (1946) degrees of freedom, about 2n / kurtosis, with the kurtosis from `tail_weight`.
"""

from math import inf, sqrt
from typing import NamedTuple

from sim.stats.metrics import Scale

TAIL = 0.025
# The kurtosis for each unit of tail weight. A gamma distribution has 6, which is too few for payments.
_KURTOSIS = 16


class Sums(NamedTuple):
    present: int  # units whose y is not zero
    x: int
    y: int
    xx: int
    xy: int
    yy: int


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def tail_weight(nonzero: int, total: int, squares: int) -> float:
    """Return the squared coefficient of variation of the values that are not zero. None may be negative."""
    return nonzero * squares / total**2 - 1 if total else 0.0


def estimate(sums: Sums, scale: Scale, tail: float = 0) -> Estimate:
    """The ratio and its interval. Σy must not be zero. An end that the data cannot bound is infinite."""
    from scipy.special import gammaincinv, ndtri, stdtrit

    ratio = sums.x / sums.y
    n = sums.present
    # Exact in integers: Σ(x·Σy - y·Σx)², which is (Σy)² times the sum of squared residuals.
    scatter = sums.xx * sums.y**2 - 2 * sums.xy * sums.x * sums.y + sums.yy * sums.x**2
    if scatter == 0:
        return _without_scatter(sums, scale)
    if scale == "share" and sums.y == n:
        return _binomial(ratio, n)
    freedom = max(1, min(n - 1, 2 * n / (_KURTOSIS * tail))) if tail > 0 else n - 1
    error = float(stdtrit(freedom, 1 - TAIL)) * sqrt(n / (n - 1) * scatter / sums.y**4)
    variance = (error / float(ndtri(1 - TAIL))) ** 2
    if scale == "share":
        return _binomial(ratio, ratio * (1 - ratio) / variance)
    if scale == "count":
        events = ratio**2 / variance
        low, high = gammaincinv(events, TAIL), gammaincinv(events + 1, 1 - TAIL)
        return Estimate(ratio, float(low) * ratio / events, float(high) * ratio / events)
    return Estimate(ratio, ratio - error, ratio + error)


def _binomial(share: float, trials: float) -> Estimate:
    """Clopper and Pearson's interval."""
    from scipy.special import betaincinv

    hits, misses = share * trials, (1 - share) * trials
    low = float(betaincinv(hits, misses + 1, TAIL)) if hits else 0.0
    high = float(betaincinv(hits + 1, misses, 1 - TAIL)) if misses else 1.0
    return Estimate(share, low, high)


def _without_scatter(sums: Sums, scale: Scale) -> Estimate:
    """Every unit gave the same ratio, which bounds the share of units that would not."""
    ratio, n = sums.x / sums.y, sums.present
    if scale == "share":
        return _binomial(ratio, n)
    # Such a unit is taken to be off by one, or by the whole value if that is more.
    reach = unseen_share(n) * max(1.0, abs(ratio)) if n > 1 else inf
    return Estimate(ratio, ratio - reach if scale == "signed" else max(0.0, ratio - reach), ratio + reach)


def unseen_share(units: int) -> float:
    """The upper bound on the share of units that would do what none of these did."""
    return _binomial(0.0, units).high
