"""The measures of UNO-Guandan that the paper's claims and its readings are judged by."""

from dataclasses import replace

import numpy as np

from experiments.comparison.experiment import Comparison
from experiments.comparison.measures import FunctionOfMeans, Measure, Ratio
from experiments.comparison.scorecard import SCORECARD, use_worth
from experiments.core.marks import N_
from experiments.paper import formulas
from sim.analysis.schema import Column, Rounds
from sim.cards.functions import COLOUR_NAMES
from sim.compiled.records import Integers, column_numbers
from sim.players.spec import Player
from variants import load
from variants.guandan.rules.plays import JOKER_BOMB
from variants.uno_guandan.metrics import ANY_PLAY, LEAD, UnoRoundRow

# Each way to read the paper other than the default.
READINGS = {
    "ban_turns=16": N_("A ban lasts four turns of each seat, not four in all."),
    "ban_timing=after_own_turn": N_("Only the seat that just moved may ban."),
    "yield_when=any_pass": N_("Every pass under a ban is a yield, so a ban can clear even four jokers."),
    "bundle=single": N_("A reverse or the palette goes only with a single."),
    "demand=carrier_suit": N_("A reverse demands a colour of the play that carries it, not its own."),
    "palette_makes_flush=false": N_("The palette cannot complete a straight flush."),
    "joker_colours=none": N_("Jokers escape bans and meet no demand."),
    "going_out=all_cards": N_("A seat must shed its function cards too."),
}
SOURCES = {"reverse": "under_demand", "ban": "under_ban"}
GREEN_WORTH, _SEATS = "green_ban_worth", 4
_C = column_numbers(UnoRoundRow)
# What a side may be forbidden to play, by the restriction's name.
FORBIDDEN = {
    "no-function-cards": N_("All the function cards"),
    "no-bans": N_("The bans"),
    "no-reverses": N_("The reverses"),
    "no-palette": N_("The palette"),
}


def _total(name: str, *places: int) -> Column:
    return Column(name, lambda rounds: rounds.rows[:, places].sum(axis=1))


def _turns(source: str, what: str, *colours: str) -> Column:
    """Turns under a restriction in these colours, leads included."""
    by_colour = [getattr(_C, SOURCES[source])[COLOUR_NAMES.index(colour)] for colour in colours]
    places = (getattr(turns.on[table], what) for turns in by_colour for table in (ANY_PLAY, LEAD))
    return _total(" ".join((source, what, *colours)), *places)


def _restricted(source: str, *colours: str) -> tuple[Column, Column]:
    return _turns(source, "restricted", *colours), _turns(source, "open", *colours)


def _colour_measures(source: str) -> list[Measure]:
    red, others = _restricted(source, "red"), _restricted(source, "yellow", "blue")
    return [
        Ratio("red_restricts", N_("Turns restricted by red"), "", *red, key=source),
        Ratio("others_restrict", N_("Turns restricted by yellow or blue"), "", *others, key=source),
        FunctionOfMeans(
            "red_less_others",
            N_("The difference"),
            "",
            [*red, *others],
            lambda a, b, c, d: a / b - c / d,
            key=source,
            scale="gap",
        ),
    ]


def _blackness(rounds: Rounds) -> np.ndarray:
    """Three more for each spade in place of a diamond or a club. In Guandan those three suits are alike."""
    return 2 * rounds["spades"] - rounds["diamonds"] - rounds["clubs"]


_FORCED_YIELDS = Column(
    "forced_yields", lambda rounds: rounds["yields"] - rounds.rows[:, _C.voluntary_yields]
)
# By symmetry its mean is zero, and it is uncorrelated with the ranks held, so it needs no other regressor.
_SUIT_TERMS = (
    Column("blackness won", lambda rounds: (_blackness(rounds) * (2 * rounds["won"] - 1)).sum(axis=0)),
    Column("blackness squared", lambda rounds: (_blackness(rounds) ** 2).sum(axis=0)),
)


def of_claims(player: Player, games: int) -> Comparison:
    measures: list[Measure] = [
        *(measure for source in SOURCES for measure in _colour_measures(source)),
        Ratio("leads_by_yield", N_("Tricks ended by a forced yield"), "", _FORCED_YIELDS, "tricks"),
        FunctionOfMeans(
            "spade_worth",
            N_("Worth of a spade in place of a diamond or a club"),
            "",
            _SUIT_TERMS,
            lambda xy, xx: 1.5 * xy / xx,
            scale="gap",
        ),
        *(use_worth(restriction, 10) for restriction in FORBIDDEN),
    ]
    return Comparison([load(formulas.VARIANT)], [player], games, measures)


OF_READINGS: list[Measure] = [
    *(replace(measure, phrases=()) for measure in SCORECARD if measure.name == "turns"),
    Ratio("yields", N_("Yields a game"), "", "yields", scale="count"),
    Ratio(
        "reverse_restricted", N_("Restricted by a reverse"), "", *_restricted("reverse", *formulas.COLOURS)
    ),
    Ratio("ban_restricted", N_("Restricted by a ban"), "", *_restricted("ban", *formulas.BAN_COLOURS)),
    Ratio(
        "jokers_cleared",
        N_("Four jokers cleared by a ban"),
        "",
        _total("jokers_cleared", _C.jokers_cleared),
        _total("jokers_played", _C.plays_by_kind[JOKER_BOMB]),
    ),
]


def of_readings(player: Player, games: int) -> Comparison:
    variants = [load(f"{formulas.VARIANT} {reading}".strip()) for reading in ("", *READINGS)]
    return Comparison(variants, [player], games, OF_READINGS)


def _term(name: str, rounds: Rounds) -> Integers:
    if name == "others":
        return rounds["function_cards"] - rounds["green_bans"]
    return np.ones_like(rounds["won"]) if name == "one" else rounds[name]


def _dealt_product(first: str, second: str) -> Column:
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
    [_dealt_product(*pair) for pair in _PRODUCTS],
    _green_slope,
    scale="gap",
    phrases=("More", "Less"),
)


def hidden_against_shown(player: Player, games: int) -> Comparison:
    """Does a green ban deter? Its worth with function cards hidden is set against that with them shown."""
    hidden = load(formulas.VARIANT)
    variants = [hidden.with_options(function_cards_shown=True), hidden]
    return Comparison(variants, [player], games, [GREEN_BAN_WORTH])
