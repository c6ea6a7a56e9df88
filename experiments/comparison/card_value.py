"""What a card is worth: a regression of winning on the hand that a seat was dealt.

The deal is random, so a card's slope is the effect of holding one more of something, which somebody else or
the stock then lacks. Every seat is an observation, and errors are clustered by deal. A card's slope
lets the hand's bombs vary with it, since a card that is swapped out may have been part of one. A
bomb's slope holds the cards fixed. It is only an association: a hand with one more bomb also has fewer
pairs and runs, and the slope takes in all of that.

In a match, who leads may depend on the cards dealt, as it does through tribute. It is then no control.
"""

from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from sim.analysis.paired import Feature
from sim.analysis.schema import Rounds, Schema
from sim.cards.functions import NO_FUNCTION_CARDS, FunctionCards
from sim.compiled.records import Integers
from sim.stats.inference import judge
from sim.stats.intervals import Estimate
from sim.stats.moments import Means, Moments

YARDSTICK = "green_bans"  # a function card that does nothing
FEWEST_GAMES = 500  # below which the errors of a regression on rare cards cannot be trusted
GROUP = "What a card is worth"
METRICS = {
    "card_worth": (
        "Worth against an average base card",
        "The change in the chance of winning from being dealt one more of these.",
    ),
    "card_worth_over_green_ban": (
        "Worth against a green ban",
        "The change in the chance of winning from one of these in place of a green ban, which does nothing.",
    ),
}
_CONTROLS = ("one", "leads", "size")


def _regressor(name: str, rounds: Rounds) -> Integers:
    if name == "one":
        return np.ones_like(rounds["won"])
    if name != "size":
        return rounds[name]
    if "function_cards" in rounds.schema.columns:
        return rounds["base_cards"] + rounds["function_cards"]
    return rounds["base_cards"]


def _product(first: str, second: str, rounds: Rounds) -> Integers:
    return np.asarray(np.einsum("sr,sr->r", _regressor(first, rounds), _regressor(second, rounds)))


def _nothing(rounds: Rounds) -> Integers:
    return np.zeros(len(rounds), np.int64)


def features(schema: Schema, in_matches: bool) -> dict[Hashable, Feature]:
    """Return the sums of squares and products that least squares needs, over the seats of a deal."""
    names = sorted([*_CONTROLS, *schema.valued, "won"])
    pairs = [*combinations_with_replacement(names, 2), ("base_cards", "one")] if schema.valued else []
    return {pair: _nothing if in_matches and "leads" in pair else partial(_product, *pair) for pair in pairs}


def has_enough_games(mean: Means, units: int, schema: Schema) -> bool:
    return round(mean(("one", "one")).real * units) >= FEWEST_GAMES * len(schema.sides)


def _matrix(mean: Means, rows: Sequence[str], columns: Sequence[str]) -> Any:
    return np.array([[mean(tuple(sorted((row, column)))) for column in columns] for row in rows])


def _varying(mean: Means, schema: Schema) -> list[str]:
    """Return the regressors that the earlier ones do not determine. A card that the deck lacks is not one."""
    names, kept = [*_CONTROLS, *schema.valued], list[int]()
    products = _matrix(mean, names, names).real.astype(float)
    for place in range(len(names)):
        tried = [*kept, place]
        if np.linalg.matrix_rank(products[np.ix_(tried, tried)]) == len(tried):
            kept.append(place)
    return [names[place] for place in kept]


def _worths(mean: Means, names: Sequence[str], schema: Schema) -> dict[str, complex]:
    def slopes(among: Sequence[str]) -> dict[str, complex]:
        solved = np.linalg.solve(_matrix(mean, among, among), _matrix(mean, among, ["won"]))
        return dict(zip(among, solved[:, 0], strict=True))

    kinds = {name: schema.valued[name] for name in names if name in schema.valued}
    cards, whole = slopes([name for name in names if kinds.get(name) != "bombs"]), slopes(names)
    # Slopes are against the base cards that are not named. An average one is now and then a named one.
    named = [name for name, kind in kinds.items() if kind == "base cards"]
    held = sum(cards[name] * _matrix(mean, [name], ["one"]).item() for name in named)
    average = held / mean(("base_cards", "one"))
    return {name: whole[name] if kind == "bombs" else cards[name] - average for name, kind in kinds.items()}


def worths(mean: Means, schema: Schema) -> dict[str, complex]:
    """Return the worth of each thing that the deals show one for, from the means of `features`."""
    return _worths(mean, _varying(mean, schema), schema)


def estimates(
    moments: Moments, schema: Schema, functions: FunctionCards = NO_FUNCTION_CARDS
) -> Iterator[tuple[str, str, Estimate]]:
    """Yield the metric, key and estimate of each worth. Too small a sample yields none."""
    if not (schema.valued and has_enough_games(moments.total, 1, schema)):
        return
    names = _varying(moments.total, schema)
    valued = [name for name in names if name in schema.valued]
    linear = moments.linearise(lambda mean: [*_worths(mean, names, schema).values()])
    slopes = dict(zip(valued, linear, strict=True))
    plain, over = METRICS
    for name, slope in slopes.items():
        yield plain, name, judge(moments, [slope]).estimate
    yardsticks = [card for card in functions.in_deck.values() if card.row == "green_ban"]
    if YARDSTICK not in slopes or any(card.bans or not card.only_bans for card in yardsticks):
        return
    for name, slope in slopes.items():
        if schema.valued[name] == "function cards" and name != YARDSTICK:
            yield over, name, judge(moments, [slope], [slopes[YARDSTICK]]).estimate
