"""The columns that one run offers to users' expressions, and the tables that they are read into.

A table has a line for each round or, if any of its columns is per seat, for each seat of each round.
A run per turn has a line for each turn instead, and there a seat's columns are those of the mover.
Every line carries the columns of its whole match.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import cached_property, partial, reduce
from operator import or_
from typing import TYPE_CHECKING, Any

import numpy as np

from sim.analysis.reducer import Source
from sim.analysis.schema import Column, Per, Rounds, Schema
from sim.cards.notation import RANK_NAMES
from sim.compiled.records import Integers, column_numbers
from sim.engine.simulation import Simulation
from sim.engine.turns import Turn, TurnBatch
from sim.errors import InputError
from sim.parsing import find_name, folded
from sim.players.spec import player_keys

if TYPE_CHECKING:
    import polars as pl

PREFIXES = {
    "partner_": "The partner's, or the sum over several partners",
    "team_": "The sum over this seat and any partners",
    "rivals_": "The sum over the other sides' seats",
    "table_": "The sum over all seats",
    "seat0_": "One fixed seat's. There is one for each seat",
}
_PLURALS = "twos threes fours fives sixes sevens eights nines tens jacks queens kings aces"
_RANK_WORDS = {word: f"rank_{name.lower()}" for word, name in zip(_PLURALS.split(), RANK_NAMES, strict=False)}
_MOVER = column_numbers(Turn).seat
GAME = Column("game", lambda rounds: rounds.unit)


def series_of(column: Column, values: Integers) -> "pl.Series":
    """Turn a column's whole numbers into its labels, into true and false, or into numbers."""
    import polars as pl

    if column.labels:
        return pl.Series(column.name, column.labels, pl.Enum(column.labels)).gather(values)
    return pl.Series(column.name, values != 0 if column.is_flag else values)


def _whole_matches(batches: Iterable[Rounds]) -> Iterator[Rounds]:
    """Yield the same rounds in batches that each end where a match does."""
    waiting: list[TurnBatch] = []
    for rounds in batches:
        ends = np.flatnonzero(rounds["ends_match"])
        cut = ends[-1] + 1 if len(ends) else 0
        turn_cut = rounds["turns"][:cut].sum()
        if cut:
            parts = [*waiting, TurnBatch(rounds.rows[:cut], rounds.turns[:turn_cut])]
            whole, waiting = TurnBatch(*map(np.concatenate, zip(*parts, strict=True))), []
            yield Rounds(whole if isinstance(rounds.batch, TurnBatch) else whole.rows, rounds.schema)
        waiting.append(TurnBatch(rounds.rows[cut:].copy(), rounds.turns[turn_cut:].copy()))


def _seats_of(prefix: str, sides: Sequence[int], own: int) -> list[int]:
    """Return the seats that a prefix means in a single deal, seen from one of them."""
    team = [seat for seat, side in enumerate(sides) if side == sides[own]]
    return {
        "partner_": [seat for seat in team if seat != own],
        "team_": team,
        "rivals_": [seat for seat in range(len(sides)) if seat not in team],
        "table_": list(range(len(sides))),
        **{f"seat{seat}_": [seat] for seat in range(len(sides))},
    }[prefix]


def _with_prefixes(column: Column, schema: Schema) -> Iterator[Column]:
    """Yield the columns that the prefixes make of a column per seat. Labels cannot be added up."""
    name, is_flag = column.name, column.is_flag
    sides = schema.match_sides if column.of_match else schema.sides

    def made(prefix: str, read: Callable[[Rounds], Integers], per: Per, is_flag: bool = False) -> Column:
        named, seats = schema.prefixed(prefix, name), partial(_seats_of, prefix, sides)
        return replace(column, name=named, read=read, per=per, is_flag=is_flag, seats=seats)

    def of_seat(seat: int) -> Callable[[Rounds], Integers]:
        return lambda rounds: rounds[name][seat]

    def of_team(rounds: Rounds) -> Integers:
        of_seats = np.array(sides)[:, None] if column.of_match else rounds.sides
        return np.asarray([(rounds[name] * (of_seats == side)).sum(axis=0) for side in of_seats])

    for seat in range(len(sides)):
        yield made(f"seat{seat}_", of_seat(seat), "round", is_flag)
    if column.labels:
        return
    if len(set(sides)) < len(sides):
        yield made("partner_", lambda rounds: of_team(rounds) - rounds[name], "seat", is_flag)
        yield made("team_", of_team, "seat")
    yield made("rivals_", lambda rounds: rounds[name].sum(axis=0) - of_team(rounds), "seat")
    yield made("table_", lambda rounds: rounds[name].sum(axis=0), "round")


