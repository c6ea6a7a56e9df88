"""Guandan's exact odds against the reference, brute force on small hands, closed forms and a sampler."""

import json
from collections import Counter
from functools import cache
from itertools import combinations, combinations_with_replacement, product
from math import comb, factorial, prod

import numpy as np
import pytest

from sim.cards.notation import RANK_NAMES
from tests import support
from variants import load
from variants.guandan.deals.exact import METRICS, Deal

REFERENCE = support.REFERENCE / "deal_odds.json"


def deal_of(spec):
    return Deal(load(spec).options)


GUANDAN, UNO, SIX = map(deal_of, ("guandan", "uno-guandan", "guandan-six"))
THIRTY_MORE = "uno-guandan bans_per_colour=4 reverses_per_colour=4 palettes=4 green_bans=2"
ODD_DECK = deal_of(f"{THIRTY_MORE} level=random")
ACE_AT_BOTH_ENDS = [12, *range(13)]
SMALL_JOKER, BIG_JOKER, WILD = 13, 14, 15


def close(expected):
    return pytest.approx(expected, rel=1e-11, abs=0)


def windows(length):
    return [ACE_AT_BOTH_ENDS[low : low + length] for low in range(15 - length)]


@pytest.mark.skipif(not REFERENCE.exists(), reason="the reference figures are not part of the repository")
@pytest.mark.parametrize(("preset", "deal"), [("guandan", GUANDAN), ("uno-guandan", UNO)])
def test_every_reference_figure(preset, deal):
    for metric, expected in json.loads(REFERENCE.read_text(encoding="utf-8"))[preset].items():
        figures = METRICS[metric](deal)
        mean = figures.pop(None)
        assert (figures or mean) == close(expected), metric


@pytest.mark.parametrize(
    ("deal", "metric", "key", "expected"),
    [
        (GUANDAN, "natural_bombs", "6", 4.180782710097563e-07),
        (GUANDAN, "longest_natural", "2", 1.917185483919498e-05),
        (GUANDAN, "longest_with_wilds", "10", 2.6143585616225017e-06),
        (GUANDAN, "rank_bombs_with_wilds", "3", 0.186122615677167),
        (GUANDAN, "straight_flush_natural", None, 0.3125711198342339),
        (GUANDAN, "straight_flush_with_wilds", None, 0.5960889071944909),
        (GUANDAN, "four_jokers", None, comb(27, 4) / comb(108, 4)),
        (GUANDAN, "bomb_of_size", "10", 12 * comb(27, 10) / comb(108, 10) - 66 * comb(27, 18) / comb(108, 18)
         + 220 * comb(27, 26) / comb(108, 26)),
        (SIX, "four_jokers", None, comb(27, 6) / comb(162, 6)),
        (SIX, "both_big_jokers_one_team", None, comb(81, 3) / comb(162, 3)),
        (deal_of("guandan decks=3"), "both_big_jokers_one_hand", None,
         (comb(40, 3) + comb(41, 3)) / 2 / comb(162, 3)),
        (deal_of("guandan seats=6 hand_size=10"), "both_big_jokers_one_team", None,
         comb(30, 2) / comb(108, 2)),
        (UNO, "natural_bombs", "7", 1.9903055916823103e-09),
        (UNO, "function_cards", "12", comb(30, 12) / comb(120, 12)),
        (ODD_DECK, "wilds", None, 0.5),
        (ODD_DECK, "both_big_jokers_one_hand", None, (comb(34, 2) + comb(35, 2)) / 2 / comb(138, 2)),
        (ODD_DECK, "both_big_jokers_one_team", None,
         (comb(68, 2) + 4 * comb(69, 2) + comb(70, 2)) / 6 / comb(138, 2)),
    ],
)  # fmt: skip
def test_known_figures(deal, metric, key, expected):
    assert METRICS[metric](deal)[key] == close(expected)


def test_the_odds_with_six_seats_and_three_decks():
    assert round(METRICS["natural_bombs"](SIX)[None], 5) == 1.52211
    assert round(100 * METRICS["both_big_jokers_one_hand"](SIX)[None], 5) == 0.42055


@cache
def kinds_at_face_value(cards):
    held = Counter(cards)
    pairs = {rank for rank in held if held[rank] >= 2}
    triples = {rank for rank in held if held[rank] >= 3}
    kinds = {
        "pair": pairs,
        "full_house": triples and len(pairs) >= 2,
        "straight": len(held) >= 5 and any(held.keys() >= set(run) for run in windows(5)),
        "tube": len(pairs) >= 3 and any(pairs >= set(run) for run in windows(3)),
        "plate": len(triples) >= 2 and any(triples >= set(run) for run in windows(2)),
    }
    return {kind for kind, formed in kinds.items() if formed}


@pytest.mark.slow
@pytest.mark.parametrize(("size", "wilds", "level"), [(5, 2, 0), (5, 2, 12), (6, 2, 3), (6, 0, 0)])
def test_small_hands_agree_with_trying_every_meaning_of_the_wilds(size, wilds, level):
    """A full hand nearly always has a pair and a full house, so only small hands test those rules."""
    copies = dict.fromkeys(range(13), 8) | {level: 8 - wilds, SMALL_JOKER: 2, BIG_JOKER: 2, WILD: wilds}
    expected = Counter()
    for hand in combinations_with_replacement(copies, size):
        if ways := prod(comb(copies[card], hand.count(card)) for card in set(hand)):
            naturals = tuple(card for card in hand if card != WILD)
            meanings = combinations_with_replacement(range(13), hand.count(WILD))
            for kind in set().union(*(kinds_at_face_value(tuple(sorted(naturals + m))) for m in meanings)):
                expected[kind] += ways
    deal = deal_of(f"guandan hand_size={size} wilds={bool(wilds)} level={RANK_NAMES[level]}")
    counted = METRICS["can_form_with_wilds"](deal)
    for kind in ("pair", "full_house", "straight", "tube", "plate"):
        assert counted[kind] == close(expected[kind] / comb(108, size)), kind


