"""Rates the kinds of player."""

from typing import Any

from experiments.paper.formulas import GAMES
from experiments.simulation.ratings import Pairs, RatingExperiment, pairings
from sim.players.kinds import KINDS, weaker_kinds
from sim.players.spec import read_lineup
from variants import Variant

RATED = (*GAMES, "gandengyan")  # a game of each engine
LADDER = [kind.name for kind in sorted(KINDS.values(), key=lambda kind: -len(weaker_kinds(kind)))]
_ROUNDS, _SLOW_ROUNDS = 20_000, 800  # of a pair, in all seatings together


def ladder(variant: Variant[Any]) -> RatingExperiment:
    """The fast players all meet. A slow one meets only their strongest, and only as the first player."""
    players = read_lineup(LADDER)
    fast = [player for player in players if not player.kind.is_slow]
    slow = [variant.play_simulation([each, fast[0]], False) for each in players if each.kind.is_slow]
    groups = [
        (Pairs.of(pairings(variant, fast, False)), _ROUNDS // slow[0].seatings),
        (Pairs.of(slow), _SLOW_ROUNDS // slow[0].seatings),
    ]
    return RatingExperiment(variant, players, groups, "games")
