"""Users' events and saved games, against counting and against transcripts."""

import json
from collections import Counter
from contextlib import suppress
from math import comb
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from experiments import odds, simulate
from experiments.simulation.events import columns_of
from sim.analysis.query import read_expression
from sim.engine.simulation import RowBatches
from sim.errors import InputError
from sim.players.spec import read_players
from tests.support import GAMES, by_seating, transcript
from variants import load


def figures(result, metric="event"):
    return {row["key"]: row for row in result.table.filter(metric=metric, method="simulated").to_dicts()}


def columns(game="guandan", players="greedy", matches=False):
    return columns_of(load(game), load(game).play_simulation(read_players(players), matches))


def bombs(hand):
    return sum(n >= 4 for n in Counter(card[1:] for card in hand if "_" not in card).values())


@pytest.mark.parametrize(
    ("event", "condition", "exact"),
    [
        ("wilds = 0", "big_jokers = 2", comb(104, 25) / comb(106, 25)),
        ("partner_wilds = 1", "wilds = 1", 1 / 3),
        ("team_big_jokers = 2", None, 54 * 53 / (108 * 107)),
        ("rivals_wilds = 2", "wilds = 0", 54 * 53 / (81 * 80)),
        ("seat2_wilds = 2 AND table_jokers = 4", None, 27 * 26 / (108 * 107)),
    ],
)
def test_events_agree_with_counting(event, condition, exact):
    result = odds("guandan", 50_000, event=event, given=condition, jobs=1)
    row = figures(result)[None]
    assert result.find("event", None, "exact").estimate == pytest.approx(exact, rel=1e-12)
    assert abs(row["estimate"] - exact) < row["high"] - row["low"] < 0.02


@pytest.mark.parametrize("game", GAMES)
def test_a_breakdown_is_the_built_in_distribution(game):
    ours, built_in = odds(game, 3000, by="wilds", jobs=1), odds(game, 3000, metrics="wilds", jobs=1)
    wanted = built_in.table.filter(pl.col("key").is_not_null(), pl.col("estimate") > 0, method="simulated")
    assert ours.table.filter(method="simulated")["key", "estimate", "low", "high", "n"].equals(
        wanted["key", "estimate", "low", "high", "n"]
    )


@pytest.mark.parametrize(
    ("players", "matches"), [("greedy", False), ("planner,greedy", False), ("greedy,random", True)]
)
def test_wins_by_bombs_and_saved_games_are_those_of_the_transcripts(tmp_path, players, matches):
    count, lines, won, seen = 2 if matches else 25, [], Counter(), Counter()
    for number in range(count):
        for seating, events in enumerate(
            by_seating(transcript(load("guandan"), players, number, 5, matches))
        ):
            deals, ends = ([e for e in events if e["event"] == name] for name in ("deal", "result"))
            for round_number, (deal, end) in enumerate(zip(deals, ends, strict=True)):
                lines.append(
                    (number, seating, round_number, deal["level"], end["finish"], bombs(deal["hands"][3]))
                )
                for seat, hand in enumerate(deal["hands"]):
                    seen[str(bombs(hand))] += 1
                    won[str(bombs(hand))] += seat % 2 == end["winner"]
    size, path = {"matches" if matches else "games": count}, tmp_path / "games.parquet"
    result = simulate(
        "guandan", **size, players=players, event="won", by="natural_bombs", save_games=path, seed=5, jobs=1
    )
    found = {key: (row["estimate"], row["trials"]) for key, row in figures(result).items() if key}
    assert found == {key: (won[key] / seen[key], seen[key]) for key in seen}
    saved = pl.read_parquet(path).rename({"match": "game"}, strict=False)
    saved = saved.with_columns(**{name: 0 for name in ("seating", "round") if name not in saved.columns})
    assert saved["game", "seating", "round", "level", "finish", "seat3_natural_bombs"].rows() == lines
    assert json.loads(pl.read_parquet_metadata(path)["cardlab"])["seed"] == 5
    assert list(tmp_path.iterdir()) == [path]


def test_rounds_are_placed_alike_in_blocks_of_any_size():
    found = columns(players="greedy,random", matches=True)

    def places(integers):
        batches = found.place(RowBatches(found.simulation, 1, range(7, 12), integers=integers), range(7, 12))
        return [place for r in batches for place in zip(r.unit, r.seating, r.number, strict=True)]

    assert places(300) == places(1000) == places(1 << 18)


@pytest.mark.parametrize("game", GAMES)
def test_saving_games_changes_no_figure_and_jobs_change_no_row(tmp_path, game):
    plain = simulate(game, 300, players="greedy", jobs=1)
    assert simulate(game, 300, players="greedy", save_games=tmp_path / "a.parquet", jobs=1).table.equals(
        plain.table
    )
    odds(game, 300, metrics="wilds", save_games=tmp_path / "b.parquet", jobs=1)
    played, dealt = (pl.read_parquet(tmp_path / f"{name}.parquet") for name in "ab")
    assert played.select(dealt.columns).equals(dealt)
    assert played["turns"].mean() == pytest.approx(figures(plain, "turns")[None]["estimate"])


@pytest.mark.slow
def test_events_are_the_same_for_any_jobs():
    one, two = (odds("gandengyan", 400_000, event="twos > 0", by="wilds", jobs=jobs) for jobs in (1, 2))
    assert one.table.equals(two.table)


