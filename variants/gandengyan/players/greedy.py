"""The greedy player.

It sets its bombs aside. It leads its lowest loose card in the longest combination, wilds included,
since they are a burden here. It follows with the cheapest play, and bombs when nothing else wins.
It overtakes a partner only to go out.
"""

from sim.bits import at_least, cards_of_ranks, count_at, exactly, has_bit, lowest_bit, only, ranks_among
from sim.cards import ACE, BIG_JOKER, THREE, TWO, Cards, distinct, lowest_cards, size_of, within
from sim.cards.kinds import pattern_of, size_at
from sim.cards.plays import NO_SHAPE, NOTHING, PASS, Play, Shape, shape_in
from sim.cards.ranks import weakest
from sim.compiled import hot_rule, rare_rule, rule
from variants.gandengyan.rules.decks import without
from variants.gandengyan.rules.params import Rules, as_common, is_common
from variants.gandengyan.rules.plays import (
    ACE_TWO_THREE,
    BOMB,
    BOMB_KINDS,
    BOTH_JOKERS,
    JOKER_BOMB,
    PAIR,
    RUN_RANKS,
    SINGLE,
    Holding,
    allows,
    count_among,
    formable,
    formable_row,
    has_two_jokers,
    holding_of,
    is_bomb,
    is_sized,
    longer_rows,
    natural_counts,
    playable,
    short_plays,
    take,
)
from variants.gandengyan.rules.round import PublicState, is_partners_play


@hot_rule
def loose_cards(hand: Cards, wild: int, rules: Rules) -> Cards:
    """Return the hand without its natural bombs. Of three jokers, one is loose."""
    if not rules.in_play & BOMB_KINDS:
        return hand
    bombs = at_least(natural_counts(hand, wild), rules.smallest_bomb) * allows(rules, BOMB)
    loose = within(hand, ~cards_of_ranks(bombs))
    if not (has_two_jokers(hand) and allows(rules, JOKER_BOMB)):
        return loose
    if hand.twos & BOTH_JOKERS and count_among(hand, BOTH_JOKERS) == 3:
        return without(loose, lowest_cards(loose, BOTH_JOKERS, 2))
    return within(loose, ~BOTH_JOKERS)


@hot_rule
def cheapest_bomb(hand: Cards, wild: int, top: Shape, rules: Rules) -> Play:
    """Find the bomb with the fewest wilds, then the weakest. It takes a whole rank."""
    kept = without(hand, loose_cards(hand, wild, rules))
    pool = without(hand, within(kept, wild))
    holding = holding_of(pool, wild, size_of(hand))
    if allows(rules, BOMB) and at_least(holding.counts, max(1, rules.smallest_bomb - holding.wilds)):
        for wilds in range(holding.wilds + 1):
            for size in range(max(rules.smallest_bomb, wilds + 1), rules.largest_bomb + 1):
                ranks = playable(holding, BOMB, size, top, rules) & exactly(holding.counts, size - wilds)
                if ranks:
                    return take(pool, wild, Shape(BOMB, weakest(ranks, TWO), size), rules)
    if allows(rules, JOKER_BOMB) and playable(
        holding_of(hand, wild, size_of(hand)), JOKER_BOMB, 2, top, rules
    ):
        return take(hand, wild, Shape(JOKER_BOMB, BIG_JOKER, 2), rules)
    return PASS


@rare_rule
def _ace_two_three(holding: Holding, kind: int, rules: Rules) -> Shape:
    shape = Shape(kind, THREE, ACE_TWO_THREE)
    is_run = has_bit(rules.runs, kind) and is_sized(shape, rules)
    return shape if is_run and formable(holding, kind, ACE_TWO_THREE, only(THREE), rules) else NO_SHAPE


@hot_rule
def _longest(holding: Holding, rank: int, kind: int, rules: Rules) -> Shape:
    """Find a row's longest play from the hand's lowest rank. A run starts there unless the ace stops it."""
    pattern = pattern_of(rules.kinds, kind)
    best, length = NO_SHAPE, pattern.least
    while length <= pattern.most and size_at(pattern, length) <= holding.hand_size:
        top = rank if length == 1 else min(rank + length - 1, ACE)
        if not formable_row(holding, pattern, length, only(top), rules):
            break
        best, length = Shape(kind, top, size_at(pattern, length)), length + 1
    if rules.ace_two_three and best.kind == NOTHING and rank == THREE:
        return _ace_two_three(holding, kind, rules)
    return best


@rule
def _short_last_play(hand: Cards, wild: int, rules: Rules) -> Play:
    holding, kinds = holding_of(hand, wild, size_of(hand)), rules.carriers
    while kinds:
        ranks = short_plays(holding, pattern_of(rules.kinds, lowest_bit(kinds)), rules)
        if ranks:
            return Play(Shape(lowest_bit(kinds), weakest(ranks, TWO), holding.hand_size), hand)
        kinds &= kinds - 1
    return PASS


@hot_rule
def lead(hand: Cards, wild: int, rules: Rules) -> Play:
    """Choose a lead, or pass if the only one is a lone wild."""
    loose = loose_cards(hand, wild, rules)
    if not distinct(loose) & ~wild:
        return cheapest_bomb(hand, wild, NO_SHAPE, rules)
    last = _short_last_play(hand, wild, rules) if rules.short_last_play else PASS
    if last.shape.kind != NOTHING:
        return last
    holding = holding_of(loose, wild, size_of(hand))
    rank = weakest(holding.ranks, TWO)
    is_pair = allows(rules, PAIR) and formable(holding, PAIR, 2, only(rank), rules) != 0
    best = Shape(PAIR, rank, 2) if is_pair else Shape(SINGLE, rank, 1)
    # A short cut: a run from the lowest rank needs a wild or the next rank, unless it is A-2-3.
    may_run = has_bit(RUN_RANKS, 4 * rank) & (
        holding.wilds | count_at(holding.counts, rank + 1) | rules.ace_two_three != 0
    )
    kinds = longer_rows(rules) & (-1 if may_run else ~rules.runs)
    while kinds:
        longest = _longest(holding, rank, lowest_bit(kinds), rules)
        best, kinds = longest if longest.size > best.size else best, kinds & (kinds - 1)
    return take(loose, wild, best, rules)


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
            return take(loose, wild, Shape(SINGLE, weakest(ranks, TWO), 1), rules)
    elif not is_bomb(top.kind) and top.size <= holding.hand_size:
        ranks = playable(holding, top.kind, top.size, top, rules)
        if ranks:
            return take(loose, wild, Shape(top.kind, weakest(ranks, TWO), top.size), rules)
    return cheapest_bomb(hand, wild, top, rules) if rules.in_play & BOMB_KINDS else PASS


@hot_rule
def take_turn(hand: Cards, table: PublicState, rules: Rules) -> Play:
    if is_common(rules):
        return choose(Cards(hand.ones, 0), table.wild, shape_in(table.top), as_common(rules))
    play = choose(hand, table.wild, shape_in(table.top), rules)
    if is_partners_play(table, rules) and not rules.must_beat and play.shape.size < size_of(hand):
        return PASS
    return play
