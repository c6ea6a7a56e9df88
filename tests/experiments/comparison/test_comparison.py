"""Which differences between variants are found, and which are not."""

import json
import shlex
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from scipy import stats

from experiments import compare
from experiments.comparison.build import comparison
from experiments.comparison.scorecard import SCORECARD
from experiments.core.commands import ScorecardArguments
from sim.execution import runner
from tests.support import played_rows, sized
from variants import load
from variants.guandan.variant import Guandan
from variants.interactive.position import check_position
from variants.interactive.protocol import Position

pytestmark = pytest.mark.slow

SCRIPTED = "greedy,planner"


class Stacked(Guandan):
    """Guandan in which the first leader is always dealt the four jokers and both wilds."""

    def build_simulation(self, players, matches):
        stacked = check_position(self, Position(["大王 大王 小王 小王 H2 H2 ?21", 27, 27, 27]))
        return replace(super().build_simulation(players, matches), start_position=stacked.start_position)


def differences(result):
    return result.table.filter(pl.col("metric").str.ends_with("_difference"))


def test_a_variant_differs_from_itself_no_more_often_than_stated():
    runs, variant = sized(50, 100), load("gandengyan-classic", match_games=3)
    metrics = [measure.name for measure in SCORECARD if measure.phrases]
    experiment = comparison(
        [variant, variant],
        ScorecardArguments(games=sized(800, 1500), players="greedy", metrics=metrics, independent=True),
    )
    # The second variant takes the next seed.
    found = [differences(experiment.run(seed, runner.Backend())) for seed in range(0, 2 * runs, 2)]
    assert all(len(table) >= 12 for table in found)
    alarms = sum(table["real"].any() for table in found)
    assert stats.binomtest(alarms, runs, 0.05, alternative="greater").pvalue > 0.01
    # Nor is that because the tests are timid: uncorrected, about one in twenty is significant.
    assert 0.025 < (pl.concat(found)["p_value"] < 0.05).mean() < 0.065


def test_on_the_same_deals_a_variant_does_not_differ_from_itself_at_all():
    result = compare("uno-guandan", "uno-guandan", games=300, players="greedy", jobs=1)
    assert [about["variant"] for about in result.run["variants"]] == ["uno-guandan", "uno-guandan (2)"]
    assert differences(result)["same_games"].all()
    assert not {"p_value", "real"} & set(result.table.columns)
    assert differences(result)["estimate"].abs().max() == 0


def test_a_planted_imbalance_is_found_by_both_players():
    plain, metrics = load("guandan"), ["leader_advantage", "seat_spread"]
    found = differences(
        compare(
            plain, Stacked("stacked", plain.options), games=2000, players=SCRIPTED, metrics=metrics, jobs=1
        )
    )
    assert found["metric", "players", "real"].rows() == [
        (f"{metric}_difference", player, True) for metric in metrics for player in ("greedy", "planner")
    ]
    assert found["low"].min() > 0.02


@pytest.mark.parametrize("independent", [False, True])
def test_a_difference_is_students_test_on_the_pairs_of_games(independent):
    first, second = load("guandan"), load("guandan", partner_leads=False)
    result = compare(
        first, second, games=800, players="greedy", metrics="turns", independent=independent, seed=5, jobs=1
    )
    ours, theirs = (
        played_rows(second, "greedy", 800, 5 + independent).turns,
        played_rows(first, "greedy", 800, 5).turns,
    )
    assert (np.corrcoef(ours, theirs)[0, 1] > 0.5) == result.run["variants"][1]["paired"] != independent
    (row,), expected = differences(result).to_dicts(), stats.ttest_rel(ours, theirs)
    assert (row["variant"], row["against"]) == (second.name, first.name)
    assert (row["estimate"], row["low"], row["high"], row["p_value"], row["margin"]) == pytest.approx(
        (np.mean(ours - theirs), *expected.confidence_interval(), expected.pvalue, 0.02 * theirs.mean())
    )


@pytest.fixture(scope="module")
def three_games():
    return compare("guandan", "uno-guandan", "gandengyan", games=2000, players=SCRIPTED, jobs=1)


