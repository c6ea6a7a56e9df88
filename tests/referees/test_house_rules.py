"""The referees follow the house rules, and reject a game that was played under other ones."""

from random import Random

import pytest

from tests.referees.gandengyan import referee as gandengyan
from tests.referees.gandengyan.game import Game
from tests.referees.guandan import referee as guandan
from tests.referees.guandan.levels import Levels
from tests.referees.guandan.round import Round
from tests.referees.guandan.tribute import returnable
from tests.referees.random_games import gandengyan_events, guandan_events
from tests.referees.test_referees import CLASSIC, GANDENGYAN, GUANDAN, UNO, hands_of, passes, play, run
from tests.referees.transcript import Foul
from tests.referees.uno_guandan import referee as uno_guandan


def levels_after(rounds, **options):
    levels = Levels(GUANDAN | options)
    for winner, finish in rounds:
        assert not levels.over()
        levels.record(winner, finish)
    return levels


def test_a_match_that_starts_at_ace_needs_two_wins():
    assert levels_after([], start_level="A").next_level() == "A"
    assert not levels_after([(0, "1-2")], start_level="A").over()
    assert levels_after([(0, "1-2"), (0, "1-3")], start_level="A").champion == 0


def test_a_finish_that_does_not_pass_ace_is_a_failure_and_drops_to_two():
    strict = {"start_level": "K", "pass_ace": "partner_second", "ace_attempts": 1}
    assert levels_after([(1, "1-4"), (1, "1-2")], **strict).champion == 1
    failed = levels_after([(1, "1-4"), (1, "1-3")], **strict)
    assert (failed.over(), failed.levels) == (False, ["K", "2"])


@pytest.mark.parametrize(
    ("rounds", "options", "winner"),
    [
        ([(0, "1-2"), (1, "1-3")], {}, 0),
        ([(0, "1-3"), (1, "1-3")], {}, None),
        ([(0, "1-4"), (1, "1-3")], {"start_level": "9"}, 1),
        ([(1, "1-2"), (1, "1-2")], {"start_level": "A", "match_rounds": 5}, 1),
        ([(0, "1-2"), (0, "1-4")], {"start_level": "K", "ace_attempts": 1}, 1),
    ],
)
def test_a_match_of_so_many_rounds(rounds, options, winner):
    levels = levels_after(rounds, **{"match_rounds": 2} | options)
    assert (levels.over(), levels.match_winner()) == (True, winner)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"return_limit": "2"}, "S5"),
        ({"return_limit": "9"}, "S5 S9"),
        ({"return_limit": "K"}, "S5 S9 SK"),
        ({"return_limit": "Q", "return_level_card": True}, "S5 S9 SQ"),
        ({"return_limit": "J", "return_level_card": True}, "S5 S9"),
        ({"return_limit": "any"}, "S5 S9 SK SA JOKER_S"),
    ],
)
def test_the_return_limit_with_queens_as_the_level(options, expected):
    hand = ["S5", "S9", "SQ", "SK", "SA", "JOKER_S", "PALETTE"]
    assert returnable(hand, "Q", GUANDAN | options) == expected.split()


@pytest.mark.parametrize(
    ("without", "left"), [("straight", "straight_flush"), ("straight_flush", "straight")]
)
def test_kinds_that_are_left_out(without, left):
    cards, options = "S3 S4 S5 S6 S7", UNO | {"without_kinds": [without]}
    position = {"hand": cards.split(), "level": "2", "to_beat": None, "banned": [], "demand": None}
    for referee in (guandan, uno_guandan):
        assert {kind for kind, *_ in referee.legal_plays(position, options)} == {"single", left}
    with pytest.raises(Foul, match=f"have no {without}"):
        run(Round(hands_of(f"{cards} | D3 | D4 | D5"), "2", 0, options), play(0, cards, without))


