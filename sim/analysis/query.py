"""Tallies users' expressions over a simulation's rows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Literal, NamedTuple

import numpy as np

from sim.analysis.expressions import Formula, read_formula
from sim.analysis.rationals import Rationals, truncate
from sim.analysis.reducer import Reducer, Source
from sim.analysis.schema import Rounds
from sim.analysis.syntax import reading
from sim.analysis.tables import Columns, find_column
from sim.compiled.records import Integers
from sim.errors import InputError
from sim.stats.intervals import Sums
from sim.stats.moments import Moments, moments_of
from sim.stats.totals import TaskTotals, Totals

# What is counted for each unit, besides each event by its number: all lines, those that meet the
# condition, and those of them that are in one group of a breakdown.
LINES, GIVEN, GROUP = "lines", "given", "group"

Group = tuple[int, ...]  # a value for each column of a breakdown
Counted = Literal["match", "round", "turn"]  # what a share is a share of


class Expression(NamedTuple):
    text: str  # as it was typed
    formula: Formula


def read_expression(what: str, given: object, columns: Columns, may_count: bool = False) -> Expression:
    """Check what a user typed. `what` names it in messages. With `may_count` it may be a whole number."""
    with reading(what, given) as text:
        found = read_formula(text, columns.named, partial(find_column, columns=columns))
        if not (found.is_truth or may_count):
            raise InputError("It must be true or false, so compare it with something, as in wilds >= 1.")
    return Expression(text, found.formula)


def _totals_name(per: Counted, group: Group | None = None) -> str:
    return ("match=" if per == "match" else "=") + ",".join(map(str, group or ()))


@dataclass(frozen=True)
class Query(Reducer):
    """Counts events among the lines that meet a condition, in all and for each value of some columns."""

    columns: Columns
    events: Sequence[Expression]
    given: Expression | None = None
    by: Sequence[str] = ()
    per: Counted | None = None  # By default, a figure that names only columns of matches counts matches.

    def _names(self, *expressions: Expression | None) -> list[str]:
        return [name for each in expressions if each for name in each.formula.names()]

    @cached_property
    def names(self) -> list[str]:
        """The names of the columns that the query reads."""
        return list(dict.fromkeys([*self._names(*self.events, self.given), *self.by]))

    def counted_by(self, figure: int | str) -> Counted:
        """Say what a figure counts: the event of this number, the share of a `GROUP`, or that of `GIVEN`."""
        names = self._names(self.given, self.events[figure] if isinstance(figure, int) else None)
        names += [] if figure == GIVEN else self.by
        return self.per or ("match" if self.columns.are_of_matches(names) else "round")

    @cached_property
    def counted(self) -> list[Counted]:
        """All that its figures count."""
        figures: list[int | str] = [
            *range(len(self.events)),
            *[GROUP] * bool(self.by),
            *[GIVEN] * bool(self.given),
        ]
        return list(dict.fromkeys(map(self.counted_by, figures)))

    @property
    def sources(self) -> list[Source]:
        return [self.columns.source(self.names)]

    def _lines(self, rounds: Rounds) -> Integers:
        """Return each line's unit, whether it ends a match, its group, and what it adds to each count."""
        names = [*self.names, *["ends_match"] * ("match" in self.counted)]
        unit, *read = self.columns.values(rounds, names)
        table = dict(zip(names, read, strict=True))
        numbers = {
            name: Rationals(np.sign(table[name]) if column.is_flag else table[name] + column.first_number)
            for name in self.names
            for column in [self.columns.named[name]]
        }
        given = self.given.formula.evaluate(numbers).is_true if self.given else True
        values = (event.formula.evaluate(numbers) for event in self.events)
        counts = [1, given, *(truncate(value).numerator * value.is_known * given for value in values)]
        lines = [unit, table.get("ends_match", 0), *(table[name] for name in self.by), *counts]
        return np.array(np.broadcast_arrays(*lines), np.int64)

    def add_up(self, units: range, *batches: Iterable[Any]) -> Totals:
        lines = np.hstack([self._lines(rounds) for rounds in self.columns.place(batches[0], 0)])
        return {
            _totals_name(per, group): moments_of(counts)
            for per in self.counted
            for group, counts in self._by_unit(lines[:, lines[1] > 0] if per == "match" else lines)
        }

    def _by_unit(self, lines: Integers) -> Iterator[tuple[Group | None, Integers]]:
        """Yield each unit's counts for all lines, and then for each group that arose."""
        import polars as pl

        groups = [f"group {place}" for place in range(len(self.by))]
        counts = [LINES, GIVEN, *map(str, range(len(self.events)))]
        table = pl.DataFrame(dict(zip(["unit", "ends", *groups, *counts], lines, strict=True)))
        whole = table.group_by("unit").agg(pl.col(counts).sum()).sort("unit")[counts].to_numpy().T
        yield None, np.vstack([whole[:2], whole[1:]])
        if groups:
            sums = table.filter(pl.col(GIVEN) > 0).group_by(*groups, "unit").agg(pl.col(counts[1:]).sum())
            for group, part in sums.partition_by(groups, as_dict=True).items():
                in_group = np.zeros_like(whole[1:])
                in_group[:, part["unit"].to_numpy()] = part[counts[1:]].to_numpy().T
                yield group, np.vstack([whole[:2], in_group])

    def groups(self, done: TaskTotals, figure: int | str) -> list[Group]:
        """Return the combinations of values that the breakdown's columns took, for an event or `GROUP`."""
        whole = _totals_name(self.counted_by(figure))
        values = (name.removeprefix(whole) for name in done.totals if name.startswith(whole))
        return sorted(tuple(map(int, each.split(","))) for each in values if each)

    def sums(self, done: TaskTotals, x: int | str, y: str = GROUP, group: Group | None = None) -> Sums:
        """Return the sums of the ratio x / y. Each is an event's number, `LINES`, `GIVEN` or `GROUP`."""

        def sums_in(group: Group | None) -> Sums:
            totals = done.totals[_totals_name(self.counted_by(x), group)]
            return Moments([LINES, GIVEN, GROUP, *range(len(self.events))], done.units, totals).sums(x, y)

        found = sums_in(group)
        # A group's totals lack the chunks in which it did not arise, which count for another denominator.
        return found if y == GROUP else sums_in(None)._replace(x=found.x, xx=found.xx, xy=found.xy)
