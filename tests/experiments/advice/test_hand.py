"""`cardlab hand`, against positions that can be worked out by hand."""

import json
import shlex
import shutil
from collections import Counter
from pathlib import Path

import pytest

from experiments import hand
from tests.experiments.render.texts import misses
from tests.support import GAMES, ROOT, transcript
from variants import load

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("quick_hands")]

ENDGAME = ("3 99 A", "--others", "KK 4 / ?3 / 7", "--to-beat", "8", "--jobs", "1")


def column(result, metric, name="estimate"):
    return dict(result.table.filter(metric=metric)["key", name].rows())


def test_plays_bombs_split_and_choice():
    result = hand("♠34567 红桃2 SK HK DK 大王", games=20, jobs=1)
    assert set(column(result, "legal_plays")) == set(
        map(str, load("guandan").legal_plays("♠34567 H2 SK HK DK HR"))
    )
    assert set(result.table.filter(metric="bombs")["kind", "rank"].rows()) == {
        ("bomb", "K"),
        *(("straight_flush", top) for top in "678"),
    }
    split = column(result, "split", "cards").values()
    assert (len(split), Counter(" ".join(split).split())) == (3, Counter(result.run["hands"][0]))
    assert column(result, "choice").keys() < column(result, "legal_plays").keys()
    assert not column(result, "win_rate")
    assert column(result, "choice").keys() < column(result, "move_win_rate").keys()
    assert len(column(result, "move_win_rate")) == 5


@pytest.mark.parametrize("to_beat", ["88", "S8 D8", "pair 8 2", ("pair", "8", 2)])
def test_only_what_beats_the_table(to_beat):
    assert list(column(hand("S7 D7 S9 D9 SA", to_beat=to_beat, games=20, jobs=1), "legal_plays")) == [
        "pair 9: S9 D9",
        "pass",
    ]


@pytest.mark.parametrize("game", GAMES)
def test_a_dealt_hand_gets_a_split_a_rank_and_its_chances(game):
    deal = transcript(load(game), "greedy", 3)[1]
    wild_rank = {"wild_rank": deal["wild_rank"]} if game == "gandengyan" else {}
    result = hand(deal["hands"][0], game, games=300, players="greedy", jobs=1, **wild_rank)
    assert column(result, "win_rate", "n") == {None: 300}
    shares = [column(result, f"share_with_{word}") for word in ("fewer", "same", "more")]
    assert [sum(share[name] for share in shares) for name in column(result, "holds")] == pytest.approx(
        [1] * len(shares[0])
    )
    if game != "gandengyan":
        assert column(result, "holds")["fewest_plays"] == len(result.table.filter(metric="split"))
        free = column(result, "fewest_plays_bombs_free")[None]
        assert column(result, "holds")["fewest_plays_bombs_free"] == free
    assert result.plot().axes


def test_the_odds_of_the_other_hands_and_the_rank_agree_with_counting(quick_hands):
    quick_hands.undo()
    result = hand("S3 H2 大王 大王 4444 5555 666 777 888 999 JJJ", games=4000, players="greedy", jobs=1)
    for metric, key, exact in [
        ("partner_holds", "wilds", 1 / 3),
        ("rivals_mean", "wilds", 2 / 3),
        ("rivals_hold", "big_jokers", 0),
        ("share_with_fewer", "big_jokers", 1 - 27 * 26 / (108 * 107)),
    ]:
        low, value, high = (column(result, metric, name)[key] for name in ("low", "estimate", "high"))
        assert abs(value - exact) < high - low < 0.04


def test_an_endgame_with_one_right_move():
    """Seat 1 goes out on a low single, but cannot answer the pair or the ace."""
    result = hand("S3 SA DA", others=["S9", "S4", "SK"], games=50, jobs=1)
    assert column(result, "move_win_rate") == {"single 3: S3": 0, "single A: SA": 1, "pair A: SA DA": 1}


def test_once_a_seat_is_out_only_the_levels_are_at_stake():
    result = hand("S3 SA DA", others=["S9", "out", "SK"], games=50, jobs=1)
    assert set(column(result, "move_win_rate").values()) == {1}
    assert column(result, "move_payment") == {"single 3: S3": 1, "single A: SA": 3, "pair A: SA DA": 3}


