"""Metrics: what to add up from a kernel's rows, and what to call it.

Every figure is a ratio of two totals. A column is given by its place in the row, which
`sim.compiled.records.column_numbers` tells.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Final, Literal

from sim.compiled import rule
from sim.compiled.records import Record

# A share lies between 0 and 1, a gap is a difference of shares, a count is never negative, and a signed
# figure may be anything.
Scale = Literal["share", "gap", "count", "signed"]
Form = Literal["figure", "distribution", "categories", "family", "quantiles"]

# A signed value is counted in a bin for its first two digits, up to ten thousand million either way.
BINS_A_SIGN: Final = 100 + 8 * 90


class RowHeader(Record):
    """The first fields of every row."""

    ends_unit: int
    one: int  # a denominator for figures that are per row


@dataclass(frozen=True)
class Histogram:
    """How often each value occurs, as a share of column `per`."""

    sources: Sequence[tuple[int, int]]  # a column of values, and one that is 1 where the value counts
    per: int
    keys: Sequence[str]  # of the values from 0; larger values count as the last
    sparse: bool = False  # whether to leave out the values that never occurred
    signed: bool = False  # whether `signed_bin` says which key a value has


@dataclass(frozen=True)
class Metric:
    """Figures under one name. Make one with `figure`, `family`, `categories` or `distribution`."""

    name: str
    title: str
    form: Form
    scale: Scale  # of the ratios
    axis: str = ""  # what the keys are
    # The columns of each figure's numerator and denominator. None is the key of a plain figure or a mean.
    ratios: Mapping[str | None, tuple[int, int]] = field(default_factory=dict)
    histogram: Histogram | None = None
    # For quantiles: the distributions that they are of, each under the text that begins its keys.
    samples: Mapping[str, "Metric"] = field(default_factory=dict)
    # For signed figures with a heavy tail: the ratio, never negative, whose sizes they are made of.
    sizes: tuple[int, int] | None = None


def figure(name: str, title: str, column: int, per: int, scale: Scale = "share") -> Metric:
    """Describe one figure: the total of `column` divided by the total of `per`."""
    return Metric(name, title, "figure", scale, ratios={None: (column, per)})


def family(
    name: str, title: str, axis: str, ratios: Mapping[str, tuple[int, int]], scale: Scale = "share"
) -> Metric:
    """Describe one figure for each key. They need not add up to anything."""
    return Metric(name, title, "family", scale, axis, dict(ratios.items()))


def categories(name: str, title: str, axis: str, column: int, per: int, keys: Sequence[str]) -> Metric:
    """Describe the share of each outcome, where the column holds the outcome's number."""
    return Metric(name, title, "categories", "share", axis, histogram=Histogram([(column, per)], per, keys))


@cache
def _keys_up_to(top: int) -> tuple[str, ...]:
    return *map(str, range(top + 1)), f"{top + 1}+"


def distribution(
    name: str,
    title: str,
    axis: str,
    column: int,
    per: int,
    top: int,
    *,
    parts: Sequence[tuple[int, int]] | None = None,
    sparse: bool = False,
) -> Metric:
    """Describe a count's mean, and the share of each value up to `top`. Larger values share one last key.

    The column is zero where `per` is. If a row holds several values, `parts` gives their sources,
    `column` their sum and `per` their number.
    """
    histogram = Histogram(parts or [(column, per)], per, _keys_up_to(top), sparse)
    return Metric(name, title, "distribution", "count", axis, {None: (column, per)}, histogram)


def rounding_of(key: int) -> float:
    """Return half the width of the bin that has this key, in a `signed_distribution`."""
    return float(10 ** max(0, len(str(abs(key))) - 2) / 2)


@rule
def signed_bin(value: int) -> int:
    """Return the place of a value's key among those of a `signed_distribution`."""
    unit, skipped = 1, 0
    while abs(value) // unit >= 100:
        unit, skipped = 10 * unit, skipped + 90
    steps = min(skipped + (abs(value) + unit // 2) // unit, BINS_A_SIGN)
    return BINS_A_SIGN - steps if value < 0 else BINS_A_SIGN + steps


_SIZES = [*range(1, 100), *(n * 10**zeros for zeros in range(1, 10) for n in range(10, 100))][:BINS_A_SIGN]
_SIGNED_KEYS = (*(f"-{size}" for size in reversed(_SIZES)), "0", *map(str, _SIZES))


def signed_distribution(
    name: str, title: str, axis: str, column: int, per: int, parts: Sequence[tuple[int, int]]
) -> Metric:
    """Describe a `distribution` of values of any sign and size. Its keys have two significant digits."""
    histogram = Histogram(parts, per, _SIGNED_KEYS, sparse=True, signed=True)
    return Metric(name, title, "distribution", "signed", axis, {None: (column, per)}, histogram)


def quantiles(name: str, title: str, axis: str, samples: Mapping[str, Metric]) -> Metric:
    """Describe the quantiles of one or more signed distributions."""
    return Metric(name, title, "quantiles", "signed", axis, samples=samples)
