"""Cards, names and counts as people type them."""

from contextlib import nullcontext

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sim.cards.notation import ANY_JOKER, ANY_WILD, BARE, card_name, read_cards, shown
from sim.errors import InputError
from sim.parsing import whole_number
from tests.referees.cards import DECK
from tests.referees.uno_guandan.plays import BANS, PALETTE, REVERSES
from tests.support import GAMES, REFEREES, shapes
from variants import load

SPELLINGS = [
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
]
RANKS_ALONE = [
    ("88991010", "8 8 9 9 10 10"),
    ("78910J", "7 8 9 10 J"),
    ("10JQKA", "10 J Q K A"),
    ("666+33", "6 6 6 3 3"),
    ("7-8-9", "7 8 9"),
    ("KKK大王", "K K K JOKER_B"),
]
CARDS = [*DECK, *BANS, *REVERSES, PALETTE]
PIECES = [
    *CARDS,
    *"SHDCTJQKAB0123456789♠♥♦♣ ,+-、对个三王_\ufe0f",
    "10",
    "黑桃",
    "红心",
    "大王",
    "红",
    "禁止",
    "JOKER",
    "BAN",
]
repeatable = settings(suppress_health_check=[HealthCheck.too_slow])


@pytest.mark.parametrize(("typed", "meant"), SPELLINGS)
def test_spellings(typed, meant):
    assert [card_name(card) for card in read_cards(typed)] == meant.split()


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(("typed", "meant"), SPELLINGS[:-1])
def test_every_spelling_works_in_every_game(game, typed, meant):
    variant = load(game, hand_size=8) if game == "gandengyan" else load(game)
    if "PALETTE" in meant and game != "uno-guandan":
        with pytest.raises(InputError, match="BAN_RED"):
            variant.legal_plays(typed)
        return
    assert variant.legal_plays(f"C6 {typed}") == variant.legal_plays(["C6", *meant.split()]) != []
    if "PALETTE" not in meant:
        assert sorted(variant.new_game(hands=[typed]).view(0).hand) == sorted(meant.split())


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(("typed", "ranks"), [*RANKS_ALONE, ("223344", "2 2 3 3 4 4")])
def test_ranks_alone_make_no_wild_and_no_flush_and_guandan_says_so(game, typed, ranks):
    variant = load(game)
    # Neighbours differ in suit, and no card is a heart.
    hand = [rank if "JOKER" in rank else "SDC"[i % 3] + rank for i, rank in enumerate(ranks.split())]
    at = {"hand": hand, "level": "2", "wild_rank": None, "to_beat": None, "banned": [], "demand": None}
    with nullcontext() if game == "gandengyan" else pytest.warns(UserWarning, match="without suits"):
        plays = variant.legal_plays(typed)
    assert shapes(plays) == {
        play[:3] for play in REFEREES[game].legal_plays(at, variant.options.model_dump())
    }


@repeatable
@given(st.lists(st.sampled_from(CARDS)), st.sampled_from([" ", ",", ", ", "、", "\n"]), st.booleans())
def test_printing_then_parsing_is_the_identity(names, separator, is_lower):
    for printed in (names, [shown(name)[0] for name in names]):
        text = separator.join(printed)
        assert [card_name(card) for card in read_cards(text.lower() if is_lower else text)] == names


@repeatable
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=8).map("".join), st.sampled_from(GAMES))
@pytest.mark.filterwarnings("ignore:Cards without suits")
def test_any_text_gives_cards_or_a_refusal_in_one_line(text, game):
    variant = load(game)
    try:
        cards = read_cards(text)
        vague = [*range(BARE, BARE + 13), ANY_JOKER, ANY_WILD]
        assert all(card in vague or card_name(card) in CARDS for card in cards)
        assert all(play.size <= len(cards) for play in variant.legal_plays(text))
    except InputError as refusal:
        (line,) = str(refusal).splitlines()
        assert line.endswith(".")


@pytest.mark.parametrize(
    ("game", "hand", "message"),
    [
        *((game, "BJ", "JOKER_B.*JOKER_S") for game in GAMES),
        ("guandan", "♠A ♠A ♠A", "3 of SA"),
        ("gandengyan", "♠A ♠A", "2 of SA"),
        ("guandan", DECK[:28], "28 cards"),
        ("uno-guandan", DECK[:31], "31 cards"),
        ("guandan", "S3 BAN_RED", "BAN_RED"),
        ("uno-guandan", "PALETTE PALETTE", "2 of PALETTE"),
        ("guandan", "S3 X4", "'X4'"),
        ("guandan", "S10 S11", "'S11' could be"),
        ("gandengyan", "K 12", "'12' could be"),
        ("guandan", "888888888", "9 of rank 8"),
        ("gandengyan", "S8 8888", "5 of rank 8"),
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
