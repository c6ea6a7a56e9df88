"""The fewest plays that shed a hand, against brute force."""

from collections import Counter
from functools import cache
from itertools import combinations
from random import Random

import pytest

from experiments import odds
from sim.cards.notation import base_cards, card_names, read_cards, read_rank
from sim.compiled.records import blank
from tests.referees.cards import DECK
from tests.referees.guandan.plays import legal_plays
from tests.support import rows_of, transcript
from variants import load
from variants.guandan.deals import fewest
from variants.guandan.rules.params import round_rules
from variants.guandan.rules.plays import KIND_NAMES

OPTIONS = load("guandan").options.model_dump(mode="json")
BOMBS = frozenset({"bomb", "straight_flush", "joker_bomb"})


def counted(hand, level="2", bombs_free=False, without=()):
    rules = round_rules(read_rank(level), load("guandan", without_kinds=without).options.guandan_rules())
    return fewest.count_plays(base_cards(read_cards(hand)), rules, bombs_free, blank(fewest.FewestWorkspace))


@cache
def kinds_of(cards, level):
    plays = legal_plays({"hand": list(cards), "level": level, "to_beat": None}, OPTIONS)
    return {kind for kind, _, size in plays if size == len(cards)}


@cache
def brute_force(hand, level, free=frozenset(), without=frozenset()):
    """The first card goes in some play that the referee accepts. The `free` kinds count as no play."""
    if not hand:
        return 0
    parts = {(hand[0], *rest) for size in range(len(hand)) for rest in combinations(hand[1:], size)}
    lefts = {part: Counter(hand) - Counter(part) for part in parts if kinds_of(part, level) - without}
    return min(
        free.isdisjoint(kinds_of(part, level) - without)
        + brute_force(tuple(sorted(left.elements())), level, free, without)
        for part, left in lefts.items()
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "near", ["S34 H34 D34 C34", "S39K H39K D39K", "S345 H345", "S34567 D4567", "S9 H9 D9 SK HK HR SB"]
)
def test_without_some_kinds_small_hands_agree_with_brute_force(near):
    rng, changed = Random(near), 0
    for _ in range(40):
        without = frozenset(rng.sample(KIND_NAMES[1:], rng.randint(1, 5)))
        wilds = ["HQ"] * rng.choice([0, 0, 1, 2])
        pool = card_names(base_cards(read_cards(near))) * 2
        hand = tuple(sorted(rng.sample(pool, rng.randint(7, 10) - len(wilds)) + wilds))
        for free in (frozenset(), BOMBS):
            expected = brute_force(hand, "Q", free, without)
            assert counted(hand, "Q", bool(free), without) == expected, (hand, without, free)
            changed += expected != counted(hand, "Q", bool(free))
    assert changed


@pytest.mark.slow
@pytest.mark.parametrize("ranks", ["3 4", "3 4 5", "A 2 3 4 5 6", "9 J K JOKER", "10 J Q K A"])
def test_small_hands_agree_with_brute_force(ranks):
    rng = Random(ranks)
    for _ in range(25):
        level = rng.choice(["3", "7", "A"])
        near = [
            c for c in DECK if (c[1:] in ranks.split() or c[:5] in ranks.split()) and c != f"H{level}"
        ] * 2
        wilds = [f"H{level}"] * rng.choice([0, 0, 1, 2])
        # Suits other than a wild's cannot change the count, and one suit keeps brute force quick.
        naturals = rng.sample(near, rng.randint(3, 10) - len(wilds))
        plain = [card if "JOKER" in card else f"S{card[1:]}" for card in naturals]
        assert counted(naturals + wilds, level) == brute_force(tuple(sorted(plain + wilds)), level), (
            naturals + wilds
        )


