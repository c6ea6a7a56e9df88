"""Lineups, players that err, and the totals of matches, held to transcripts of the same games."""

import json
import shlex
from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np
import polars as pl
import pytest

from cardlab import InputError, load, simulate
from sim.players.lineup import read_seated
from sim.players.spec import read_players
from sim.stats.metrics import rounding_of, signed_bin, signed_distribution
from tests.support import GAMES, sized

LINEUP = ["greedy:30%", "greedy", "random", "greedy"]
RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]


def figures(result, metric, field="estimate"):
    return dict(result.table.filter(metric=metric)["key", field].rows())


def seatings(variant, lineup, unit, matches=False):
    """Yield the names by seat and the events of each seating of a game or match."""
    events = list(variant.stepping.replay(read_seated(None, lineup, len(lineup), ""), 1, unit, matches))
    starts = [place for place, event in enumerate(events) if event["event"] == "seating"]
    for start, stop in zip(starts, [*starts[1:], None], strict=True):
        yield events[start]["players"], events[start + 1 : stop]


@pytest.mark.parametrize("game", GAMES)
def test_a_lineup_goes_round_the_table_and_is_scored_by_player(game):
    variant, won, sat = load(game), Counter(), Counter()
    for unit in range(20):
        played = list(seatings(variant, LINEUP, unit))
        assert [names for names, _ in played] == [LINEUP[-turn:] + LINEUP[:-turn] for turn in range(4)]
        assert all(events[0] == played[0][1][0] for _, events in played)  # the deal
        for names, events in played:
            for side, name in zip(variant.sides(), names, strict=True):
                sat[name] += 1
                won[name] += side == events[-1]["winner"]
    expected = pytest.approx({name: won[name] / sat[name] for name in sat})
    assert figures(simulate(game, 20, lineup=LINEUP, jobs=1), "player_win_rate") == expected
    by_player = figures(simulate(game, 20, lineup=LINEUP, event="won", by="player", jobs=1), "event")
    assert {name: by_player[name] for name in sat} == expected


@pytest.mark.parametrize(
    ("game", "lineup"),
    [("guandan", "greedy,random,greedy,random"), ("gandengyan", "greedy,random,random,random")],
)
def test_the_lineup_of_two_players_gives_their_results(game, lineup):
    ours, theirs = (
        simulate(game, matches=5, jobs=1, **who) for who in ({"lineup": lineup}, {"players": "greedy,random"})
    )
    assert ours.table.drop("players").equals(theirs.table.drop("players"))


class Passer:
    def choose(self, view):
        return "pass" if view.to_beat else view.legal_actions[0]


def test_a_bot_plays_the_seats_that_it_is_given():
    lineup, answered = ["greedy", "random", Passer], Counter()
    for unit in range(10):
        for names, events in seatings(load("gandengyan", seats=3), lineup, unit):
            moves = [event for event in events if event["event"] in ("play", "pass")]
            for before, move in pairwise(moves):
                is_answer = before["event"] == move["event"] == "play" and before["seat"] != move["seat"]
                answered[names[move["seat"]]] += is_answer
    assert answered["Passer"] == 0 < min(answered["greedy"], answered["random"])


def test_the_repeat_command_and_replay_take_a_lineup(cardlab):
    flags = f"gandengyan --lineup {','.join(LINEUP)} --format json"
    _, out, _ = cardlab(f"simulate {flags} --games 10 --jobs 1")
    first = json.loads(out)
    assert first["run"]["lineup"] == LINEUP
    _, out, _ = cardlab("", *shlex.split(first["run"]["repeat"])[1:], "--format", "json")
    assert json.loads(out) == first
    _, out, _ = cardlab(f"replay {flags} --game 3")
    assert [json.loads(line)["players"] for line in out.splitlines()[:2]] == [",".join(LINEUP), LINEUP]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"lineup": "greedy,random"}, "each of the 4 seats, but this has 2"),
        ({"lineup": LINEUP, "players": "greedy"}, "players or a lineup, not both"),
        ({"players": "greedy:101%"}, "from 0 to 100"),
        ({"players": "greedy:2.5%"}, "whole number"),
        ({"players": "greedy:5%:5%"}, "one share"),
    ],
)
def test_mistakes_are_named(given, message):
    with pytest.raises(InputError, match=message):
        simulate("guandan", 1, **given)


def test_a_share_of_random_moves_combines_with_other_modifiers():
    (player,) = read_players("search：5％：64：no-bombs")
    assert (player.name, player.noise, player.effort) == ("search:5%:64:no-bombs", 5, 64)


