"""The columns of a game, by name. Questions read a kernel's rows through them, and so know no game."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Any, Literal, NamedTuple

import numpy as np

from sim.analysis.hands import HandEvaluator, Hands
from sim.cards.notation import base_cards
from sim.compiled import Kernel
from sim.compiled.records import Integers, column_numbers, width_of
from sim.engine.dealt import Dealt, Opening
from sim.engine.turns import COLOURS, TurnBatch
from sim.stats.metrics import Metric

_AT = column_numbers(Opening)
_FIRST_HAND = _AT.dealt[0].cards.ones

Per = Literal["round", "seat", "turn"]
RunKind = Literal["deals", "games", "duels", "matches", "turns"]  # A duel has several players.
ValuedKind = Literal["base cards", "function cards", "bombs"]


class Pile(NamedTuple):
    """Some cards that add to a column: one for each that a seat holds, or else `scores[held]`.

    A pile with scores has cards of one rank, or jokers. No column has two such piles of the same rank.
    """

    cards: int  # a bit for each card's number
    scores: tuple[int, ...] = ()


Piles = Callable[[int], Sequence[Pile]]  # given the wild cards


def _own_seat(seat: int) -> list[int]:
    return [seat]


@dataclass(frozen=True)
class Column:
    """A named whole number that can be read from rounds.

    `read` returns a value for each round or, for a column per seat, a line of such values for each seat.
    For a column per turn, it returns a value for each turn of the rounds.
    """

    name: str
    read: Callable[["Rounds"], Integers]
    meaning: str = ""
    _: KW_ONLY
    per: Per = "round"
    is_flag: bool = False  # whether its values are false and true
    labels: Sequence[str] = ()  # the names of its values, from 0
    first_number: int = 0  # if the labels stand for consecutive numbers, as levels do, the first of those
    of_match: bool = False  # whether it describes a whole match. It is then read from the last round.
    known_in: RunKind = "games"  # the simplest kind of run that has it
    needs: Sequence[str] = ()  # the columns that `read` reads, if some game may lack them
    position: int | None = None  # its place in the row, if the kernel writes it there
    evaluator: HandEvaluator | None = None  # the kernel that `read` runs, if there is one
    is_watched: bool = False  # whether the kernel fills it in only when the job is watching
    details: int = 0  # those that it needs of each turn: see `sim.engine.turns`
    piles: Piles | None = None  # what it adds up, if it can be counted exactly
    seats: Callable[[int], Sequence[int]] = _own_seat  # whose dealt hands it adds up, seen from a seat

    @property
    def is_scored(self) -> bool:
        return self.piles is not None and any(pile.scores for pile in self.piles(0))

    @property
    def by_seat(self) -> bool:
        return self.per == "seat"

    @property
    def is_slow(self) -> bool:
        return bool(self.details & COLOURS) or (self.evaluator is not None and self.evaluator.is_slow)


def stored(name: str, position: int, meaning: str = "", **details: Any) -> Column:
    """Describe a number that the kernel writes at this place in its row."""
    return Column(name, lambda rounds: rounds.rows[:, position], meaning, position=position, **details)


def unless_taken(name: str, taken: Container[str]) -> str:
    """Double the first underscore of a composed name if another column has it. No card's name has two."""
    return name.replace("_", "__", 1) if name in taken else name


ONE = stored("one", _AT.header.one)


