"""The greedy player.

It sets its bombs aside, straight flushes included. It leads its lowest loose card in the longest
combination that needs no wild, follows with the cheapest play, leaves its partner's play alone,
and uses a bomb when nothing else wins.
"""

from typing import Final

from sim.bits import (
    at_least,
    bit_count,
    cards_of_ranks,
    cards_of_suits,
    count_at,
    exactly,
    highest_rank,
    lowest_rank,
    only,
    ranks_among,
)
from sim.cards import BIG_JOKER, JOKER_CARDS, Cards, counts_of, minus, size_of, within
from sim.cards.plays import NO_SHAPE, NOTHING, PASS, Play, Shape
from sim.compiled import hot_rule, rule
from sim.minds import first_card, first_suit
from variants.guandan.rules.params import RoundRules, allows
from variants.guandan.rules.plays import (
    BOMB,
    FULL_HOUSE,
    JOKER_BOMB,
    PLATE,
    SINGLE,
    SMALLEST_BOMB,
    STRAIGHT,
    STRAIGHT_FLUSH,
    TUBE,
    Holding,
    beating,
    bomb_tier,
    flush_tops,
    formable,
    full_houses,
    has_bomb,
    has_four_jokers,
    holding_of,
    is_bomb,
    kinds_of_size,
    largest_set,
    playable,
    sequence_ranks,
    sequence_steps,
    sequences,
    usual_size,
    weakest,
    weakest_of_kind,
)
from variants.guandan.rules.round import PublicState, partner_has_top, top_of
from variants.guandan.rules.selection import some_wilds, take

EVERY_CARD: Final = -1


@hot_rule
def outside_rank_bombs(hand: Cards, rules: RoundRules) -> Cards:
    wild = rules.wild
    counts = counts_of(within(hand, ~wild))
    in_bombs = cards_of_ranks(at_least(counts, SMALLEST_BOMB)) & ~wild if allows(rules, BOMB) else 0
    if has_four_jokers(counts) and allows(rules, JOKER_BOMB):
        in_bombs |= JOKER_CARDS
    return within(hand, ~in_bombs)


@hot_rule
def loose_cards(hand: Cards, rules: RoundRules, suit_order: int) -> Cards:
    """Return the hand without its natural bombs, but with its wilds."""
    loose, wild = outside_rank_bombs(hand, rules), rules.wild
    tops = flush_tops(loose.once & ~wild, 0) if allows(rules, STRAIGHT_FLUSH) else 0
    while tops:
        top = lowest_rank(tops)
        suit = first_suit(count_at(tops, top), suit_order)
        loose = minus(loose, Cards(cards_of_ranks(sequence_ranks(top, 5)) & cards_of_suits(1 << suit), 0))
        tops = flush_tops(loose.once & ~wild, 0)
    return loose


@rule
def _sequence_through(counts: int, rank: int, kind: int, rules: RoundRules) -> Shape:
    """Find the lowest natural sequence of this kind that holds the rank."""
    length, width = sequence_steps(kind)
    tops = sequences(counts, 0, length, width) if allows(rules, kind) else 0
    while tops:
        if sequence_ranks(lowest_rank(tops), length) & only(rank):
            return Shape(kind, lowest_rank(tops), length * width)
        tops &= tops - 1
    return NO_SHAPE


@rule
def longest_with_lowest(counts: int, rules: RoundRules) -> Shape:
    """Find the longest natural combination that holds the lowest of these cards, bombs aside."""
    level = rules.level
    rank = weakest(at_least(counts, 1), level)
    held = min(count_at(counts, rank), 3)
    shape = _sequence_through(counts, rank, PLATE, rules) if held == 3 else NO_SHAPE
    if shape.kind == NOTHING and held >= 2:
        shape = _sequence_through(counts, rank, TUBE, rules)
        houses = full_houses(counts, 0, level) if allows(rules, FULL_HOUSE) else 0
        if shape.kind == NOTHING and houses:
            # If the lowest cards are not the triple, `take` makes them the pair.
            shape = Shape(FULL_HOUSE, weakest(houses, level), usual_size(FULL_HOUSE))
    if shape.kind == NOTHING:
        shape = _sequence_through(counts, rank, STRAIGHT, rules)
    size = largest_set(held, rules)
    return shape if shape.kind != NOTHING else Shape(SINGLE + size - 1, rank, size)


@rule
def all_at_once(hand: Cards, rules: RoundRules) -> Shape:
    """Find the strongest kind of play that takes the whole hand."""
    size, holding = size_of(hand), holding_of(hand, rules.wild)
    kinds = kinds_of_size(size)
    if bit_count(ranks_among(holding.suited)) > 3 and size != usual_size(STRAIGHT):
        return NO_SHAPE  # A short cut: only straights have so many ranks.
    while kinds:
        kind = highest_rank(kinds)
        ranks = formable(holding, kind, size, rules.level)
        if ranks and allows(rules, kind):
            return Shape(kind, weakest_of_kind(ranks, kind, rules.level), size)
        kinds ^= only(kind)
    return NO_SHAPE


