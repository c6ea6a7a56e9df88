"""Dou Dizhu and Pao De Kuai, and the options that make them."""

from collections import Counter
from math import comb

import numpy as np
import pytest

from cardlab import odds, simulate
from sim.cards.notation import card_name
from sim.errors import IllegalMove, InputError
from tests.support import ROOT, played_rows, shapes, transcript
from variants import load


def estimates(result):
    return {(row["metric"], row["key"]): row["estimate"] for row in result.table.to_dicts()}


@pytest.mark.parametrize(("name", "chinese"), [("doudizhu", "斗地主"), ("paodekuai", "跑得快")])
def test_a_preset_is_an_ordinary_file(name, chinese):
    assert load(ROOT / "variants" / "gandengyan" / f"{name}.toml").options == load(chinese).options
    assert load(chinese).name == name


def test_the_whole_deck_has_the_published_plays_of_dou_dizhu():
    variant = load("doudizhu")
    plays = variant.legal_plays([card_name(card) for card in variant.deck()])
    assert len({(play.kind, play.rank, play.cards) for play in plays}) == len(plays)
    assert Counter(play.kind for play in plays) == {
        **{"single": 15, "pair": 13, "triple": 13, "triple_with_single": 182, "triple_with_pair": 156},
        **{
            "straight": 36,
            "pair_run": 52,
            "plane": 45,
            "plane_with_singles": 22_588,
            "plane_with_pairs": 2939,
        },
        **{"four_with_singles": 1326, "four_with_pairs": 858, "bomb": 13, "joker_bomb": 1},
    }


def test_the_published_odds():
    both_jokers = load("doudizhu", dealer_extra=0).odds.exact("can_form_natural")["joker_bomb"]
    assert both_jokers == pytest.approx(comb(17, 2) / comb(54, 2)) == pytest.approx(0.095038, abs=5e-7)
    assert 1 - load("paodekuai").odds.exact("natural_bombs")["0"] == pytest.approx(0.101017, abs=5e-7)


def test_pao_de_kuai_deals_all_of_its_48_cards():
    deal = transcript(load("paodekuai"), "greedy", 0)[1]
    ranks = Counter(card[1:] for hand in deal["hands"] for card in hand)
    assert (ranks.total(), ranks["2"], ranks["A"], deal["stock"]) == (48, 1, 3, [])


@pytest.mark.parametrize(
    ("name", "hand", "top", "expected"),
    [
        (
            "doudizhu",
            "S4 S2 小王 大王",
            ("single", "2", 1),
            {("single", "JOKER_S", 1), ("single", "JOKER_B", 1), ("joker_bomb", "JOKER_B", 2)},
        ),
        ("doudizhu bombs=false", "小王 大王 S3", ("pair", "3", 2), set()),
        (
            "doudizhu",
            "9999 小王 大王",
            ("four_with_singles", "3", 6),
            {("bomb", "9", 4), ("joker_bomb", "JOKER_B", 2)},
        ),
        (
            "doudizhu follow=next_rank",
            "444 555 222 9",
            ("triple", "3", 3),
            {("triple", "4", 3), ("triple", "2", 3)},
        ),
        ("paodekuai", "333", None, {("single", "3", 1), ("pair", "3", 2), ("triple_with_two", "3", 3)}),
        ("paodekuai", "444 5", ("triple_with_two", "3", 5), set()),
        ("gandengyan-classic long_bombs=true", "9999 小王", ("bomb", "2", 4), {("bomb", "9", 5)}),
        ("gandengyan-classic joker_bomb_beats=3", "9999 5", "小王 大王", {("bomb", "9", 4)}),
    ],
)
def test_what_may_be_played(name, hand, top, expected):
    assert shapes(load(name).legal_plays(hand, top)) == expected


def test_a_seat_that_can_beat_the_table_may_not_pass():
    game = load("paodekuai").new_game(hands=["S4 S9", 3, 3], to_beat="S8")
    assert [play.kind for play in game.legal_actions()] == ["single"]
    with pytest.raises(IllegalMove, match="may not pass"):
        game.apply("pass")


