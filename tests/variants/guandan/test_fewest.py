"""The fewest plays that shed a hand, against brute force."""

from collections import Counter
from contextlib import suppress
from functools import cache
from itertools import combinations
from random import Random

import pytest

from cardlab import GameError, InputError, odds
from sim.cards.notation import base_cards, card_names, read_cards, read_rank
from tests.referees.cards import DECK, rank_of
from tests.referees.guandan.plays import kinds_of, makes, wild_card
from tests.support import rows_of, sized, transcript
from variants import load

KIND_NAMES = load("guandan").kind_names
BOMBS = frozenset({"bomb", "straight_flush", "joker_bomb"})


@cache
def game(changes="", without=frozenset()):
    variant = load(f"guandan {changes}", without_kinds=sorted(without))
    return variant.schema(), variant.options.model_dump(mode="json")


def counted(hand, level="2", bombs_free=False, without=frozenset(), changes=""):
    name = "fewest_plays_bombs_free" if bombs_free else "fewest_plays"
    return game(changes, without)[0].count_in_hand(name, read_cards(hand), read_rank(level))


@cache
def kinds_made(cards, level, changes, without):
    options = game(changes, without)[1]
    plays = (play for play in kinds_of(options).forms if play.size == len(cards) and play.kind not in without)
    wild, ranks = wild_card(level, options), set(map(rank_of, cards))
    likely = (play for play in plays if wild in cards or play.rank in ranks)  # The referee is slow.
    return {play.kind for play in likely if makes(cards, play, wild, options)}


@cache
def brute_force(hand, level, free=frozenset(), without=frozenset(), changes=""):
    """The first card goes in some play that the referee accepts. The `free` kinds count as no play."""
    if not hand:
        return 0
    parts = {(hand[0], *rest) for size in range(len(hand)) for rest in combinations(hand[1:], size)}
    return min(
        free.isdisjoint(kinds)
        + brute_force(
            tuple(sorted((Counter(hand) - Counter(part)).elements())), level, free, without, changes
        )
        for part in parts
        if (kinds := kinds_made(part, level, changes, without))
    )


def invented(rng):
    """Return some new rows and a table, as options, and some kinds to do without."""
    while True:
        changes = [f"decks={rng.choice([2, 3, 3])}", f"three_jokers_beat={rng.choice([6, 'none'])}"]
        for row in "xyz"[: rng.randint(1, 3)]:
            attached = rng.choice(["singles=0", "singles=1", "singles=1", "singles=2", "pairs=1", "pairs=2"])
            keys = (
                f"each={rng.choice('112234')}",
                f"ranks={rng.choice(['1', '1', '2', '3', '2,4'])}",
                attached,
            )
            changes += [f"kinds.row_{row}.{key}" for key in keys]
        found = " ".join(changes), frozenset(rng.sample(KIND_NAMES[1:], rng.choice([0, 0, 2, 5])))
        with suppress(InputError):
            game(*found)
            return found


@pytest.mark.slow
@pytest.mark.parametrize("ranks", ["3 4", "3 4 5 6", "A 2 3 9", "K A JOKER", "3 4 9 JOKER", "5 JOKER"])
def test_under_invented_kinds_small_hands_agree_with_brute_force(ranks):
    rng, changed = Random(ranks), 0
    near = [card for card in DECK if card[1:] in ranks.split() and card[0] in "SD"]
    near += [card for card in DECK if card[:5] in ranks.split()]
    for _ in range(sized(3, 12)):
        changes, without = invented(rng)
        variant = load(f"guandan level=Q {changes}", without_kinds=sorted(without))
        for size in (rng.randint(3, 6), 8, 9):
            wilds = ["HQ"] * rng.randint(0, variant.options.decks)
            pool = near * variant.options.decks
            hand = tuple(sorted(rng.sample(pool, min(len(pool), size - len(wilds))) + wilds))
            for free in (BOMBS, frozenset()):
                expected = brute_force(hand, "Q", free, without, changes)
                assert counted(hand, "Q", bool(free), without, changes) == expected, (hand, changes, without)
            changed += expected != counted(hand, "Q", changes="decks=3")
            plays = variant.hands.fewest_split(hand, ["HQ"])
            assert len(plays) == expected
            assert sorted(card for play in plays for card in play.cards) == list(hand)
            assert all(play.kind in kinds_made(play.cards, "Q", changes, without) for play in plays)
    assert changed


PLANE = "kinds.plane.each=3 kinds.plane.ranks=2,5 kinds.plane.singles=1"
SHORT_RUN = "kinds.run.each=1 kinds.run.ranks=2"


@pytest.mark.parametrize(
    ("changes", "without", "hand", "plays"),
    [
        ("decks=3", "", "大王 大王 大王 S3 D3", 1),
        ("decks=3", "", "大王 大王 大王 小王 小王 小王", 1),
        ("decks=3", "", "S999 H999 D999 C999 H222", 1),
        ("decks=3", "triple", "H222", 2),
        (PLANE, "", "S33 D3 S44 D4 S9 SK", 1),
        (PLANE, "", "S33 D33 S44 D4 SK", 3),  # No attached card is of a rank in the body.
        (PLANE, "", "S33 D3 S44 D4 S55 D5 S66 D6 S99 D99", 2),  # At most three are alike.
        (PLANE, "", "S33 D3 S44 D4 S55 D5 S66 D6 大王 大王 小王 小王", 2),
        (SHORT_RUN, "pair", "H22", 2),  # Every such play needs a natural card.
        (SHORT_RUN, "pair triple bomb", "S5 H22", 2),
        (SHORT_RUN, "pair straight_flush", "S56789 H22", 2),
    ],
)
def test_known_hands_under_other_rules(changes, without, hand, plays):
    assert counted(hand, without=frozenset(without.split()), changes=changes) == plays


@pytest.mark.slow
def test_a_hand_with_too_many_ways_is_refused():
    variant = load("guandan decks=3 kinds.run.each=1 kinds.run.ranks=2,4")
    with pytest.raises(GameError, match="too many ways"):
        odds(variant, 20, metrics="fewest_plays", jobs=1)
    with pytest.raises(InputError, match="too many ways"):
        odds(variant, 20, event="fewest_plays > 5", jobs=1)


@pytest.mark.slow
@pytest.mark.parametrize(
    "near", ["S34 H34 D34 C34", "S39K H39K D39K", "S345 H345", "S34567 D4567", "S9 H9 D9 SK HK HR SB"]
)
def test_without_some_kinds_small_hands_agree_with_brute_force(near):
    rng, changed = Random(near), 0
    for _ in range(sized(6, 40)):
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
    for _ in range(sized(6, 25)):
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
