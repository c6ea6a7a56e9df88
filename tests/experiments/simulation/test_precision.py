"""Runs that are sized by a wanted half-width."""

import json

import polars as pl
import pytest
from scipy import stats

from experiments import compare, simulate, sweep
from experiments.simulation import precision
from sim.execution import runner
from tests.support import sized


def half_width(result, metric):
    rows = result.table.filter(metric=metric)
    return max((rows["high"] - rows["estimate"]).max(), (rows["estimate"] - rows["low"]).max())


@pytest.mark.parametrize(
    ("game", "players", "metric"),
    [
        ("guandan", "greedy", "leader_win_rate"),
        ("gandengyan", "greedy", "leader_win_rate"),
        ("uno-guandan", "greedy,random", "player_win_rate"),
    ],
)
def test_the_half_width_is_reached_without_waste_by_an_ordinary_run(game, players, metric):
    result = simulate(game, precision=0.008, players=players, metrics="turns", jobs=1)
    assert 0.75 * 0.008 < half_width(result, metric) <= 0.008
    fixed = simulate(game, result.run["count"], players=players, metrics=["turns", metric], jobs=1)
    assert fixed.table.equals(result.table)


def test_a_run_that_its_pilot_made_too_small_is_enlarged(monkeypatch):
    widths, true_width = [], precision._half_width

    def optimistic_at_first(rows):
        widths.append(true_width(rows))
        return widths[-1] / (3 if len(widths) == 1 else 1)

    monkeypatch.setattr(precision, "_half_width", optimistic_at_first)
    result = simulate("guandan", precision=0.02, players="greedy", metrics="leader_win_rate", jobs=1)
    assert widths[1] > 0.02 >= half_width(result, "leader_win_rate")


@pytest.mark.slow
def test_intervals_keep_their_coverage():
    def rate(**size):
        result = simulate("gandengyan", players="greedy", metrics="leader_win_rate", jobs=1, **size)
        return result.table["estimate", "low", "high"].row(0)

    truth, runs = rate(games=300_000, seed=1000)[0], sized(60, 150)
    missed = sum(
        not low <= truth <= high for _, low, high in (rate(precision=0.04, seed=s) for s in range(runs))
    )
    assert stats.binomtest(missed, runs, 0.05, alternative="greater").pvalue > 0.01


@pytest.mark.slow
def test_the_result_does_not_depend_on_jobs(cardlab, monkeypatch):
    monkeypatch.setattr(runner, "_WORTH_WORKERS", 0)
    line = "simulate gandengyan --players greedy --metric leader_win_rate --format json --precision"
    one, two = cardlab(line, "0.002", "--jobs", "1").out, cardlab(line, "0.2%", "--jobs", "2").out
    assert one == two
    assert json.loads(one)["run"]["precision"] == 0.002


def test_every_variant_and_player_of_a_comparison_or_sweep_reaches_it():
    asked = {"precision": 0.02, "players": "greedy,planner", "metrics": "leader_win_rate", "jobs": 1}
    for result in (
        compare("gandengyan", "guandan", **asked),
        sweep("gandengyan", {"seats": [6, 2]}, **asked),
    ):
        assert len(result.table.filter(pl.col("metric") == "leader_win_rate")) == 4
        assert 0.75 * 0.02 < half_width(result, "leader_win_rate") <= 0.02
