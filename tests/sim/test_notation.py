"""Cards, names and counts as people type them."""

import pytest

from sim.errors import InputError
from sim.notation import card_name, read_cards
from sim.typed import whole_number
from tests.referees.cards import DECK
from variants import load


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("S2 HQ DT C10", "S2 HQ D10 C10"),
        ("s2,hq,dt,c10", "S2 HQ D10 C10"),
        ("2S QH 10D", "S2 HQ D10"),
        ("2s Qh Td", "S2 HQ D10"),
        ("♠A ♥10 ♦\ufe0fK", "SA H10 DK"),
        ("♠34567", "S3 S4 S5 S6 S7"),
        ("♠10JQKA", "S10 SJ SQ SK SA"),
        ("黑桃8 红桃8 方块7 梅花9", "S8 H8 D7 C9"),
        ("红心5、方片6，草花12345", "H5 D6 CA C2 C3 C4 C5"),
        ("♠Ａ\u3000♥９", "SA H9"),
        ("大王 小王", "JOKER_B JOKER_S"),
        ("大鬼 小鬼", "JOKER_B JOKER_S"),
        ("HR SB", "JOKER_B JOKER_S"),
        ("joker_b JOKER_S", "JOKER_B JOKER_S"),
        ("SJ", "SJ"),
        ("BAN_RED REVERSE_BLUE PALETTE", "BAN_RED REVERSE_BLUE PALETTE"),
        ("红禁止 蓝反转 调色盘", "BAN_RED REVERSE_BLUE PALETTE"),
        (" ".join(DECK), " ".join(DECK)),
    ],
)
def test_spellings(typed, meant):
    assert [card_name(card) for card in read_cards(typed)] == meant.split()


@pytest.mark.parametrize(
    ("game", "hand", "message"),
    [
        ("guandan", "BJ", "JOKER_B.*JOKER_S"),
        ("guandan", "♠A ♠A ♠A", "3 of SA"),
        ("gandengyan", "♠A ♠A", "2 of SA"),
        ("guandan", DECK[:28], "28 cards"),
        ("uno-guandan", DECK[:31], "31 cards"),
        ("guandan", "S3 BAN_RED", "BAN_RED"),
        ("uno-guandan", "PALETTE PALETTE", "2 of PALETTE"),
        ("guandan", "S3 X4", "'X4'"),
        *(("guandan", ranks, "a suit") for ranks in ("88991010", "78910J", "10JQKA", "666+33", "7-8-9")),
    ],
)
def test_impossible_hands_are_refused_by_name(game, hand, message):
    with pytest.raises(InputError, match=message):
        load(game).legal_plays(hand)


@pytest.mark.parametrize(
    "typed",
    ["1000000", "1_000_000", "1,000,000", "1e6", "1E+6", "1M", " 1 m ", "1000k", "100万", "１Ｍ", 1e6],
)
def test_a_million(typed):
    assert whole_number("It", typed) == 1_000_000


@pytest.mark.parametrize(
    "typed", ["0", "-5", "1.5", "1,5", "", "ten", "1e999", "nan", float("inf"), True, None]
)
def test_what_is_no_count(typed):
    with pytest.raises(InputError, match=r"^It must be"):
        whole_number("It", typed)
