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
    count_at,
    exactly,
    has_bit,
    highest_bit,
    lowest_bit,
    lowest_rank,
    only,
    ranks_among,
    window,
)
from sim.cards import (
    ACE,
    JOKER_CARDS,
    Cards,
    card_of,
    copies_of,
    counts_of,
    distinct,
    kinds,
    size_of,
    within,
    without,
)
from sim.cards.kinds import sequences, size_at
from sim.cards.plays import NO_SHAPE, NOTHING, PASS, Play, Shape
from sim.cards.ranks import weakest
from sim.compiled import hot_rule, rare_rule, rule
from sim.minds import first_card, first_suit
from sim.players.selection import gather_set
from variants.guandan.rules.legal import PLAIN_KINDS, sizes_to_try
from variants.guandan.rules.params import RoundRules, allows
from variants.guandan.rules.plays import (
    BOMB,
    BOMB_KINDS,
    FLUSH_SIZE,
    FULL_HOUSE,
    FULL_HOUSE_SIZE,
    JOKER_BOMB,
    SINGLE,
    SMALLEST_BOMB,
    STRAIGHT_FLUSH,
    TRIPLE,
    Holding,
    allowance_of,
    beating,
    bomb_tier,
    flush_cards,
    flush_tops,
    formable,
    holding_of,
    in_joker_bombs,
    is_bomb,
    is_row_size,
    is_sized,
    joker_bomb,
    largest_set,
    may_have_bomb,
    pattern,
    playable,
    run_lengths,
    run_shape,
    weakest_of_kind,
)
from variants.guandan.rules.round import PublicState, partner_has_top, top_of
from variants.guandan.rules.selection import take

EVERY_CARD: Final = -1
_FEW_CARDS: Final = 6  # With more, it does not look for a bomb that takes them all.


@hot_rule
def outside_rank_bombs(hand: Cards, rules: RoundRules) -> Cards:
    wild = rules.wild
    counts = counts_of(within(hand, ~wild))
    in_bombs = cards_of_ranks(at_least(counts, SMALLEST_BOMB)) & ~wild if allows(rules, BOMB) else 0
    return within(hand, ~(in_bombs | cards_of_ranks(in_joker_bombs(counts, rules))))


@hot_rule
def loose_cards(hand: Cards, rules: RoundRules, suit_order: int) -> Cards:
    """Return the hand without its natural bombs, but with its wilds."""
    loose, wild = outside_rank_bombs(hand, rules), rules.wild
    tops = flush_tops(distinct(loose) & ~wild, 0) if allows(rules, STRAIGHT_FLUSH) else 0
    while tops:
        top = lowest_rank(tops)
        suit = first_suit(count_at(tops, top), suit_order)
        loose = without(loose, Cards(flush_cards(card_of(top, suit)), 0))
        tops = flush_tops(distinct(loose) & ~wild, 0)
    return loose


@hot_rule
def _longest_run(counts: int, rank: int, each: int, best: Shape, rules: RoundRules) -> Shape:
    """Find the longest and then the lowest natural run that holds the rank, if it is longer than `best`."""
    lengths, ranks = run_lengths(each, rules), at_least(counts, each)
    while lengths and highest_bit(lengths) * each > best.size:
        length = highest_bit(lengths)
        tops = sequences(ranks, 0, length, 1) & (window(rank, length) | only(length - 2) * (rank == ACE))
        tops *= count_at(ranks, rank)
        if tops:
            return run_shape(each, length, lowest_rank(tops), rules)
        lengths ^= 1 << length
    return best


@rare_rule
def _longest_carrier(counts: int, rank: int, best: Shape, rules: RoundRules) -> Shape:
    """The same among the further kinds, in which the rank may also be attached."""
    carriers, allowance = rules.play.carriers, allowance_of(rules.play)
    while carriers:
        kind, carriers = lowest_bit(carriers), carriers & (carriers - 1)
        row = pattern(kind, rules)
        for length in range(row.least, row.most + 1):
            tops = kinds.formable(counts, 0, row, length, -1, allowance)
            while tops and size_at(row, length) > best.size:
                top = weakest_of_kind(tops, kind, rules)
                if count_at(kinds.needs_of(counts, row, length, top, rules.level, allowance), rank):
                    best = Shape(kind, top, size_at(row, length))
                tops ^= only(top)
    return best


@rule
def longest_with_lowest(counts: int, rules: RoundRules) -> Shape:
    """Find the longest natural combination that holds the lowest of these cards, bombs aside.

    Of two that are as long, it is the one with more cards of each rank.
    """
    rank = weakest(at_least(counts, 1), rules.level)
    size = largest_set(count_at(counts, rank), rules)
    best = Shape(SINGLE + size - 1, rank, size)
    if count_at(counts, rank) >= 2:
        houses = formable(Holding(counts, 0, 0), FULL_HOUSE, FULL_HOUSE_SIZE, rules)
        if houses and allows(rules, FULL_HOUSE):  # The lowest cards are the triple, or else the pair.
            best = Shape(FULL_HOUSE, weakest(houses, rules.level), FULL_HOUSE_SIZE)
        best = _longest_run(counts, rank, 2, _longest_run(counts, rank, 3, best, rules), rules)
    best = _longest_run(counts, rank, 1, best, rules)
    return _longest_carrier(counts, rank, best, rules) if rules.play.carriers else best


