"""Plays each player against each weaker one, search against learned, and the planner against itself.

In that last pairing, one side has something forbidden.
"""

from typing import Any

from experiments.simulation.build import play_experiment
from experiments.simulation.experiment import MetricExperiment
from sim.players.kinds import KINDS, weaker_kinds
from sim.players.spec import RESTRICTIONS
from variants import Variant

_DEALS = 100_000
_LEARNED_DEALS = 20_000
_SEARCH_DEALS = {"planner": 6_000, "learned": 500}  # where the gap is small
_EASY_SEARCH_DEALS = 300


def ladder_experiments(variant: Variant[Any]) -> list[MetricExperiment]:
    pairs = [
        (stronger.name, weaker.name)
        for weaker in KINDS.values()
        for stronger in KINDS.values()
        if weaker in weaker_kinds(stronger)
    ]
    pairs.append(("search", "learned"))
    possible = variant.restrictions()
    pairs += [("planner", f"planner:{name}") for name in RESTRICTIONS if possible.get(name)]
    experiments = (play_experiment(variant, _deals(*pair), None, pair) for pair in pairs)
    return [
        experiment.only(name for name in experiment.metrics if name.startswith("player_"))
        for experiment in experiments
    ]


def _deals(first: str, second: str) -> int:
    if first == "search":
        return _SEARCH_DEALS.get(second, _EASY_SEARCH_DEALS)
    return _LEARNED_DEALS if first == "learned" else _DEALS
