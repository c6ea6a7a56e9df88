"""Checks the shipped networks under rule sets that they never met, and the verdicts that rest on them.

python -m cardlab.tools.network_check strength|specialists|self COUNT [GAME ...]
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from random import Random
from statistics import median
from typing import Any

from cardlab.tools.networks import RECIPES
from experiments import compare
from experiments.comparison.build import comparison
from experiments.comparison.differences import DIFFERENCE, is_real, is_small
from experiments.core.backends import read_jobs
from experiments.core.commands import ScorecardArguments
from experiments.core.estimates import Estimates, ResultRow
from experiments.simulation.build import play_experiment
from experiments.training.adapting import kept_networks, mastered
from experiments.training.random_rules import random_variant
from experiments.training.runner import Training
from experiments.training.trainer import as_player
from sim.execution.runner import Backend
from sim.players.spec import Player, read_players
from variants import Variant, load

_SEED = 2_000_003  # No shipped network was trained with it.
_DEALS, _GAMES = 1_500, 20_000
_SPECIALIST_GAMES, _RETRAINING_GAMES = 200_000, 5_000
_BACKEND = Backend(read_jobs(None))
(_LEARNED,), (_PLANNER,) = read_players("learned"), read_players("planner")


def _rule_sets(game: str, count: int) -> Iterator[tuple[Variant[Any], Variant[Any]]]:
    """Yield presets, each with a rule set made from it. Half of those have an invented card or kind."""
    rng, presets = Random(_SEED), [name for name in RECIPES[game].presets if " " not in name]
    for number in range(count):
        preset = load(rng.choice(presets))
        variant = random_variant(preset, rng)
        while number % 2 == 0 and len(variant.options.tables()) == len(preset.options.tables()):
            variant = random_variant(preset, rng)
        yield preset, variant


def _edge(variant: Variant[Any], player: Player, deals: int) -> float:
    """Return the points by which a player's share of wins lies above the planner's, halved."""
    duel = play_experiment(variant, deals, None, [player, _PLANNER]).only("player_win_rate")
    ours, theirs = (row.estimate for row in duel.run(_SEED, _BACKEND).rows)
    return 50 * (ours - theirs)


def strength(game: str, count: int) -> None:
    edges = sorted((_edge(variant, _LEARNED, _DEALS), variant.spec) for _, variant in _rule_sets(game, count))
    print(*(f"{edge:+.1f} {spec}" for edge, spec in edges[:3]), sep="\n")
    below, middle = sum(edge < 0 for edge, _ in edges), median(edge for edge, _ in edges)
    print(f"{game}: below the planner in {below} of {count}; the median edge is {middle:+.1f} points.")


def _differences(result: Estimates) -> dict[tuple[str, str | None], ResultRow]:
    return {(row.metric, row.key): row for row in result.rows if row.metric.endswith(DIFFERENCE)}


def _with_interval(row: ResultRow) -> str:
    return f"{row.metric} {row.estimate:.3g} [{row.low:.3g}, {row.high:.3g}]"


def _specialist(variant: Variant[Any]) -> Player:
    training = Training(variant, _SPECIALIST_GAMES, _SEED, variant.shipped_networks()[-1])
    return as_player("specialist", training.kept_in(kept_networks(), _BACKEND))


def specialists(game: str, count: int) -> None:
    """Set `learned`, and what `compare` concludes with it, against a network trained for each rule set."""
    gaps, ratios = [], []
    for preset, variant in _rule_sets(game, count):
        players = _specialist(preset), _specialist(variant)
        gaps.append(_edge(variant, players[1], 4 * _DEALS) - _edge(variant, _LEARNED, 4 * _DEALS))
        stated = _differences(compare(preset, variant, games=_GAMES))
        usual = comparison([preset, variant], ScorecardArguments(games=_GAMES))
        again = replace(usual, players=players[:1], adapted={"specialist": players})
        checked = _differences(again.run(_SEED, _BACKEND))
        firm = [name for name, row in stated.items() if is_real(row) and not is_small(row)]
        for name in firm:
            ratios.append(checked[name].estimate / stated[name].estimate)
            if ratios[-1] < 1 / 3:
                print(f"Stated: {_with_interval(stated[name])}. Checked: {_with_interval(checked[name])}.")
        is_adapted = bool(mastered(variant, _LEARNED, _BACKEND).networks)
        print(f"{gaps[-1]:+.1f} points, {len(firm)} conclusions, adapted: {is_adapted}. {variant.spec}")
    kept, turned = sum(ratio >= 1 / 3 for ratio in ratios), sum(ratio < 0 for ratio in ratios)
    print(f"{game}: the median specialist is {median(gaps):+.1f} points better.")
    print(f"Of {len(ratios)} conclusions, {kept} keep a third of their size, and {turned} are reversed.")


def with_itself(game: str, count: int) -> None:
    """Each side has its own deals and its own retraining, so that any real difference is a false one."""
    false = {"learned": 0, "retrained": 0}
    options = {"games": _GAMES, "independent": True, "retrain": True, "training_games": _RETRAINING_GAMES}
    for seed in range(_SEED, _SEED + 2 * count, 2):
        rows = compare(game, game, seed=seed, **options).rows
        for player in false:
            false[player] += any(is_real(row) for row in rows if row.player == player)
    print(f"{game}: of {count} comparisons with itself, these found a real difference: {false}.")


if __name__ == "__main__":
    check = {"strength": strength, "specialists": specialists, "self": with_itself}[sys.argv[1]]
    for name in sys.argv[3:] or RECIPES:
        check(name, int(sys.argv[2]))