@rule
def all_at_once(hand: Cards, rules: RoundRules) -> Shape:
    """Find a play that takes the whole hand: a bomb if it can be, and otherwise of the last kind."""
    size, holding = size_of(hand), holding_of(hand, rules.wild)
    # A short cut: most hands have too many ranks for the kinds of their size.
    ranks, left = bit_count(ranks_among(holding.suited)), 0
    if ranks <= 2:
        left = 1 << JOKER_BOMB | (ranks <= 1) * (1 << BOMB | 1 << min(size - 1, TRIPLE))
    left |= (size == FLUSH_SIZE) << STRAIGHT_FLUSH
    left |= is_row_size(size, rules) * (PLAIN_KINDS & -(1 << FULL_HOUSE))
    left &= rules.allowed
    while left:
        kind = highest_bit(left & BOMB_KINDS or left)
        tops = formable(holding, kind, size, rules) if is_sized(kind, size, rules) else 0
        if tops:
            return Shape(kind, weakest_of_kind(tops, kind, rules), size)
        left ^= 1 << kind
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
        size = FLUSH_SIZE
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
        shape = _cheapest_bomb_with(wilds, holding.counts, distinct(for_flush) & ~rules.wild, top, rules)
        if shape.kind == BOMB:
            return Play(shape, gather_set(hand, shape.rank, shape.size, rules.wild, suit_order))
        if shape.kind == STRAIGHT_FLUSH:
            return take(for_flush, shape, rules, suit_order)
    jokers = in_joker_bombs(holding.counts, rules)
    if jokers:
        shape = joker_bomb(jokers, rules)
        if beating(shape.kind, shape.size, top, rules) & only(shape.rank):
            return take(hand, shape, rules, suit_order)
    return PASS


@hot_rule
def _cheapest_of_kind(holding: Holding, kind: int, size: int, top: Shape, rules: RoundRules) -> Shape:
    """Find the answer with the fewest wilds, then the weakest."""
    for wilds in range(holding.wilds + 1):
        ranks = playable(Holding(holding.counts, holding.suited, wilds), kind, size, top, rules)
        if ranks:
            return Shape(kind, weakest_of_kind(ranks, kind, rules), size)
    return NO_SHAPE


@hot_rule
def _loose_among(hand: Cards, usable: int, has_bomb: bool, rules: RoundRules, suit_order: int) -> Cards:
    """Return the usable cards outside bombs. `has_bomb` says whether the usable cards make any."""
    return within(loose_cards(hand, rules, suit_order), usable) if has_bomb or ~usable else hand


@hot_rule
def follow(hand: Cards, usable: int, top: Shape, rules: RoundRules, suit_order: int) -> Play:
    """Return the cheapest answer among the usable cards, or a pass."""
    free = within(hand, usable)
    has_bomb = may_have_bomb(holding_of(free, rules.wild), rules)
    if top.kind == SINGLE:  # Most plays are. Naming the kind lets the compiler drop all the others.
        loose = _loose_among(hand, usable, has_bomb, rules, suit_order)
        shape = _cheapest_of_kind(holding_of(loose, rules.wild), SINGLE, 1, Shape(SINGLE, top.rank, 1), rules)
        if shape.kind != NOTHING:
            return take(loose, shape, rules, suit_order)
    elif not is_bomb(top.kind):
        loose = _loose_among(hand, usable, has_bomb, rules, suit_order)
        holding = holding_of(loose, rules.wild)
        shape = _cheapest_of_kind(holding, top.kind, top.size, top, rules)
        if shape.kind == NOTHING and has_bit(rules.play.plate_beats, top.kind):
            size = sizes_to_try(holding, rules.play.plate, top, rules)[0]
            shape = _cheapest_of_kind(holding, rules.play.plate, size, top, rules)
        if shape.kind != NOTHING:
            return take(loose, shape, rules, suit_order)
    return cheapest_bomb(free, top, rules, suit_order) if has_bomb else PASS


@hot_rule
def lead(hand: Cards, usable: int, rules: RoundRules, suit_order: int) -> Play:
    """Choose a lead among the usable cards. It is a pass only if there are none."""
    free = within(hand, usable)
    if (size_of(hand) <= _FEW_CARDS or is_row_size(size_of(hand), rules)) and free == hand:
        shape = all_at_once(hand, rules)
        if shape.kind != NOTHING:
            return take(hand, shape, rules, suit_order)
    pool = within(loose_cards(hand, rules, suit_order), usable & ~rules.wild)
    if not distinct(pool):
        wilds = within(free, rules.wild)
        if distinct(wilds):
            size = largest_set(size_of(wilds), rules)
            return Play(Shape(SINGLE + size - 1, rules.level, size), copies_of(rules.wild, size))
        bomb = cheapest_bomb(free, NO_SHAPE, rules, suit_order)
        if bomb.shape.kind != NOTHING or not distinct(free):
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
    cards = allowed & distinct(loose_cards(hand, rules, suit_order)) & ~rules.wild
    if not cards:
        cards = allowed & ~rules.wild if allowed & ~rules.wild else allowed
    return first_card(cards, weakest(ranks_among(cards), rules.level), suit_order)
