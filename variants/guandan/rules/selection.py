"""Which cards to take for a play whose shape is decided: natural cards first, wilds for the rest."""

from sim.bits import NIBBLE, at_least, bit_count, cards_of_ranks, cards_of_suits, count_at, lowest_rank, only
from sim.cards import (
    JOKER_RANKS,
    NO_CARDS,
    PLAIN_RANKS,
    SMALL_JOKER,
    Cards,
    counts_of,
    one_card,
    plus,
    size_of,
    within,
)
from sim.cards.plays import Play, Shape
from sim.compiled import hot_rule, rule
from sim.minds import first_card, first_cards, first_suit
from variants.guandan.rules.params import RoundRules
from variants.guandan.rules.plays import (
    FULL_HOUSE,
    JOKER_BOMB,
    SINGLE,
    STRAIGHT_FLUSH,
    is_sequence,
    sequence_ranks,
    sequence_steps,
    weakest,
)


@rule
def needs_of(shape: Shape, pair_rank: int) -> int:
    """Return the counts by rank that a shape calls for. Only a full house uses `pair_rank`."""
    if is_sequence(shape.kind):
        length, width = sequence_steps(shape.kind)
        return width * sequence_ranks(shape.rank, length)
    if shape.kind == FULL_HOUSE:
        return 3 * only(shape.rank) + 2 * only(pair_rank)
    return 2 * JOKER_RANKS if shape.kind == JOKER_BOMB else shape.size * only(shape.rank)


@rule
def some_wilds(n: int, wild: int) -> Cards:
    return Cards(wild if n > 0 else 0, wild if n > 1 else 0)


@hot_rule
def gather(pool: Cards, needs: int, wild: int, suit_order: int) -> Cards:
    """Return cards from the pool that meet the needs, or no cards if it cannot meet them."""
    taken, missing = NO_CARDS, 0
    while needs:
        rank = lowest_rank(needs)
        need, of_rank = count_at(needs, rank), cards_of_ranks(only(rank))
        naturals = within(pool, of_rank & ~wild)
        held = size_of(naturals)
        if held > need:
            naturals = first_cards(naturals, rank, need, suit_order)
        elif held < need:
            if rank >= SMALL_JOKER:
                return NO_CARDS
            missing += need - held
        taken = plus(taken, naturals)
        needs &= ~of_rank
    return plus(taken, some_wilds(missing, wild)) if missing <= size_of(within(pool, wild)) else NO_CARDS


@rule
def cheapest_pair(counts: int, triple: int, level: int) -> int:
    """Choose the rank of a full house's pair: the one that needs the fewest wilds, then the weakest."""
    others = ~only(triple)
    ranks = at_least(counts, 2) & others
    if not ranks:
        ranks = at_least(counts, 1) & others & PLAIN_RANKS
    return weakest(ranks if ranks else others & PLAIN_RANKS, level)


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
        naturals = pool.once & ~rules.wild & cards_of_ranks(only(shape.rank))
        return Play(shape, one_card(first_card(naturals or rules.wild, shape.rank, suit_order)))
    pair_rank = 0
    if shape.kind == FULL_HOUSE:
        pair_rank = cheapest_pair(counts_of(within(pool, ~rules.wild)), shape.rank, rules.level)
    needs = needs_of(shape, pair_rank)
    if shape.kind == STRAIGHT_FLUSH:
        suit = fullest_suit(pool.once & cards_of_ranks(needs) & ~rules.wild, suit_order)
        pool = within(pool, cards_of_suits(1 << suit) | rules.wild)
    return Play(shape, gather(pool, needs, rules.wild, suit_order))
