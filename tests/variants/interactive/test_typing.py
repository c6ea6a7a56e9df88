"""Cards, options and counts as rule pages, books and other programs write them."""

import re

import pytest

from sim.cards.notation import read_cards
from sim.parsing import whole_number
from tests.support import GAMES, shapes
from variants import InputError, load

pytestmark = pytest.mark.filterwarnings("ignore:Cards without suits")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("红桃10-J-Q-K-A", "H10 HJ HQ HK HA"),
        ("红桃10–J–Q", "H10 HJ HQ"),
        ("黑桃3、4、5、6、7", "S3 S4 S5 S6 S7"),
        ("黑桃3，4, 5，红桃6,7 8", "S3 S4 S5 H6 H7 8"),
        ("红桃2 KKK", "H2 K K K"),
        ("红桃2,KKK,5", "H2 K K K 5"),
        ("大王,5", "JOKER_B 5"),
        ("S3-4 A-2 S3-H7 666-33", "S3 S4 A 2 S3 H7 6 6 6 3 3"),
        ("红桃 10", "H10"),
        ("♠ 3 4 5 ♥ AKQ D9 9", "S3 S4 S5 HA HK HQ D9 9"),
        ("黑桃：3 4 + 99", "S3 S4 9 9"),
        ("对3 一对K 三个10", "3 3 K K 10 10 10"),
        ("3张9带对4", "9 9 9 4 4"),
        ("KKK对3两个红桃2对大王", "K K K 3 3 H2 H2 JOKER_B JOKER_B"),
        ("四王", "JOKER_S JOKER_B JOKER_S JOKER_B"),
        ('["S2","H2","SB","HR"]', "S2 H2 JOKER_S JOKER_B"),
        ("['S2', '3']", "S2 3"),
        ("[3, 4, 10]", "3 4 10"),
        ("33,44,55", "3 3 4 4 5 5"),
        ("34567 98", "3 4 5 6 7 9 8"),
        ("AAA55。", "A A A 5 5"),
        ("AAA55.", "A A A 5 5"),
        ("❤️K", "HK"),
        ("0D 0C S0 RJ", "D10 C10 S10 JOKER_B"),
    ],
)
def test_cards(typed, meant):
    assert read_cards(typed) == [card for name in meant.split() for card in read_cards(name)]


@pytest.mark.parametrize(
    ("typed", "one", "other"),
    [
        ("S3-S7", "S3 S7", "S3 S4 S5 S6 S7"),
        ("KK 黑桃3~7", "S3 S7", "S3 S4 S5 S6 S7"),
        ("3-7", "3 7", "3 4 5 6 7"),
        ("A-5", "A 5", "A 2 3 4 5"),
        ("10到A", "10 A", "10 J Q K A"),
        ("33-55", "3 3 5 5", "3 3 4 4 5 5"),
        ("3-4-5♠", "3 4 5♠", "S3 S4 S5"),
        ("♠345,9", "S3 S4 S5 S9", "S3 S4 S5 9"),
        ("红桃 2 KK", "H2 HK HK", "H2 KK"),
    ],
)
def test_cards_in_doubt_are_refused_with_both_spellings(typed, one, other):
    with pytest.raises(InputError, match=re.escape(f"'{one}' or '{other}'")):
        read_cards(typed)
    assert read_cards(one) != read_cards(other)


@pytest.mark.parametrize(
    "typed", ["[26,27,4,58]", "26 27 4 58", "（33，44）", "[58]", "3, 105", [26, 27, 4, 58], "S14", "K 15"]
)
def test_cards_by_their_numbers_are_refused(typed):
    with pytest.raises(InputError, match=r"by their numbers|a high card"):
        read_cards(typed)


@pytest.mark.parametrize("typed", ["♠", "3 ♠ 4 ♥", "对34", "3对4", "553个10", "对", "S100", "3...7"])
def test_what_is_not_cards(typed):
    with pytest.raises(InputError):
        read_cards(typed)


