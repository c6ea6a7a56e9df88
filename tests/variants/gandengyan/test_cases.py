"""The worked examples of Gandengyan's rule text."""

from itertools import pairwise

import pytest

from sim.cards import put
from sim.cards.notation import RANK_NAMES, base_cards, read_cards, read_rank
from sim.cards.plays import Shape
from sim.compiled.records import blank
from tests.support import played_rows, transcript
from variants import load
from variants.gandengyan.rules import round as game
from variants.gandengyan.rules.payments import payment
from variants.gandengyan.rules.plays import BOMB

WILD_TWO = {"wild_as_two": True}
LEADS_OF_A_3_9 = "single A, single 3, single 9, pair A, pair 3, pair 9"


@pytest.mark.parametrize(
    ("hand", "wild", "top", "options", "expected"),
    [
        ("S7 S9 H8 DK", "8", None, {}, "single 7, single 9, single K, pair 7, pair 9, pair K, straight 9"),
        ("H8 S4", "8", ("single", "J", 1), {}, "single Q"),
        ("H8 S4", "8", ("single", "J", 1), {"wild_single": "never"}, ""),
        ("H8 S4", "8", ("single", "A", 1), {}, ""),
        ("SK SA S4", "8", ("single", "J", 1), {}, ""),
        ("S2 S4", "8", ("single", "A", 1), {}, "single 2"),
        ("S2 S4", "8", ("single", "3", 1), {}, "single 4, single 2"),
        ("S2 S4", "8", ("single", "2", 1), {}, ""),
        ("S2 H2 S4", "2", ("single", "A", 1), {}, ""),
        ("S2 H2 S4", "8", None, {}, "single 2, single 4"),
        ("S2 H2 S4", "8", ("pair", "5", 2), {"pair_of_twos": True}, "pair 2"),
        ("SA H8", "8", None, {}, "single A"),
        ("SA H8", "8", None, {"wild_in_last_play": True}, "single A, pair A"),
        ("H8 JOKER_B", "8", None, {}, ""),
        ("S8 H8 S4", "8", ("pair", "7", 2), {}, ""),
        ("SQKA2", "8", None, {}, "single Q, single K, single A, single 2, straight A"),
        ("SA23", "8", None, {}, "single A, single 2, single 3"),
        ("SA23", "8", None, {"ace_two_three": True}, "single A, single 2, single 3, straight 3"),
        ("S345", "8", ("straight", "3", 3), {"ace_two_three": True}, "straight 5"),
        ("S4567", "8", ("straight", "5", 3), {}, "straight 6"),
        ("S9 H9 D9 C9", "8", ("single", "5", 1), {}, ""),
        ("S9 H9 D9 C9", "8", ("single", "2", 1), {"bombs": True}, "bomb 9"),
        ("H8 S4", "8", ("single", "A", 1), WILD_TWO, "single 2"),
        ("H8 S4", "8", ("single", "J", 1), WILD_TWO, "single Q, single 2"),
        ("H8 S4", "8", ("single", "2", 1), WILD_TWO, ""),
        ("H8 S4", "8", ("single", "A", 1), WILD_TWO | {"wild_single": "never"}, ""),
        ("H8 S2 S4", "8", ("pair", "5", 2), WILD_TWO, ""),
        ("H8 S2 S4", "8", ("pair", "5", 2), WILD_TWO | {"pair_of_twos": True}, "pair 2"),
        ("H8 S8 S4", "8", ("pair", "5", 2), WILD_TWO | {"pair_of_twos": True}, ""),
        ("H8 S2 H2 S4", "8", ("bomb", "A", 3), {"bombs": True}, ""),
        ("H8 S2 H2 S4", "8", ("bomb", "A", 3), WILD_TWO | {"bombs": True}, "bomb 2"),
        ("SA H8 S3 S9", "8", None, WILD_TWO | {"ace_two_three": True}, f"{LEADS_OF_A_3_9}, straight 3"),
        ("SA H8 S3 S9", "8", None, {"ace_two_three": True}, LEADS_OF_A_3_9),
    ],
)
def test_what_may_be_played(hand, wild, top, options, expected):
    plays = load("gandengyan", **options).legal_plays(hand, top, wild_rank=wild)
    assert {f"{play.kind} {play.rank}" for play in plays} == set(filter(None, expected.split(", ")))


