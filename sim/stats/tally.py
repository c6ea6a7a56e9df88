"""Integer tallies of a kernel's rows. They add up, so any split of a run gives the same result.

A *cell* is one figure's numerator. For each unit, a cell gains its value x, x², and x times the
unit's denominator: all that `sim.stats.intervals` needs.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.compiled import Kernel, hot_rule, rule
from sim.compiled.records import Integers, column_numbers
from sim.stats.intervals import Estimate, Sums, estimate, tail_weight
from sim.stats.metrics import Histogram, Metric, RowHeader, signed_bin
from sim.stats.totals import CELLS, Totals

_SUM, _SQUARE, _CROSS, _PRESENT = range(4)
# A product of large numbers is kept in three digits of this many bits, the upper two after the moments.
# So a chunk of 2**19 units cannot overflow while no unit's value exceeds 2**42.
_DIGIT: Final = 21
_MIDDLE, _HIGH = 3, 5  # how much further on they are
MOMENTS: Final = 8
_SIGNED_TAIL = 1.5  # A seat wins only some of the payments, so its points have a heavier tail than they do.
_ENDS_UNIT, _ONE = int(column_numbers(RowHeader).ends_unit), int(column_numbers(RowHeader).one)


class Layout:
    """Says which cell holds which figure: first the ratios, then the bins of each histogram."""

    def __init__(self, metrics: Sequence[Metric]) -> None:
        metrics = [part for metric in metrics for part in metric.samples.values() or [metric]]
        histograms = {metric.name: metric.histogram for metric in metrics if metric.histogram}
        ratios = [ratio for metric in metrics for ratio in metric.ratios.values()]
        pers = [per for _, per in ratios] + [histogram.per for histogram in histograms.values()]
        sizes = [metric.sizes for metric in metrics if metric.sizes]
        ratios = list(dict.fromkeys(ratios + [(per, per) for per in pers] + sizes))
        self.ratio_cells = {ratio: cell for cell, ratio in enumerate(ratios)}
        self.bins: dict[str, range] = {}
        cell_pers, sources = [per for _, per in ratios], []
        for name, histogram in histograms.items():
            first = len(cell_pers)
            sources += [
                (*source, first, len(histogram.keys) - 1, histogram.signed) for source in histogram.sources
            ]
            cell_pers += [histogram.per] * len(histogram.keys)
            self.bins[name] = range(first, len(cell_pers))
        self.numerators = np.array([column for column, _ in ratios], np.int64)
        self.pers = np.array(cell_pers, np.int64)
        self.sources = np.array(sources, np.int64).reshape(-1, 5)


class Accumulator:
    """Adds up batches of rows, and overwrites them as it goes. A unit may span several batches."""

    def __init__(self, layout: Layout, width: int) -> None:
        cells = len(layout.pers)
        self._digits = np.zeros((cells, MOMENTS), np.int64)
        self._layout = layout.numerators, layout.pers, layout.sources
        self._open_unit = np.zeros(width, np.int64), np.zeros(cells, np.int64), np.zeros(cells + 1, np.int64)
        self._bins_in_use = 0

    @property
    def totals(self) -> NDArray[Any]:
        return exact_totals(self._digits)

    def add(self, rows: Integers) -> None:
        self._bins_in_use = add_rows(rows, self._digits, *self._layout, *self._open_unit, self._bins_in_use)


def exact_totals(digits: NDArray[Any]) -> NDArray[Any]:
    """Join the digits of large products. If there are any, the totals are Python integers."""
    totals = digits[:, : _PRESENT + 1]
    if digits[:, _PRESENT + 1 :].any():
        totals, digits = totals.astype(object), digits.astype(object)
        for moment in (_SQUARE, _CROSS):
            totals[:, moment] += (
                digits[:, moment + _MIDDLE] + (digits[:, moment + _HIGH] << _DIGIT)
            ) << _DIGIT
    return totals


@rule
def _add_large(totals: Integers, cell: int, moment: int, x: int, y: int) -> None:
    (x_high, x_low), (y_high, y_low) = divmod(x, 1 << _DIGIT), divmod(y, 1 << _DIGIT)
    totals[cell, moment] += x_low * y_low
    totals[cell, moment + _MIDDLE] += x_high * y_low + x_low * y_high
    totals[cell, moment + _HIGH] += x_high * y_high


@hot_rule
def _add_to_cell(totals: Integers, cell: int, x: int, y: int) -> None:
    totals[cell, _SUM] += x
    totals[cell, _PRESENT] += 1
    if (abs(x) | y) >> _DIGIT:
        _add_large(totals, cell, _SQUARE, x, x)
        _add_large(totals, cell, _CROSS, x, y)
    else:
        totals[cell, _SQUARE] += x * x
        totals[cell, _CROSS] += x * y


@hot_rule
def _fill_bins(
    rows: Integers, row: int, sources: Integers, bins: Integers, in_use: Integers, used: int
) -> int:
    """Add a row to the open unit's histograms, and return how many bins are now in use."""
    for source in range(len(sources)):
        value, weight = rows[row, sources[source, 0]], rows[row, sources[source, 1]]
        if sources[source, 4]:
            value = signed_bin(value)
        cell = sources[source, 2] + min(value, sources[source, 3])
        in_use[used] = cell
        used += (bins[cell] == 0) & (weight != 0)
        bins[cell] += weight
    return used


