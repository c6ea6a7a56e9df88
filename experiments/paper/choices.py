"""What a choice is worth: a game is played on both ways, from one position with the same hidden cards.

A position is picked by what happens on its own turn, never by how the game ends. So the difference between
the two endings is the effect of the choice, for these players. Only turns before any seat is out are used.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from experiments.paper.replays import Replays
from experiments.paper.restrictions import DEMANDED, ENDGAME
from experiments.paper.turn_shares import GAIN, Share, TurnStudy, sums_of, while_open
from sim.analysis.schema import Rounds
from sim.compiled.records import Integers
from sim.players.spec import read_players
from sim.stats.totals import Totals

if TYPE_CHECKING:
    import polars as pl

CHOSEN, OTHER = "_chosen", "_other"  # end the names of the side's wins as the game went, and the other way
(_GREEDY,) = read_players("greedy")


class TurnChoice(NamedTuple):
    given: str  # the turns on which it is made
    other: Callable[[Replays, int, int, int], Integers | None]  # of the game, the turn and the mover
    is_movers: bool = True  # whether the mover's side makes the choice, and not its opponents
    subsets: Mapping[str, str] = {}  # by key, the conditions of figures for some of those turns


def _greedy_answers(replays: Replays, game: int, turn: int, seat: int) -> Integers | None:
    return replays.with_move_of(_GREEDY, game, turn, seat)


def _no_bans(replays: Replays, game: int, turn: int, seat: int) -> Integers:
    return replays.with_restriction("no-bans", game, turn, 1 - seat % 2)


def _no_reverses(replays: Replays, game: int, turn: int, seat: int) -> Integers:
    return replays.with_restriction("no-reverses", game, turn, seat % 2)


CHOICES = {
    # To answer a reverse, or to yield as a seat with no answer must.
    "answer": TurnChoice(
        f"{DEMANDED} AND action = 'play'", Replays.with_yield, subsets={"breaking_up": "breaks_up"}
    ),
    # To yield though there is an answer, or to make the cheapest one.
    "yield": TurnChoice(f"{DEMANDED} AND can_play AND action = 'yield'", _greedy_answers),
    # To use a function card on an opponent who is nearly out, or to use none of its kind from then on.
    "endgame_ban": TurnChoice(f"new_bans > 0 AND hand_size <= {ENDGAME}", _no_bans, is_movers=False),
    "endgame_reverse": TurnChoice(f"with_reverse AND rival_cards <= {ENDGAME}", _no_reverses),
}


class BothWays(TurnStudy):
    @property
    def expressions(self) -> Iterable[str]:
        subsets = (sql for choice in CHOICES.values() for sql in choice.subsets.values())
        return "turn seat won size hand_size", *(choice.given for choice in CHOICES.values()), *subsets

    def reduce(self, seed: int, turns: "pl.DataFrame") -> Totals:
        replays = Replays(self.variant, self.columns.simulation, seed)
        totals: Totals = {}
        for name, choice in CHOICES.items():
            endings = self._endings(while_open(turns, f"turn > 1 AND {choice.given}"), choice, replays)
            events = {name + CHOSEN: "chosen", name + OTHER: "other", name + GAIN: "chosen - other"}
            for key, given in (("", "turn > 0"), *choice.subsets.items()):
                totals |= sums_of(endings, Share(events, f"other IS NOT NULL AND {given}", [repr(key)]))
        return totals

    def _endings(self, turns: "pl.DataFrame", choice: TurnChoice, replays: Replays) -> "pl.DataFrame":
        """Add whether the side that chooses won as the game went, and whether it wins the other way."""
        import polars as pl

        def mover_wins(game: int, turn: int, seat: int) -> int | None:
            row = choice.other(replays, game, turn, seat)
            return None if row is None else int(Rounds(row, self.columns.schema)["won"][seat, 0])

        other = pl.Series(
            [mover_wins(*line) for line in turns["game", "turn", "seat"].rows()], dtype=pl.Int64
        )
        wins = turns.with_columns(chosen=pl.col("won").cast(pl.Int64), other=other)
        if choice.is_movers:
            return wins
        return wins.with_columns(chosen=1 - pl.col("chosen"), other=1 - pl.col("other"))
