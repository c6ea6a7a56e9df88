"""The paper's own figures, rebuilt from its stated method: its printed numbers are not available."""

from collections import Counter
from collections.abc import Iterator
from math import comb

from experiments.core.estimates import Estimates, ResultRow, computed, stamp
from sim.cards import BLACK, BLUE, ONE_DECK, RED, TWO, YELLOW, Cards, card_numbers, suit_of
from sim.cards.functions import COLOUR_NAMES
from variants.guandan.deals.sampled import smallest_size
from variants.guandan.options import GuandanOptions
from variants.guandan.rules.params import round_rules

VARIANT = "uno-guandan"
GAMES = ("guandan", VARIANT)
COLOURS = tuple(COLOUR_NAMES[colour] for colour in (RED, YELLOW, BLUE, BLACK))
BAN_COLOURS = COLOURS[:-1]
_RULES = round_rules(TWO, GuandanOptions().guandan_rules())
KIND_SIZES = {name: smallest_size(kind, _RULES) for name, kind in GuandanOptions().kind_numbers().items()}
CARDS_A_TURN = range(1, 7)
BAN_TURNS = (4, 16)  # The paper says both "4 players" and "4 rounds".

FORMULA_TURNS = 4
_CARDS = Counter(COLOUR_NAMES[suit_of(card)] for card in card_numbers(Cards(0, ONE_DECK)))


def paper_figures() -> Estimates:
    return Estimates(stamp("paper") | {"variant": VARIANT}, list(_rows()))


def colour_share(colour: str) -> float:
    return _CARDS[colour] / _CARDS.total()


def ban_risk(share: float, cards_a_turn: float) -> float:
    return float(1 - (1 - share) ** (FORMULA_TURNS * cards_a_turn))


def _rows() -> Iterator[ResultRow]:
    deck = _CARDS.total()
    for colour in COLOURS:
        share = colour_share(colour)
        yield computed(VARIANT, "colour_cards", colour, _CARDS[colour], "exact", "count")
        yield computed(VARIANT, "colour_share", colour, share, "exact", "share")
        for k in range(1, max(KIND_SIZES.values()) + 1):
            key, hypergeometric = f"{k}/{colour}", comb(deck - _CARDS[colour], k) / comb(deck, k)
            yield computed(VARIANT, "draw_lacks_colour", key, (1 - share) ** k, "formula", "share")
            yield computed(VARIANT, "draw_lacks_colour", key, hypergeometric, "exact", "share")
        if colour in BAN_COLOURS:
            for n in CARDS_A_TURN:
                risk = ban_risk(share, n)
                yield computed(VARIANT, "ban_formula", f"{n}/{colour}", risk, "formula", "share")