def test_more_random_moves_make_a_weaker_player():
    def against_greedy(player):
        result = simulate("guandan", 1500, players=[player, "greedy"], metrics="player_win_rate", jobs=1)
        return result.table.row(0, named=True)

    none, some, every, random = map(against_greedy, ["greedy:0%", "greedy:20%", "greedy:100%", "random"])
    assert none["estimate"] == 0.5 > some["high"]
    assert some["low"] > every["high"]
    assert every["low"] < random["high"] and random["low"] < every["high"]  # noqa: PT018


def test_every_signed_value_has_the_nearest_key_of_two_digits():
    keys = signed_distribution("", "", "", 0, 0, []).histogram.keys
    for value in [*range(-2500, 2500), 99_499, -99_500, 123_456_789]:
        key = int(keys[signed_bin(value)])
        assert len(str(abs(key)).rstrip("0")) <= 2
        assert abs(key - value) <= min(rounding_of(key), 0.05 * abs(value))
        assert key == value or abs(value) > 100
    assert [keys[signed_bin(value)] for value in (-(2**60), 2**60)] == ["-10000000000", "10000000000"]


def totals_in(events):
    if "totals" in events[-1]:
        return events[-1]["totals"]
    ours, theirs = map(RANKS.index, events[-2]["levels"])
    return [ours - theirs, theirs - ours] * 2


@pytest.mark.slow
@pytest.mark.parametrize("variant", ["gandengyan-classic match_games=30", "guandan match_rounds=6"])
def test_totals_and_their_quantiles_are_those_of_the_transcripts(variant):
    totals = {"seat": defaultdict(list), "player": defaultdict(list)}
    matches = sized(8, 25)
    for unit in range(matches):
        for names, events in seatings(load(variant), LINEUP, unit, matches=True):
            for seat, total in enumerate(totals_in(events)):
                totals["seat"][str(seat)].append(total)
                totals["player"][names[seat]].append(total)
    result = simulate(variant, matches=matches, lineup=LINEUP, jobs=1)

    def check(metric, whose, values):
        found, low, high = (figures(result, metric, field) for field in ("estimate", "low", "high"))
        for percent in (1, 5, 25, 50, 75, 95, 99):
            key, exact = f"{whose}{percent}%", np.sort(values)[-(-len(values) * percent // 100) - 1]
            assert found[key] == pytest.approx(exact, rel=0.05 if abs(exact) > 100 else 0)
            assert (low[key] is None or low[key] <= exact) and (high[key] is None or exact <= high[key])  # noqa: PT018

    for who, by_key in totals.items():
        assert figures(result, f"{who}_total") == pytest.approx({k: np.mean(v) for k, v in by_key.items()})
        for key, values in by_key.items():
            check(f"{who}_total_quantiles", f"{key}, ", values)
    every = np.concatenate(list(totals["seat"].values()))
    check("total_quantiles", "", every)
    shares = {key: share for key, share in figures(result, "total").items() if key and abs(int(key)) < 100}
    assert shares == pytest.approx(
        {str(total): np.mean(every == total) for total in every if abs(total) < 100}
    )


def test_saved_rounds_carry_both_teams_levels(tmp_path):
    variant, file = load("guandan", start_level="7"), tmp_path / "rounds.parquet"
    simulate(variant, matches=3, lineup=LINEUP, save_games=file, jobs=1)
    expected = []
    for unit in range(3):
        for _, events in seatings(variant, LINEUP, unit, matches=True):
            after = [event["levels"] for event in events if event["event"] == "result"]
            expected += [(*old, *new) for old, new in zip([["7", "7"], *after], after, strict=False)]
    assert pl.read_parquet(file).select("^side._level.*$").rows() == expected


def test_wins_by_rounds_are_those_of_matches_with_that_limit():
    def played(limit):
        return simulate(load("guandan", match_rounds=limit), matches=200, players="greedy,greedy:10%", jobs=1)

    by_rounds = figures(played(0), "match_win_rate_by_rounds")
    for limit in (1, 2, 9, 20):
        result = played(limit)
        wins = figures(result, "player_match_win_rate")
        assert by_rounds[str(limit)] == wins["greedy"]
        assert sum(wins.values()) + figures(result, "match_draw_rate")[None] == pytest.approx(1)
        assert figures(result, "match_win_rate")["draw"] == figures(result, "match_draw_rate")[None]
    assert figures(played(2), "match_draw_rate")[None] > 0
