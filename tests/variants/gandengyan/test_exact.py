"""Gandengyan's exact odds against brute force on small hands, closed forms and dealt games."""

import random
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass, replace
from functools import cache
from itertools import combinations_with_replacement
from math import comb, prod

import pytest

from tests.support import sized
from variants import load

RANKS = "3456789TJQKA2"
RUN_RANKS = RANKS[:-1]
JOKER = "*"
DECK = RANKS * 4 + JOKER * 2


@dataclass(frozen=True)
class Deal:
    seats: int
    hand_size: int
    dealer_extra: int
    turned_rank: bool
    ace_two_three: bool
    pair_of_twos: bool
    pair_runs: bool
    bombs: bool
    wild_as_two: bool = False
    decks: int = 1


STANDARD = Deal(
    4, 5, 0, turned_rank=True, ace_two_three=False, pair_of_twos=False, pair_runs=False, bombs=False
)
CLASSIC = Deal(4, 5, 1, turned_rank=False, ace_two_three=False, pair_of_twos=True, pair_runs=True, bombs=True)
LARGEST = Deal(6, 8, 1, turned_rank=True, ace_two_three=True, pair_of_twos=True, pair_runs=True, bombs=True)


def close(expected):
    return pytest.approx(expected, rel=1e-10, abs=0)


@cache
def odds_of(deal):
    options = asdict(deal)
    return load(
        "gandengyan", wilds="jokers" + "_and_turned_rank" * options.pop("turned_rank"), **options
    ).odds


def exact_figures(deal):
    names = [metric.name for metric in odds_of(deal).simulations[0].metrics]
    return {(name, key): value for name in names for key, value in odds_of(deal).exact(name).items()}


@cache
def plays(deal):
    """Every play but singles and the joker bomb, by kind, each spelt out as its ranks."""
    runs = [RUN_RANKS[low:high] for low in range(12) for high in range(low + 2, 13)]
    kinds = {
        "pair": [rank * 2 for rank in (RANKS if deal.pair_of_twos else RUN_RANKS)],
        "straight": [run for run in runs if len(run) >= 3] + ["A23"] * deal.ace_two_three,
    }
    if deal.pair_runs:
        kinds["pair_run"] = [run * 2 for run in runs]
    if deal.bombs:
        kinds["bomb"] = [rank * size for rank in RANKS for size in (3, 4)]
    most = deal.hand_size + deal.dealer_extra
    return {kind: [play for play in spelt if len(play) <= most] for kind, spelt in kinds.items()}


def left_to_wilds(play, naturals):
    for card in naturals:
        play = play.replace(card, "", 1)
    return play


@cache
def referee(deal, naturals, wilds, joker_bombs):
    """What one hand adds to each figure."""
    values = {
        "wilds": wilds,
        "twos": naturals.count("2"),
        "pairs": sum(naturals.count(pair[0]) >= 2 for pair in plays(deal)["pair"]),
    }
    if deal.bombs:
        values["natural_bombs"] = sum(naturals.count(rank) >= 3 for rank in RANKS)
        values["bombs"] = values["natural_bombs"] + joker_bombs
    figures = {}
    for can_form, longest, spare in [
        ("can_form_natural", "longest_straight", 0),
        ("can_form_with_wilds", "longest_straight_with_wilds", wilds),
    ]:
        for kind, spelt in plays(deal).items():
            sizes = [
                len(play)
                for play in spelt
                if len(rest := left_to_wilds(play, naturals)) <= spare
                and rest != play
                and (deal.wild_as_two or "2" not in rest)
            ]
            figures[can_form, kind] = bool(sizes)
            if kind == "straight":
                values[longest] = max(sizes, default=0)
        if deal.bombs:
            figures[can_form, "joker_bomb"] = joker_bombs > 0
    for metric, value in values.items():
        figures |= {(metric, None): value, (metric, str(value)): 1}
    return figures