@dataclass(frozen=True)
class Schema:
    """All that can be asked about the rounds of one game."""

    sides: Sequence[int]  # each seat's side
    hand_columns: Sequence[Column] = ()  # what can be counted in a dealt hand
    round_columns: Sequence[Column] = ()  # what the kernel records of a round
    metrics: Sequence[Metric] = ()  # those of self-play, in single games and in matches
    # The hand columns whose worth `compare` estimates, and what each of them counts.
    valued: Mapping[str, ValuedKind] = field(default_factory=dict)
    # The hand columns that `hand` judges a hand by, with their short titles.
    notable: Mapping[str, str] = field(default_factory=dict)
    turn_columns: Sequence[Column] = ()  # what the kernel records of a turn
    sides_move: bool = False  # whether `sides` counts the seats from each round's leader

    @property
    def match_sides(self) -> Sequence[int]:
        """Each seat's side in a whole match."""
        return range(len(self.sides)) if self.sides_move else self.sides

    @cached_property
    def columns(self) -> dict[str, Column]:
        """Every column by its name, in the order in which they are listed and saved."""
        columns = (_SEAT, *self.hand_columns, *_IN_EVERY_GAME, *self.round_columns, *self.turn_columns)
        named = {column.name: column for column in columns}
        if len(named) < len(columns):
            repeated = {column.name for column in columns if named[column.name] is not column}
            raise ValueError(f"Several columns are named {', '.join(sorted(repeated))}.")
        return named

    @property
    def slow(self) -> list[str]:
        """The names of the columns that are worked out only when they are asked for."""
        return [column.name for column in self.hand_columns if column.is_slow]

    def prefixed(self, prefix: str, name: str) -> str:
        """Name the column that a prefix such as `team_` makes of another."""
        return unless_taken(prefix + name, self.columns)

    def ratio_of(self, metric_name: str) -> tuple[Column, Column]:
        """Return the numerator and the denominator of a metric's mean. Raise KeyError if there is none."""
        by_position = {column.position: column for column in (ONE, *self.round_columns)}
        metrics = {metric.name: metric for metric in self.metrics}
        x, y = (by_position.get(at) or stored(f"row[{at}]", at) for at in metrics[metric_name].ratios[None])
        return x, y

    def count_in_hand(self, name: str, cards: Sequence[int], setting: int) -> int:
        """Work out a hand column for one hand's base cards. The setting is that of `Dealt`."""
        row = np.zeros((1, _FIRST_HAND + width_of(Dealt)), np.int64)
        row[0, _FIRST_HAND:] = *base_cards(cards), 0, setting
        return int(self.columns[name].read(Rounds(row, Schema(sides=[0]))).item())


def warmups_of(columns: Iterable[Column]) -> dict[Kernel, Callable[[], object]]:
    """For each kernel that these columns run, return a call that compiles it."""
    return {column.evaluator.kernel: column.evaluator.warm_up for column in columns if column.evaluator}


class Rounds:
    """A batch of a kernel's rows. `rounds["turns"]` reads a column, and keeps it for the next time."""

    # Where each round lies in its run. `sim.analysis.tables.Columns.place` fills these in.
    unit: Integers  # the number of its deal or match
    seating: Integers
    number: Integers  # its number within its match
    last: Integers  # the place in this batch of its match's last round
    seated: Integers  # For each seating of the run, this has a line that says which player is in each seat.

    def __init__(self, batch: Integers | TurnBatch, schema: Schema) -> None:
        self.batch, self.schema = batch, schema
        rows, self.turns = batch if isinstance(batch, TurnBatch) else (batch, batch[:0])
        self.rows: Integers = rows
        self.seats = len(schema.sides)
        self.ends_unit = rows[:, _AT.header.ends_unit]
        self._read: dict[str, Integers] = {}

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, name: str) -> Integers:
        if name not in self._read:
            self._read[name] = np.ascontiguousarray(self.schema.columns[name].read(self))
        return self._read[name]

    @cached_property
    def sides(self) -> Integers:
        """Each seat's side: a line for each seat, with one value unless sides differ from round to round."""
        is_played = self.schema.sides_move and self.rows.shape[1] > width_of(Opening)
        first = self["leader"] if is_played else np.zeros(1, np.int64)
        return np.take(self.schema.sides, np.subtract.outer(range(self.seats), first) % self.seats)

    @cached_property
    def round_of_turn(self) -> Integers:
        """For each turn, the place of its round in this batch."""
        return np.repeat(np.arange(len(self)), self["turns"])

    @cached_property
    def hands(self) -> Hands:
        """The dealt hands, round by round and, within a round, seat by seat."""
        return Hands(self.rows[:, _FIRST_HAND : _FIRST_HAND + self.seats * width_of(Dealt)])


def _seat_numbers(rounds: Rounds) -> Integers:
    return np.repeat(np.arange(rounds.seats)[:, None], len(rounds), axis=1)


def _side_won(rounds: Rounds) -> Integers:
    return np.asarray(rounds.sides == rounds["winning_side"], np.int64)


def _led_first(rounds: Rounds) -> Integers:
    return np.equal.outer(range(rounds.seats), rounds["leader"]).astype(np.int64)


def _players(rounds: Rounds) -> Integers:
    return rounds.seated[rounds.seating].T


_SEAT = Column(
    "seat", _seat_numbers, "The seat whose columns these are", per="seat", of_match=True, known_in="deals"
)
_IN_EVERY_GAME = (
    Column("won", _side_won, "This seat's side won", per="seat", is_flag=True),
    Column("leads", _led_first, "This seat led first", per="seat", is_flag=True),
    Column("player", _players, "Who sits here", per="seat", of_match=True, known_in="duels"),
    Column("round", attrgetter("number"), "The round's number in its match, from 0", known_in="matches"),
)
