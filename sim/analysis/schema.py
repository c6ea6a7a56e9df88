"""Where a game's rows keep what any question may ask about, so that questions need know no game."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from sim.analysis.hands import HandColumn, Hands
from sim.compiled import Kernel
from sim.compiled.records import Integers, column_numbers, width_of
from sim.engine.dealt import Dealt, Opening
from sim.engine.dynamics import Dynamics
from sim.stats.metrics import Metric

_AT = column_numbers(Opening)
Prize = Literal["base cards", "function cards", "bombs"]


class Field(NamedTuple):
    meaning: str
    at: int | Sequence[int]  # a column of the row, or one for each seat
    is_flag: bool = False
    labels: Sequence[str] = ()  # for its values, from 0
    known_in: Literal["deals", "games", "duels", "matches"] = "games"  # the least run that fills it in


@dataclass(frozen=True)
class Schema:
    """A measure of the scorecard applies to a game that has the fields that it reads."""

    sides: Sequence[int]  # each seat's
    fields: Mapping[str, Field]
    hand_columns: Mapping[str, HandColumn]
    # The hand columns whose worth is of interest, and what each counts.
    valued: Mapping[str, Prize] = field(default_factory=dict)
    # Those that a hand is judged by, with short names.
    notable: Mapping[str, str] = field(default_factory=dict)
    slow: Sequence[str] = ()  # those that are worked out only when they are named

    def warmups(self, names: Iterable[str]) -> dict[Kernel, Callable[[], object]]:
        evaluators = (self.hand_columns[name].evaluate for name in names if name in self.hand_columns)
        return {evaluate.kernel: evaluate.warm_up for evaluate in evaluators if evaluate}


def outcome_fields(leader: int, first_out: int, winning_side: int) -> dict[str, Field]:
    """What every game must have. The last two columns hold -1 where nobody won."""
    return {
        "leader": Field("The seat that led first", leader),
        "first_out": Field("The first seat out, or -1 if there was none", first_out),
        "winning_side": Field("The side that won, or -1. A team is named by its lower seat", winning_side),
    }


def dynamics_fields(dynamics: Dynamics) -> dict[str, Field]:
    return {
        "decisions": Field("Turns with more than one legal choice", dynamics.decisions),
        "later_tricks": Field("Tricks after the first", dynamics.later_tricks),
        "lead_changes": Field("Tricks led by another side than the trick before", dynamics.lead_changes),
        "comeback": Field("The winner trailed after half the plays", dynamics.comeback, is_flag=True),
    }


def player_fields(first_player_won: int) -> dict[str, Field]:
    return {
        "first_player_won": Field(
            "Of two players, the first one won", first_player_won, True, known_in="duels"
        )
    }


def match_fields(ends_match: int, rematch: int, repeated: int) -> dict[str, Field]:
    return {
        "ends_match": Field("The last round of a match", ends_match, True, known_in="matches"),
        "rematch": Field(
            "In a match, this round and the one before both had a winner", rematch, True, known_in="matches"
        ),
        "repeated": Field("The last winner won again", repeated, True, known_in="matches"),
    }


def metric_fields(metrics: Iterable[Metric]) -> dict[str, Field]:
    """A field for each count that these metrics take over rounds."""
    return {
        metric.name + f"_{key}" * bool(key): Field(metric.title + f": {key}" * bool(key), column)
        for metric in metrics
        for key, (column, per) in metric.ratios.items()
        if metric.scale == "count" and per == _AT.header.one
    }


class Rounds:
    """A block of rows, read by name. A column of hands has a line for each seat."""

    def __init__(self, rows: Integers, schema: Schema) -> None:
        self.rows, self.schema = rows, schema
        self.ends_unit = rows[:, _AT.header.ends_unit]
        self._read: dict[str, Integers] = {}

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, name: str) -> Integers:
        if name not in self._read:
            if name in self.schema.hand_columns:
                values = self.schema.hand_columns[name].of(self._hands).reshape(-1, len(self.schema.sides))
            else:
                values = self.rows[:, self.schema.fields[name].at]
            self._read[name] = np.ascontiguousarray(values.T)
        return self._read[name]

    @cached_property
    def _hands(self) -> Hands:
        first = _AT.dealt[0].cards.once
        return Hands(self.rows[:, first : first + len(self.schema.sides) * width_of(Dealt)])

    @cached_property
    def won(self) -> Integers:
        """Whether each seat's side won."""
        return np.equal.outer(self.schema.sides, self["winning_side"]).astype(np.int64)

    @cached_property
    def leads(self) -> Integers:
        """Whether each seat led first."""
        return np.equal.outer(range(len(self.schema.sides)), self["leader"]).astype(np.int64)