def sample(deal, deals):
    """Values by (metric, key) for random deals. Card c has face c // 2; face f < 52 has rank f // 4."""
    rng = np.random.default_rng(20240607)
    deck, each_deal = 108 + deal.function_cards, np.arange(deals)
    seat_order = rng.permuted(np.tile(np.arange(4, dtype=np.int8), (deals, 1)), axis=1)
    owners = rng.permuted(seat_order[:, np.arange(deck) % 4], axis=1)
    table = [(owners[:, :104] == seat).reshape(deals, 13, 4, 2).sum(axis=3) for seat in range(4)]
    jokers = (owners[:, 104:108] == 0).sum(axis=1)
    level = rng.integers(13, size=deals) if len(deal.levels) > 1 else deal.levels[0]
    wilds, naturals = table[0][each_deal, level, 0], table[0].copy()
    naturals[each_deal, level, 0] = 0

    def can_run(held, length, width, spare):
        lacking = np.maximum(width - held, 0)
        return np.any([lacking[:, run].sum(axis=1) <= spare for run in windows(length)], axis=0)

    values = {}
    for metric, faces, spare in [("can_form_natural", table[0], 0), ("can_form_with_wilds", naturals, wilds)]:
        ranks = faces.sum(axis=2)
        flushes = [can_run(faces[:, :, suit], 5, 1, spare) for suit in range(4)]
        values[metric, "triple"] = ranks.max(axis=1) + spare >= 3
        values[metric, "bomb"] = ranks.max(axis=1) + spare >= 4
        values[metric, "straight"] = can_run(ranks, 5, 1, spare)
        values[metric, "tube"] = can_run(ranks, 3, 2, spare)
        values[metric, "plate"] = can_run(ranks, 2, 3, spare)
        values[metric, "straight_flush"] = np.any(flushes, axis=0)
        values[metric, "joker_bomb"] = jokers == 4
    for size in range(4, 8):
        values["natural_bombs_by_size", str(size)] = (table[0].sum(axis=2) == size).sum(axis=1)
        values["bomb_of_size", str(size)] = naturals.sum(axis=2).max(axis=1) + wilds >= size
    table_bombs = sum((hand.sum(axis=2) >= 4).sum(axis=1) for hand in table)
    return values | {("table_bombs", str(total)): table_bombs == total for total in range(12)}


@pytest.mark.slow
@pytest.mark.parametrize("deal", [deal_of("guandan level=10"), ODD_DECK])
def test_full_hands_agree_with_a_sampler(deal):
    deals = 40_000
    figures = {metric: compute(deal) for metric, compute in METRICS.items()}
    for (metric, key), values in sample(deal, deals).items():
        margin = 4.5 * values.std() / deals**0.5 + 5 / deals
        assert figures[metric][key] == pytest.approx(values.mean(), abs=margin), (metric, key)


@pytest.mark.parametrize("deal", [GUANDAN, ODD_DECK])
def test_three_ways_to_the_mean_number_of_bombs(deal):
    mean = METRICS["natural_bombs"](deal)[None]
    assert sum(METRICS["natural_bombs_by_size"](deal).values()) == close(mean)
    assert METRICS["table_bombs"](deal)[None] == close(4 * mean)


def test_the_far_tail_of_table_bombs():
    """For 26 bombs, every rank splits four and four between two seats; other cards fill the hands."""
    sizes, others = (35, 35, 34, 34), 34
    bombs_by_seat = Counter({(0, 0, 0, 0): 1})
    for _ in range(13):
        before, bombs_by_seat = bombs_by_seat, Counter()
        for (bombs, ways), seats in product(before.items(), combinations(range(4), 2)):
            bombs_by_seat[tuple(n + (seat in seats) for seat, n in enumerate(bombs))] += ways * comb(8, 4)
    deals = sum(
        ways
        * factorial(others)
        // prod(factorial(size - 4 * n) for size, n in zip(sizes, bombs, strict=True))
        for bombs, ways in bombs_by_seat.items()
        if max(bombs) <= 8
    )
    expected = deals * prod(map(factorial, sizes)) / factorial(sum(sizes))
    assert METRICS["table_bombs"](ODD_DECK)["26"] == close(expected)


def test_distributions_list_exactly_the_possible_values():
    assert list(METRICS["table_bombs"](GUANDAN)) == [None, *map(str, range(25))]
    assert list(METRICS["natural_bombs"](GUANDAN)) == [None, *map(str, range(7))]
    assert list(METRICS["longest_natural"](ODD_DECK)) == [None, *map(str, range(9))]
    assert METRICS["function_cards"](GUANDAN) == {None: 0, "0": 1}


def test_a_random_level_is_the_average_of_the_levels():
    by_level = [
        METRICS["can_form_with_wilds"](deal_of(f"{THIRTY_MORE} level={rank}")) for rank in RANK_NAMES[:13]
    ]
    average = {kind: sum(figures[kind] for figures in by_level) / 13 for kind in by_level[0]}
    assert METRICS["can_form_with_wilds"](ODD_DECK) == close(average)


def test_without_wilds_no_card_is_wild():
    deal = deal_of("guandan level=7 wilds=false")
    assert METRICS["wilds"](deal) == {None: 0, "0": 1}
    assert METRICS["can_form_with_wilds"](deal) == close(METRICS["can_form_natural"](GUANDAN))
    assert METRICS["bomb_of_size"](deal)["9"] == 0
