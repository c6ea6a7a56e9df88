"""Tallies users' expressions over a simulation's rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from sim.analysis.expressions import Expression
from sim.analysis.lines import distinct_lines, sums_by_unit
from sim.analysis.reducer import Reducer, Source
from sim.analysis.sql_rewriting import parsed
from sim.analysis.tables import Columns, series_of
from sim.compiled.records import Integers
from sim.errors import InputError
from sim.stats.intervals import Sums
from sim.stats.moments import Moments, moments_of
from sim.stats.totals import TaskTotals, Totals

# What is counted for each unit, besides each event by its number: all lines, those that meet the
# condition, and those of them that are in one group of a breakdown.
LINES, GIVEN, GROUP = "lines", "given", "group"
_WHOLE = "="  # names the totals of all lines. A group's totals have its values after this sign.
_ONE = "one line"  # No user's column has a space in its name.

Group = tuple[int, ...]  # a value for each column of a breakdown


def _totals_name(group: Group | None) -> str:
    return _WHOLE + ",".join(map(str, group or ()))


@dataclass(frozen=True)
class Query(Reducer):
    """Counts events among the lines that meet a condition, in all and for each value of some columns."""

    columns: Columns
    events: Sequence[Expression]
    given: Expression | None = None
    by: Sequence[str] = ()

    @property
    def names(self) -> list[str]:
        """The names of the columns that the query reads."""
        used = [name for found in (*self.events, self.given) if found for name in found.names]
        return list(dict.fromkeys([*used, *self.by]))

    @property
    def sources(self) -> list[Source]:
        return [self.columns.source(self.names)]

    def add_up(self, units: range, *batches: Iterable[Any]) -> Totals:
        """The expressions are worked out only once for each distinct line."""
        names = self.names
        read = [np.array(self.columns.values(r, names), np.int64) for r in self.columns.place(batches[0], 0)]
        table = np.hstack(read)
        lines, numbers = distinct_lines(table[1:])
        counts = self._counts(lines)
        by_unit = partial(sums_by_unit, table[0], len(units), numbers)
        (whole,) = by_unit(np.zeros(len(counts), np.int64), counts)
        totals = {_WHOLE: moments_of(np.vstack([whole[:2], whole[1:]]))}
        if self.by:
            is_given, groups = counts[:, 1] > 0, np.full(len(counts), -1)
            values = lines[[names.index(name) for name in self.by]].T[is_given]
            found, groups[is_given] = np.unique(values, axis=0, return_inverse=True)
            for group, part in zip(found.tolist(), by_unit(groups, counts[:, 1:].copy()), strict=True):
                totals[_totals_name(group)] = moments_of(np.vstack([whole[:2], part]))
        return totals

    def _counts(self, lines: Integers) -> Integers:
        """Return what each line adds to the count of lines, of those that are given, and of each event."""
        import polars as pl

        columns = [
            series_of(self.columns.named[name], line) for name, line in zip(self.names, lines, strict=True)
        ]
        table = pl.DataFrame([pl.Series(_ONE, np.ones(lines.shape[1], np.int64)), *columns])
        given = pl.col(_ONE) * (parsed(self.given.sql).fill_null(False).cast(pl.Int64) if self.given else 1)
        events = (parsed(event.sql).cast(pl.Int64).fill_null(0) * given for event in self.events)
        counts = [pl.col(_ONE), given, *events]
        try:
            counted = table.select(count.alias(str(place)) for place, count in enumerate(counts))
        except pl.exceptions.PolarsError as error:
            raise InputError(f"A condition failed for some game: {str(error).splitlines()[0]}") from None
        return np.array(counted.to_numpy(), np.int64, order="C")

    def groups(self, done: TaskTotals) -> list[Group]:
        """Return the combinations of values that the breakdown's columns took."""
        return sorted(tuple(map(int, name[1:].split(","))) for name in done.totals if name != _WHOLE)

    def sums(self, done: TaskTotals, x: int | str, y: str = GROUP, group: Group | None = None) -> Sums:
        """Return the sums of the ratio x / y. Each is an event's number, `LINES`, `GIVEN` or `GROUP`."""
        totals = done.totals[_totals_name(group)]
        found = Moments([LINES, GIVEN, GROUP, *range(len(self.events))], done.units, totals).sums(x, y)
        if group is None or y == GROUP:
            return found
        # A group's totals lack the chunks in which it did not arise, which count for the denominator.
        return self.sums(done, x, y)._replace(x=found.x, xx=found.xx, xy=found.xy)
