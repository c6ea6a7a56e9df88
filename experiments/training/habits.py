"""What a learner does differently from another player, from the columns of turns.

Each of the two takes every seat on the same deals. A habit is the share of the turns in some situation on
which something is done. The columns take the mover's side, but a card that is played before a turn is mostly
its opponents', so those cards have situations of their own, which are worded from the side that plays them.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from experiments.core.estimates import Basis, Estimates, ResultRow, with_verdicts
from experiments.core.experiment import Experiment, command_line
from experiments.core.marks import N_
from experiments.core.networks import over_networks
from experiments.simulation.turn_table import TurnTables, named_in, turn_columns, turn_table
from sim.analysis.tables import Columns
from sim.execution.runner import Task
from sim.players.spec import Player, specs
from sim.stats.inference import judge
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
    "partners_play": N_("When a partner's play is on the table"),
    "rivals_bomb": N_("When an opponent's bomb is on the table"),
    "rivals_big_joker": N_("When an opponent's big joker is on the table"),
    "rival_short": N_("When an opponent is nearly out"),
    "hand_short": N_("When it is nearly out"),
    "demand": N_("Under a reverse's demand"),
    "ban": N_("Under a ban"),
    "before_own_side": N_("Before its own side's turn"),
    "before_rival": N_("Before an opponent's turn"),
    "before_rivals_lead": N_("Before an opponent leads"),
    "before_rival_our_play": N_("Before an opponent answers its side's play"),
    "before_rival_their_play": N_("Before an opponent's turn, with the opponents' play on the table"),
    "before_rival_their_bomb": N_("Before an opponent's turn, with the opponents' bomb on the table"),
    "before_rival_their_joker": N_("Before an opponent's turn, with the opponents' big joker on the table"),
    "before_short_rival": N_("Before the turn of an opponent who is nearly out"),
    "before_rival_we_are_short": N_("Before an opponent's turn, when it or a partner is nearly out"),
}
ACTIONS = {
    "declines": N_("passes though it could play"),
    "bombs": N_("plays a bomb"),
    "breaks_up": N_("breaks up its hand"),
}
_FACES = "faces_"
_PARTNERS_PLAY = "to_beat <> 'none' AND NOT against_rival"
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


def _habits_on_turn(
    variant: Variant[Any], columns: Columns, rows: Sequence[str], bombs: Sequence[str], short: int
) -> Iterator[Habit]:
    """Yield the mover's habits. Those of plays count only the turns on which it has one."""
    situations = {
        "any_turn": "turn > 0",
        "leading": "to_beat = 'none'",
        "rivals_play": "against_rival",
        "rivals_bomb": f"against_rival AND {_one_of('to_beat', bombs)}",
        "rivals_big_joker": "against_rival AND to_beat_rank = 'JOKER_B'",
        "rival_short": f"rival_cards <= {short}",
        "hand_short": f"hand_size <= {short}",
    }
    if "partner_won" in columns.named:
        situations["partners_play"] = _PARTNERS_PLAY
    if bans := [column.name for column in columns.schema.turn_columns if column.name.startswith("ban_")]:
        situations |= {"demand": "demand <> 'none'", "ban": f"({' OR '.join(bans)})"}
    plays = {"declines": "action <> 'play'", "bombs": _one_of("kind", bombs), "breaks_up": "breaks_up"}
    leads = {LEADS + kind: f"kind = {kind!r}" for kind in variant.kind_names if kind not in bombs}
    for situation, given in situations.items():
        for action, event in (plays | leads if situation == "leading" else plays).items():
            yield Habit(situation, action, f"{given} AND can_play", event)
        yield from (Habit(situation, USES + row, given, USES + row) for row in rows)


def _habits_before_turn(row: str, bombs: Sequence[str], short: int) -> Iterator[Habit]:
    """Yield the habits with a row of cards that any seat may play before a turn."""
    situations = {
        "before_rival": "turn > 0",
        "before_rivals_lead": "to_beat = 'none'",
        "before_rival_our_play": "against_rival",
        "before_rival_their_play": _PARTNERS_PLAY,
        "before_rival_their_bomb": f"NOT against_rival AND {_one_of('to_beat', bombs)}",
        "before_rival_their_joker": "NOT against_rival AND to_beat_rank = 'JOKER_B'",
        "before_short_rival": f"hand_size <= {short}",
        "before_rival_we_are_short": f"rival_cards <= {short}",
    }
    yield Habit("before_own_side", USES + row, f"NOT {_FACES}{row}", USES + row)
    yield from (Habit(name, USES + row, given, _FACES + row) for name, given in situations.items())


def habits_of(variant: Variant[Any], columns: Columns) -> list[Habit]:
    """List the habits that a game's columns can describe."""
    bombs, rows = [kind for kind in variant.kind_names if kind in _BOMBS], variant.function_cards.rows
    largest_hand = max(variant.hands.dealt_sizes())
    short = _SHORT_OF_FEW if largest_hand < _FEW else _SHORT
    early = [row for row in rows if _FACES + row in columns.named]
    return [
        *_habits_on_turn(variant, columns, [row for row in rows if row not in early], bombs, short),
        *(habit for row in early for habit in _habits_before_turn(row, bombs, short)),
    ]


