"""The referees follow the house rules, and reject a game that was played under other ones."""

from random import Random

import pytest

from tests.referees.cards import Play
from tests.referees.gandengyan import referee as gandengyan
from tests.referees.gandengyan.game import Game
from tests.referees.guandan import referee as guandan
from tests.referees.guandan.levels import Levels
from tests.referees.guandan.plays import beats
from tests.referees.guandan.round import Round
from tests.referees.guandan.tribute import debts, payable, returnable
from tests.referees.random_games import gandengyan_events, guandan_events
from tests.referees.test_referees import (
    CLASSIC,
    DOUDIZHU,
    GANDENGYAN,
    GUANDAN,
    PAODEKUAI,
    SIX,
    UNO,
    finished,
    hands_of,
    passes,
    play,
    run,
)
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
    ("order", "finish", "steps", "owed"),
    [
        ([2, 0, 4], "1-3", 4, {1: 2, 3: 0, 5: 4}),
        ([2, 1, 4, 0], "1-4", 3, {3: 2, 5: 4}),
        ([2, 1, 3, 4, 0], "1-5", 2, {5: 2}),
        ([2, 1, 3, 0, 5], "1-6", 1, {4: 2}),
        ([2, 1, 3, 5], "1-6", 1, {0: 2}),
        ([0, 1, 3, 5], "1-6", 1, {2: 0}),
    ],
)
def test_finishes_and_tribute_with_six_seats(order, finish, steps, owed):
    round_ = finished(order, "S3 S4 | S3 | S3 | S3 | S3 | S3")
    assert (round_.over(), round_.result()["finish"]) == (True, finish)
    levels = levels_after([(0, finish)], **SIX)
    assert levels.levels == [str(2 + steps), "2"]
    hands = hands_of("S3 | JOKER_B JOKER_B | S3 | SK H2 | S3 | DK")
    assert debts(hands, "2", round_, GUANDAN | SIX) == owed
    hands[3].append("JOKER_B")
    assert bool(debts(hands, "2", round_, GUANDAN | SIX)) == (finish != "1-3")
    assert bool(debts(hands, "2", round_, GUANDAN | SIX | {"anti_tribute": "team"})) == (finish == "1-6")


def test_a_payer_with_only_wilds_pays_one():
    assert payable(["H2", "PALETTE"], "2", UNO) == ["H2"]


def test_the_lead_goes_to_the_next_partner_who_is_still_in():
    round_ = Round(hands_of("SA | S3 | SK | S3 | S3 | S3"), "2", 2, GUANDAN | SIX)
    assert run(round_, play(2, "SK"), *passes(3, 4, 5, 0, 1)).seat == 4
    round_ = Round(hands_of("SA | S3 | SK | S3 | S3 | S3"), "2", 0, GUANDAN | SIX)
    round_.order.append(2)
    assert run(round_, play(0, "SA"), *passes(1, 3, 4, 5)).seat == 4


@pytest.mark.parametrize(
    ("three_jokers_beat", "ladder"),
    [(6, "b4 b5 flush b6 small big b7 b15 all"), (5, "b4 b5 small big flush b6 b7 b15 all")],
)
def test_where_three_jokers_stand(three_jokers_beat, ladder):
    plays = {f"b{size}": Play("bomb", "9", size) for size in range(4, 16)} | {
        "flush": Play("straight_flush", "A", 5),
        "small": Play("joker_bomb", "JOKER_S", 3),
        "big": Play("joker_bomb", "JOKER_B", 3),
        "all": Play("joker_bomb", "JOKER_B", 6),
    }
    options = GUANDAN | SIX | {"three_jokers_beat": three_jokers_beat}
    for i, ours in enumerate(ladder.split()):
        for j, theirs in enumerate(ladder.split()):
            assert beats(plays[ours], plays[theirs], "2", options) == (i > j)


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
        ("S3 H3 D3 C3 S9 SK", ("bomb", "2", 4), {"long_bombs": True}, "bomb 3 5"),
        ("S3 H3 D3 C3 SK", ("single", "5", 1), {"smallest_bomb": 4}, "bomb 3 4"),
        ("S3 H3 D3 C3 SK", ("joker_bomb", "JOKER_B", 2), {"joker_bomb_beats": 3}, "bomb 3 4"),
        ("S4 S5 S7 SK", ("single", "5", 1), {"follow": "any_higher"}, "single 7 1, single K 1"),
        ("S9 S3", ("single", "Q", 1), {"follow": "any_higher"}, "single K 1, single A 1"),
        ("S9 SK", ("single", "Q", 1), {"follow": "any_higher"}, "single K 1, single A 1"),
        ("JOKER_B S9 S3", ("single", "2", 1), {"wilds": "none"}, "single JOKER_B 1"),
        ("JOKER_B S9 S3", ("single", "4", 1), {"wilds": "none"}, "single JOKER_B 1"),
        ("JOKER_B JOKER_S", ("pair", "4", 2), {"wilds": "none"}, "joker_bomb JOKER_B 2"),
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
        ({"payment": "stake"}, [8, -4, -4]),
        ({"bomb_factors": [3, 5]}, [24, -18, -6]),
    ],
)
def test_payments_after_a_bomb_and_a_spring(changes, scores):
    game = Game(hands_of("S3 D3 C3 S4 | S5 S7 S9 | SK"), [], None, 0, CLASSIC | changes)
    assert run(game, play(0, "S3 D3 C3", "bomb"), *passes(1, 2), play(0, "S4")).result()["scores"] == scores


@pytest.mark.parametrize(
    ("changes", "scores"),
    [
        ({}, [-4, 2, 2]),
        ({"first_lead_counts": True}, [-2, 1, 1]),
        ({"payment": "cards"}, [-24, 12, 12]),
        ({"payment": "cards", "payment_cap": 7}, [-6, 3, 3]),
        ({"held_bombs_double": True}, [-16, 8, 8]),
        ({"sides": "each", "spring": "each_loser"}, [-2, 4, -2]),
    ],
)
def test_payments_when_the_landlord_made_only_the_first_lead(changes, scores):
    game = Game(hands_of("S3 S5 H5 D5 C5 JOKER_S JOKER_B | S4 | SK"), [], None, 0, DOUDIZHU | changes)
    assert run(game, play(0, "S3"), play(1, "S4")).result()["scores"] == scores


def test_a_seat_that_must_beat_passes_only_if_it_cannot():
    game = Game(hands_of("SK S3 | S4 | S5 H5 D5 C5"), [], None, 0, PAODEKUAI)
    run(game, play(0, "SK"), *passes(1))
    with pytest.raises(Foul, match="may not pass"):
        run(game, *passes(2))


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
    options = GUANDAN | {"match_rounds": 3, "anti_tribute": "none", "hand_size": 12} | played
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
        {"follow": "any_higher"},
        {"wild_single": "always"},
        {"leave_out": ["S3"]},
        {"sides": "dealer_alone"},
    ],
)
def test_a_gandengyan_match_fails_under_other_rules(change):
    options = GANDENGYAN | {"bombs": True}
    events = gandengyan_events(options | change, True, Random(1))
    gandengyan.check(events, options | change, True)
    with pytest.raises(Foul):
        gandengyan.check(events, options, True)