def test_partners_share_a_win_that_a_bomb_doubles():
    game = load("doudizhu").new_game(hands=["S3 S4", "9999 S5", "SK SA"], turn=1)
    for move in ("9999", "pass", "pass", "S5"):
        game.apply(move)
    assert game.history[-1] == {"event": "result", "winner": 1, "scores": [-4, 2, 2], "winners": [1, 2]}


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("doudizhu hand_size=18", "hand_size may be at most 17"),
        ("paodekuai seats=4", "hand_size may be at most 12"),
        ("gandengyan seats=2 hand_size=26", "hand_size may be at most 25"),
        ("gandengyan leave_out=S3,S3", "leave_out.*2 of S3"),
        ("gandengyan leave_out=nonsense", "leave_out"),
        ("gandengyan seats=6 leave_out=3333444455556666777788889999JJJJQQQQ", "leave_out leaves too few"),
        ("gandengyan bomb_factors=2,0", "bomb_factors"),
        ("paodekuai kinds.huge.each=4 kinds.huge.ranks=12", "kinds.huge.ranks"),
        (
            "doudizhu kinds.wide.each=1 kinds.wide.singles=2 kinds.wide.ranks=3,6 decks=2 hand_size=35",
            "kinds.wide.ranks",
        ),
    ],
)
def test_what_cannot_work_is_refused_by_its_key(name, words):
    with pytest.raises(InputError, match=words):
        load(name)


def test_two_players_take_each_side_once():
    seatings = [e["players"] for e in transcript(load("doudizhu"), "planner,greedy", 0) if "players" in e]
    assert seatings == [["planner", "greedy", "greedy"], ["greedy", "planner", "planner"]]
    result = simulate(
        "doudizhu", 200, players="greedy,greedy", metrics=["player_win_rate", "player_payment"], jobs=1
    )
    assert list(estimates(result).values()) == [0.5, 0.5, 0, 0]


@pytest.mark.slow
@pytest.mark.parametrize("dealer", ["rotates", "winner"])
def test_sides_follow_the_deal_through_a_match(dealer):
    variant = load("doudizhu", dealer=dealer, match_games=6)
    events = {
        "(won AND points > 0) OR (NOT won AND points < 0)": 1,
        "(leads AND partner_points = 0) OR (NOT leads AND partner_points = points)": 1,
        "team_points + rivals_points = 0 AND rivals_total + total = 0": 1,
        "leads AND seat = 2": np.mean(played_rows(variant, "greedy", 30, matches=True).leader == 2) / 3,
    }
    for event, expected in events.items():
        result = simulate(variant, matches=30, players="greedy", event=event, seed=1, jobs=1)
        assert result.table["estimate"][0] == pytest.approx(expected), event


@pytest.mark.slow
def test_a_partner_is_no_rival_on_any_turn():
    variant, against_rival, sizes = load("doudizhu"), [], []
    for event in (event for game in range(5) for event in transcript(variant, "greedy", game)):
        if event["event"] == "deal":
            maker, sizes = None, [20, 17, 17]
        elif event["event"] in ("play", "pass"):
            seat = event["seat"]
            rival_cards = sizes[0] if seat else min(sizes[1:])
            against_rival.append(maker not in (None, seat) and 0 in (maker, seat) and rival_cards < 9)
            maker = seat if event["event"] == "play" else maker
            sizes[seat] -= len(event.get("cards", ()))
    result = simulate(
        variant, 5, players="greedy", event="against_rival AND rival_cards < 9", per="turn", seed=1, jobs=1
    )
    assert result.table["estimate"][0] == pytest.approx(np.mean(against_rival))


def test_a_deal_has_partners_too():
    event = "(seat = 0 AND partner_base_cards = 0) OR (team_base_cards = 34 AND natural_bombs <= bombs)"
    assert odds("doudizhu", 50, event=event, jobs=1).table["estimate"][0] == 1
