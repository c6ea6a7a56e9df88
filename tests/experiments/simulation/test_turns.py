"""Questions about turns, against what the referees count from the transcripts of the same games."""

import random
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from scipy import stats

from experiments import simulate
from tests.experiments.grids import covering
from tests.referees.turns import turn_columns
from tests.support import (
    GAMES,
    by_seating,
    match_options,
    random_options,
    short_matches,
    sized,
    transcript,
)
from variants import load

pytestmark = pytest.mark.slow

SLOW_UNO_COLUMNS = [
    f"{verb}_show_{colour}" for verb in ("can", "could") for colour in ("red", "yellow", "blue", "black")
]


class Longest:
    def choose(self, view):
        return max(view.legal_actions, key=lambda action: action.size)


class Dice:
    def choose(self, view):
        return random.choice(view.legal_actions)


def slow_columns(game):
    return ["breaks_up", *SLOW_UNO_COLUMNS] if game == "uno-guandan" else ["breaks_up"]


def saved_turns(folder, variant, **arguments):
    """Return the result of a run per turn, and the turns that it saved."""
    path = folder / f"turns-{len(list(folder.iterdir()))}.parquet"
    result = simulate(variant, per="turn", save_games=path, **{"jobs": 1} | arguments)
    return result, pl.read_parquet(path)


def check_turns(folder, game, variant, players, count, seed, matches=False):
    """Every saved turn must have the columns that the referee counts. Returns the referee's turns."""
    unit, options, counted = "match" if matches else "game", variant.options.model_dump(mode="json"), []
    for number in range(count):
        for seating, events in enumerate(by_seating(transcript(variant, players, number, seed, matches))):
            round_number = -1
            for turn in turn_columns(game, events, options, matches):
                round_number += turn["turn"] == 1
                counted.append(turn | {unit: number, "seating": seating, "round": round_number})
    size = {"matches" if matches else "games": count}
    event = " OR ".join(slow_columns(game))
    _, saved = saved_turns(folder, variant, **size, players=players, seed=seed, event=event)
    for row, turn in zip(saved.iter_rows(named=True), counted, strict=True):
        row = {"seating": 0, "round": 0} | row
        assert {name: row[name] for name in turn} == turn
    return counted


@pytest.mark.parametrize("game", GAMES)
def test_every_listed_column_is_the_referees_and_takes_several_values(tmp_path, game):
    variant = load("uno-guandan-plus" if game == "uno-guandan" else game)
    turns = pl.DataFrame(
        check_turns(tmp_path, game, variant, "planner", 6 if game == "gandengyan" else sized(3, 6), 3),
        infer_schema_length=None,
    )
    of_turns = (name for name, column in variant.schema().columns.items() if column.per == "turn")
    listed = [name for name in of_turns if not name.startswith(("uses_", "faces_"))]  # those of rows of cards
    assert len(listed) > 10
    assert [name for name in listed if turns[name].drop_nulls().n_unique() < 2] == []
    assert set(turns.filter(action="play")["breaks_up"]) >= {True, False}


@pytest.mark.parametrize(("game", "seed"), covering(GAMES, range(400, sized(403, 406))))
def test_columns_under_random_options(tmp_path, game, seed):
    variant, player = load(game, **random_options(game, seed)), ("random", "greedy", "planner")[seed % 3]
    check_turns(tmp_path, game, variant, player, 4 if game == "gandengyan" else 1, seed)


@pytest.mark.parametrize("game", sized(["guandan"], GAMES))
def test_columns_in_a_duel(tmp_path, game):
    turns = check_turns(tmp_path, game, load(game), "planner,random", sized(1, 2), 5)
    assert turns[-1]["seating"] > 0


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(
    ("players", "count", "seed"), [("greedy", 2, 420), *sized([], [("planner,random", 1, 421)])]
)
def test_columns_in_matches(tmp_path, game, players, count, seed):
    short = {"match_games": 3} if game == "gandengyan" else {"match_rounds": 2}
    variant = load(game, **match_options(game, seed) | short)
    turns = check_turns(tmp_path, game, variant, players, count, seed, matches=True)
    assert any(turn["round"] for turn in turns)


BOTS = [([Dice, "greedy"], False), ([Longest], True), *sized([], [([Dice], True)])]


@pytest.mark.parametrize(("game", "bots"), covering(GAMES, BOTS))
def test_columns_with_a_python_bot(tmp_path, game, bots):
    players, matches = bots
    variant = load(game, **{"match_games" if game == "gandengyan" else "match_rounds": 2})
    check_turns(tmp_path, game, variant, players, 1 if matches else sized(1, 2), 6, matches)


@pytest.mark.parametrize("game", GAMES)
def test_a_seats_columns_are_the_movers(tmp_path, game):
    _, turns = saved_turns(tmp_path, game, games=5, players="greedy,random")
    simulate(game, 5, players="greedy,random", save_games=tmp_path / "games.parquet", jobs=1)
    games = pl.read_parquet(tmp_path / "games.parquet").rows_by_key(
        ["game", "seating"], named=True, unique=True
    )
    for turn in turns.iter_rows(named=True):
        whole = games[turn["game"], turn["seating"]]
        assert (turn["turns"], turn["leader"]) == (whole["turns"], whole["leader"])
        for name in ("won", "wilds", "spades", "leads", "player"):
            assert turn[name] == whole[f"seat{turn['seat']}_{name}"]


