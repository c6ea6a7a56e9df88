"""Tallies users' expressions over a simulation's rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from sim.analysis.expressions import Expression
from sim.analysis.reducer import Reducer, Source
from sim.analysis.sql_rewriting import parsed
from sim.analysis.tables import Columns
from sim.compiled.records import Integers
from sim.errors import InputError
from sim.stats.intervals import Sums
from sim.stats.moments import Moments, moments_of
from sim.stats.totals import TaskTotals, Totals

if TYPE_CHECKING:
    import polars as pl

# What is counted for each unit, besides each event by its number: all lines, those that meet the
# condition, and those of them that are in one group of a breakdown.
LINES, GIVEN, GROUP = "lines", "given", "group"
_WHOLE = "="  # names the totals of all lines. A group's totals have its values after this sign.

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
    def _grouping(self) -> dict[str, str]:
        """The breakdown's columns, each under a name that no count has."""
        return {f"{GROUP} {name}": name for name in self.by}

    @property
    def sources(self) -> list[Source]:
        return [self.columns.source(self.names)]

    def add_up(self, units: range, *batches: Iterable[Any]) -> Totals:
        import polars as pl

        counted = pl.concat(
            self._counted(self.columns.table(rounds, self.names))
            for rounds in self.columns.place(batches[0], units.start)
        )

        def by_unit(part: "pl.DataFrame") -> Integers:
            places, values = part["game"].to_numpy() - units.start, part.drop("game", *self._grouping)
            # Lines of one unit mostly come together, and adding up each such run first is much faster.
            starts = np.flatnonzero(np.r_[True, places[1:] != places[:-1]])
            runs = (np.add.reduceat(column.to_numpy(), starts) for column in values)
            return np.array([np.bincount(places[starts], each, len(units)) for each in runs], np.int64)

        whole = by_unit(counted)
        totals = {_WHOLE: moments_of(np.vstack([whole[:2], whole[1:]]))}
        if self.by:
            for group, part in counted.filter(pl.col(GIVEN) > 0).group_by(*self._grouping):
                totals[_totals_name(group)] = moments_of(np.vstack([whole[:2], by_unit(part)[1:]]))
        return totals

    def _counted(self, table: "pl.DataFrame") -> "pl.DataFrame":
        """Turn each line into what it adds to each count, keeping its game and its group."""
        import polars as pl

        given = (parsed(self.given.sql).fill_null(False) if self.given else pl.lit(True)).cast(pl.Int64)
        counts = {LINES: pl.lit(1), GIVEN: given} | {
            str(number): parsed(event.sql).cast(pl.Int64).fill_null(0) * given
            for number, event in enumerate(self.events)
        }
        groups = {alias: pl.col(name).to_physical().cast(pl.Int64) for alias, name in self._grouping.items()}
        try:
            return table.select("game", **groups, **counts)
        except pl.exceptions.PolarsError as error:
            raise InputError(f"A condition failed for some game: {str(error).splitlines()[0]}") from None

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
