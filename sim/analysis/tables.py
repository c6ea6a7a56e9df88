"""The columns that users' expressions may name, and the tables that they are read into.

A table has a line for each round, or, where a column depends on who is looking, for each seat of each round.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from operator import attrgetter, itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from sim.analysis.schema import Rounds, Schema
from sim.compiled.records import Integers
from sim.engine.simulation import Simulation
from sim.players.spec import player_keys

if TYPE_CHECKING:
    import polars as pl

PREFIXES = {
    "partner_": "The partner's",
    "team_": "The sum over this seat and its partner",
    "rivals_": "The sum over the other sides' seats",
    "table_": "The sum over all seats",
    "seat0_": "That seat's, whoever is looking. There is one for each seat",
}


class Placed(Rounds):
    """Rounds that know where they lie in their run."""

    unit: Integers
    seating: Integers
    number: Integers  # in a match


class Column(NamedTuple):
    meaning: str
    read: Callable[[Placed], Integers]
    by_seat: bool = False  # whether it gives a line for each seat
    is_flag: bool = False
    labels: Sequence[str] = ()
    source: str = ""  # the hand column or field that it is made from

    def series(self, name: str, values: Integers) -> "pl.Series":
        import polars as pl

        if self.labels:
            return pl.Series(name, self.labels, pl.Enum(self.labels)).gather(values)
        return pl.Series(name, values != 0 if self.is_flag else values)


class Columns:
    """Those of one survey, whose rows the ledger describes. `seated` has a line for each seating."""

    def __init__(self, schema: Schema, simulation: Simulation, seated: Sequence[Sequence[int]] = ()) -> None:
        self.schema, self.simulation, self._seated = schema, simulation, np.array(seated)

    def _of_any_run(self) -> Iterator[tuple[str, Column, str]]:
        """Each name and its column, and the kind of run that has it."""
        schema, seats = self.schema, np.arange(len(self.schema.sides))
        yield (
            "seat",
            Column("The seat that is looking", lambda r: np.outer(seats, r.unit * 0 + 1), True),
            "deals",
        )
        for name, column in schema.hand_columns.items():
            yield name, Column(column.meaning, itemgetter(name), True, column.is_flag, source=name), "deals"
        yield "won", Column("This seat's side won", attrgetter("won"), True, True), "games"
        yield "leads", Column("This seat led first", attrgetter("leads"), True, True), "games"
        keys = player_keys(self.simulation.players)
        yield (
            "player",
            Column("Who sits here", lambda r: self._seated[r.seating].T, True, labels=keys),
            "duels",
        )
        yield "round", Column("The round's number in its match, from 0", attrgetter("number")), "matches"
        for name, field in schema.fields.items():
            by_seat = isinstance(field.at, Sequence)
            yield (
                name,
                Column(field.meaning, itemgetter(name), by_seat, field.is_flag, field.labels),
                field.known_in,
            )

    @cached_property
    def absent(self) -> dict[str, str]:
        """The columns that only another kind of run has, and what each needs."""
        simulation = self.simulation
        needs = {
            "games": None if simulation.players else "simulate",
            "duels": None if simulation.seatings > 1 else "simulate with two players",
            "matches": None if simulation.matches else "simulate with matches",
        }
        return {name: need for name, _, run in self._of_any_run() if (need := needs.get(run))}

    @cached_property
    def plain(self) -> dict[str, Column]:
        """All but those with a prefix."""
        return {name: column for name, column, _ in self._of_any_run() if name not in self.absent}

    @cached_property
    def named(self) -> dict[str, Column]:
        found = dict(self.plain)
        for name, column in self.plain.items():
            if column.by_seat and name != "seat":
                found |= {prefix + name: made for prefix, made in self._prefixed(column)}
        return found

    def _prefixed(self, column: Column) -> Iterator[tuple[str, Column]]:
        def summed(whose: Any) -> Column:
            return column._replace(read=lambda r: whose.astype(np.int64) @ column.read(r), is_flag=False)

        def of_seat(seat: int) -> Column:
            return column._replace(read=lambda rounds: column.read(rounds)[seat], by_seat=False)

        sides = self.schema.sides
        team, alone = np.equal.outer(sides, sides), np.eye(len(sides), dtype=bool)
        yield from ((f"seat{seat}_", of_seat(seat)) for seat in range(len(sides)))
        if not column.labels:
            if (team != alone).any():
                yield "partner_", summed(team != alone)._replace(is_flag=column.is_flag)
                yield "team_", summed(team)
            yield "rivals_", summed(~team)
            yield (
                "table_",
                column._replace(read=lambda r: column.read(r).sum(0), by_seat=False, is_flag=False),
            )

    def of_a_round(self) -> list[str]:
        """What describes a whole round once: each seat's columns apart, and none that is slow."""
        kept = {n: c for n, c in self.plain.items() if n != "seat" and n not in self.schema.slow}
        seats = range(len(self.schema.sides))
        return [name for name, column in kept.items() if not column.by_seat] + [
            f"seat{seat}_{name}" for name, column in kept.items() if column.by_seat for seat in seats
        ]

    def warmups(self, names: Iterable[str]) -> Mapping[Any, Callable[[], object]]:
        return self.simulation.warmups() | self.schema.warmups(self.named[name].source for name in names)

    def place(self, batches: Iterable[Integers], first: int) -> Iterator[Placed]:
        """The blocks of a run of units, from this one on."""
        sittings = carried = 0
        for rows in filter(len, batches):
            rounds, index = Placed(rows, self.schema), np.arange(len(rows))
            ends = rounds["ends_match"] if self.simulation.matches else np.ones_like(index)
            units, rounds.seating = np.divmod(sittings + np.cumsum(ends) - ends, self.simulation.seatings)
            starts = np.maximum.accumulate(np.where(np.r_[0, ends[:-1]], index, -carried))
            rounds.unit, rounds.number = first + units, index - starts
            sittings, carried = sittings + int(ends.sum()), 0 if ends[-1] else int(rounds.number[-1]) + 1
            yield rounds

    def are_by_seat(self, names: Iterable[str]) -> bool:
        return any(self.named[name].by_seat for name in names)

    def table(self, rounds: Placed, names: Sequence[str]) -> "pl.DataFrame":
        """The named columns, after `game`: the number of the deal or match."""
        import polars as pl

        shape = (len(self.schema.sides) if self.are_by_seat(names) else 1, len(rounds))
        columns = {"game": Column("", attrgetter("unit"))} | {name: self.named[name] for name in names}
        return pl.DataFrame(
            [c.series(name, np.broadcast_to(c.read(rounds), shape).ravel()) for name, c in columns.items()]
        )

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("plain", "named")}
