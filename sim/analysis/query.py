"""Tallies users' expressions over a simulation's rows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Literal, NamedTuple

import numpy as np

from sim.analysis.expressions import Formula, read_formula
from sim.analysis.rationals import Rationals, truth
from sim.analysis.reducer import Reducer, Source
from sim.analysis.schema import Column, Rounds
from sim.analysis.syntax import reading
from sim.analysis.tables import GAME, Columns, find_column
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


def numbers_of(column: Column, values: Integers) -> Rationals:
    if column.is_flag:
        return truth(values != 0)
    return Rationals(values + column.first_number if column.first_number else values)


def _sums_by_round(count: Any, turns: Integers) -> Integers:
    """Add up what each turn adds to a count, which may be the same for all."""
    if np.size(count) == 1:
        return np.asarray(count * turns)
    return np.add.reduceat(count, np.cumsum(turns) - turns, dtype=np.int64)


def _sums_by_unit(counts: Sequence[Integers], unit: Integers, units: int) -> Integers:
    """Add up each count's lines by their unit. With polars' `group_by`, a query took up to twice as long."""
    sums = np.zeros((len(counts), units), np.int64)
    for total, count in zip(sums, counts, strict=True):
        np.add.at(total, unit, count.astype(np.int64, copy=False))
    return sums


def _grouped(values: Sequence[Integers], lines: Integers) -> Iterator[tuple[Group, Integers]]:
    """Yield each combination of values that some of these lines have, with those lines."""
    if values and len(lines):
        keys = [key[lines] - key.min() for key in values]
        keys = [key.astype(np.min_scalar_type(key.max())) for key in keys]  # Small types sort much faster.
        order = np.lexsort(keys)
        changes = np.any([np.diff(key[order]) for key in keys], axis=0)
        for own in np.split(lines[order], np.flatnonzero(changes) + 1):
            yield tuple(int(key[own[0]]) for key in values), own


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
        figures: list[int | str] = [*range(len(self.events))]
        figures += [name for name, asked in ((GROUP, self.by), (GIVEN, self.given)) if asked]
        return list(dict.fromkeys(map(self.counted_by, figures)))

    @property
    def sources(self) -> list[Source]:
        return [self.columns.source(self.names)]

    @property
    def keeps_turns(self) -> bool:
        return bool(self.by)

    def _lines(self, rounds: Rounds, per: Counted) -> list[Integers]:
        """Return each line's unit, its values of the breakdown's columns, and what it adds to each count."""
        named = self.columns.named
        read = partial(self.columns.values, rounds, by_seat=self.columns.are_by_seat(self.names))
        table = {name: read(named[name]) for name in self.names}
        used = self._names(*self.events, self.given)
        numbers = {name: numbers_of(named[name], table[name]) for name in used}
        events = [event.formula.evaluate(numbers).whole_numbers() for event in self.events]
        given = self.given.formula.evaluate(numbers).is_true if self.given else True
        counts = [True, given, *(event * given if self.given else event for event in events)]
        if self.columns.per_turn and not self.keeps_turns:
            # One line for each round is much faster to add up.
            return [rounds.unit, *(_sums_by_round(count, rounds["turns"]) for count in counts)]
        kept = read(named["ends_match"]) > 0 if per == "match" else slice(None)
        lines = np.broadcast_arrays(read(GAME), *(table[name] for name in self.by), *counts)
        return [line[kept].copy() for line in lines]  # The next batch overwrites the columns' buffer.

    def add_up(self, units: range, *batches: Iterable[Any]) -> Totals:
        read = [
            [self._lines(r, per) for per in self.counted]
            for r in self.columns.place(batches[0], range(len(units)))
        ]
        totals = {}
        for per, parts in zip(self.counted, zip(*read, strict=True), strict=True):
            unit, *lines = map(np.concatenate, zip(*parts, strict=True))
            values, counts = lines[: len(self.by)], lines[len(self.by) :]
            whole = _sums_by_unit(counts, unit, len(units))
            totals[_totals_name(per)] = moments_of(np.vstack([whole[:2], whole[1:]]))
            for group, own in _grouped(values, np.flatnonzero(counts[1])):
                part = _sums_by_unit([count[own] for count in counts[1:]], unit[own], len(units))
                totals[_totals_name(per, group)] = moments_of(np.vstack([whole[:2], part]))
        return totals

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
