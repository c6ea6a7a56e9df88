"""The referees read rows of kinds as the rules do."""

from collections import Counter

import pytest

from tests.referees.cards import DECK, Play
from tests.referees.gandengyan.plays import legal_choices, legal_plays
from tests.referees.guandan.plays import beats
from tests.referees.test_referees import DOUDIZHU, GUANDAN, PAODEKUAI, UNO, guandan_readings
from tests.referees.uno_guandan.plays import can_play

KINDS = {
    "straight": {"ranks": [5, 13]},
    "four_with_two": {"each": 4, "singles": 2},
    "plane": {"each": 3, "ranks": 2, "singles": 2},
    "two_pairs": {"each": 1, "pairs": 2},
    "tail": {"each": 1, "singles": 1},
}
PLANE = "S3 D3 C3 S4 D4 C4"


def test_dou_dizhu_has_its_known_numbers_of_plays():
    position = {"hand": DECK, "wild_rank": None, "to_beat": None}
    assert Counter(play.kind for play, _, _ in legal_choices(position, DOUDIZHU)) == {
        "single": 15,
        "pair": 13,
        "triple": 13,
        "triple_with_single": 182,
        "triple_with_pair": 156,
        "straight": 36,
        "pair_run": 52,
        "plane": 45,
        "plane_with_singles": 22_588,
        "plane_with_pairs": 2_939,
        "four_with_singles": 1_326,
        "four_with_pairs": 858,
        "bomb": 13,
        "joker_bomb": 1,
    }


@pytest.mark.parametrize(
    ("cards", "changes", "readings"),
    [
        ("SA S2 S3 S4 S5 S6", {}, "straight 6"),
        ("SA S2 S3 S4 S5 S6 S7 S8 S9 S10 SJ SQ SK", {}, "straight K, straight A"),
        ("S9 D9 C9 H9 S3 D3", {}, "four_with_two 9"),
        ("S9 D9 C9 H9 S9 D3", {}, ""),
        ("S9 D9 C9 H2 JOKER_S JOKER_B", {}, "four_with_two 9"),
        ("S9 S3 D3 C3 H3", {}, ""),
        ("S9 S3 D3 JOKER_B JOKER_B", {}, "two_pairs 9"),
        ("H2 JOKER_S", {"without_kinds": ["tail"]}, ""),
        ("H2 H2", {}, "pair 2"),
        ("H2 H2 H2", {"decks": 3}, "triple 2"),
        ("JOKER_S JOKER_S JOKER_S", {"decks": 3}, "triple JOKER_S, joker_bomb JOKER_S"),
        ("JOKER_S JOKER_S JOKER_B JOKER_B", {"decks": 3}, ""),
        (f"{PLANE} S9 D9 C9 SK", {}, "plane 4"),
        (f"{PLANE} S9 D9 C9 H9", {}, ""),
        (f"{PLANE} S9 D9 C9 H2", {}, "plane 4"),
        (f"{PLANE} JOKER_S JOKER_S JOKER_B JOKER_B", {}, ""),
        (f"{PLANE} JOKER_S JOKER_S JOKER_B JOKER_B", {"without_kinds": ["joker_bomb"]}, "plane 4"),
        (f"{PLANE} JOKER_S JOKER_S JOKER_S SK", {"decks": 3}, ""),
        (f"{PLANE} JOKER_S JOKER_S JOKER_S SK", {"decks": 3, "three_jokers_beat": "none"}, "plane 4"),
    ],
)
def test_guandan_readings(cards, changes, readings):
    options = GUANDAN | {"kinds": KINDS} | changes
    assert guandan_readings(cards, options) == set(filter(None, readings.split(", ")))


def test_the_level_is_lifted_only_in_a_body_of_one_rank_and_sizes_must_match():
    options = GUANDAN | {"kinds": KINDS}
    assert beats(Play("four_with_two", "7", 6), ("four_with_two", "A", 6), "7", options)
    assert not beats(Play("plane", "7", 10), ("plane", "8", 10), "7", options)
    assert not beats(Play("straight", "A", 6), ("straight", "9", 5), "7", options)


@pytest.mark.parametrize(
    ("rest", "banned", "demand", "expected"),
    [
        ("S3 D4 C5", ["yellow"], "blue", True),
        ("S3 D4 C5", ["yellow", "blue"], None, False),
        ("S3 D4 C5 PALETTE", ["yellow", "blue"], "red", True),
        ("D3 D4 C5 PALETTE", ["yellow", "blue"], None, False),
        ("S3 S4 D9", ["red"], "yellow", True),
    ],
)
def test_attached_cards_count_for_bans_and_demands(rest, banned, demand, expected):
    hand = ["S9", "S9", *rest.split()]
    position = {"hand": hand, "level": "2", "to_beat": ("kite", "8", 4), "banned": banned, "demand": demand}
    assert can_play(position, UNO | {"kinds": {"kite": {"each": 2, "singles": 2}}}) == expected


@pytest.mark.parametrize(
    ("hand", "to_beat", "expected"),
    [
        ("S3 D3 C3", None, {("triple_with_two", "3", 3)}),
        ("S3 D3 C3 SK", None, {("triple_with_two", "3", 4)}),
        ("S3 D3 C3 H3", None, set()),
        ("S4 D4 C4 SK", ("triple_with_two", "3", 5), set()),
        (f"{PLANE} SK", None, {("plane_with_twos", "4", 7), *(("triple_with_two", r, 5) for r in "34")}),
    ],
)
def test_only_a_lead_that_empties_the_hand_may_be_short(hand, to_beat, expected):
    legal = legal_plays({"hand": hand.split(), "wild_rank": None, "to_beat": to_beat}, PAODEKUAI)
    assert {play for play in legal if play[0] in ("triple_with_two", "plane_with_twos")} == expected
