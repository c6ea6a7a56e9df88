"""Which cards to take for a play whose shape is decided: natural cards first, wilds for the rest."""

from sim.bits import NIBBLE, bit_count, cards_of_ranks, cards_of_suits, only
from sim.cards import JOKER_RANKS, Cards, counts_of, distinct, kinds, one_card, within
from sim.cards.kinds import body_ranks, length_at
from sim.cards.plays import Play, Shape
from sim.compiled import hot_rule, rule
from sim.minds import first_card, first_suit
from sim.players.selection import gather, gather_set
from variants.guandan.rules.params import RoundRules
from variants.guandan.rules.plays import (
    BOMB,
    FLUSH_SIZE,
    FULL_HOUSE,
    FULL_HOUSE_PATTERN,
    JOKER_BOMB,
    SINGLE,
    STRAIGHT_FLUSH,
    THREE_JOKERS,
    TRIPLE,
    allowance_of,
    pattern,
)


@hot_rule
def needs_of(pool: Cards, shape: Shape, rules: RoundRules) -> int:
    """Return the counts by rank that a shape calls for, with the pool's cheapest attachments."""
    kind, rank, size = shape
    if kind <= TRIPLE or kind == BOMB or (kind == JOKER_BOMB and size == THREE_JOKERS):
        return size * only(rank)
    if kind == STRAIGHT_FLUSH:
        return body_ranks(rank, FLUSH_SIZE)
    if kind == JOKER_BOMB:
        return rules.play.decks * JOKER_RANKS
    counts, allowance = counts_of(within(pool, ~rules.wild)), allowance_of(rules.play)
    if kind == FULL_HOUSE:
        return kinds.needs_of(counts, FULL_HOUSE_PATTERN, 1, rank, rules.level, allowance)
    row = pattern(kind, rules)
    return kinds.needs_of(counts, row, length_at(row, size), rank, rules.level, allowance)


@rule
def fullest_suit(cards: int, suit_order: int) -> int:
    best, most, suits = 0, -1, NIBBLE
    while suits:
        suit = first_suit(suits, suit_order)
        held = bit_count(cards & cards_of_suits(1 << suit))
        if held > most:
            best, most = suit, held
        suits ^= 1 << suit
    return best


@hot_rule
def take(pool: Cards, shape: Shape, rules: RoundRules, suit_order: int) -> Play:
    """Choose the cards for a shape that the pool can form, with as few wilds as possible."""
    if shape.kind == SINGLE:  # Most plays are, so they get a short cut.
        naturals = distinct(pool) & ~rules.wild & cards_of_ranks(only(shape.rank))
        return Play(shape, one_card(first_card(naturals or rules.wild, shape.rank, suit_order)))
    if shape.kind <= TRIPLE or shape.kind == BOMB:
        return Play(shape, gather_set(pool, shape.rank, shape.size, rules.wild, suit_order))
    return Play(shape, _take_several(pool, shape, rules, suit_order))


@rule
def _take_several(pool: Cards, shape: Shape, rules: RoundRules, suit_order: int) -> Cards:
    needs = needs_of(pool, shape, rules)
    if shape.kind == STRAIGHT_FLUSH:
        suit = fullest_suit(distinct(pool) & cards_of_ranks(needs) & ~rules.wild, suit_order)
        pool = within(pool, cards_of_suits(1 << suit) | rules.wild)
    return gather(pool, needs, rules.wild, suit_order)
