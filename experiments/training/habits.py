"""What a learner does differently from another player, from the columns of turns.

Each of the two takes every seat on the same deals, so that a card played before a turn is known to be its
own. A habit is the share of the turns in some situation on which something is done.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from experiments.core.estimates import Estimates, ResultRow, Run, simulated
from experiments.core.experiment import Experiment, command_line
from experiments.core.marks import N_
from experiments.simulation.turn_table import named_in, turn_columns, turn_table
from sim.analysis.reducer import Reducer, Source
from sim.analysis.tables import Columns
from sim.compiled.records import Integers
from sim.execution.runner import Task
from sim.players.spec import Player, specs
from sim.stats.inference import LEVEL, holm, judge
from sim.stats.intervals import estimate
from sim.stats.moments import Moments, moments_of
from sim.stats.totals import TaskTotals, Totals
from variants import Variant

if TYPE_CHECKING:
    import polars as pl

HABIT, DIFFERENCE = "habit", "habit_difference"
LEADS, USES = "leads_", "uses_"  # These begin the names of actions, before a kind of play or a row of cards.
SITUATIONS = {
    "any_turn": N_("Over all turns"),
    "leading": N_("When leading"),
    "rivals_play": N_("When an opponent's play is on the table"),
    "partners_play": N_("When the partner's play is on the table"),
    "rivals_bomb": N_("When an opponent's bomb is on the table"),
    "rivals_big_joker": N_("When an opponent's big joker is on the table"),
    "rival_short": N_("When an opponent is nearly out"),
    "hand_short": N_("When the seat to move is nearly out"),
    "demand": N_("Under a reverse's demand"),
    "ban": N_("Under a ban"),
}
ACTIONS = {
    "declines": N_("does not play though it could"),
    "bombs": N_("plays a bomb"),
    "breaks_up": N_("breaks up its hand"),
}
_BOMBS = ("bomb", "straight_flush", "joker_bomb")
_SHORT, _SHORT_OF_FEW = 5, 2  # cards. The second is for games whose hands start small.
_FEW = 10
_FEWEST_GAMES = 30  # in which each player met a situation
_SMALLEST_SHOWN = 0.02  # The interval of a difference must lie this far from zero.
_MOST_SHOWN, _MOST_ALIKE = 5, 2
_EXAMPLE_GAMES = 300
_SUMS = ("ours", "our turns", "theirs", "their turns")


class Habit(NamedTuple):
    """Its condition and event are written as `simulate --per turn` reads them."""

    situation: str
    action: str
    given: str
    event: str

    @property
    def key(self) -> str:
        return f"{self.situation}/{self.action}"


def _one_of(column: str, labels: Iterable[str]) -> str:
    return f"{column} IN ({', '.join(map(repr, labels))})"


def habits_of(variant: Variant[Any], columns: Columns) -> list[Habit]:
    """List the habits that a game's columns can describe."""
    named, kinds = columns.named, variant.kind_names
    bombs = [kind for kind in kinds if kind in _BOMBS]
    short = (
        _SHORT_OF_FEW if max(variant.fill_hand_sizes([None] * len(variant.sides()), 0, 0)) < _FEW else _SHORT
    )
    situations = {
        "any_turn": "turn > 0",
        "leading": "to_beat = 'none'",
        "rivals_play": "against_rival",
        "rivals_bomb": f"against_rival AND {_one_of('to_beat', bombs)}",
        "rivals_big_joker": "against_rival AND to_beat_rank = 'JOKER_B'",
        "rival_short": f"rival_cards <= {short}",
        "hand_short": f"hand_size <= {short}",
    }
    if "partner_won" in named:
        situations["partners_play"] = "to_beat <> 'none' AND NOT against_rival"
    if bans := [column.name for column in columns.schema.turn_columns if column.name.startswith("ban_")]:
        situations |= {"demand": "demand <> 'none'", "ban": f"({' OR '.join(bans)})"}
    actions = {
        "declines": "can_play AND action <> 'play'",
        "bombs": _one_of("kind", bombs),
        "breaks_up": "breaks_up",
    }
    actions |= {USES + row: USES + row for row in variant.function_cards.rows}
    leads = {LEADS + kind: f"kind = {kind!r}" for kind in kinds if kind not in bombs}
    return [
        Habit(situation, action, given, event)
        for situation, given in situations.items()
        for action, event in (actions | leads if situation == "leading" else actions).items()
    ]


