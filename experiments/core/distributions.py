"""Bins and quantiles of a distribution, from the share of each of its values.

Their intervals count each independent unit once. That is exact where a unit gives one value, and cautious
where it gives several, such as the hands of a deal.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, count, pairwise
from typing import NamedTuple

import scipy  # It loads `special` when that is first used.

from experiments.core.estimates import ResultRow
from sim.stats.intervals import TAIL

MOST_BINS = 30
_BULK = 0.999  # The values above this quantile share the last bin.
_SIGNED_BULK = 0.99
_LONG_TAIL = 10  # times the median, beyond which each bin is twice as wide as the one before
_ROUNDING = 1e-9


class Bin(NamedTuple):
    start: int
    stop: int
    row: ResultRow  # whose key names the bin, as in 60–64 or 130+


class Quantile(NamedTuple):
    """Each field is a key, since the last value of a distribution may be one such as 501+."""

    value: str
    low: str | None  # None if the sample is too small to bound it
    high: str | None


def value_of(row: ResultRow) -> int:
    return int(str(row.key).rstrip("+"))


def _units(rows: Sequence[ResultRow]) -> int:
    return min(filter(None, (rows[0].n, rows[0].trials)))


def _row_at(rows: Sequence[ResultRow], share: float) -> ResultRow:
    totals = accumulate(row.estimate for row in rows)
    return next(row for row, total in zip(rows, totals, strict=True) if total >= share - _ROUNDING)


def _binomial_quantile(level: float, trials: int, chance: float) -> int:
    def at_most(hits: int) -> float:
        return float(scipy.special.betainc(trials - hits, hits + 1, 1 - chance))

    return bisect_left(range(trials), level, key=at_most)


def quantile(rows: Sequence[ResultRow], share: float) -> Quantile:
    """Return the least value with this share at or below it. Its interval is of order statistics."""
    units = _units(rows)
    ranks = _binomial_quantile(TAIL, units, share), _binomial_quantile(1 - TAIL, units, share) + 1
    low, high = (_row_at(rows, rank / units).key if 1 <= rank <= units else None for rank in ranks)
    return Quantile(str(_row_at(rows, share).key), low, high)


def bin_edges(distributions: Iterable[Sequence[ResultRow]]) -> list[int]:
    """Return edges that suit all these distributions. Narrow ones get a bin for each value."""
    seen = [[row for row in rows if row.estimate] for rows in distributions]
    first, last = min(value_of(rows[0]) for rows in seen), max(value_of(rows[-1]) for rows in seen)
    if last - first < MOST_BINS:
        return list(range(first, last + 2))
    if first < 0:  # Both tails may be long, so both are gathered.
        first = min(value_of(_row_at(rows, 1 - _SIGNED_BULK)) for rows in seen)
        return _even_edges(first, max(value_of(_row_at(rows, _SIGNED_BULK)) for rows in seen))
    median, bulk = (max(value_of(_row_at(rows, share)) for rows in seen) for share in (0.5, _BULK))
    if bulk > _LONG_TAIL * max(median, 1):
        return [0, *(2**power for power in range(bulk.bit_length() + 1))][first.bit_length() :]
    return _even_edges(first, bulk)


def _even_edges(first: int, bulk: int) -> list[int]:
    widths = (step * 10**power for power in count() for step in (1, 2, 5))
    width = next(width for width in widths if bulk // width - first // width < MOST_BINS)
    return list(range(first - first % width, bulk + width + 1, width))


def binned(rows: Sequence[ResultRow], edges: Sequence[int]) -> list[Bin]:
    """Gather the values between each two edges. The first and last bins also take all beyond them."""
    bins, units = [], _units(rows)
    for start, stop in pairwise(edges):
        is_first, is_last = start == edges[0], stop == edges[-1]
        inside = [
            row for row in rows if (start <= value_of(row) or is_first) and (value_of(row) < stop or is_last)
        ]
        if any(row.estimate and (value_of(row) >= stop or str(row.key).endswith("+")) for row in inside):
            key = f"{start}+"
        elif any(row.estimate and value_of(row) < start for row in inside):
            key = f"≤ {stop - 1}"
        elif start < 0 and stop - start > 1:
            key = f"{start} … {stop - 1}"
        else:
            key = f"{start}–{stop - 1}" if stop - start > 1 else str(start)
        if len(inside) == 1:
            bins.append(Bin(start, stop, replace(inside[0], key=key)))
            continue
        share = min(1.0, sum(row.estimate for row in inside))
        hits, inverse = share * units, scipy.special.betaincinv  # The interval is Clopper and Pearson's.
        low = float(inverse(hits, units - hits + 1, TAIL)) if share > 0 else 0.0
        high = float(inverse(hits + 1, units - hits, 1 - TAIL)) if share < 1 - _ROUNDING else 1.0
        bins.append(Bin(start, stop, replace(rows[0], key=key, estimate=share, low=low, high=high)))
    return bins