def test_a_wild_stands_in_for_a_single_only_if_the_natural_card_is_lacking():
    (play,) = load("gandengyan").legal_plays("SJ H8 S4", ("single", "10", 1), wild_rank="8")
    assert play.cards == ("SJ",)


def test_the_rank_after_the_turned_card_is_wild():
    variant = load("gandengyan")
    deals = [transcript(variant, "greedy", number)[1] for number in range(70)]
    found = {(deal["turned"][-1][1:], deal["wild_rank"]) for deal in deals}
    assert found == set(zip(RANK_NAMES[:13], [*RANK_NAMES[1:13], "2"], strict=True))
    assert found >= {("5", "6"), ("K", "A"), ("A", "2"), ("2", "3")}


@pytest.mark.parametrize(
    ("hand", "wild", "have_played", "bombs", "options", "points"),
    [
        ("S5 S6 S7", "8", 0b1111, 0, {}, 3),
        ("S5 S6 S2", "8", 0b1111, 0, {}, 6),
        ("S5 S8 S2", "8", 0b1111, 0, {}, 12),
        ("H2 JOKER_S S2", "8", 0b1111, 0, {}, 24),
        ("S5 S6 S2", "2", 0b1111, 0, {}, 6),
        ("S5 S8 S2", "8", 0b0001, 0, {}, 24),
        ("S5 S8 S2", "8", 0b0101, 0, {}, 12),
        ("S5 S8 S2", "8", 0b0101, 0, {"spring": "each_loser"}, 24),
        ("S5 S8 S2", "8", 0b0011, 0, {"spring": "each_loser"}, 12),
        ("S5 S8 S2", "8", 0b0001, 0, {"spring": "none"}, 12),
        ("S5 S8 S2", "8", 0b1111, 2, {"bombs": True, "held_doubles": False}, 12),
        ("S5 S8 S2", "8", 0b1111, 2, {"bombs": True, "bombs_double": False}, 12),
        ("S2", "8", 0b0001, 1, {"bombs": True}, 8),
        ("S2", "8", 0b0001, 1, {"bombs": True, "last_card_free": True}, 0),
        ("S5 S6", "8", 0b1111, 0, {"last_card_free": True}, 2),
        ("S5 S8 S2", "8", 0b0001, 1, {"bombs": True, "payment_cap": 20}, 20),
        ("S5 S8 S2", "8", 0b1111, 0, {"payment_cap": 20}, 12),
        ("S2 S2 S8 S8", "8", 0b1111, 0, {"decks": 2}, 64),
        ("S5 S6", "8", 0b1111, 2, {"bombs": True, "bomb_factors": [3, 5]}, 18),
        ("S5 S6 S2", "8", 0b1111, 1, {"bombs": True, "payment": "stake"}, 4),
        ("S5 H5 D5 S6", "8", 0b1111, 0, {"bombs": True, "held_bombs_double": True}, 8),
        ("S5 S6", "8", 0b1111, 30, {"bombs": True, "bomb_factors": [100]}, 10**10),
        ("S5 S5", "8", 0b1111, 0, {"decks": 2, "last_card_free": True}, 2),
    ],
)
def test_what_seat_one_pays_seat_zero(hand, wild, have_played, bombs, options, points):
    state = blank(game.State)
    put(state.hands[1], base_cards(read_cards(hand)))
    state.table.wild = game.wild_cards(read_rank(wild))
    rules = load("gandengyan", **options).options.game_rules()
    state.table.have_played, state.table.stakes = have_played, 1
    for _ in range(bombs):
        game.count_bomb(state.table, Shape(BOMB, 5, 3), rules)
    assert payment(state, 1, rules) == points


@pytest.mark.parametrize("dealer", ["winner", "rotates"])
def test_who_deals_and_who_wins_again(dealer):
    rows = played_rows(load("gandengyan", dealer=dealer, seats=3, match_games=60), "greedy", 1, 1, True)
    assert len(rows) == 60
    for before, row in pairwise(rows):
        if dealer == "rotates":
            assert row.leader == (before.leader + 1) % 3
        else:
            assert row.leader == (before.leader if before.blocked else before.winner)
        assert row.rematch == (not before.blocked and not row.blocked)
        assert row.repeated == (before.winner == row.winner != -1)
