"""Rates the kinds of player, and plays the planner against itself with something forbidden to one side."""

from typing import Any

from experiments.core.experiment import Experiment
from experiments.simulation.build import play_experiment
from experiments.simulation.ratings import Pairs, RatingExperiment, pairings
from sim.players.kinds import KINDS, weaker_kinds
from sim.players.spec import RESTRICTIONS, read_lineup
from variants import Variant

_DEALS = 10_000
_SLOW_ROUNDS = 600  # in all seatings together
_RESTRICTED_DEALS = 50_000


def ladder_experiments(variant: Variant[Any]) -> dict[str, Experiment]:
    """The fast players all meet. A slow one meets only their strongest, and only as the first player."""
    kinds = sorted(KINDS.values(), key=lambda kind: -len(weaker_kinds(kind)))
    players = read_lineup([kind.name for kind in kinds])
    fast = [player for player in players if not player.kind.is_slow]
    slow = [variant.play_simulation([each, fast[0]], False) for each in players if each.kind.is_slow]
    groups = [
        (Pairs.of(pairings(variant, fast, False)), _DEALS),
        (Pairs.of(slow), _SLOW_ROUNDS // slow[0].seatings),
    ]
    parts: dict[str, Experiment] = {"ratings": RatingExperiment(variant, players, groups, "games")}
    for name in filter(variant.restrictions().get, RESTRICTIONS):
        duel = play_experiment(variant, _RESTRICTED_DEALS, None, ["planner", f"planner:{name}"])
        parts[str(duel.players)] = duel.only(each for each in duel.metrics if each.startswith("player_"))
    return parts
