"""Like is compared with like, a sweep names its best settings, and distributions are kept."""

import json
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure

from experiments import compare, simulate, sweep
from experiments.comparison.build import comparison
from experiments.core.commands import ScorecardArguments
from experiments.core.distributions import bin_edges, binned, quantile
from experiments.core.estimates import Estimates
from experiments.reports.pages import page_of
from experiments.reports.simulation import ShownMetric
from sim import migrations
from sim.errors import InputError
from tests.support import played_rows
from variants import load

ASKED = {"games": 300, "players": "greedy", "jobs": 1}
UNLIKE = ["leader_advantage", "skill_edge", "one_sided_rate", "comeback_rate", "repeat_win_rate"]


@pytest.mark.parametrize(
    ("first", "second", "compared"),
    [
        ("guandan", "uno-guandan", UNLIKE),
        ("guandan", "gandengyan", []),
        ("gandengyan", "gandengyan-classic", ["leader_advantage", "skill_edge", "repeat_win_rate"]),
        ("gandengyan", "gandengyan spring=none", UNLIKE),
        ("gandengyan", "gandengyan seats=3", []),
    ],
)
def test_only_what_means_the_same_gets_a_difference(first, second, compared):
    metrics = set(compare(first, second, metrics=[*UNLIKE, "turns"], **ASKED).table["metric"])
    assert metrics == {*UNLIKE, "turns", *(f"{name}_difference" for name in [*compared, "turns"])}


def test_an_older_result_loses_its_verdicts_on_unlike_things():
    others = "gandengyan", "uno-guandan-plus", "gandengyan-classic seats=2", "gandengyan seats=3"
    for variants in (others, others[::-1], ("guandan", *others)):
        listed = comparison(variants, ScorecardArguments()).record(1)
        bare = [{k: v for k, v in about.items() if k != "incomparable"} for about in listed["variants"]]
        migrated = migrations.result({"run": listed | {"variants": bare}}, {})["run"]
        for ours, theirs in zip(migrated["variants"], listed["variants"], strict=True):
            assert sorted(ours["incomparable"]) == sorted(listed["metrics"].keys() & theirs["incomparable"])
    result = compare("guandan", "gandengyan", metrics="one_sided_rate", **ASKED)
    run = json.loads(json.dumps(result.run))
    for about in run["variants"]:
        del about["incomparable"]
    run = migrations.result({"run": run}, {})["run"]
    more = {"real": True, "margin": 0.01, "p_holm": 0.0}
    old = replace(result.rows[-1], metric="one_sided_rate_difference", estimate=-0.5, more=more)
    (section,) = page_of(Estimates(run, [*result.rows, old])).whole.sections
    assert section.answer == "gandengyan against guandan: not like with like."


def test_the_luck_share_does_not_vote_for_skill():
    result = compare("guandan", "gandengyan", metrics="luck_share", **ASKED)
    rows = [replace(r, estimate=-0.3, more={**r.more, "real": True}) if r.more else r for r in result.rows]
    whole = page_of(Estimates(result.run, rows)).whole
    assert whole.glance.texts()[0][-1] == "the deal decides less"
    assert not any(section.answer for section in whole.sections)


def test_the_lead_plot_has_every_difference_and_its_interval():
    result = compare("guandan", "uno-guandan", metrics=["leader_advantage", "turns"], **ASKED)
    rows = {metric: ends for metric, *ends in result.table["metric", "low", "high"].rows()}
    turns = result.table.filter(metric="turns", variant="guandan")["estimate"].item()
    (axes,) = result.plot(page_of(result).lead).axes
    drawn = [bar.get_segments()[0][:, 0] for bar in axes.collections]
    expected = [rows["leader_advantage_difference"], np.divide(rows["turns_difference"], turns)]
    assert np.array(drawn) == pytest.approx(np.array(expected))


def test_a_sweep_leads_with_the_best_setting_or_says_that_none_stands_out():
    result = sweep(
        "gandengyan", {"hand_size": [5, 3, 8]}, metrics=["turns", "decision_rate", "blocked_rate"], **ASKED
    )
    turns, choice, blocked = page_of(result).whole.glance.texts()
    assert list(map(int, turns[1:4])) == [round(row.estimate) for row in result.rows_of("turns")]
    best = result.table.filter(metric="decision_rate").sort("estimate")["hand_size"][-1]
    assert (turns[-1], choice[-1].split()[0], blocked[-1]) == ("", f"hand_size={best}", "")


def test_distributions_are_those_of_the_games_played():
    result = compare("guandan", "gandengyan", metrics="turns_distribution", **ASKED)
    for name in ("guandan", "gandengyan"):
        frame = result.distribution("turns").filter(variant=name)
        counts = np.bincount(played_rows(load(name), "greedy", 300, 1).turns)
        assert frame["estimate"].to_numpy() == pytest.approx(counts[frame["value"].to_numpy()] / 300)
        assert frame["estimate"].sum() == pytest.approx(1)
    assert result.plot("turns_distribution").axes[0].get_legend_handles_labels()[1] == [
        "guandan",
        "gandengyan",
    ]


def test_bins_and_quantiles_agree_with_numpy():
    rows = ShownMetric(simulate("guandan", metrics="turns", **ASKED), "turns").rows
    turns, edges = played_rows(load("guandan"), "greedy", 300, 1).turns, bin_edges([rows])
    bins = binned(rows, edges)
    assert 10 <= len(bins) <= 30
    assert [each.row.estimate for each in bins] == pytest.approx(np.histogram(turns, edges)[0] / 300)
    for share in (0.05, 0.5, 0.95):
        assert int(quantile(rows, share).value) == np.quantile(turns, share, method="inverted_cdf")
    # For 300 values, the median's 95% interval runs from the 133rd to the 168th.
    assert [int(end) for end in quantile(rows, 0.5)[1:]] == np.sort(turns)[[132, 167]].tolist()


def test_a_plot_can_be_drawn_on_ones_own_axes():
    figure = Figure()
    left, right = figure.subplots(1, 2)
    place, result = right.get_position().bounds, simulate("guandan", metrics=["turns", "finish"], **ASKED)
    assert result.plot("finish", ax=left) is figure
    compare("guandan", "uno-guandan", metrics="turns", **ASKED).plot("differences", ax=right)
    figure.draw_without_rendering()
    assert (len(left.patches), len(right.collections), len(figure.axes)) == (3, 1, 2)
    assert right.get_position().bounds == place
    with pytest.raises(InputError, match="2 panels"):
        result.plot(ax=left)