@dataclass(frozen=True)
class HabitCounts(Reducer):
    """Counts each habit of two players, game by game, so that its difference is paired by deal."""

    columns: Sequence[Columns]  # of each player's games
    habits: Sequence[Habit]

    @property
    def names(self) -> list[str]:
        return named_in(
            (text for habit in self.habits for text in (habit.given, habit.event)), self.columns[0]
        )

    @property
    def sources(self) -> list[Source]:
        return [columns.source(self.names) for columns in self.columns]

    def _counts(self, columns: Columns, units: range, batches: Iterable[Any]) -> Integers:
        """Return, for each habit, a line of each game's events and a line of its turns in the situation."""
        import polars as pl

        turns = pl.concat(columns.table(rounds, self.names) for rounds in columns.place(batches, units.start))
        texts = (text for h in self.habits for text in (f"({h.given}) AND ({h.event})", h.given))
        counts = {str(place): pl.sql_expr(text).cast(pl.Int64).sum() for place, text in enumerate(texts)}
        by_game = turns.group_by("game", maintain_order=True).agg(**counts).drop("game")
        return np.array(by_game.to_numpy().T, np.int64).reshape(len(self.habits), 2, len(units))

    def add_up(self, units: range, *batches: Iterable[Any]) -> Totals:
        both = [self._counts(columns, units, own) for columns, own in zip(self.columns, batches, strict=True)]
        return {h.key: moments_of(np.vstack(pair)) for h, *pair in zip(self.habits, *both, strict=True)}


def _distance(row: ResultRow) -> float:
    """Return how far from zero a difference surely lies."""
    return max(row.low or 0, -(row.high or 0), 0)


def _most_telling(differences: Sequence[ResultRow]) -> Iterator[ResultRow]:
    """Yield the real differences, largest first, but only a few of any one situation or action."""
    seen = Counter[tuple[int, str]]()
    for row in sorted(differences, key=_distance, reverse=True):
        parts = list(enumerate(str(row.key).split("/")))
        if (
            row.more["real"]
            and _distance(row) >= _SMALLEST_SHOWN
            and all(seen[p] < _MOST_ALIKE for p in parts)
        ):
            seen.update(parts)
            yield row


@dataclass(frozen=True)
class Habits(Experiment):
    variant: Variant[Any]
    learner: Player
    other: Player
    games: int

    @cached_property
    def _counts(self) -> HabitCounts:
        columns = [turn_columns(self.variant, player) for player in (self.learner, self.other)]
        return HabitCounts(columns, habits_of(self.variant, columns[0]))

    def tasks(self, seed: int) -> list[Task]:
        return [Task(self._counts, self.games)]

    def record(self, seed: int) -> Run:
        return {}

    def _rows(self, habit: Habit, done: TaskTotals) -> list[ResultRow]:
        """Return each player's share and their difference, or nothing if the situation is too rare."""
        moments, name = Moments(_SUMS, done.units, done.totals[habit.key]), self.variant.name
        sums = moments.sums(*_SUMS[:2]), moments.sums(*_SUMS[2:])
        if min(each.present for each in sums) < _FEWEST_GAMES or not any(each.x for each in sums):
            return []
        ours, theirs = moments.linearise(lambda mean: [mean(x) / mean(y) for x, y in (_SUMS[:2], _SUMS[2:])])
        test, more = judge(moments, [ours], [theirs]), {"given": habit.given, "event": habit.event}
        basis: dict[str, Any] = {"n": done.units, "unit": "games"}
        shares = [
            simulated(
                name,
                HABIT,
                habit.key,
                estimate(each, "share"),
                "share",
                trials=each.y,
                players=player.name,
                more=more,
                **basis,
            )
            for each, player in zip(sums, (self.learner, self.other), strict=True)
        ]
        tested = more | {"against": self.other.name, "p_value": test.p}
        return [
            *shares,
            simulated(
                name,
                DIFFERENCE,
                habit.key,
                test.estimate,
                "gap",
                players=self.learner.name,
                more=tested,
                **basis,
            ),
        ]

    def _example(self, turns: "pl.DataFrame", difference: ResultRow, seed: int) -> dict[str, Any] | None:
        """Find the first turn on which the learner does what it does more, or leaves what it does less."""
        import polars as pl

        event = pl.sql_expr(difference.more["event"])
        found = turns.filter(
            pl.sql_expr(difference.more["given"]), event if difference.estimate > 0 else ~event
        )
        for game, turn, seat in found["game", "turn", "seat"].head(1).rows():
            repeat = command_line(
                "replay", self.variant.spec, game=game, players=specs([self.learner]), seed=seed
            )
            return {"game": game, "turn": turn, "seat": seat, "repeat": repeat}
        return None

    def summarize(self, seed: int, done: Sequence[TaskTotals]) -> Estimates:
        found = [rows for habit in self._counts.habits if (rows := self._rows(habit, done[0]))]
        tests = [rows.pop() for rows in found]
        differences = [
            replace(row, more={**row.more, "p_holm": p, "real": p < LEVEL})
            for row, p in zip(tests, holm([row.more["p_value"] for row in tests]), strict=True)
        ]
        names = list(dict.fromkeys([*self._counts.names, "turn", "seat"]))
        turns = turn_table(self._counts.columns[0], names, seed, range(min(self.games, _EXAMPLE_GAMES)))
        shown = list(_most_telling(differences))[:_MOST_SHOWN]
        habits = [{"key": row.key, "example": self._example(turns, row, seed)} for row in shown]
        return Estimates({"habits": habits}, [*(row for rows in found for row in rows), *differences])
