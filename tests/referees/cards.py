"""Cards as strings, and the bookkeeping that all three games share."""

from collections import Counter
from typing import NamedTuple

from tests.referees.transcript import require

SUITS = ("S", "H", "D", "C")
RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
JOKERS = ("JOKER_S", "JOKER_B")
DECK = (*(suit + rank for suit in SUITS for rank in RANKS), *JOKERS)
BOMB_KINDS = ("bomb", "straight_flush", "joker_bomb")


class Play(NamedTuple):
    kind: str
    rank: str
    size: int


def rank_of(card):
    return card if card in JOKERS else card[1:]


def base_cards(cards):
    """The cards that can form plays: all but UNO's function cards."""
    return [card for card in cards if card in DECK]


def runs(line, length):
    """Every stretch of `length` neighbours in a line of ranks."""
    return [line[start : start + length] for start in range(len(line) - length + 1)]


def spend(hand, cards):
    """Take cards out of a hand, which must hold them."""
    for card in cards:
        require(card in hand, f"the seat does not hold {card}")
        hand.remove(card)


def require_deck(piles, deck, whole=True):
    dealt, deck = Counter(card for pile in piles for card in pile), Counter(deck)
    fair = dealt == deck if whole else dealt <= deck
    require(fair, f"wrong deck: extra {dict(dealt - deck)}, missing {dict(deck - dealt)}")


def count_play(statistics, play, leads):
    statistics["plays"] += 1
    statistics["plays_by_kind"][play.kind] += 1
    statistics["bombs_played"] += play.kind in BOMB_KINDS
    statistics["tricks"] += leads
