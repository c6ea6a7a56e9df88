"""A user's function cards as they are typed, forbidden, dealt and shown."""

from math import comb

import pytest

from experiments import hand, odds, simulate
from sim.errors import IllegalMove, InputError
from variants import load

PLUS = load("uno-guandan-plus")
OWN = load(
    "uno-guandan",
    cards={
        "ice": {"title": "Deep Freeze", "colours": ["red", "blue"], "timing": "with_play", "skip": True},
        "halt": {"title": "停", "timing": "as_turn", "draw": 1},
        "lock": {"title": "Padlock", "timing": "before_turn", "ban": ["pair"]},
    },
)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("variant", "typed", "name"),
    [
        *((PLUS, typed, "SKIP_RED") for typed in ("SKIP_RED", "skip_red", "红跳过", "红色跳过", "跳过_red")),
        *((PLUS, typed, "DRAW_TWO") for typed in ("draw_two", "加二")),
        *((OWN, typed, "ICE_BLUE") for typed in ("Deep Freeze_blue", "蓝色deep freeze")),
    ],
)
def test_a_card_is_typed_by_its_name_or_title(variant, typed, name):
    assert {play.attached for play in variant.legal_plays(f"S9 {typed}")} == {(), (name,)}
    game = variant.new_game(hands=[f"S9 S3 {typed}", "H4 H5", "D4 D5", "C4 C5"])
    assert game.view(0).hand == ("S3", "S9", name)
    game.apply(f"S9 {typed}")
    assert [event["attached"] for event in game.history if event["event"] == "play"] == [[name]]


@pytest.mark.slow
def test_hand_takes_cards_by_their_titles():
    assert {"ICE_BLUE", "HALT"} <= set(hand("S9 蓝色deep freeze 停", OWN, games=10, jobs=1).run["hands"][0])


def test_a_title_of_several_colours_needs_its_colour():
    for ask in (
        PLUS.legal_plays,
        lambda cards: PLUS.new_game(hands=[cards, 2, 2, 2]),
        lambda c: hand(c, PLUS),
    ):
        with pytest.raises(InputError, match=r"SKIP_RED.*SKIP_BLUE"):
            ask("S9 跳过")


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("S9 停", "HALT is played alone, in place of a pass"),
        ("ICE_RED", "must be attached to a play"),
        ("S9 ICE_RED ICE_BLUE", "at most one of each kind"),
        ("S9 Padlock", "LOCK is played alone, when the seat is asked"),
        ("S9 Deep Freeze", "ICE_RED.*ICE_BLUE"),
    ],
)
def test_a_misplaced_card_is_refused(move, reason):
    game = OWN.new_game(hands=["S9 S3 ICE_RED ICE_BLUE HALT LOCK", "H4", "D4", "C4"], to_beat="8")
    assert game.view().phase == "ban"
    game.apply("pass")
    with pytest.raises(IllegalMove, match=reason):
        game.apply(move)
    game.apply("停")
    assert {"event": "pass", "seat": 0, "card": "HALT"} in game.history


def test_a_skipped_turn_is_a_decision_with_only_a_pass():
    game = PLUS.new_game(hands=["S3 S4 SKIP_RED", "HA HK", "D4 D5", "C4 C5"])
    game.apply("S3 SKIP_RED")
    assert (game.seat, game.view().skips, [str(each) for each in game.legal_actions()]) == (1, 1, ["pass"])


@pytest.mark.slow
def test_hand_takes_a_banned_kind():
    def kinds(**banned):
        return {
            row.more["kind"] for row in hand("S9 D9", OWN, games=10, jobs=1, **banned).rows_of("legal_plays")
        }

    assert kinds() - kinds(banned="pair:2") == {"pair"}
    with pytest.raises(InputError, match="triple"):
        kinds(banned="triple")


def test_a_restricted_player_never_plays_the_row():
    free, restricted = (
        simulate(PLUS, 100, players=player, metrics="cards_used", jobs=1)
        for player in ("planner", "planner:no-skip")
    )
    assert free.find("cards_used", "skip").low > restricted.find("cards_used", "skip").estimate == 0
    assert restricted.find("cards_used", "draw_two").low > 0
    with pytest.raises(InputError, match=r"Did you mean '?no-skip"):
        simulate(PLUS, 1, players="planner:no-skp", jobs=1)


def test_exact_and_simulated_odds_of_a_row_agree():
    result = odds(PLUS, 500, metrics="skip_cards", jobs=1)
    for held in range(4):
        # Of 125 cards, one seat is dealt 32 and the others 31.
        chance = sum(comb(3, held) * comb(122, n - held) / comb(125, n) for n in (32, 31, 31, 31)) / 4
        assert result.find("skip_cards", str(held), "exact").estimate == pytest.approx(chance)
        assert result.find("skip_cards", str(held)).low < chance < result.find("skip_cards", str(held)).high


@pytest.mark.parametrize("is_shown", [True, False])
def test_function_cards_are_seen_only_if_shown(is_shown):
    variant = PLUS.with_options(function_cards_shown=is_shown)
    view = variant.new_game(hands=["S3", "H4 SKIP_RED", "D4", "C4 DRAW_TWO"]).view(0)
    assert view.shown == (((), ("SKIP_RED",), (), ("DRAW_TWO",)) if is_shown else ((),) * 4)
