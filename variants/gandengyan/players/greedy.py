"""The greedy player.

It sets its bombs aside. It leads its lowest loose card in the longest combination, wilds included,
since they are a burden here. It follows with the cheapest play, and bombs when nothing else wins.
"""

from sim.bits import (
    at_least,
    cards_of_ranks,
    count_at,
    exactly,
    lowest_rank,
    only,
    ranks_among,
)
from sim.cards import ACE, BIG_JOKER, THREE, TWO, Cards, distinct, lowest_cards, minus, size_of, within
from sim.cards.plays import NO_SHAPE, NOTHING, PASS, Play, Shape
from sim.compiled import hot_rule, rule
from variants.gandengyan.rules.params import Rules
from variants.gandengyan.rules.plays import (
    BOMB,
    BOTH_JOKERS,
    JOKER_BOMB,
    PAIR,
    PAIR_RUN,
    RUN_RANKS,
    SINGLE,
    SMALLEST_BOMB,
    STRAIGHT,
    Holding,
    count_among,
    formable,
    has_two_jokers,
    holding_of,
    largest_bomb,
    natural_counts,
    playable,
    sizes_of,
    take,
)


@rule
def weakest(ranks: int) -> int:
    return lowest_rank(ranks & RUN_RANKS if ranks & RUN_RANKS else ranks)


@hot_rule
def loose_cards(hand: Cards, wild: int, rules: Rules) -> Cards:
    """Return the hand without its natural bombs. Of three jokers, one is loose."""
    if not rules.bombs:
        return hand
    loose = within(hand, ~cards_of_ranks(at_least(natural_counts(hand, wild), SMALLEST_BOMB)))
    if hand.twos & BOTH_JOKERS and count_among(hand, BOTH_JOKERS) == 3:
        return minus(loose, lowest_cards(loose, BOTH_JOKERS, 2))
    return within(loose, ~BOTH_JOKERS) if has_two_jokers(hand) else loose


@hot_rule
def cheapest_bomb(hand: Cards, wild: int, top: Shape, rules: Rules) -> Play:
    """Find the bomb with the fewest wilds, then the weakest. It takes a whole rank."""
    kept = minus(hand, loose_cards(hand, wild, rules))
    pool = minus(hand, within(kept, wild))
    holding = holding_of(pool, wild, size_of(hand))
    for wilds in range(holding.wilds + 1):
        for size in range(max(SMALLEST_BOMB, wilds + 1), largest_bomb(rules) + 1):
            ranks = playable(holding, BOMB, size, top, rules) & exactly(holding.counts, size - wilds)
            if ranks:
                return take(pool, wild, Shape(BOMB, weakest(ranks), size))
    if playable(holding_of(hand, wild, size_of(hand)), JOKER_BOMB, 2, top, rules):
        return take(hand, wild, Shape(JOKER_BOMB, BIG_JOKER, 2))
    return PASS


@hot_rule
def _longest_run(holding: Holding, rank: int, kind: int, rules: Rules) -> Shape:
    """Find the longest run that holds the hand's lowest rank. It starts there unless the ace stops it."""
    low, end, width = sizes_of(kind, rules)
    best, size = NO_SHAPE, low
    while size < min(end, holding.hand_size + 1):
        top = min(rank + size // width - 1, ACE)
        if not formable(holding, kind, size, only(top), rules):
            break
        best, size = Shape(kind, top, size), size + width
    if (
        best.kind == NOTHING
        and rank == THREE
        and kind == STRAIGHT
        and formable(holding, kind, low, only(THREE), rules)
    ):
        return Shape(kind, THREE, low)
    return best


@hot_rule
def lead(hand: Cards, wild: int, rules: Rules) -> Play:
    loose = loose_cards(hand, wild, rules)
    if not distinct(loose) & ~wild:
        return cheapest_bomb(hand, wild, NO_SHAPE, rules)
    holding = holding_of(loose, wild, size_of(hand))
    rank = weakest(at_least(holding.counts, 1))
    best = Shape(PAIR, rank, 2) if formable(holding, PAIR, 2, only(rank), rules) else Shape(SINGLE, rank, 1)
    # A short cut: a run from the lowest rank needs a wild or the next rank, unless it is A-2-3.
    if (rank != TWO) & (holding.wilds | count_at(holding.counts, rank + 1) | rules.ace_two_three != 0):
        for run in (
            _longest_run(holding, rank, STRAIGHT, rules),
            _longest_run(holding, rank, PAIR_RUN, rules),
        ):
            if run.size > best.size:
                best = run
    return take(loose, wild, best)


@hot_rule
def choose(hand: Cards, wild: int, top: Shape, rules: Rules) -> Play:
    if top.kind == NOTHING:
        return lead(hand, wild, rules)
    loose = loose_cards(hand, wild, rules)
    holding = holding_of(loose, wild, size_of(hand))
    if top.kind == SINGLE:  # A wild may not stand in for a card that is kept for a bomb.
        ranks = playable(holding, SINGLE, 1, Shape(SINGLE, top.rank, 1), rules)
        if distinct(loose) != distinct(hand):
            ranks &= ~ranks_among(distinct(hand) & ~distinct(loose) & ~wild)
        if ranks:
            return take(loose, wild, Shape(SINGLE, weakest(ranks), 1))
    elif top.kind < BOMB:
        ranks = playable(holding, top.kind, top.size, top, rules)
        if ranks:
            return take(loose, wild, Shape(top.kind, weakest(ranks), top.size))
    return cheapest_bomb(hand, wild, top, rules) if rules.bombs else PASS
