"""Questions about matches, against a count from their transcripts."""

import json
from collections import Counter
from functools import cache

import polars as pl
import pytest

from experiments import simulate
from sim.errors import InputError
from tests.support import by_seating, transcript
from variants import load

MATCHES = 12
GUANDAN, GANDENGYAN = "guandan match_rounds=5", "gandengyan match_games=5"
LEVELS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]


def rounds_of(events, sides):
    """A line for each seat of each round of one match."""
    results, end = [e for e in events if e["event"] == "result"], events[-1]
    wins, levels, lines = Counter(), [0, 0], []
    for number, result in enumerate(results):
        for seat, side in enumerate(sides):
            behind = max(wins[other] for other in sides if other != side) - wins[side]
            line = {"seat": seat, "round": number, "won": result["winner"] == side, "rounds_behind": behind}
            lines.append(line | {"gap": levels[1] - levels[0]})
        wins[result["winner"]] += 1
        levels = [LEVELS.index(level) for level in result.get("levels", "22")]
    winners = end["winners"] if "winners" in end else [end["winner"]]
    for line in lines:
        seat = line["seat"]
        line["won_match"] = sides[seat] in winners
        line["total"] = end["totals"][seat] if "totals" in end else levels[seat % 2] - levels[1 - seat % 2]
        line["most_rounds_behind"] = max(each["rounds_behind"] for each in lines if each["seat"] == seat)
        line["match_turns"] = sum(e["event"] in ("play", "pass") for e in events)
    return lines


@cache
def counted(spec, players):
    variant = load(spec)
    matches = (by_seating(transcript(variant, players, number, 1, True)) for number in range(MATCHES))
    return [
        line for seatings in matches for events in seatings for line in rounds_of(events, variant.sides())
    ]


def shares(result, metric):
    return {
        row["key"]: (row["estimate"], row["trials"]) for row in result.table.filter(metric=metric).to_dicts()
    }


@pytest.mark.parametrize(("spec", "players"), [(GUANDAN, "greedy"), (GANDENGYAN, "greedy,random")])
@pytest.mark.parametrize(
    ("by", "per"),
    [
        ("most_rounds_behind", "match"),
        ("total", "match"),
        ("match_turns", "match"),
        ("rounds_behind", "round"),
    ],
)
def test_matches_won_by_each_column(spec, players, by, per):
    lines = [line for line in counted(spec, players) if per == "round" or line["round"] == 0]
    seen, won = Counter(line[by] for line in lines), Counter(line[by] for line in lines if line["won_match"])
    result = simulate(spec, matches=MATCHES, players=players, event="won_match", by=by, jobs=1)
    wanted = {str(value): (won[value] / count, count) for value, count in seen.items()}
    assert shares(result, "event") == wanted | {None: (won.total() / len(lines), len(lines))}
    assert set(result.table["per"]) == {per}


@pytest.mark.parametrize("asked", [{}, {"event": "won_match"}])
def test_saved_matches_have_a_row_each_and_saved_rounds_carry_theirs(tmp_path, asked):
    lines = [line for line in counted(GANDENGYAN, "greedy,random") if line["seat"] == 1]
    for per, wanted in {"round": lines, "match": [line for line in lines if line["round"] == 0]}.items():
        path = tmp_path / f"{per}.parquet"
        simulate(
            GANDENGYAN, matches=MATCHES, players="greedy,random", per=per, save_games=path, jobs=1, **asked
        )
        saved = pl.read_parquet(path)
        assert saved["seat1_total", "seat1_won_match"].rows() == [
            (w["total"], w["won_match"]) for w in wanted
        ]
        assert ("turns" in saved.columns) == (per == "round")


def test_levels_can_be_subtracted():
    won = [line["won_match"] for line in counted(GUANDAN, "greedy") if line["seat"] == 0 and line["gap"] >= 2]
    given = "seat = 0 AND side1_level - side0_level >= 2"
    result = simulate(GUANDAN, matches=MATCHES, players="greedy", event="won_match", given=given, jobs=1)
    assert shares(result, "event") == {None: (sum(won) / len(won), len(won))}


def test_each_figure_counts_what_it_names_and_says_so(cardlab):
    command = (
        f"simulate guandan --matches {MATCHES} --players greedy --jobs 1 --event won --event match_length>9"
    )
    rounds, matches = json.loads(cardlab(f"{command} --format json").out)["rows"]
    assert (rounds["per"], matches["per"], matches["trials"]) == ("round", "match", 4 * MATCHES)
    out = cardlab(command).out
    assert "won (share of rounds)" in out
    assert "match_length>9 (share of matches)" in out


def test_every_round_and_every_turn_carries_its_match():
    asked = {"matches": MATCHES, "players": "greedy", "jobs": 1}
    lengths = shares(simulate("guandan", by="match_length", **asked), "by")
    by_round = simulate("guandan", by="match_length", per="round", **asked)
    rounds = {key: round(share * MATCHES) * int(key) for key, (share, _) in lengths.items()}
    total = sum(rounds.values())
    assert shares(by_round, "by") == {key: (count / total, total) for key, count in rounds.items()}
    assert "--per round" in by_round.run["repeat"]
    turns = simulate("guandan", by="match_length", given="turn = 1", per="turn", **asked)
    assert shares(turns, "by") == shares(by_round, "by")


@pytest.mark.parametrize(
    ("asked", "named"),
    [
        ({"games": 5, "event": "won"}, "number of matches"),
        ({"matches": 5, "event": "won"}, "'won' is about one round"),
    ],
)
def test_a_run_per_match_refuses_what_is_not_about_matches(asked, named):
    with pytest.raises(InputError, match=named):
        simulate("guandan", per="match", **asked)


@pytest.mark.parametrize(
    ("spec", "event", "share"),
    [
        ("guandan-club", "match_length > 12", 0.2425),
        ("guandan match_rounds=4", "match_drawn", 0.0665),
        ("gandengyan-classic", "total < -20", 0.3151),
    ],
)
def test_shares_of_two_thousand_matches(spec, event, share):
    (row,) = simulate(spec, matches=2000, players="planner", event=event, jobs=1).table.to_dicts()
    assert row["estimate"] == pytest.approx(share, abs=1e-4)
