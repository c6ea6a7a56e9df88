"""Given hands and typed moves under a user's kinds of play, and at other tables."""

from random import Random

import pytest

from cardlab import IllegalMove, InputError, load
from sim.cards import Cards, size_of
from tests.referees.cards import Play
from tests.referees.guandan.plays import card_choices

ROWS = {
    "four_with_two": {"each": 4, "singles": 2, "title": "四带二"},
    "plane": {"each": 3, "ranks": [2, 3], "singles": 1, "title": "Plane with wings"},
    "pair_with_pairs": {"each": 2, "pairs": 2, "title": "3"},
}
OURS = load("guandan", kinds=ROWS)


@pytest.mark.parametrize("seed", range(4))
def test_the_choices_of_cards_are_the_referees(seed):
    variant = load("guandan-six", kinds=ROWS, level="Q")
    near = [suit + rank for suit in "SD" for rank in "A2349"] + ["JOKER_S", "JOKER_B"]
    hand = Random(seed).sample(near * 3, 13 - seed) + ["HQ"] * seed
    view, options = variant.new_game(hands=[hand]).view(0), variant.options.model_dump(mode="json")
    plays = [play for play in view.legal_actions if play.kind != "straight"]  # which may be read as a flush
    assert {play.kind for play in plays} & set(ROWS)
    for play in Random(seed).sample(plays, min(len(plays), 25)):
        found = sorted(tuple(sorted(choice.cards)) for choice in view.card_choices(play))
        assert found == sorted(card_choices(hand, Play(play.kind, play.rank, play.size), "HQ", options)), play


@pytest.mark.parametrize(
    ("to_beat", "kind"),
    [
        ("四带二 8 6", "four_with_two"),
        ("four with two 8 6", "four_with_two"),
        (("四带二", "8", 6), "four_with_two"),
        ("8888 3 4 as 四带二", "four_with_two"),
        ("plane with wings 8 8", "plane"),
        ("777 888 3 4", "plane"),
        ("3 3 3", "triple"),  # A title does not hide cards.
    ],
)
def test_the_play_to_beat_may_be_of_any_row(to_beat, kind):
    assert {play.kind for play in OURS.legal_plays("S99 D99 S10 D10 C10 S5 S6", to_beat)} == {kind, "bomb"}


def test_a_move_may_be_declared_by_its_title():
    game = OURS.new_game(hands=["S33 D3 S44 D4 S9 SK S5"])
    with pytest.raises(IllegalMove, match="no four_with_two"):
        game.apply("333 444 9 K", kind="四带二")
    game.apply("333 444 9 K", kind="plane with wings")
    assert game.view(1).to_beat == ("plane", "4", 8)


def test_a_straight_of_any_name_gives_way_to_its_flush():
    variant = load("guandan", kinds={"run": {"each": 1, "ranks": [5, 7]}}, without_kinds="straight")
    game = variant.new_game(hands=["S34567 D9"])
    game.apply("S34567")
    assert game.view(1).to_beat == ("straight_flush", "7", 5)


def test_a_ban_may_name_a_title():
    cards = {"stop": {"timing": "before_turn", "ban": ["four_with_two"]}}
    variant = load("uno-guandan", kinds=ROWS, cards=cards)
    free, banned = ({p.kind for p in variant.legal_plays("S99 D99 S4 S5", banned=b)} for b in ((), "四带二"))
    assert free - banned == {"four_with_two"}


@pytest.mark.parametrize("name", ["red", "cards", "to_beat"])
def test_a_kind_may_not_give_a_column_two_meanings(name):
    with pytest.raises(InputError, match=f"kinds.{name} has another meaning"):
        load("uno-guandan", kinds={name: {"each": 4}})


def test_a_kind_and_a_card_whose_columns_would_clash_each_get_one():
    cards = {"plays_by_kind_six": {"timing": "as_turn", "skip": True}}
    columns = load("uno-guandan", kinds={"six_cards": ROWS["four_with_two"]}, cards=cards).schema().columns
    assert columns["plays_by_kind_six_cards"].per == "round"
    assert columns["plays__by_kind_six_cards"].per == "seat"


def test_undealt_cards_are_unseen_and_not_played():
    variant = load("guandan-six", hand_size=10)
    game = variant.new_game(hands=["S3 S4", 3, 4, 5, 6, 7], played="SA SK")
    table = game._stepper.batches.workspace.state.table
    assert (table.undealt, size_of(Cards(int(table.played.ones), int(table.played.twos)))) == (102, 60 - 27)
    with pytest.raises(InputError, match="only 60 are dealt"):
        variant.new_game(hands=[10] * 6, played="SA")
    with pytest.raises(InputError, match="at most 10"):
        variant.new_game(hands=[11])


def test_a_team_of_three_is_out_only_when_all_three_are():
    variant = load("guandan-six")
    assert variant.new_game(hands=["S3", 0, 5, 0, 5, 5]).legal_actions()
    with pytest.raises(InputError, match="round is over"):
        variant.new_game(hands=["S3", 0, 5, 0, 5, 0])


def test_too_many_choices_of_cards_are_refused():
    view = load("guandan", decks=3, kinds={"straight": {"singles": 2}}).new_game().view(0)
    with pytest.raises(InputError, match="too many ways"):
        view.card_choices(next(play for play in view.legal_actions if play.kind == "straight"))
