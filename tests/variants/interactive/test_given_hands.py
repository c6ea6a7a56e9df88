"""Games that start from given hands."""

from collections import Counter

import pytest

from tests.referees.cards import DECK
from tests.support import GAMES, REFEREES, played_out, transcript
from variants import InputError, load


@pytest.mark.parametrize("name", GAMES[:2])
def test_the_hands_of_a_deal_give_its_game(name):
    variant = load(name, level="9")
    for number in range(3):
        events = transcript(variant, "planner", number)[1:]
        assert played_out(variant.new_game(game=number, hands=events[0]["hands"]), "planner") == events


@pytest.mark.parametrize("preset", ["guandan", "uno-guandan", "gandengyan", "gandengyan-classic"])
def test_one_full_hand_is_kept_and_the_rest_are_dealt_fairly(preset):
    variant, others = load(preset), set()
    hand = transcript(variant, "greedy", 0)[1]["hands"][0]
    for seed in range(4):
        events = played_out(variant.new_game(seed, hands=[hand]))
        REFEREES[preset.removesuffix("-classic")].check(
            events, variant.options.model_dump(mode="json"), False
        )
        assert events[0]["hands"][0] == hand
        others.add(str(events[0]["hands"][1:]))
    assert len(others) == 4


def test_unknown_cards_come_from_what_nobody_is_known_to_hold_or_have_played():
    gone = [card for card in DECK[4:] for _ in range(2)]
    dealt = set()
    for seed in range(10):
        game = load("guandan").new_game(seed, hands=["S2 S2 ?", "?2", 1, "S3"], played=gone, to_beat="S5")
        hands = game.history[0]["hands"]
        assert [len(hand) for hand in hands] == [3, 2, 1, 1]
        assert Counter(card for hand in hands for card in hand) == {"S2": 2, "S3": 2, "S4": 2, "S5": 1}
        dealt.add(hands[2][0])
    assert dealt == {"S3", "S4", "S5"}


def test_an_endgame_goes_on_from_the_table():
    game = load("guandan").new_game(hands=["S3", "out", "S4 S5", "SA SK"], to_beat="DQ", maker=1, turn=3)
    assert (game.seat, game.view().to_beat, game.view().maker) == (3, ("single", "Q", 1), 1)
    game.apply("pass")
    game.apply("pass")
    # Seat 2 had passed already, and the seat that is out leaves its lead to its partner.
    assert (game.seat, game.view().to_beat) == (3, None)
    for move in ("SK", "pass", "pass", "SA"):
        game.apply(move)
    assert game.result == {"event": "result", "order": [1, 3], "winner": 1, "finish": "1-2"}


def test_a_given_direction_ban_and_demand_hold():
    hands = ["S9 H9 D9", "S3", "S4", "S5"]
    game = load("uno-guandan").new_game(
        hands=hands, to_beat="C7", direction=-1, banned={"red": 2}, demand="yellow"
    )
    assert [str(action) for action in game.legal_actions()] == ["single 9: D9", "pass"]
    assert game.view().maker == 1
    game.apply("D9")
    assert (game.seat, game.view().banned, game.view().demand) == (3, {"red": 1}, None)


def test_an_endgame_of_gandengyan_is_scored():
    game = load("gandengyan", seats=3).new_game(
        hands=["S8", "S2 D4", "DJ C5 C6"], to_beat="S7", wild_rank="J", stock=0
    )
    game.apply("S8")
    # A 2 doubles the payment for two cards, and a wild that for three.
    assert game.result == {"event": "result", "winner": 0, "scores": [10, -4, -6]}


@pytest.mark.parametrize(
    ("name", "given", "message"),
    [
        ("guandan", {"hands": "S3 S4"}, "list of hands"),
        ("guandan", {"hands": ["S3"] * 5}, "at most 4"),
        ("guandan", {"hands": ["SA", "SA", "SA"]}, "3 of SA"),
        ("guandan", {"hands": ["SA SA"], "to_beat": "SA"}, "3 of SA"),
        ("guandan", {"hands": [DECK[:28]]}, "28 cards"),
        ("guandan", {"hands": ["S3 PALETTE"]}, "PALETTE"),
        ("guandan", {"hands": ["S3", "out", "S4", "out"]}, "round is over"),
        ("guandan", {"hands": ["out", "S3"]}, "no cards"),
        ("guandan", {"hands": ["S3"], "to_beat": "S4 S5"}, "not a play"),
        ("guandan", {"hands": ["S3"], "to_beat": "S44 D55 H2"}, "Say which"),
        ("guandan", {"hands": ["S3"], "maker": 1}, "needs a play to beat"),
        ("guandan", {"hands": ["S3"], "turn": 4}, "from 0 to 3"),
        ("guandan", {"hands": ["S3"], "banned": "red"}, "no bans"),
        ("guandan", {"hands": ["S3"], "tobeat": "S4"}, "Did you mean 'to_beat'"),
        ("guandan", {"hands": ["S3"], "match": True}, "not for a match"),
        ("guandan", {"hands": [27] * 4, "played": "S3"}, "only 107"),
        ("guandan", {"to_beat": "S3"}, "Give hands too"),
        ("guandan", {"seed": -1}, "seed"),
        ("uno-guandan", {"hands": ["S3"], "demand": "red"}, "play to beat"),
        ("uno-guandan", {"hands": ["S3"], "banned": "red:5"}, "from 1 to 4"),
        ("uno-guandan", {"hands": ["S3", "BAN_RED"]}, "only function cards"),
        ("gandengyan", {"hands": ["S3", "S3"]}, "2 of S3"),
        ("gandengyan", {"hands": ["S345678"]}, "at most 5"),
        ("gandengyan", {"hands": ["S3", "out"]}, "game is over"),
        ("gandengyan-classic", {"hands": ["S3"], "wild_rank": "7"}, "cannot be the wild rank"),
    ],
)
def test_impossible_positions_are_refused_by_name(name, given, message):
    with pytest.raises(InputError, match=message):
        load(name).new_game(**given)