@rule
def _cheapest_bomb_with(wilds: int, counts: int, for_flush: int, top: Shape, rules: RoundRules) -> Shape:
    """Find the weakest bomb that beats `top` with this many wilds and a whole rank or a flush."""
    shape = NO_SHAPE
    size = SMALLEST_BOMB
    while shape.kind == NOTHING and at_least(counts, size - wilds):
        ranks = exactly(counts, size - wilds) & ~JOKER_CARDS & beating(BOMB, size, top, rules)
        if ranks:
            shape = Shape(BOMB, weakest(ranks, rules.level), size)
        size += 1
    tops = flush_tops(for_flush, wilds)
    if tops:
        size = usual_size(STRAIGHT_FLUSH)
        ranks = ranks_among(tops) & beating(STRAIGHT_FLUSH, size, top, rules)
        is_weaker = bomb_tier(STRAIGHT_FLUSH, size, rules) < bomb_tier(shape.kind, shape.size, rules)
        if ranks and (shape.kind == NOTHING or is_weaker):
            return Shape(STRAIGHT_FLUSH, lowest_rank(ranks), size)
    return shape


@hot_rule
def cheapest_bomb(hand: Cards, top: Shape, rules: RoundRules, suit_order: int) -> Play:
    """Find the bomb with the fewest wilds, then the weakest, that breaks no other bomb of a rank."""
    holding, for_flush = holding_of(hand, rules.wild), outside_rank_bombs(hand, rules)
    for wilds in range(holding.wilds + 1):
        shape = _cheapest_bomb_with(wilds, holding.counts, for_flush.once & ~rules.wild, top, rules)
        if shape.kind != NOTHING:
            return take(for_flush if shape.kind == STRAIGHT_FLUSH else hand, shape, rules, suit_order)
    if has_four_jokers(holding.counts) and allows(rules, JOKER_BOMB):
        return take(hand, Shape(JOKER_BOMB, BIG_JOKER, usual_size(JOKER_BOMB)), rules, suit_order)
    return PASS


@hot_rule
def _cheapest_of_kind(holding: Holding, kind: int, top: Shape, rules: RoundRules) -> Shape:
    """Find the answer with the fewest wilds, then the weakest."""
    size = usual_size(kind)
    for wilds in range(holding.wilds + 1):
        ranks = playable(Holding(holding.counts, holding.suited, wilds), kind, size, top, rules)
        if ranks:
            return Shape(kind, weakest_of_kind(ranks, kind, rules.level), size)
    return NO_SHAPE


@hot_rule
def follow(hand: Cards, usable: int, top: Shape, rules: RoundRules, suit_order: int) -> Play:
    """Return the cheapest answer among the usable cards, or a pass."""
    if top.kind == SINGLE:  # Most plays are. Naming the kind lets the compiler drop all the others.
        loose = within(loose_cards(hand, rules, suit_order), usable)
        shape = _cheapest_of_kind(holding_of(loose, rules.wild), SINGLE, Shape(SINGLE, top.rank, 1), rules)
        if shape.kind != NOTHING:
            return take(loose, shape, rules, suit_order)
    elif not is_bomb(top.kind):
        loose = within(loose_cards(hand, rules, suit_order), usable)
        holding = holding_of(loose, rules.wild)
        shape = _cheapest_of_kind(holding, top.kind, top, rules)
        if shape.kind == NOTHING and rules.plate_beats_more:
            shape = _cheapest_of_kind(holding, PLATE, top, rules)
        if shape.kind != NOTHING:
            return take(loose, shape, rules, suit_order)
    free = within(hand, usable)
    return cheapest_bomb(free, top, rules, suit_order) if has_bomb(holding_of(free, rules.wild)) else PASS


@hot_rule
def lead(hand: Cards, usable: int, rules: RoundRules, suit_order: int) -> Play:
    """Choose a lead among the usable cards. It is a pass only if there are none."""
    free = within(hand, usable)
    if size_of(hand) <= usual_size(PLATE) and free == hand:
        shape = all_at_once(hand, rules)
        if shape.kind != NOTHING:
            return take(hand, shape, rules, suit_order)
    pool = within(loose_cards(hand, rules, suit_order), usable & ~rules.wild)
    if not pool.once:
        wilds = within(free, rules.wild)
        if wilds.once:
            size = largest_set(size_of(wilds), rules)
            return Play(Shape(SINGLE + size - 1, rules.level, size), some_wilds(size, rules.wild))
        bomb = cheapest_bomb(free, NO_SHAPE, rules, suit_order)
        if bomb.shape.kind != NOTHING or not free.once:
            return bomb
        pool = free  # All that it may play is part of a bomb.
    return take(pool, longest_with_lowest(counts_of(pool), rules), rules, suit_order)


@hot_rule
def choose(hand: Cards, usable: int, table: PublicState, rules: RoundRules, suit_order: int) -> Play:
    if table.top.kind == NOTHING:
        return lead(hand, usable, rules, suit_order)
    return PASS if partner_has_top(table) else follow(hand, usable, top_of(table), rules, suit_order)


@rule
def card_to_give(hand: Cards, allowed: int, rules: RoundRules, suit_order: int) -> int:
    """Choose a tribute or its return: the weakest allowed card, outside bombs if possible, a wild last."""
    cards = allowed & loose_cards(hand, rules, suit_order).once & ~rules.wild
    if not cards:
        cards = allowed & ~rules.wild if allowed & ~rules.wild else allowed
    return first_card(cards, weakest(ranks_among(cards), rules.level), suit_order)
