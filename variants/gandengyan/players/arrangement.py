"""A hand as the plays that the planner counts in it: bombs, and then straights and sets, or a plan.

The planner keeps no plan from turn to turn, and leaves open where a spare wild will go.
"""

from collections.abc import Iterator, Sequence
from typing import Final

from sim.bits import (
    at_least,
    bit_count,
    count_at,
    highest_rank,
    lowest_rank,
    only,
    ranks_among,
    window,
)
from sim.cards import BIG_JOKER, THREE, TWO, Cards, distinct, minus
from sim.cards.notation import RANK_NAMES, card_names
from sim.cards.plays import Shape, shape_in
from sim.compiled.records import blank
from variants.gandengyan.players.control import survey
from variants.gandengyan.players.evaluation import best_straight, may_have_straight
from variants.gandengyan.players.greedy import loose_cards
from variants.gandengyan.players.plan import Plan, make_plan
from variants.gandengyan.players.planner import unseen_cards
from variants.gandengyan.players.weights import Weights
from variants.gandengyan.rules.params import PAIR_RUN, STRAIGHT, Rules
from variants.gandengyan.rules.plays import (
    BOMB,
    BOTH_JOKERS,
    JOKER_BOMB,
    PAIR,
    RUN_RANKS,
    SINGLE,
    allows,
    count_among,
    natural_counts,
    take,
    take_counts,
)
from variants.gandengyan.rules.round import PublicState
from variants.interactive.actions import Play

SPARE_WILDS: Final = "spare_wilds"


def _ranks_in(counts: int) -> Iterator[int]:
    ranks = ranks_among(counts)
    while ranks:
        yield lowest_rank(ranks)
        ranks &= ranks - 1


def _bombs(kept: Cards) -> Iterator[Shape]:
    yield from [Shape(JOKER_BOMB, BIG_JOKER, 2)] * (count_among(kept, BOTH_JOKERS) // 2)
    counts = natural_counts(kept, BOTH_JOKERS)
    for rank in _ranks_in(counts):
        yield Shape(BOMB, rank, count_at(counts, rank))


def _sets(counts: int, rules: Rules) -> Iterator[Shape]:
    pairs = at_least(counts, 2) & RUN_RANKS if allows(rules, PAIR_RUN) else 0
    while pairs:
        low = top = lowest_rank(pairs)
        while pairs & only(top + 1):
            top += 1
        ranks = window(low, top - low + 1)
        pairs ^= ranks
        if top > low:
            counts -= 2 * ranks
            yield Shape(PAIR_RUN, top, 2 * bit_count(ranks))
    for rank in _ranks_in(counts):
        held = count_at(counts, rank)
        paired = held // 2 if rank != TWO or rules.pair_of_twos else 0
        yield from [Shape(PAIR, rank, 2)] * paired + [Shape(SINGLE, rank, 1)] * (held - 2 * paired)


def _loose_plays(loose: Cards, wild: int, rules: Rules) -> Iterator[Shape]:
    counts, wilds = natural_counts(loose, wild), count_among(loose, wild)
    while may_have_straight(counts, wilds):
        ranks, spent = best_straight(counts, wilds)
        if not ranks:
            break
        size = bit_count(ranks) + spent
        yield Shape(STRAIGHT, max(highest_rank(ranks), THREE + size - 1), size)
        counts, wilds = counts - ranks, wilds - spent
    yield from _sets(counts, rules)


def _planned(
    hand: Cards, loose: Cards, table: PublicState, rules: Rules, weights: Weights
) -> list[tuple[Shape, int]]:
    plan, wild = blank(Plan), int(table.wild)
    if rules.any_higher:
        survey(plan.control, unseen_cards(hand, table, rules), table, rules, weights)
    make_plan(plan, natural_counts(loose, wild), count_among(loose, wild), rules)
    return [
        (Shape(*map(int, shape_in(step.declared))), int(step.naturals)) for step in plan.steps[: plan.length]
    ]


def arrange(
    hand: Cards, table: PublicState, rules: Rules, weights: Weights, kinds: Sequence[str]
) -> list[Play]:
    """Arrange the hand of the seat that the table has to move."""
    wild, plays = int(table.wild), []
    loose = loose_cards(hand, wild, rules)
    steps = [(shape, 0) for shape in _bombs(minus(hand, loose))]
    if rules.is_usual:
        steps += [(shape, 0) for shape in _loose_plays(loose, wild, rules)]
    else:
        steps += _planned(hand, loose, table, rules, weights)
    for shape, naturals in steps:
        cards = (
            take_counts(hand, wild, shape, naturals) if naturals else take(hand, wild, shape, rules)
        ).cards
        plays.append(Play(kinds[shape.kind], RANK_NAMES[shape.rank], tuple(card_names(cards))))
        hand = minus(hand, cards)
    return [*plays, Play(SPARE_WILDS, "", tuple(card_names(hand)))] if distinct(hand) else plays
