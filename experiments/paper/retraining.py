"""The studies of the full run that train players: each reading of the rules, and the green ban's bluff."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from experiments.comparison.experiment import Comparison
from experiments.comparison.measures import FunctionOfMeans, Matchup
from experiments.comparison.scorecard import SCORECARD
from experiments.core.experiment import Experiment
from experiments.core.marks import N_
from experiments.paper import evidence, formulas
from experiments.training.runner import retrained
from sim.analysis.schema import Column, Rounds
from sim.compiled.records import Integers
from sim.execution.runner import Backend
from sim.players.spec import Player, read_players
from variants import load

DEFAULT, SHOWN = "", "function_cards_shown=true"
GREEN_WORTH = "green_ban_worth"
TRAINING_GAMES = 50_000
_READING_GAMES = 30_000
_BLUFFING_GAMES = 200_000
_SEATS = 4
_EDGE = next(replace(m, matchup=Matchup(4, "weaker")) for m in SCORECARD if m.name == "skill_edge")


def train_all(seed: int, backend: Backend) -> dict[str, Player]:
    """Train a player for the default rules, for each other reading, and for function cards held face up."""
    return {
        change: retrained(load(f"{formulas.VARIANT} {change}".strip()), TRAINING_GAMES, seed, backend)
        for change in (DEFAULT, *evidence.READINGS, SHOWN)
    }


def _term(name: str, rounds: Rounds) -> Integers:
    if name == "others":
        return rounds["function_cards"] - rounds["green_bans"]
    return np.ones_like(rounds["won"]) if name == "one" else rounds[name]


def _product(first: str, second: str) -> Column:
    return Column(
        f"{first} {second}", lambda rounds: (_term(first, rounds) * _term(second, rounds)).sum(axis=0)
    )


def _green_slope(
    g: complex, o: complex, w: complex, gg: complex, go: complex, oo: complex, gw: complex, ow: complex
) -> complex:
    """Regress winning (w) on the green bans (g) and the other function cards (o) that a seat is dealt.

    The arguments are sums over the seats of a deal. A hand's size is fixed, so the slope is the worth of a
    green ban in place of a base card.
    """
    gg, go, oo, gw, ow = (
        xy - x * y / _SEATS for xy, x, y in ((gg, g, g), (go, g, o), (oo, o, o), (gw, g, w), (ow, o, w))
    )
    return (oo * gw - go * ow) / (gg * oo - go * go)


_G, _O, _W = "green_bans", "others", "won"
_PRODUCTS = ((_G, "one"), (_O, "one"), (_W, "one"), (_G, _G), (_G, _O), (_O, _O), (_G, _W), (_O, _W))
GREEN_BAN_WORTH = FunctionOfMeans(
    GREEN_WORTH,
    N_("Worth of a green ban in place of a base card"),
    "",
    [_product(*pair) for pair in _PRODUCTS],
    _green_slope,
    scale="gap",
    phrases=("More", "Less"),
)


def retrained_experiments(players: Mapping[str, Player]) -> dict[str, Experiment]:
    by_reading = [players[change] for change in (DEFAULT, *evidence.READINGS)]
    readings = evidence.of_readings(players[DEFAULT], _READING_GAMES)
    bluffing = Comparison(
        [load(f"{formulas.VARIANT} {SHOWN}"), load(formulas.VARIANT)],
        [players[DEFAULT]],
        _BLUFFING_GAMES,
        measures=[GREEN_BAN_WORTH],
        with_card_values=False,
    )
    return {
        "retrained readings": replace(
            readings,
            measures=[*readings.measures, _EDGE],
            retrained=by_reading,
            training_games=TRAINING_GAMES,
        ),
        "shipped readings": replace(readings, players=read_players("learned"), measures=[_EDGE]),
        "bluffing": replace(
            bluffing, retrained=[players[SHOWN], players[DEFAULT]], training_games=TRAINING_GAMES
        ),
    }
