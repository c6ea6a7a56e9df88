"""What a scripted player keeps to itself during a round."""

from itertools import permutations
from typing import Final

import numpy as np

from sim.bits import bit_count, count_at, nth_bit
from sim.cards import NO_CARDS, SUITS, Cards, card_of, distinct, one_card, plus, without
from sim.cards.plays import NO_SHAPE, Shape, Shapes, shape_in
from sim.compiled import hot_rule, rule
from sim.compiled.records import Record
from sim.rng import Stream, below, start_stream

# The numbers by which compiled code tells the kinds of player apart. Their order means nothing.
RANDOM, GREEDY, PLANNER, SEARCH, LEARNED = range(5)
PLANNING: Final = 1 << PLANNER | 1 << SEARCH | 1 << LEARNED  # the kinds that are built on the planner
FORBID_BOMBS: Final = 1  # The higher bits of `forbidden` are a set of function cards.


def _suit_order(suits: tuple[int, ...]) -> int:
    """Encode an order of the suits as a table that gives, in two bits, the first of each set of suits."""
    return sum(next(s for s in suits if among >> s & 1) << 2 * among for among in range(1, 1 << SUITS))


_SUIT_ORDERS: Final = np.array([_suit_order(suits) for suits in permutations(range(SUITS))])
PLAIN_SUIT_ORDER: Final = int(_SUIT_ORDERS[0])


class PlayerConfig(Record):
    kind: int
    effort: int
    forbidden: int
    noise: int  # the percentage of its turns on which it moves at random
    in_python: int  # whether Python decides for it
    fixed_suits: int  # whether its order of suits is never drawn, so that replays differ by noise alone
    slot: int  # of its networks, in `Learning`


class Mind(PlayerConfig):
    """A player in its seat, with what it keeps to itself."""

    stream: Stream
    # Which suit it parts with when any would do. A fixed order would bias every figure by colour.
    suit_order: int


@rule
def configure(player: Mind, config: PlayerConfig) -> None:
    player.kind, player.effort, player.forbidden = config.kind, config.effort, config.forbidden
    player.noise, player.slot = config.noise, config.slot


@rule
def init_player(player: Mind, config: PlayerConfig, key: int) -> None:
    configure(player, config)
    player.in_python = config.in_python
    start_stream(player.stream, key)
    player.suit_order = _SUIT_ORDERS[0 if config.fixed_suits else below(player.stream, len(_SUIT_ORDERS))]


@hot_rule
def level_this_turn(player: Mind) -> int:
    """Return the kind of player that takes this turn, which is random on some of a noisy player's."""
    return RANDOM if player.noise and below(player.stream, 100) < player.noise else player.kind


@rule
def first_suit(suits: int, suit_order: int) -> int:
    return (suit_order >> 2 * suits) & (SUITS - 1)


@rule
def first_card(cards: int, rank: int, suit_order: int) -> int:
    """Return the card of a rank among `cards` that comes first in the player's order of suits."""
    return card_of(rank, first_suit(count_at(cards, rank), suit_order))


@rule
def first_cards(cards: Cards, rank: int, n: int, suit_order: int) -> Cards:
    """Return the first n cards of a rank in the player's order of suits. There must be that many."""
    taken = NO_CARDS
    for _ in range(n):
        taken = plus(taken, one_card(first_card(distinct(without(cards, taken)), rank, suit_order)))
    return taken


@rule
def any_bit(player: Mind, word: int) -> int:
    """Draw the position of one of a word's set bits, each with the same chance."""
    return nth_bit(word, below(player.stream, bit_count(word)))


@rule
def any_shape(player: Mind, shapes: Shapes, may_pass: bool) -> Shape:
    """Draw one of the shapes, or a pass, each with the same chance."""
    choice = below(player.stream, shapes.length + may_pass)
    return shape_in(shapes.slots[choice]) if choice < shapes.length else NO_SHAPE
