"""What a scripted player keeps to itself during a round."""

from itertools import permutations
from typing import Final

import numpy as np

from sim.bits import bit_count, count_at, nth_bit
from sim.cards import NO_CARDS, SUITS, Cards, card_of, minus, one_card, plus
from sim.compiled import hot_rule, rule
from sim.records import Record
from sim.shapes import NO_SHAPE, Shape, Shapes, shape_in
from sim.streams import Stream, below, start_stream

RANDOM, GREEDY, PLANNER, SEARCH = range(4)
BOMBS, BANS, REVERSES, PALETTES = 1, 2, 4, 8  # what may be forbidden to a player


def _suit_order(suits: tuple[int, ...]) -> int:
    """An order of the suits, as a table of two bits for each set of suits: its first member."""
    return sum(next(s for s in suits if among >> s & 1) << 2 * among for among in range(1, 1 << SUITS))


_SUIT_ORDERS: Final = np.array([_suit_order(suits) for suits in permutations(range(SUITS))])
PLAIN_SUIT_ORDER: Final = int(_SUIT_ORDERS[0])


class Strategy(Record):
    level: int
    effort: int
    forbidden: int
    noise: int  # the percentage of its turns on which it moves at random
    outside: int  # whether Python decides for it


class Mind(Record):
    level: int
    effort: int
    forbidden: int
    noise: int
    outside: int
    stream: Stream
    # Which suit it parts with when any would do. A fixed order would bias every figure by colour.
    suit_order: int


@rule
def can_search() -> bool:
    """False on a GPU, whose code is then much smaller."""
    return True


@rule
def adopt(mind: Mind, strategy: Strategy) -> None:
    mind.level, mind.effort, mind.forbidden = strategy.level, strategy.effort, strategy.forbidden


@rule
def wake(mind: Mind, strategy: Strategy, key: int) -> None:
    adopt(mind, strategy)
    mind.noise, mind.outside = strategy.noise, strategy.outside
    start_stream(mind.stream, key)
    # Replays of a deal are to differ by their noise alone.
    mind.suit_order = _SUIT_ORDERS[0 if mind.noise else below(mind.stream, len(_SUIT_ORDERS))]


@hot_rule
def level_this_turn(mind: Mind) -> int:
    return RANDOM if mind.noise and below(mind.stream, 100) < mind.noise else mind.level


@rule
def first_suit(suits: int, suit_order: int) -> int:
    return (suit_order >> 2 * suits) & (SUITS - 1)


@rule
def first_card(cards: int, rank: int, suit_order: int) -> int:
    """The first card of a rank that is among `cards`."""
    return card_of(rank, first_suit(count_at(cards, rank), suit_order))


@rule
def first_cards(cards: Cards, rank: int, n: int, suit_order: int) -> Cards:
    """The first n cards of a rank of which there are that many."""
    taken = NO_CARDS
    for _ in range(n):
        taken = plus(taken, one_card(first_card(minus(cards, taken).once, rank, suit_order)))
    return taken


@rule
def any_bit(mind: Mind, word: int) -> int:
    """One of a word's set bits, each as likely."""
    return nth_bit(word, below(mind.stream, bit_count(word)))


@rule
def any_shape(mind: Mind, shapes: Shapes, may_pass: bool) -> Shape:
    """One of the shapes, or a pass, each as likely."""
    choice = below(mind.stream, shapes.length + may_pass)
    return shape_in(shapes.slots[choice]) if choice < shapes.length else NO_SHAPE