@hot_rule
def _add_ratio(units: Integers, count: int, totals: Integers, cell: int, numerator: int, per: int) -> None:
    """Add many units to one cell. Going down its two columns keeps the sums in the processor's registers."""
    total = square = cross = present = largest = 0
    for unit in range(count):
        x = units[unit, numerator]
        if x:  # Most columns are nearly always zero, or nearly never.
            y = units[unit, per]
            total, square, cross, present = total + x, square + x * x, cross + x * y, present + 1
            largest |= abs(x) | y
    if largest >> _DIGIT:
        for unit in range(count):
            if units[unit, numerator]:
                _add_to_cell(totals, cell, units[unit, numerator], units[unit, per])
    elif present:
        totals[cell, _SUM] += total
        totals[cell, _SQUARE] += square
        totals[cell, _CROSS] += cross
        totals[cell, _PRESENT] += present


@Kernel
def add_rows(
    rows: Integers,
    totals: Integers,
    numerators: Integers,
    pers: Integers,
    sources: Integers,
    unit: Integers,
    bins: Integers,
    in_use: Integers,
    used: int,
) -> int:
    """Add rows to the totals, and return the new value of `used`.

    `unit` and `bins` hold the sums of the unit that has not ended yet, and `in_use[:used]` lists its bins.
    The sums of the units that end are written over the first rows.
    """
    closed = 0
    for row in range(len(rows)):
        used = _fill_bins(rows, row, sources, bins, in_use, used)
        if not rows[row, _ENDS_UNIT]:
            for column in range(len(unit)):
                unit[column] += rows[row, column]
            continue
        if closed != row or unit[_ONE]:
            for column in range(len(unit)):
                rows[closed, column], unit[column] = unit[column] + rows[row, column], 0
        for place in range(used):
            cell = in_use[place]
            _add_to_cell(totals, cell, bins[cell], rows[closed, pers[cell]])
            bins[cell] = 0
        closed, used = closed + 1, 0
    for cell in range(len(numerators) if closed else 0):
        _add_ratio(rows, closed, totals, cell, numerators[cell], pers[cell])
    return used


class MetricValue(NamedTuple):
    key: str | None
    estimate: Estimate
    trials: int  # the denominator's total: hands, turns, bans...


class Tally:
    """Reads the figures of metrics from the totals of an `Accumulator`."""

    def __init__(self, metrics: Sequence[Metric], totals: Totals) -> None:
        self._layout, self._totals = Layout(metrics), totals[CELLS].astype(object)

    def _tail_weight(self, metric: Metric, cell: int) -> float:
        x = self._totals[self._layout.ratio_cells[metric.sizes] if metric.sizes else cell]
        return tail_weight(x[_PRESENT], x[_SUM], x[_SQUARE]) * (_SIGNED_TAIL if metric.sizes else 1)

    def figures(self, metric: Metric, also: Iterable[str | None] = ()) -> Iterator[MetricValue]:
        """Yield a metric's figures, leaving out any whose denominator is zero.

        A distribution runs from the least value seen to the greatest, with any keys in `also`.
        """
        layout, totals = self._layout, self._totals
        cells = [(key, layout.ratio_cells[ratio], metric.scale) for key, ratio in metric.ratios.items()]
        if metric.histogram:
            bins, keys = layout.bins[metric.name], metric.histogram.keys
            values = _values(metric, metric.histogram, totals[bins, _SUM], set(also))
            cells += [(keys[value], bins[value], "share") for value in values]
        for key, cell, scale in cells:
            per = layout.pers[cell]
            x, y = totals[cell], totals[layout.ratio_cells[per, per]]
            if y[_SUM]:
                sums = Sums(y[_PRESENT], x[_SUM], y[_SUM], x[_SQUARE], x[_CROSS], y[_SQUARE])
                tail = self._tail_weight(metric, cell) if scale == "count" or metric.sizes else 0
                yield MetricValue(key, estimate(sums, scale, tail), sums.y)


def _values(metric: Metric, histogram: Histogram, counts: NDArray[Any], also: set[str | None]) -> list[int]:
    """Return the values of a histogram that get a figure."""
    values = range(len(histogram.keys))
    if metric.form == "categories":
        return list(values)
    seen = [value for value in values if counts[value]]
    if seen and not (histogram.sparse or also):
        return list(range(seen[0], seen[-1] + 1))
    return sorted({*seen, *(value for value in values if histogram.keys[value] in also)})