def test_the_player_column_follows_the_seating():
    ours = figures(simulate("gandengyan", 200, players="greedy,random", event="won", by="player", jobs=1))
    theirs = figures(simulate("gandengyan", 200, players="greedy,random", jobs=1), "player_win_rate")
    assert {key: ours[key]["high"] for key in theirs} == {key: row["high"] for key, row in theirs.items()}


@pytest.mark.parametrize(
    "typed",
    [
        "NATURAL_BOMBS>=2 and Level == 7 && finish <> '1-2'",
        "natural-bombs ≥ 2 且 level＝７ 且 finish != “1-2”",
        "\"natural_bombs >= 2 AND level = 7\nAND finish <> '1-2'\"",
    ],
)
def test_expressions_as_people_type_them(typed):
    known = columns()
    clean = read_expression("event", "natural_bombs >= 2 AND level = '7' AND finish <> '1-2'", known)
    assert read_expression("event", typed, known).formula == clean.formula


@pytest.mark.parametrize(
    "event",
    ["level > 9 AND 0 <= wilds", "level BETWEEN 10 AND A", "IF(level IN (10, j, Q, K, 'A'), 1, 0) = 1"],
)
def test_levels_compare_in_the_order_of_ranks(event):
    result = odds("guandan level=random", 500, event=event, by="level", jobs=1)
    assert [key for key, row in figures(result).items() if key and row["estimate"]] == [
        "10",
        "J",
        "Q",
        "K",
        "A",
    ]


@pytest.mark.parametrize(
    ("event", "named"),
    [
        ("natural_bomb > 1", "Near matches: natural_bombs"),
        ("bombs > 1", "natural_bombs"),
        ("won", "needs simulate"),
        ("Round > 1", "needs simulate with matches"),
        ("1 < wilds < 3", "chained"),
        ("wilds > 1 jokers", "AND"),
        ("wilds > 1) OR (jokers > 1", "brackets"),
        ("wilds > AVG(wilds)", "AVG"),
        ("wilds IN (SELECT 1)", "SELECT"),
        ("__import__('os').getcwd()", "cannot be used"),
        ("wilds", "true or false"),
        ("wilds = 'two'", "a number is needed"),
        ("level = 15", "'15'"),
        ("wilds > 1; 2", "';'"),
        (" ", "empty"),
        pytest.param("wilds > 0 OR " * 500 + "TRUE", "operators", id="long chain"),
        pytest.param("(" * 4000 + "TRUE" + ")" * 4000, "25 deep", id="deep"),
        pytest.param("wilds > 0" + " " * 10_000, "10,000", id="too long"),
    ],
)
def test_a_bad_expression_is_refused_in_one_line(cardlab, event, named):
    code, out, err = cardlab("odds guandan --save-games a.parquet --event", event)
    assert (code, out, err.count("\n"), list(Path().iterdir())) == (2, "", 1, [])
    assert named in err


WORDS = """wilds level won 1 2.5 1e 'A' " ' ( ) > = - / , . AND NOT IN IS CASE END ABS( ROUND( CAST( IF( AS
INT :: LIKE BETWEEN WHEN THEN NULL ` \\ 王"""


@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=3), max_size=8))
def test_any_text_is_an_expression_or_is_refused(words):
    with suppress(InputError):
        assert read_expression("event", " ".join(words), COLUMNS).formula


COLUMNS = columns()


@pytest.mark.parametrize(
    ("condition", "note"), [("longest_natural = 9", "never met"), ("longest_natural = 7", "rarely met")]
)
def test_a_condition_that_is_hardly_met_says_so(cardlab, blank_plots, condition, note):
    out = cardlab("odds guandan --deals 2k --event natural_bombs>0 --out out --jobs 1 --given", condition).out
    assert note in out
    assert ("given " + condition in out) == (note != "never met")


def test_every_listed_column_can_be_asked_about(cardlab):
    listed = [
        line["column"]
        for line in json.loads(cardlab("variants gandengyan --columns --format json").out)["columns"]
    ]
    events = [f"{name} IS NOT NULL" for name in listed]
    table = simulate("gandengyan", matches=2, players="greedy,random", per="turn", event=events, jobs=1).table
    assert table["estimate"].to_list() == [1] * len(listed) != []


def test_a_value_that_some_chunks_lack_has_its_true_share():
    by = figures(odds("guandan", 120_000, by="longest_natural", jobs=1), "by")["8"]
    direct = figures(odds("guandan", 120_000, event="longest_natural = 8", jobs=1))[None]
    rare = figures(odds("guandan", 120_000, by="natural_bombs", jobs=1), "by")
    assert (by["estimate"], by["high"]) == (direct["estimate"], direct["high"])
    assert {row["trials"] for row in rare.values()} == {480_000}
    assert {
        row["trials"] for row in figures(odds("guandan", 60_000, by="spades", jobs=1), "by").values()
    } == {240_000}


@pytest.mark.parametrize(
    "event",
    [
        "big_jokers / jokers > 0.5",
        "big_jokers / (big_jokers + small_jokers) * 2 > 1",
        "-big_jokers / -ABS(jokers / 1) > 1 / 2",
        "big_jokers / CASE WHEN TRUE THEN jokers END > 0.5",
    ],
)
def test_nothing_divided_by_zero_is_large(event):
    found = odds("guandan", 500, event=[event, "2 * big_jokers > jokers"], jobs=1).table["estimate"].to_list()
    assert [0, 0] < found[:2] == found[2:]