def refereed_figures(deal, weighted_hands):
    """Average the referee over (hand, turned card or None, chance)."""
    distinct = Counter()
    for hand, turned, weight in weighted_hands:
        wild_cards = JOKER + ((RANKS * 2)[RANKS.index(turned) + 1] if turned else "")
        naturals = "".join(sorted(card for card in hand if card not in wild_cards))
        distinct[naturals, len(hand) - len(naturals), hand.count(JOKER) // 2] += weight
    figures = defaultdict(float)
    for hand, weight in distinct.items():
        for key, value in referee(deal, *hand).items():
            figures[key] += weight * value
    return dict(figures)


def every_hand(deal):
    for seat in range(deal.seats):
        size = deal.hand_size + deal.dealer_extra * (seat == 0)
        for hand in combinations_with_replacement(RANKS + JOKER, size):
            ways = prod(comb(deal.decks * DECK.count(card), hand.count(card)) for card in set(hand))
            turns = (
                {rank: 4 * deal.decks - hand.count(rank) for rank in RANKS} if deal.turned_rank else {None: 1}
            )
            for turned, cards in turns.items():
                if ways and cards:
                    yield (
                        hand,
                        turned,
                        ways / comb(54 * deal.decks, size) / deal.seats * cards / sum(turns.values()),
                    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "deal",
    [
        replace(STANDARD, seats=2, hand_size=4),
        replace(STANDARD, seats=2, hand_size=3, bombs=True, pair_runs=True),
        replace(CLASSIC, seats=2, hand_size=4),
        replace(LARGEST, seats=3, hand_size=3),
        replace(LARGEST, seats=2, hand_size=3, decks=2, wild_as_two=True),
        pytest.param(replace(LARGEST, seats=3, hand_size=3, wild_as_two=True), marks=pytest.mark.thorough),
        pytest.param(replace(LARGEST, seats=2, hand_size=3, decks=2), marks=pytest.mark.thorough),
        replace(CLASSIC, seats=2, hand_size=3, decks=2),
    ],
)
def test_small_hands_agree_with_listing_every_hand_and_turned_card(deal):
    assert exact_figures(deal) == close(refereed_figures(deal, every_hand(deal)))


def dealt_hands(deal, games):
    rng = random.Random(20240607)
    for _ in range(games):
        deck = rng.sample(DECK, len(DECK))
        hands = [
            [deck.pop() for _ in range(deal.hand_size + deal.dealer_extra * (seat == 0))]
            for seat in range(deal.seats)
        ]
        yield rng.choice(hands), next(card for card in deck if card != JOKER), 1 / games


@pytest.mark.slow
def test_the_largest_hands_agree_with_dealing_and_turning_the_stock():
    games = sized(2000, 5000)
    exact, sampled = exact_figures(LARGEST), refereed_figures(LARGEST, dealt_hands(LARGEST, games))
    assert sampled.keys() <= exact.keys()
    for (metric, key), odds in exact.items():
        if key is not None:
            margin = 4.5 * (odds * (1 - odds) / games) ** 0.5 + 2 / games
            assert sampled.get((metric, key), 0) == pytest.approx(odds, abs=margin), (metric, key)


def test_far_tails_of_the_largest_hands():
    """With all six wilds in hand, the 48 other cards are alike, and 4 of them name the wild rank."""
    six_wilds = sum(
        share * 13 * 4 / 48 * comb(48, size - 6) / comb(54, size) for size, share in [(8, 5 / 6), (9, 1 / 6)]
    )
    assert odds_of(LARGEST).exact("wilds")["6"] == close(six_wilds)
    assert list(odds_of(LARGEST).exact("longest_straight")) == [None, "0", *map(str, range(3, 10))]


def test_classic_closed_forms():
    mean_size = 5 + 1 / 4
    assert odds_of(CLASSIC).exact("wilds")[None] == close(mean_size * 2 / 54)
    assert odds_of(CLASSIC).exact("twos")[None] == close(mean_size * 4 / 54)
    both_jokers = (3 * comb(5, 2) + comb(6, 2)) / 4 / comb(54, 2)
    assert odds_of(CLASSIC).exact("can_form_natural")["joker_bomb"] == close(both_jokers)


def test_kinds_follow_the_options():
    assert list(odds_of(STANDARD).exact("can_form_with_wilds")) == ["pair", "straight"]
    assert list(odds_of(CLASSIC).exact("can_form_natural")) == [
        "pair",
        "straight",
        "pair_run",
        "bomb",
        "joker_bomb",
    ]
