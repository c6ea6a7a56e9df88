"""The paper's report, drawn from a result that the last release stored and from changed copies of it."""

import lzma
import re
from dataclasses import replace

import pytest

from cardlab import load, read_result
from experiments.core.estimates import Estimates, joined, parts_of
from experiments.paper import ladder
from experiments.render.i18n import use_language
from experiments.reports.pages import page_of
from experiments.reports.paper.result import rounded
from sim.execution.runner import Backend
from tests.experiments.render.texts import misses
from tests.support import ROOT


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    path = tmp_path_factory.mktemp("stored") / "result.json"
    path.write_bytes(lzma.decompress((ROOT / "tests/stored/result-1-reproduce.json.xz").read_bytes()))
    return read_result(path)


def with_parts(result, change):
    parts = {name: changed for name, part in parts_of(result).items() if (changed := change(name, part))}
    return joined(result.run, parts)


def with_figure(result, metric, low, high):
    def change(_, part):
        ends = {"estimate": (low + high) / 2, "low": low, "high": high}
        return Estimates(part.run, [replace(r, **ends) if r.metric == metric else r for r in part.rows])

    return with_parts(result, change)


def table_of(result, title):
    (table,) = (each for each in page_of(result).whole.all_tables if each.title.startswith(title))
    return table


def check_headlines(result):
    """Each headline's figures are in the open table that it links to, and no sentence lacks its figure."""
    whole = page_of(result).whole
    tables = {table.file: table for section in whole.sections for table in section.tables}
    assert len(whole.summary) == 4
    for text, link in zip(whole.summary, whole.links, strict=True):
        figures = re.findall(r"\d+%|\d\.\d\d|[-+][\d.]+ points", text)
        assert figures
        assert set(figures) <= set(map(rounded, tables[link].rows))
    assert all(section.answer for section in whole.sections)


def check_chinese(result):
    with use_language("zh"), misses() as missed:
        for table in page_of(result).whole.all_tables:
            table.frame()
    assert missed == set()


def test_an_earlier_result_is_drawn_with_its_own_player(stored):
    check_headlines(stored)
    check_chinese(stored)
    assert page_of(stored).whole.summary[0].endswith("In play it is 58%.")
    assert table_of(stored, "Games that each player wins").texts()[1][1] == "61.86% ±0.36"
    assert "1 in 380,000" in str(table_of(stored, "Bombs dealt, exactly").texts())


def test_a_result_without_the_studies_of_turns_is_shown(stored):
    newer = ("turns ", "bans ", "choices ", "examples", "bluffing")
    older = with_parts(stored, lambda name, part: None if name.startswith(newer) else part)
    page = page_of(older)
    assert [point[:21] for point in page.whole.summary] == ["Right: the paper says"]
    assert {"table-2", "table-2-in-play", "ban-formula", "verdicts"} <= page.exports.keys()
    assert all(draw().axes for draw in page.plots.values())
    check_chinese(older)


@pytest.mark.parametrize(
    ("metric", "ends", "place", "start", "end"),
    [
        ("reverse_unable", (0.755, 0.765), 0, "Right: ", "76%."),
        ("reverse_unable", (0.7, 0.8), 0, "Not settled: ", "75%."),
        ("player_restricted", (0.65, 0.655), 1, "Partly right: ", "65%."),
        ("endgame_ban_gain", (-0.06, -0.04), 3, "Wrong: ", "-5 points."),
    ],
)
def test_a_headline_follows_its_figure(stored, metric, ends, place, start, end):
    text = page_of(with_figure(stored, metric, *ends)).whole.summary[place]
    assert (text[: len(start)], text[-len(end) :]) == (start, end)


@pytest.mark.parametrize(
    ("ends", "verdict"),
    [((0.001, 0.003), "holds"), ((-0.001, 0.003), "undecided"), ((-0.003, -0.001), "fails")],
)
def test_the_verdict_on_the_green_ban_follows_its_interval(stored, ends, verdict):
    changed = with_figure(stored, "green_ban_worth_difference", *ends)
    assert table_of(changed, "The paper's claims, with verdicts").lines[6][1] == verdict


@pytest.mark.slow
def test_in_the_ladder_search_meets_only_learned(stored, monkeypatch):
    monkeypatch.setattr(ladder, "_ROUNDS", 80)
    monkeypatch.setattr(ladder, "_SLOW_ROUNDS", 8)
    rated = ladder.ladder(load("gandengyan")).run(1, Backend())
    assert [row.key for row in rated.rows_of("player_win_rate") if "search" in row.key] == ["search,learned"]
    parts = {name: part for name, part in parts_of(stored).items() if " ladder " not in name}
    result = joined(stored.run, parts | {"gandengyan ladder ratings": rated})
    assert [(row.key, row.n) for row in table_of(result, "Games that each player wins").rows] == [
        *(("search,learned", 2), ("learned,planner", 20), ("planner,greedy", 20), ("greedy,random", 20))
    ]
    assert [row.key for row in table_of(result, "Ratings").rows] == ladder.LADDER
    check_chinese(result)
