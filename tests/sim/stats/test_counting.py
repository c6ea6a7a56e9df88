"""The counting tools against brute force on small decks, and against closed forms."""

import doctest
from collections import Counter
from itertools import combinations, product
from math import comb

import pytest

from sim.stats import counting
from sim.stats.counting import (
    Draw,
    chance,
    distribution,
    fold,
    join,
    mixture,
    pile,
    regroup,
    table_total,
)


def close(expected):
    return pytest.approx(expected, rel=1e-12, abs=0)


def test_the_docstring_example_runs():
    results = doctest.testmod(counting)
    assert results.attempted
    assert not results.failed


@pytest.mark.parametrize("size", [0, 1, 5, 11, 12])
def test_fold_agrees_with_listing_every_hand(size):
    deck = "aaaabbbcc..."
    hands = list(combinations(deck, size))
    longest = Counter(max(min(hand.count(rank), 3) for rank in "abc") for hand in hands)
    counts = fold([pile(4, cap=3), pile(3), pile(2)], 0, max)
    assert Draw.dealt(len(deck), size).odds(counts) == close({k: n / len(hands) for k, n in longest.items()})


def test_poker_full_houses():
    shapes = fold([pile(4)] * 13, (), lambda shape, held: tuple(sorted((*shape, held)))[-2:])
    assert shapes[2, 3][5] == 3744


def test_join_and_regroup_keep_track_of_both_piles():
    more_in_first = regroup(join(pile(2), pile(1)), lambda held: held[0] > held[1])
    assert more_in_first[True].tolist() == [0, 2, 1, 1]
    assert more_in_first[False].tolist() == [1, 1, 2, 0]


def test_mixture_averages_the_odds():
    odds = Draw.dealt(4, 2).odds(mixture([pile(2), pile(2, cap=1)]))
    assert odds == close({0: 1 / 6, 1: 9 / 12, 2: 1 / 12})


def test_a_far_tail_keeps_its_relative_accuracy():
    assert Draw.dealt(140, 35).odds(pile(32))[32] == close(comb(108, 3) / comb(140, 35))


@pytest.mark.parametrize(("deck", "holders"), list(product(range(8, 12), [1, 2])))
def test_odd_cards_go_to_distinct_seats(deck, holders):
    choices = list(combinations(range(4), deck % 4))
    sizes = Counter(2 * holders + sum(seat < holders for seat in lucky) for lucky in choices)
    assert Draw.share(deck, 4, holders).sizes == close({k: n / len(choices) for k, n in sizes.items()})


def test_distribution_has_the_mean_then_the_possible_values_in_order():
    figures = distribution({10: 1.0, 1: 0.0, 2: 3.0})
    assert list(figures.items()) == [(None, 4.0), ("2", 0.75), ("10", 0.25)]


def test_chance_is_exact_at_both_ends():
    weights = dict.fromkeys(range(1, 8), 0.1)
    assert chance(weights) == 1
    assert chance(weights, lambda value: value > 7) == 0
    assert chance(weights, lambda value: value > 5) == close(2 / 7)


def every_deal(cards, hands):
    if not hands:
        yield []
        return
    for hand in combinations(cards, hands[0]):
        for rest in every_deal([card for card in cards if card not in hand], hands[1:]):
            yield [hand, *rest]


@pytest.mark.parametrize(
    ("hands", "piles", "scores"),
    [
        ([3, 2, 2, 2], 2, [0, 0, 1, 1, 1]),
        ([2, 2, 2, 2], 4, [0, 0, 1]),
        ([4, 3, 3], 3, [1, 0, 2, 5]),
        ([1, 5], 1, [0, 0, 1, 1]),
    ],
)
def test_table_total_agrees_with_listing_every_deal(hands, piles, scores):
    size = len(scores) - 1
    totals = Counter(
        sum(scores[sum(card // size == rank for card in hand)] for hand in deal for rank in range(piles))
        for deal in every_deal(range(sum(hands)), hands)
    )
    assert table_total(hands, piles, scores) == totals
