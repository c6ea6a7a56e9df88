"""The sentences of the paper's report name their figures, and each name must lead to just one."""

import pytest

from cardlab import read_result
from experiments.core.estimates import parts_of
from experiments.reports.pages import page_of
from experiments.reports.paper.result import LONG_BANS, PaperResult, fields_of
from tests.support import ROOT


@pytest.fixture(scope="module")
def stored():
    return read_result(ROOT / "figures" / "result.json")


def test_every_figure_that_a_sentence_or_a_title_names_is_measured(stored, monkeypatch):
    found, say = {}, PaperResult.say

    def noting(result, text, **given):
        found.update({name: result.figure(name).main for name in fields_of(text) if name not in given})
        return say(result, text, **given)

    monkeypatch.setattr(PaperResult, "say", noting)
    plots = page_of(stored).plots
    for name in ("reverse-risk", "reverse-by-hand-size", "ban-formula", "compound", "yields", "endgame"):
        plots[name]()
    assert {"locked", "answer_gain", "player_unable/4/yellow"} <= found.keys()
    assert [name for name, row in found.items() if row is None] == []


def test_no_two_studies_of_play_share_a_metric(stored):
    parts = [parts_of(stored)[f"{study} planner"] for study in ("turns", "choices", LONG_BANS)]
    names = [name for part in parts for name in {row.metric for row in part.rows}]
    assert len(names) == len(set(names))