@pytest.mark.parametrize(
    ("game", "position", "typed", "meant"),
    [
        ("guandan level=7", {}, "逢人配 SK", "H7 SK"),
        ("uno-guandan", {}, "wild wild SK", "H2 H2 SK"),
        ("gandengyan", {}, "wild SK 小王", "JOKER_B SK JOKER_S"),
        ("gandengyan", {"wild_rank": "9"}, "wild S9", "H9 S9"),
        ("gandengyan", {"wild_rank": "9"}, "wild 9999", "JOKER_S S9 H9 D9 C9"),
        ("gandengyan", {}, "S6 H6 王", "S6 H6 JOKER_S"),
    ],
)
def test_a_wild_or_a_joker_is_one_of_this_game(game, position, typed, meant):
    variant = load(game)
    assert variant.legal_plays(typed, **position) == variant.legal_plays(meant, **position)
    assert sorted(variant.new_game(hands=[typed], **position).view(0).hand) == sorted(meant.split())


def test_a_joker_is_one_that_no_other_hand_has():
    assert "JOKER_B" in load("gandengyan").new_game(hands=["66王", "小王"]).view(0).hand


@pytest.mark.parametrize(
    ("game", "hand", "move"), [("guandan", "H2 SK S4", "wild K"), ("gandengyan", "大王 SK S4", "K王")]
)
def test_a_move_may_name_a_wild_or_a_joker(game, hand, move):
    played = load(game).new_game(hands=[hand], to_beat="QQ")
    played.apply(move)
    assert played.view().to_beat == ("pair", "K", 2)


@pytest.mark.parametrize(
    ("game", "typed", "message"),
    [
        ("guandan", "66王", "大王 or JOKER_B, 小王 or JOKER_S"),
        ("guandan wilds=false", "wild K", "has none"),
        ("guandan", "H2 wild wild", "more wilds"),
        ("gandengyan", "王王王", "more jokers"),
    ],
)
def test_a_wild_or_a_joker_that_cannot_be_named_is_refused(game, typed, message):
    with pytest.raises(InputError, match=message):
        load(game).legal_plays(typed)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("to_beat", ["88", "对8", ["S8", "H8"], "pair 8 2", ("pair", "8", "2")])
def test_legal_plays_takes_cards_to_beat(game, to_beat):
    assert shapes(load(game).legal_plays("99 33", to_beat=to_beat)) == {("pair", "9", 2)}


def test_a_flush_typed_with_one_suit_beats_a_bomb():
    assert shapes(load("guandan").legal_plays("红桃10-J-Q-K-A", "9999")) == {("straight_flush", "A", 5)}


@pytest.mark.parametrize(
    ("game", "name", "typed", "meant"),
    [
        ("guandan", "level", "T", "10"),
        ("guandan", "tribute", "否", False),
        ("guandan wilds=false", "wilds", "是", True),
        ("guandan", "level_steps", "1k,十,1", (1000, 10, 1)),
        ("gandengyan", "match_games", "1k", 1000),
        ("gandengyan", "match_games", "1,000", 1000),
        ("gandengyan", "seats", "三", 3),
    ],
)
def test_options(game, name, typed, meant):
    assert getattr(load(f"{game} {name}={typed}").options, name) == meant


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *((typed, 10_000) for typed in ("一万", "1w", "1W", "1 万", "10000.0")),
        *((typed, 15_000) for typed in ("一万五千", "一万五", "1万5", "1.5万", "1万5000")),
        ("5千", 5000),
        ("二十五", 25),
        ("一万零五", 10_005),
        ("十万", 100_000),
        ("5百万", 5_000_000),
        ("一亿两千万", 120_000_000),
    ],
)
def test_counts(typed, meant):
    assert whole_number("It", typed) == meant


def test_a_point_that_may_part_thousands_is_refused():
    with pytest.raises(InputError, match="10 or 10000"):
        whole_number("It", "10.000")
    with pytest.raises(InputError, match="10 or 10000"):
        load("gandengyan match_games=10.000")
