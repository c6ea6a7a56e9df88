"""The players and the count of fewest plays, with long hands, partners and kinds that users define."""

from collections import Counter
from functools import cache
from itertools import combinations
from random import Random

import numpy as np
import pytest

from cardlab import simulate
from sim.cards import attachments
from sim.cards.kinds import Allowance, Pattern
from sim.cards.notation import card_name
from tests.referees.cards import Play
from tests.referees.gandengyan.plays import is_wild, legal_plays, why_illegal
from tests.support import random_kinds, random_options, seeds, sized, transcript
from variants import load

pytestmark = pytest.mark.slow

SETS = {"triple": {"each": 3}, "pair_with_one": {"each": 2, "singles": 1}, "step": {"each": 1, "ranks": 2}}
WINGS = {
    "winged_pairs": {"each": 2, "ranks": [2, 3], "singles": 1},
    "one_with_pairs": {"each": 1, "pairs": 2},
    "straight": {"ranks": [4, 6]},
}
VARIANTS = {
    "doudizhu": load("doudizhu"),
    "paodekuai": load("paodekuai"),
    "doudizhu with wings": load("doudizhu", kinds=WINGS),
    "paodekuai with sets": load("paodekuai", kinds=SETS, must_beat=False),
    "classic with sets": load("gandengyan-classic", kinds=SETS, smallest_bomb=4, hand_size=10),
    "refilled with wings": load("gandengyan", kinds=WINGS, hand_size=8),
    "wild race": load(
        "doudizhu", wilds="jokers_and_turned_rank", decks=2, seats=4, hand_size=25, kinds=WINGS
    ),
}


@pytest.mark.parametrize("name", VARIANTS)
@pytest.mark.parametrize("players", ["greedy,random", "planner,greedy"])
def test_each_level_clearly_beats_the_one_below(name, players):
    variant, metrics = VARIANTS[name], ["player_win_rate", "player_payment"]
    deals = 600 if variant.options.follow == "any_higher" else 2000
    wins, _, points, _ = simulate(variant, deals, players=players, metrics=metrics, jobs=1).table.to_dicts()
    assert wins["low"] > 1.1 / len(set(variant.sides()))
    assert points["low"] > 0


def test_a_name_changes_no_move():
    named = load("paodekuai", kinds={"triple": {"each": 3}, "plane": {"each": 3, "ranks": 2}})
    swapped = load("paodekuai", kinds={"plane": {"each": 3}, "triple": {"each": 3, "ranks": 2}})
    for player in ("greedy", "planner", "learned"):
        for game in range(5):
            ours, theirs = ([e.get("cards") for e in transcript(v, player, game)] for v in (named, swapped))
            assert ours == theirs


@pytest.mark.parametrize(
    ("hands", "position", "expected"),
    [
        (["999 34567 Q 22", 17, 17], {"to_beat": "888 K"}, "9 9 9 Q"),  # It spares its straight.
        ([9, "KK 5 7 9 22", 8], {"turn": 1, "to_beat": "AA", "maker": 0}, "2 2"),
        ([9, 8, "KK 5 7 9 22"], {"turn": 2, "to_beat": "AA", "maker": 1}, ""),  # That is its partner's.
        ([9, "3 44 56789 JJ", 1], {"turn": 1}, "3"),  # Its partner, who is next, has one card.
        (["3 44 JJ", 1, 9], {}, "4 4"),  # So has a rival.
        (["3 2222", 5, 5], {"to_beat": "小王"}, "2 2 2 2"),
    ],
)
def test_the_planner_in_dou_dizhu(hands, position, expected):
    play = load("doudizhu").new_game(hands=hands, **position).suggest("planner")
    assert " ".join(card[1:] for card in play.cards) == expected


@pytest.mark.parametrize("name", VARIANTS)
def test_a_plan_puts_each_card_in_one_play(name):
    variant = VARIANTS[name]
    options = variant.options.model_dump(mode="json") | {"wild_in_last_play": True}
    for number in range(8):
        game = variant.new_game(game=number)
        plays, wild_rank = game.arrangement(0), game.history[0]["wild_rank"]
        assert Counter(card for play in plays for card in play.cards) == Counter(game.view(0).hand)
        for play in (play for play in plays if play.kind != "spare_wilds"):
            position = {"hand": play.cards, "wild_rank": wild_rank, "to_beat": None}
            assert (play.kind, play.rank, play.size) in legal_plays(position, options)


