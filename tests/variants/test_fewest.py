"""The fewest plays that shed a hand, against brute force."""

from collections import Counter
from functools import cache
from itertools import combinations
from random import Random

import pytest

from experiments import odds
from sim.cards import HEARTS, card_of
from sim.notation import base_cards, read_cards, read_rank
from sim.records import blank
from tests.referees.cards import DECK
from tests.referees.guandan import legal_plays
from tests.support import rows_of, transcript
from variants import load
from variants.guandan import fewest

OPTIONS = load("guandan").options.model_dump(mode="json")


def counted(hand, level="2"):
    wild = 1 << card_of(read_rank(level), HEARTS)
    return fewest.fewest_plays(base_cards(read_cards(hand)), wild, blank(fewest.Workspace))


@cache
def is_play(cards, level):
    plays = legal_plays({"hand": list(cards), "level": level, "to_beat": None}, OPTIONS)
    return any(size == len(cards) for _, _, size in plays)


@cache
def brute_force(hand, level):
    """The first card goes in some play that the referee accepts."""
    if not hand:
        return 0
    parts = {(hand[0], *rest) for size in range(len(hand)) for rest in combinations(hand[1:], size)}
    lefts = (Counter(hand) - Counter(part) for part in parts if is_play(part, level))
    return 1 + min(brute_force(tuple(sorted(left.elements())), level) for left in lefts)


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


def test_the_metric_is_optional_and_measures_the_dealt_hands():
    assert "fewest_plays" not in odds("guandan", 10, jobs=1).run["metrics"]
    variant = load("uno-guandan")
    (survey,) = (survey for survey in variant.deal_surveys() if survey.optional)
    hands = [hand for game in range(3) for hand in transcript(variant, "greedy", game)[1]["hands"]]
    assert rows_of(survey, range(3)).fewest_plays.tolist() == [counted(hand) for hand in hands]
    mean = odds(variant, 3, metrics="fewest_plays", jobs=1).table["estimate"][0]
    assert mean == pytest.approx(sum(map(counted, hands)) / len(hands))