def test_verdicts_are_corrected_over_all_variants_measures_and_players(three_games):
    tests = differences(three_games).sort("p_value")
    stepped = np.maximum.accumulate(tests["p_value"].to_numpy() * np.arange(len(tests), 0, -1)).clip(max=1)
    assert tests["p_holm"].to_numpy() == pytest.approx(stepped)
    assert tests["real"].to_list() == (stepped < 0.05).tolist()
    assert 0 < tests["real"].sum() < (tests["p_value"] < 0.05).sum()


def test_each_trial_takes_its_stated_share_of_the_games(three_games):
    table = three_games.table.filter(
        metric=pl.col("metric").str.extract("^(turns|skill_edge|luck_share|snowball)$")
    )
    assert set(table["metric", "key", "players", "n", "unit"].rows()) == {
        line
        for player, weaker in (("greedy", "random"), ("planner", "greedy"))
        for line in (
            ("turns", None, player, 2000, "games"),
            ("skill_edge", None, f"{player},{weaker}", 200, "deals"),
            *(("luck_share", noise, player, 40, "deals") for noise in ("2%", "5%", "10%")),
            ("snowball", None, player, 20, "matches"),
        )
    }


def test_what_does_not_apply_to_a_game_is_marked_and_has_no_figure(three_games):
    lacking = {about["variant"]: set(about["not_applicable"]) for about in three_games.run["variants"]}
    assert lacking["uno-guandan"] == {"blocked_rate", "payment_spread", "twos"}
    assert lacking["guandan"] >= {"blocked_rate", "payment_spread", "no-bans", "green_bans"}
    assert lacking["gandengyan"] >= {"match_length", "no-bombs", "no-palette", "natural_bombs"}
    for variant, metric, key in three_games.table["variant", "metric", "key"].rows():
        assert not {metric.removesuffix("_difference"), key} & lacking[variant]
    assert "payment_spread_difference" not in three_games.table["metric"]
    assert [about["even"] for about in three_games.run["variants"]] == [0.5, 0.5, 0.25]
    assert [about["paired"] for about in three_games.run["variants"]] == [True, False, False]


def test_the_table_says_what_does_not_apply(cardlab):
    out = cardlab("compare guandan gandengyan --games 50 --players greedy --format markdown --jobs 1").out
    (line,) = (line for line in out.splitlines() if line.startswith("| Spread of payments"))
    assert [cell.strip() == "n/a" for cell in line.split("|")[-3:-1]] == [True, False]


def test_the_result_does_not_depend_on_jobs(monkeypatch):
    monkeypatch.setattr(runner, "_WORTH_WORKERS", 0)
    asked = {"games": sized(500, 2000), "players": sized("greedy", SCRIPTED)}
    one, two = (compare("guandan", "guandan-club", **asked, jobs=jobs) for jobs in (1, 2))
    assert one.to_json().splitlines() == two.to_json().splitlines()


def test_the_recorded_command_repeats_the_result(cardlab):
    result = compare(
        [load("guandan", level="7", without_kinds=("tube", "plate")), "guandan"],
        games=60,
        players="greedy,search:2",
        search_games=3,
        independent=True,
        metrics="turns",
        seed=9,
        jobs=1,
    )
    assert set(result.table["players", "n"].rows()) == {("greedy", 60), ("search:2", 3)}
    again = cardlab("", *shlex.split(result.run["repeat"])[1:], "--format", "json", "--jobs", "1")
    assert json.loads(again.out) == json.loads(result.to_json())


@pytest.mark.parametrize("games", [1, 2, 15])
def test_a_tiny_comparison_gives_proper_intervals(games):
    result = compare("gandengyan", "gandengyan-classic", "guandan", games=games, players="greedy", jobs=1)
    for row in json.loads(result.to_json(), parse_constant=pytest.fail)["rows"]:
        assert row["low"] is None or row["low"] <= row["estimate"], row
        assert row["high"] is None or row["estimate"] <= row["high"], row
        assert row["low"] is None or row["low"] != row["high"], row
