"""The full run's study of the green ban."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from experiments import read_result, simulate
from experiments.comparison.experiment import Comparison
from experiments.core.estimates import Estimates, joined, parts_of
from experiments.paper.bluffing import GREEN_BAN_WORTH, GREEN_WORTH
from experiments.reports.pages import page_of
from sim.execution.runner import Backend
from sim.players.spec import read_players
from tests.experiments.paper.test_reproduce import check_chinese
from tests.support import ROOT
from variants import load

pytestmark = pytest.mark.slow


def test_the_worth_of_a_green_ban_is_a_least_squares_slope(tmp_path):
    simulate("uno-guandan", 2000, players="greedy", save_games=tmp_path / "games.parquet", jobs=1)
    games = pl.read_parquet(tmp_path / "games.parquet")
    green, functions, won = (
        np.concatenate([games[f"seat{seat}_{name}"].cast(pl.Int64) for seat in range(4)])
        for name in ("green_bans", "function_cards", "won")
    )
    slopes, *_ = np.linalg.lstsq(np.column_stack([green, functions - green, np.ones(len(won))]), won)
    variants, players = [load("uno-guandan")], read_players("greedy")
    result = Comparison(variants, players, 2000, measures=[GREEN_BAN_WORTH], with_card_values=False).run(
        1, Backend()
    )
    assert result.find(GREEN_WORTH).estimate == pytest.approx(slopes[0])


@pytest.mark.parametrize(
    ("low", "high", "verdict", "words"),
    [
        (0.001, 0.003, "holds", "A green ban is worth more"),
        (-0.001, 0.003, "is undecided", "No effect found"),
        (-0.003, -0.001, "fails", "A green ban is worth less"),
    ],
)
def test_the_answer_to_claim_7_follows_its_interval(low, high, verdict, words):
    stored = read_result(ROOT / "figures" / "result.json")
    parts = parts_of(stored)
    *worths, gap = parts["bluffing"].rows
    changed = replace(gap, estimate=(low + high) / 2, low=low, high=high)
    result = joined(stored.run, parts | {"bluffing": Estimates(parts["bluffing"].run, [*worths, changed])})
    (section,) = (each for each in page_of(result).whole.sections if "green ban deter?" in each.heading)
    assert section.answer.endswith(f"{verdict}.")
    assert section.points[0].startswith(words)
    check_chinese(result)