def test_random_takes_each_listed_play_equally_often():
    variant, hands = load("doudizhu"), ["333 44 5 6", 5, 5]
    plays, each = variant.new_game(hands=hands).legal_actions(), sized(36, 100)
    seen = Counter(
        variant.new_game(game=game, hands=hands).suggest("random") for game in range(each * len(plays))
    )
    assert set(seen) == set(plays)
    assert np.allclose(list(seen.values()), each, atol=4 * each**0.5)  # four standard errors


def fewest_by_the_referee(hand, wild_rank, options, bomb_cost):
    """Try every group of cards as the next lead."""

    @cache
    def fewest(left):
        position, found = {"hand": list(left), "wild_rank": wild_rank, "to_beat": None}, 99 * bool(left)
        for play in map(Play._make, legal_plays(position, options) if left else ()):
            for cards in set(combinations(left, play.size)):
                if not why_illegal(list(cards), play, position, options):
                    rest = tuple(sorted((Counter(left) - Counter(cards)).elements()))
                    found = min(found, fewest(rest) + (bomb_cost if "bomb" in play.kind else 1))
        return found

    return fewest(tuple(sorted(hand)))


@pytest.mark.parametrize("seed", seeds(6, 200))
def test_the_fewest_plays_are_those_of_trying_every_way(seed):
    rng, chosen = Random(seed), random_options("gandengyan", seed)
    variant = load("gandengyan", **chosen, kinds=random_kinds("gandengyan", seed, chosen))
    options = variant.options.model_dump(mode="json")
    wild_rank = rng.choice("24") if options["wilds"] == "jokers_and_turned_rank" else None
    deck = [card_name(card) for card, copies in variant.deck().items() for _ in range(copies)]
    few, wilds = [card for card in deck if card[1] in "A2345O"], variant.hands.wilds(wild_rank)
    assert wilds == [card for card in dict.fromkeys(deck) if is_wild(card, wild_rank, options)]
    for _ in range(4):
        hand = rng.sample(few, rng.randint(3, sized(6, 7)))
        split, free = (
            variant.hands.fewest_split(hand, wilds),
            variant.hands.fewest_plays_bombs_free(hand, wilds),
        )
        assert (len(split) if split else 99) == fewest_by_the_referee(hand, wild_rank, options, 1), hand
        assert free in (None, fewest_by_the_referee(hand, wild_rank, options, 0)), hand
        for play in split or ():
            position = {"hand": hand, "wild_rank": wild_rank, "to_beat": None}
            assert not why_illegal(list(play.cards), Play(play.kind, play.rank, play.size), position, options)
            hand = list((Counter(hand) - Counter(play.cards)).elements())


@pytest.mark.parametrize("seed", range(3))
def test_the_formulas_for_attached_cards_agree_with_stepping_through_them(seed):
    rng = Random(seed)
    for _ in range(150):
        each, length, carried = rng.randint(1, 3), rng.randint(1, 2), rng.choice([(1, 0), (2, 0), (0, 1)])
        counts = [*(rng.choice([0, 0, 1, 2, 4]) for _ in range(13)), rng.randint(0, 2), rng.randint(0, 1)]
        counts[4 - length : 4] = [each] * length
        held = sum(cards << 4 * rank for rank, cards in enumerate(counts))
        given = held, 0, Pattern(each, length, length, *carried), length, 3, Allowance(0, 1, 1)
        stepped = [attachments.NO_CHOICE]
        while (choice := attachments.next_attached(stepped[-1], *given)) != attachments.NO_CHOICE:
            stepped.append(choice)
        numbers = range(attachments.count_attached(*given))
        assert [attachments.nth_attached(number, *given) for number in numbers[:20]] == stepped[1:21]
        assert len(numbers) == len(stepped) - 1
