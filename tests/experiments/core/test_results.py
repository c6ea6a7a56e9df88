"""The one result shape, from Python and in each format, and its plots."""

import json
from io import StringIO
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest
from matplotlib.figure import Figure

from experiments import odds, simulate
from experiments.core.estimates import ResultRow
from experiments.render.numbers import figure_text
from tests.experiments.grids import covering
from tests.support import GAMES, PRESETS, played_rows, sized
from variants import load


@pytest.mark.slow
@pytest.mark.parametrize(("preset", "count"), covering(PRESETS, [300, 2, 1]))
def test_every_result_has_the_one_shape(preset, count):
    results = (
        odds(preset, count, jobs=1),
        simulate(preset, count, players="greedy", jobs=1),
        simulate(preset, matches=count, players="greedy,random", jobs=1),
    )
    for result in results:
        run, rows = json.loads(result.to_json(), parse_constant=pytest.fail).values()
        assert run.keys() >= {"format", "product", "rules_version", "players_version"}
        assert (run["options"], run["seed"], run["count"]) == (
            load(preset).options.model_dump(mode="json"),
            1,
            count,
        )
        assert rows == result.table.to_dicts()
        assert len({(row["metric"], row["key"], row["method"]) for row in rows}) == len(rows)
        for row in rows:
            assert (row["variant"], row["n"]) == (preset, count if row["method"] == "simulated" else None)
            assert row["low"] is None or row["low"] <= row["estimate"]
            assert row["high"] is None or row["estimate"] <= row["high"]
            assert row["method"] == "exact" or row["low"] is None or row["low"] != row["high"]
        shares = result.table.filter(pl.col("key").is_not_null()).group_by("metric", "method")
        for metric, _, total in shares.agg(pl.sum("estimate")).rows():
            if run["metrics"][metric]["form"] in ("distribution", "categories"):
                assert total == pytest.approx(1), metric


@pytest.mark.parametrize("game", GAMES)
def test_a_distribution_is_that_of_the_games(game):
    rows = played_rows(load(game), "greedy", 500, seed=4)
    turns = rows.turns
    table = simulate(game, 500, players="greedy", metrics="turns", seed=4, jobs=1).table
    shares = {str(n): np.mean(turns == n) for n in range(turns.min(), turns.max() + 1)}
    assert dict(table["key", "estimate"].rows()) == pytest.approx({None: turns.mean()} | shares)


def test_all_formats_give_the_same_figures(cardlab):
    line = "simulate guandan --games 2k --players greedy --set level=7 --seed 3 --metric finish --format"
    table = simulate(load("guandan", level="7"), 2000, players="greedy", metrics="finish", seed=3).table
    assert table["key"].to_list() == ["1-2", "1-3", "1-4"]
    assert json.loads(cardlab(line, "json").out)["rows"] == table.to_dicts()
    assert pl.read_csv(StringIO(cardlab(line, "csv").out), schema=table.schema).equals(table)
    markdown, plain = cardlab(line, "markdown").out, cardlab(line, "table").out
    for key, share in table["key", "estimate"].rows():
        assert f"| {key} | {100 * share:.1f}% ±" in markdown
        assert f"{key} {100 * share:.1f}% ±" in " ".join(plain.split())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("odds gandengyan --deals 1", {"wilds", "can_form_natural"}),
        ("simulate gandengyan --games 500", {"payment", "seat_win_rate"}),
        ("odds guandan --deals 500 --metric four_jokers", {"four_jokers"}),
    ],
)
def test_out_holds_the_tables_and_a_plot_of_every_distribution(cardlab, line, expected):
    line += sized("".join(f" --metric {name}" for name in sorted(expected)), "")
    outcome = cardlab(line, "--jobs", "1", "--format", "json", "--out", "a folder/inside")
    (saved,) = Path("a folder/inside").glob("*.json")
    run, rows = json.loads(outcome.out).values()
    assert saved.read_text("utf-8") == outcome.out
    assert len(pl.read_csv(saved.with_suffix(".csv"), infer_schema_length=None)) == len(rows)
    assert all(name in saved.with_suffix(".md").read_text("utf-8") for name in run["metrics"])
    plots = saved.with_suffix("")
    for name in expected | {row["metric"] for row in rows if row["key"]}:
        assert (plots / f"{name}.png").read_bytes().startswith(b"\x89PNG")
        assert ElementTree.parse(plots / f"{name}.svg").getroot().tag.endswith("svg")


def test_a_plot_draws_exact_values_over_simulated_ones_with_intervals():
    result = odds("guandan", 1000, metrics=["wilds", "natural_bombs"], jobs=1)
    assert isinstance(result.plot(), Figure)
    assert len(result.plot().axes) == 2
    (axes,) = result.plot("wilds").axes
    rows = result.table.filter(pl.col("key").is_not_null(), metric="wilds", method="simulated")
    assert [bar.get_height() for bar in axes.patches] == rows["estimate"].to_list()
    assert np.array(axes.collections[0].get_segments())[..., 1] == pytest.approx(
        rows["low", "high"].to_numpy()
    )
    (exact,) = (line for line in axes.lines if line.get_label() == "Exact")
    assert exact.get_ydata() == pytest.approx(np.array([81 * 80, 2 * 81 * 27, 27 * 26]) / (108 * 107))
    assert all((axes.get_title("left"), axes.get_xlabel(), axes.get_ylabel()))


def test_no_labels_of_a_plot_overlap():
    metrics = ["bombs_played_by_size", "plays_by_kind", "ban_restricted"]
    figure = simulate("uno-guandan", 2000, players="greedy", metrics=metrics, jobs=1).plot()
    figure.draw_without_rendering()
    for axes in figure.axes:
        boxes = [label.get_window_extent() for label in axes.get_xticklabels()]
        assert all(box.count_overlaps(boxes) == 1 for box in boxes), axes.get_title("left")


@pytest.mark.parametrize(
    ("values", "method", "scale", "text"),
    [
        ((0.75926, 0.7590, 0.75952), "simulated", "share", "75.926% ±0.026"),
        ((0.002, 0.001, 0.005), "simulated", "share", "0.20% [0.10, 0.50]"),
        ((0, 0, 0.0000037), "simulated", "share", "< 0.00037%"),
        ((-3.2, -4.7, -1.7), "simulated", "signed", "-3.2 ±1.5"),
        ((28, 0, None), "simulated", "count", "28 [too few to bound]"),
        ((1.370812,) * 3, "exact", "count", "1.3708"),
        ((0.99999999,) * 3, "exact", "share", "> 99.999%"),
    ],
)
def test_figures_as_text(values, method, scale, text):
    assert figure_text(ResultRow("", "", None, *values, 1, method, scale)) == text