def test_an_endgame_with_every_hand_known_leads_with_its_exact_value(cardlab):
    first, line, *_ = findings(cardlab("hand 67JJ/66889JJ/out/7 --games 5 --jobs 1").out)
    assert first.startswith("With perfect play the position is worth exactly +2")
    assert line.startswith("A line that reaches it")


def test_an_endgame_that_is_too_large_says_so(monkeypatch):
    monkeypatch.setattr("variants.interactive.endgame._EFFORT", 50)
    result = hand("67JJ/66889JJ/out/7", games=5, jobs=1)
    assert ("too large" in result.run["notes"][-1], column(result, "move_value")) == (True, {})


def after(tmp_path, text, **asked):
    (path := tmp_path / "game.txt").write_text(text, "utf-8")
    return hand(after=path, players="planner", jobs=1, **asked)


def test_advice_after_a_record_is_that_of_the_position_that_it_reaches(tmp_path):
    text = "rules: guandan\nhand: 3 6 7 JJ\nhand: 66 88 9 JJ\nhand: A\nhand: 7\n2: A\n0: 3\n1:过\n3:过"
    result = after(tmp_path, text, games=5)
    assert list(column(result, "move_value").values()) == [2, 2, 2, 1]


def test_advice_after_a_record_heeds_passes_and_known_cards(tmp_path):
    """Both rivals had to beat the 9 if they could. Where one holds a king, it answers the queen and wins."""
    text = "rules: paodekuai\nhand: 9 Q 3\nhand: ?1\nhand: ?1\n0: 9\n1: pass\n2: pass"
    assert max(column(after(tmp_path, text, games=40), "move_win_rate").values()) == 1
    text = "rules: guandan\nhand: 9 Q 3\nhand: K\nhand: ?9\nhand: ?9\n0: 9\n3: pass"
    assert set(column(after(tmp_path, text, games=40), "move_win_rate").values()) == {0}


def test_a_record_that_stops_at_an_unknown_hand_is_refused(cardlab):
    Path("game.txt").write_text("rules: guandan\nhand: 9 Q\nhand: ?2\nhand: ?2\nhand: ?2\n0: 9", "utf-8")
    assert "add the line 1: pass" in cardlab("hand --after game.txt").err
    assert "give neither" in cardlab("hand 33 --after game.txt").err


def test_unknown_cards_are_dealt_from_the_rest_of_the_deck():
    """After the 3, seat 1's one card wins if it is a 4 or a 2, and otherwise the last ace does."""
    result = hand("S3 SA", "gandengyan-classic seats=2", others="?1", stock=0, games=4000, jobs=1)
    low, high = (column(result, "move_win_rate", end)["single 3: S3"] for end in ("low", "high"))
    assert low < 44 / 52 < high


def test_the_seat_whose_turn_it_is_gets_the_advice():
    result = hand("?2", others="S4 D4 / ?1 / ?3", turn=1, to_beat="S3", games=20, jobs=1)
    assert (result.run["seat"], result.run["maker"]) == (1, 0)
    assert set(column(result, "move_win_rate")) == {"single 4: S4", "pass"}


def test_bans_and_demands_limit_the_moves():
    result = hand("S9 H9 D9 C9", "uno-guandan", to_beat="S8", banned="red", demand="blue", games=20, jobs=1)
    assert list(column(result, "legal_plays")) == ["single 9: C9", "pass"]


@pytest.mark.parametrize("game", GAMES)
def test_the_command_that_it_records_repeats_it(cardlab, blank_plots, game):
    first = cardlab(
        f"hand 9 9 K --others 3/?2 --variant {game} --to-beat 88 --games 30 --format json --out out --jobs 1"
    ).out
    repeat = shlex.split(json.loads(first)["run"]["repeat"])
    assert cardlab("", *repeat[1:], "--format", "json", "--jobs", "1").out == first
    assert cardlab("report out").code == 0


def test_the_planners_choice_does_not_hang_on_one_deal(quick_hands):
    quick_hands.undo()
    asked = (
        hand("S3 S9 D9 SA", others="KK ?1 / ?2 / ?3", games=1, players="planner", seed=seed, jobs=1)
        for seed in range(1, 4)
    )
    assert len({choice for result in asked for choice in column(result, "choice")}) == 1