@pytest.mark.parametrize(
    ("hand", "to_beat", "changes", "expected"),
    [
        ("JOKER_S JOKER_S S3", ("bomb", "2", 8), {"decks": 2}, "joker_bomb JOKER_B 2"),
        ("JOKER_B JOKER_B S3", ("joker_bomb", "JOKER_B", 2), {"decks": 2}, ""),
        ("S3 S3 D3 C3 S9 SK", ("bomb", "2", 4), {"decks": 2}, "bomb 3 5"),
        ("S3 H3 D3 C3 S9 SK", ("bomb", "2", 4), {}, ""),
        ("S9 S3", ("single", "A", 1), {"wild_as_two": True}, "single 2 1"),
        ("S9 S3", ("single", "A", 1), {"wild_as_two": True, "wild_single": "never"}, ""),
        ("S9 S2 S3", ("pair", "5", 2), {"wild_as_two": True}, ""),
        ("S9 S2 S3", ("pair", "5", 2), {"wild_as_two": True, "pair_of_twos": True}, "pair 2 2"),
        ("S9 S2 D2 S3", ("bomb", "A", 3), {"wild_as_two": True}, "bomb 2 3"),
        ("S9 S2 D2 S3", ("bomb", "A", 3), {}, ""),
    ],
)
def test_gandengyan_plays_with_bombs_and_nines_wild(hand, to_beat, changes, expected):
    position = {"hand": hand.split(), "wild_rank": "9", "to_beat": to_beat}
    legal = gandengyan.legal_plays(position, GANDENGYAN | {"bombs": True} | changes)
    assert {" ".join(map(str, shape)) for shape in legal} == set(filter(None, expected.split(", ")))


@pytest.mark.parametrize(
    ("changes", "scores"),
    [
        ({}, [16, -12, -4]),
        ({"bombs_double": False}, [8, -6, -2]),
        ({"last_card_free": True}, [12, -12, 0]),
        ({"payment_cap": 5}, [9, -5, -4]),
    ],
)
def test_payments_after_a_bomb_and_a_spring(changes, scores):
    game = Game(hands_of("S3 D3 C3 S4 | S5 S7 S9 | SK"), [], None, 0, CLASSIC | changes)
    assert run(game, play(0, "S3 D3 C3", "bomb"), *passes(1, 2), play(0, "S4")).scores() == scores


@pytest.mark.parametrize(
    ("rule", "winner", "dealer"),
    [("winner", 1, 1), ("winner", None, 3), ("rotates", 1, 0), ("rotates", None, 0)],
)
def test_who_deals_after_seat_three(rule, winner, dealer):
    assert gandengyan.next_dealer(3, winner, GANDENGYAN | {"dealer": rule}) == dealer


@pytest.mark.slow
@pytest.mark.parametrize(
    ("played", "judged"),
    [
        ({"start_level": "K"}, {"start_level": "Q"}),
        ({"match_rounds": 2}, {"match_rounds": 3}),
        ({"match_rounds": 2}, {"match_rounds": 1}),
        ({"return_limit": "any"}, {"return_limit": "2"}),
        ({}, {"without_kinds": ["pair"]}),
    ],
)
def test_a_guandan_match_fails_under_other_rules(played, judged):
    options = GUANDAN | {"match_rounds": 3, "anti_tribute": "none"} | played
    events = guandan_events(Round, options, True, Random(1))
    guandan.check(events, options, True)
    with pytest.raises(Foul):
        guandan.check(events, options | judged, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    "change",
    [
        {"decks": 2},
        {"wild_as_two": True},
        {"bombs_double": False},
        {"last_card_free": True},
        {"payment_cap": 3},
        {"dealer": "rotates"},
    ],
)
def test_a_gandengyan_match_fails_under_other_rules(change):
    options = GANDENGYAN | {"bombs": True}
    events = gandengyan_events(options | change, True, Random(1))
    gandengyan.check(events, options | change, True)
    with pytest.raises(Foul):
        gandengyan.check(events, options, True)
