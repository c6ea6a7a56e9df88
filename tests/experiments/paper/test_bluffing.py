"""The study of the green ban."""

import numpy as np
import polars as pl
import pytest

from experiments import simulate
from experiments.comparison.experiment import Comparison
from experiments.paper.evidence import GREEN_BAN_WORTH, GREEN_WORTH
from sim.execution.runner import Backend
from sim.players.spec import read_players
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
    result = Comparison(variants, players, 2000, [GREEN_BAN_WORTH]).run(1, Backend())
    assert result.find(GREEN_WORTH).estimate == pytest.approx(slopes[0])