class Columns:
    """The columns of a schema that one simulation fills in, with those that prefixes make of them.

    For each seating, `seated` has a line that says which player is in each seat.
    """

    def __init__(self, schema: Schema, simulation: Simulation, seated: Sequence[Sequence[int]] = ()) -> None:
        self.schema, self.simulation, self._seated = schema, simulation, np.array(seated)

    @property
    def per_turn(self) -> bool:
        return self.simulation.turn_details is not None

    def source(self, names: Iterable[str]) -> Source:
        """Return the simulation, set to record just what these columns need."""
        columns = [self.named[name] for name in names]
        watching = any(column.is_watched for column in columns)
        details = reduce(or_, (column.details for column in columns), 0) if self.per_turn else None
        return Source(replace(self.simulation, watching=watching, turn_details=details), columns)

    @cached_property
    def absent(self) -> dict[str, str]:
        """The names of the columns that only another kind of run has, and the command that each needs."""
        needs = {}
        if not self.simulation.players:
            needs["games"] = "simulate"
        if self.simulation.seatings == 1:
            needs["duels"] = "simulate with two players or a lineup"
        if not self.simulation.matches:
            needs["matches"] = "simulate with matches"
        if not self.per_turn:
            needs["turns"] = "simulate --per turn"
        return {name: needs[c.known_in] for name, c in self.schema.columns.items() if c.known_in in needs}

    @cached_property
    def plain(self) -> dict[str, Column]:
        """The run's columns that have no prefix, by name."""
        columns = {name: column for name, column in self.schema.columns.items() if name not in self.absent}
        if "player" in columns:
            columns["player"] = replace(columns["player"], labels=player_keys(self.simulation.players))
        return columns

    @cached_property
    def named(self) -> dict[str, Column]:
        """Every column that an expression may name."""
        columns = dict(self.plain)
        for name, column in self.plain.items():
            if column.by_seat and name != "seat":
                columns |= {made.name: made for made in _with_prefixes(column, self.schema)}
        return columns

    def of_a_round(self) -> list[str]:
        """Name the columns that describe a round or a turn in one line, but none that is slow."""
        if self.per_turn:
            return [name for name, column in self.plain.items() if not column.is_slow]
        kept = [column for column in self.plain.values() if column.name != "seat" and not column.is_slow]
        seats = range(len(self.schema.sides))
        by_seat = (self.schema.prefixed(f"seat{seat}_", c.name) for c in kept if c.by_seat for seat in seats)
        return [*(column.name for column in kept if not column.by_seat), *by_seat]

    def are_by_seat(self, names: Iterable[str]) -> bool:
        """Return whether a table of these columns has a line for each seat."""
        return not self.per_turn and any(self.named[name].by_seat for name in names)

    def are_of_matches(self, names: Collection[str]) -> bool:
        """Return whether these columns tell something of whole matches, and nothing of their rounds."""
        columns = [self.named[name] for name in names]
        return all(c.of_match for c in columns) and any(c.known_in == "matches" for c in columns)

    def place(self, batches: Iterable[Integers | TurnBatch], numbers: range) -> Iterator[Rounds]:
        """Yield batches of whole games or matches, whose rounds know where they lie in the run."""
        finished = 0  # games or matches in earlier batches, counting each seating
        every = filter(len, (Rounds(batch, self.schema) for batch in batches))
        for rounds in _whole_matches(every) if self.simulation.matches else every:
            ends = rounds["ends_match"] if self.simulation.matches else np.ones(len(rounds), np.int64)
            match, lasts = np.cumsum(ends) - ends, np.flatnonzero(ends)
            units, rounds.seating = np.divmod(finished + match, self.simulation.seatings)
            rounds.unit = numbers.start + numbers.step * units
            rounds.seated, rounds.last = self._seated, lasts[match]
            rounds.number = np.arange(len(rounds)) - np.r_[0, lasts + 1][match]
            finished += len(lasts)
            yield rounds

    def values(self, rounds: Rounds, column: Column, by_seat: bool) -> Integers:
        """Read a column for each line of a table, which may have a line for each seat."""
        values = column.read(rounds)[..., rounds.last] if column.of_match else column.read(rounds)
        if not self.per_turn:
            return np.broadcast_to(values, (rounds.seats if by_seat else 1, len(rounds))).ravel()
        if column.per == "seat":  # It is read for the seat that moves.
            return np.asarray(values[rounds.turns[:, _MOVER], rounds.round_of_turn])
        return values if column.per == "turn" else values[rounds.round_of_turn]

    def table(self, rounds: Rounds, names: Sequence[str]) -> "pl.DataFrame":
        """Read the named columns into a table. The first column, `game`, numbers the deal or match."""
        import polars as pl

        columns, by_seat = [GAME, *(self.named[name] for name in names)], self.are_by_seat(names)
        return pl.DataFrame([series_of(column, self.values(rounds, column, by_seat)) for column in columns])

    def __getstate__(self) -> dict[str, Any]:
        """Workers make the prefixed columns again, which is quicker than sending them."""
        return {name: value for name, value in vars(self).items() if name not in ("plain", "named")}


def find_column(given: str, columns: Columns) -> str:
    """Return the name of the column that a user means, or raise InputError with the nearest names."""
    names = columns.named
    if name := (given if given in names else find_name(given, names)):
        return name
    prefix, gap, word = folded(given).rpartition("_")
    if word in _RANK_WORDS and (of_rank := prefix + gap + _RANK_WORDS[word]) in names:
        return of_rank
    if name := find_name(given, columns.absent):
        raise InputError(f"The column '{name}' is not known in this run: it needs {columns.absent[name]}.")
    typed = given.lower()[:80]
    near = [*get_close_matches(typed, names, 3, 0.7), *sorted((n for n in names if typed in n), key=len)]
    near = list(dict.fromkeys(near or get_close_matches(typed, names, 3, 0.5)))[:5]
    hint = f" Near matches: {', '.join(near)}." if near else ""
    raise InputError(
        f"Unknown column '{given[:80]}'.{hint} `cardlab variants NAME --columns` lists them all."
    )