@pytest.mark.parametrize(
    ("hand", "plays"),
    [
        ("大王 大王 小王 小王", 1),
        ("大王 大王 小王 小王 S3 H3 D3 S9 H9 D9", 2),  # The jokers are two pairs here.
        ("S3 H3 D3 S7 H7 D7 SK HK DK CK", 2),  # A bomb breaks into pairs.
        ("S33 H33 D33 S77 SKK", 2),  # And into triples.
        ("S33 H33 D33 S7 H7 D7 S9 H9 D9 SK HK DK", 3),
        ("S34567 D56789", 2),
        ("H2", 1),
    ],
)
def test_known_hands(hand, plays):
    assert counted(hand) == plays


@pytest.mark.slow
@pytest.mark.parametrize(
    "near",
    [
        "S34 H34 D34",
        "S345 H345 D345",
        "S3456789 D5",
        "SA23456 H3456",
        "S10JQKA HA DA CA",
        "S9 H9 D9 SK HR SB",
    ],
)
def test_with_bombs_free_small_hands_agree_with_brute_force(near):
    rng, saved = Random(near), 0
    for _ in range(25):
        level = rng.choice(["3", "7", "A"])
        pool = [card for card in card_names(base_cards(read_cards(near))) if card != f"H{level}"] * 2
        wilds = [f"H{level}"] * rng.choice([0, 0, 1, 2])
        hand = tuple(sorted(rng.sample(pool, rng.randint(6, 10) - len(wilds)) + wilds))
        assert counted(hand, level, bombs_free=True) == brute_force(hand, level, BOMBS), (hand, level)
        saved += counted(hand, level, bombs_free=True) < counted(hand, level)
    assert saved


@pytest.mark.parametrize(
    ("hand", "plays"),
    [
        ("大王 大王 小王 小王", 0),
        ("S3 H3 D3 S7 H7 D7 SK HK DK CK", 2),
        ("S34567 D56789", 0),
        ("S34567 S34567 D9", 1),
        ("S3456 D7", 1),
        ("S3456 D9 H2", 1),  # The wild makes a straight flush.
        ("S34567 H77 D77", 0),
        ("S3456 C7 H7 D77", 2),
        ("S33 H33 D33 C33 H2 H2", 0),
        ("H2 H2", 1),
    ],
)
def test_known_hands_with_bombs_free(hand, plays):
    assert counted(hand, bombs_free=True) == plays


@pytest.mark.slow
@pytest.mark.parametrize("name", ["fewest_plays", "fewest_plays_bombs_free"])
def test_the_metric_is_optional_and_measures_the_dealt_hands(name):
    assert name not in odds("guandan", 10, jobs=1).run["metrics"]
    variant = load("uno-guandan")
    (simulation,) = (
        simulation for simulation in variant.odds.simulations if simulation.metrics[0].name == name
    )
    hands = [hand for game in range(3) for hand in transcript(variant, "greedy", game)[1]["hands"]]
    counts = [counted(hand, bombs_free=name != "fewest_plays") for hand in hands]
    assert rows_of(simulation, range(3)).fewest_plays.tolist() == counts
    mean = odds(variant, 3, metrics=name, jobs=1).table["estimate"][0]
    assert mean == pytest.approx(sum(counts) / len(hands))
    share = odds(variant, 3, event=f"{name} > {min(counts)}", jobs=1).table["estimate"][0]
    assert share == pytest.approx(1 - counts.count(min(counts)) / len(hands))


@pytest.mark.parametrize(
    ("hand", "plays"),
    [("S3 H3 D3 S4 S5", 2), ("S3 H3 S4 H4 HR SB", 0), ("S9 H9 D9 SK", 1), ("S3 S4 S5 HR SB", 1)],
)
def test_gandengyan_has_the_count_only_where_it_has_bombs(hand, plays):
    cards, wilds = card_names(base_cards(read_cards(hand))), ["JOKER_S", "JOKER_B"]
    assert load("gandengyan-classic").hands.fewest_plays_bombs_free(cards, wilds) == plays
    assert load("gandengyan").hands.fewest_plays_bombs_free(cards, wilds) is None
