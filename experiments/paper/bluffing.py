"""Does a green ban deter? Its worth with function cards hidden is set against its worth with them shown."""

import numpy as np

from experiments.comparison.experiment import Comparison
from experiments.comparison.measures import FunctionOfMeans
from experiments.core.marks import N_
from experiments.paper import formulas
from sim.analysis.schema import Column, Rounds
from sim.compiled.records import Integers
from sim.players.spec import Player
from variants import load

GREEN_WORTH = "green_ban_worth"
_SEATS = 4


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


def hidden_against_shown(player: Player, games: int) -> Comparison:
    hidden = load(formulas.VARIANT)
    variants = [hidden.with_options(function_cards_shown=True), hidden]
    return Comparison(variants, [player], games, measures=[GREEN_BAN_WORTH], with_card_values=False)