def _paired_counts(habits: Sequence[Habit], *tables: "pl.DataFrame") -> Totals:
    """Count each habit of two players, game by game, so that its difference is paired by deal."""
    import polars as pl

    texts = (text for habit in habits for text in (f"({habit.given}) AND ({habit.event})", habit.given))
    counts = {str(place): pl.sql_expr(text).cast(pl.Int64).sum() for place, text in enumerate(texts)}
    by_game = (turns.group_by("game", maintain_order=True).agg(**counts).drop("game") for turns in tables)
    # For each habit, a line of each game's events and a line of its turns in the situation.
    both = [np.array(each.to_numpy().T, np.int64).reshape(len(habits), 2, -1) for each in by_game]
    return {habit.key: moments_of(np.vstack(pair)) for habit, *pair in zip(habits, *both, strict=True)}


def _distance(row: ResultRow) -> float:
    """Return how far from zero a difference surely lies."""
    return max(row.low or 0, -(row.high or 0), 0)


def _most_telling(differences: Sequence[ResultRow]) -> Iterator[ResultRow]:
    """Yield the real differences, largest first, but only a few of any one situation or action."""
    seen = Counter[tuple[int, str]]()
    for row in sorted(differences, key=_distance, reverse=True):
        parts = list(enumerate(str(row.key).split("/")))
        is_fresh = all(seen[part] < _MOST_ALIKE for part in parts)
        if row.more["real"] and _distance(row) >= _SMALLEST_SHOWN and is_fresh:
            seen.update(parts)
            yield row


@dataclass(frozen=True)
class Habits(Experiment):
    variant: Variant[Any]
    learner: Player
    other: Player
    games: int

    @cached_property
    def _habits(self) -> list[Habit]:
        return habits_of(self.variant, turn_columns(self.variant, self.learner))

    @cached_property
    def _tables(self) -> TurnTables:
        columns = [turn_columns(self.variant, player) for player in (self.learner, self.other)]
        names = named_in(["turn", *(f"{habit.given} {habit.event}" for habit in self._habits)], columns[0])
        return TurnTables(columns, names, partial(_paired_counts, self._habits))

    def tasks(self, seed: int) -> list[Task]:
        return [Task(self._tables, self.games)]

    def _rows(self, habit: Habit, totals: TaskTotals) -> Iterator[ResultRow]:
        """Yield each player's share and their difference, or nothing if the situation is too rare."""
        moments = Moments(_SUMS, totals.units, totals.totals[habit.key])
        sums = moments.sums(*_SUMS[:2]), moments.sums(*_SUMS[2:])
        if min(each.present for each in sums) < _FEWEST_GAMES or not any(each.x for each in sums):
            return
        samples = [
            Basis(self.variant.name, totals.units, "games", p.name) for p in (self.learner, self.other)
        ]
        about = {"given": habit.given, "event": habit.event}
        for sample, each in zip(samples, sums, strict=True):
            yield sample.row(HABIT, habit.key, estimate(each, "share"), "share", each.y).adding(**about)
        ours, theirs = moments.linearise(lambda mean: [mean(x) / mean(y) for x, y in (_SUMS[:2], _SUMS[2:])])
        test = judge(moments, [ours], [theirs])
        difference = samples[0].row(DIFFERENCE, habit.key, test.estimate, "gap")
        yield difference.adding(**about, against=self.other.name, p_value=test.p)

    def _example(self, turns: "pl.DataFrame", difference: ResultRow, seed: int) -> dict[str, Any] | None:
        """Find the first turn on which the learner does what it does more, or leaves what it does less."""
        import polars as pl

        given, event = (pl.sql_expr(difference.more[name]) for name in ("given", "event"))
        found = turns.filter(given, event if difference.estimate > 0 else ~event)
        for game, turn in found["game", "turn"].head(1).rows():
            flags = {"game": game, "players": specs([self.learner]), "seed": seed}
            return {"game": game, "turn": turn, "repeat": command_line("replay", self.variant.spec, **flags)}
        return None

    def summarize(self, seed: int, totals: Sequence[TaskTotals]) -> Estimates:
        by_habit = (over_networks(partial(self._rows, habit), *totals) for habit in self._habits)
        rows = with_verdicts([row for own in by_habit for row in own])
        shares, differences = ([row for row in rows if row.metric == name] for name in (HABIT, DIFFERENCE))
        games = range(min(self.games, _EXAMPLE_GAMES))
        turns = turn_table(self._tables.columns[0], self._tables.names, seed, games)
        shown = islice(_most_telling(differences), _MOST_SHOWN)
        habits = [{"key": row.key, "example": self._example(turns, row, seed)} for row in shown]
        return Estimates({"habits": habits}, [*shares, *differences])