def share_over_units(turns, unit, hit, counted):
    """Korn and Graubard's interval for a ratio, with the delta method's variance over the units."""
    totals = turns.group_by(unit).agg(hits=(hit & counted).sum(), trials=counted.sum())
    hits, trials, units = totals["hits"].to_numpy(), totals["trials"].to_numpy(), len(totals)
    share = hits.sum() / trials.sum()
    variance = np.var(hits - share * trials, ddof=1) / units / trials.mean() ** 2
    effective = share * (1 - share) / variance
    low = stats.beta.ppf(0.025, effective * share, effective * (1 - share) + 1)
    high = stats.beta.ppf(0.975, effective * share + 1, effective * (1 - share))
    return share, low, high, trials.sum(), units


def assert_figure(row, expected):
    share, low, high, trials, units = expected
    assert (row["estimate"], row["trials"], row["n"]) == (pytest.approx(share), trials, units)
    # The few per cent allow for the correction that small samples get.
    assert (share - row["low"], row["high"] - share) == pytest.approx((share - low, high - share), rel=0.03)


RUNS = [("games", "greedy", "game"), ("games", "greedy,random", "game"), ("matches", "greedy", "match")]


@pytest.mark.parametrize(("game", "run"), covering(GAMES, RUNS))
def test_figures_are_those_of_the_saved_turns_with_intervals_over_deals(tmp_path, game, run):
    size, players, unit = run
    question = {"event": ["won", "NOT can_play"], "given": "to_beat = 'single'", "by": "answers_first"}
    result, turns = saved_turns(tmp_path, short_matches(game), **{size: 200}, players=players, **question)
    given, groups = pl.col("to_beat") == "single", {"true": pl.col("answers_first")}
    groups["false"] = ~groups["true"]
    expected = {("given", None): (given, pl.col("turn") > 0)}
    expected |= {("by", key): (group, given) for key, group in groups.items()}
    for metric, event in [("event", pl.col("won")), ("event_2", ~pl.col("can_play"))]:
        expected[metric, None] = (event, given)
        expected |= {(metric, key): (event, given & group) for key, group in groups.items()}
    rows = result.table.rows_by_key(["metric", "key"], named=True, unique=True)
    assert rows.keys() == expected.keys()
    for name, (hit, counted) in expected.items():
        assert_figure(rows[name], share_over_units(turns, unit, hit, counted))


def test_what_all_turns_of_a_deal_share_is_no_surer_for_their_number():
    per_turn = simulate("guandan", 300, players="greedy", per="turn", event="one_sided", jobs=1).table
    width = per_turn["high"][0] - per_turn["low"][0]
    share = per_turn["estimate"][0]
    assert width == pytest.approx(2 * 1.96 * (share * (1 - share) / 300) ** 0.5, rel=0.1)


@pytest.mark.parametrize("game", GAMES)
def test_with_no_question_a_run_counts_actions_and_saves_no_slow_column(tmp_path, game):
    result, turns = saved_turns(tmp_path, game, games=20, players="greedy")
    shares = {key: share for key, share in result.table["key", "estimate"].rows() if share}
    assert shares == pytest.approx(dict(turns["action"].value_counts(normalize=True).rows()))
    assert set(slow_columns(game)).isdisjoint(turns.columns)


QUESTION = {"players": "greedy", "event": "NOT can_play", "given": "won", "by": "hand_size"}


@pytest.mark.parametrize("game", GAMES)
def test_saving_changes_no_figure(tmp_path, game):
    """A run that saves has smaller chunks, so these games are split in another way."""
    saving, turns = saved_turns(tmp_path, game, games=300, **QUESTION)
    counted = {int(row.key): row.trials for row in saving.rows_of("event") if row.key}
    assert counted == dict(turns.filter("won")["hand_size"].value_counts().rows())
    assert simulate(game, 300, per="turn", **QUESTION, jobs=1).table.equals(saving.table)


def test_jobs_change_no_figure_and_no_saved_turn(tmp_path):
    runs = (saved_turns(tmp_path, "gandengyan", games=3000, **QUESTION, jobs=jobs) for jobs in (1, 2))
    (one, turns), (two, same_turns) = runs
    assert one.table.equals(two.table)
    assert turns.equals(same_turns)


@pytest.mark.parametrize(
    ("command", "named"),
    [
        ("simulate guandan --event can_play", "needs simulate --per turn"),
        ("simulate guandan --by action", "needs simulate --per turn"),
        ("odds guandan --event can_play", "needs simulate --per turn"),
        ("simulate guandan --per trick", "'trick'"),
        ("simulate guandan --per turn --event ban_red", "Unknown column 'ban_red'"),
        ("simulate guandan --per turn --event partner_can_play", "partner_can_play"),
        ("simulate guandan --per turn --event action='fold'", "play, pass, yield"),
        ("simulate guandan --per turn --event hand_size", "true or false"),
        ("simulate guandan --per turn --by hand_sise", "hand_size"),
        ("simulate guandan --per turn --metric turns", "no metric"),
        ("simulate guandan --per turn --event can_play --precision 1%", "precision"),
    ],
)
def test_a_bad_question_is_refused_in_one_line(cardlab, command, named):
    code, out, err = cardlab(command + " --save-games a.parquet")
    assert (code, out, err.count("\n"), list(Path().iterdir())) == (2, "", 1, [])
    assert named in err