def findings(out):
    """The sentences at the top of what a terminal shows."""
    return [" ".join(point.split()) for point in ("\n" + out.split("\n\n")[1]).split("\n - ")[1:]]


def test_the_best_move_comes_first_and_then_the_planners(cardlab, quick_hands):
    quick_hands.undo()
    out = cardlab("", "hand", *ENDGAME, "--games", "1k", "--players", "planner").out
    best, _, planners, *_ = findings(out)
    assert best.startswith("Best move: pass, which wins 58% of the time. The next best is")
    assert best.endswith("9, at 37%.")
    assert planners.startswith("The player planner chooses")
    assert planners.endswith("A, which wins 3% of the time.")
    assert [text for text in ("58.2% ±3.1", "(planner) played 1,000 games") if text not in out] == []


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("3 99 A --others KK4/?3/7 --to-beat 8 --games 5", "cannot tell it from the next best"),
        ("S3 SA DA --others S9/S4/SK --games 50", "Other moves that are as good: 1."),
        ("S3 SA --others S9/out/?1 --games 200", "wins as often but gains less"),
        ("S3 --others S9/S4/?1 --to-beat 8 --games 50", "The only move: pass"),
        ("9999 K --games 50", "It keeps every bomb."),
    ],
)
def test_it_says_how_the_best_move_stands_to_the_next(cardlab, line, said):
    assert said in " ".join(findings(cardlab(f"hand {line} --players planner --jobs 1").out)[:2])
    with misses() as missed:
        assert cardlab(f"hand {line} --players planner --jobs 1 --lang zh").code == 0
    assert missed == set()


def test_the_planners_arrangement_keeps_the_bombs_that_the_fewest_plays_break(cardlab):
    cards = "S3 H3 D3 S7 H7 D7 SK HK DK CK S9"
    result = hand(cards, games=20, jobs=1)
    assert Counter(result.table.filter(metric="split")["kind"]) == {"full_house": 2, "single": 1}
    assert result.table.filter(metric="arrangement")["kind"].to_list() == [
        "bomb",
        "triple",
        "triple",
        "single",
    ]
    assert column(result, "fewest_plays_bombs_free") == {None: 3}
    out = cardlab(f"hand {cards} --games 20 --jobs 1").out
    assert "How the planner arranges it" in out
    assert "A split into the fewest plays" not in out
    assert "may break bombs" in cardlab(f"hand {cards} --games 20 --jobs 1 --format markdown").out


def test_a_result_without_the_newer_rows_is_redrawn(cardlab):
    shutil.copy(ROOT / "tests" / "stored" / "hand-1.json", "old.json")
    done = cardlab("report old.json")
    (page,) = Path().glob("*.html")
    text = page.read_text("utf-8")
    assert done.code == 0
    assert text.index("Best move: pass") < text.index("which wins 3% of the time")
    assert "A split into the fewest plays" in text


def test_a_kind_may_be_typed_as_it_is_shown():
    assert hand("33", to_beat="full house 8 5", games=20, jobs=1).run["to_beat"] == ["full_house", "8", 5]


def test_missing_suits_are_pointed_out(cardlab):
    out = cardlab("hand 234567 --games 20").out
    assert "neither wild nor part of a straight flush" in out
    assert "(straight flush" not in out


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("BJ", "JOKER_B"),
        ("♠A ♠A --others ♠A", "3 of SA"),
        ("♠A ♠A --to-beat ♠A", "3 of SA"),
        ("3 红禁止", "BAN_RED"),
        ("3333 4444 5555 6666 7777 8888 9999", "28 cards"),
        ("33 --to-beat 45", "not a play"),
        ("33 --to-beat S3456+H2", "Say which"),
        ("33 --turn 4", "from 0 to 3"),
        ("33 --banned red", "no bans"),
        ("33 --others out/3/out", "round is over"),
        ("S9 --variant uno-guandan --to-beat S8+REVERSE_BLUE", "demand"),
        ("S9 --variant uno-guandan --to-beat S8+BAN_RED", "banned"),
        ("33 --others ?1000", "not 1000"),
        ("?3", "all the cards"),
    ],
)
def test_an_impossible_position_is_refused(cardlab, line, named):
    code, out, err = cardlab(f"hand {line}")
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert named in err
