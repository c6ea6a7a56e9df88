"""Players judge a card by its effects, so the paper's cards under other names give the paper's figures."""

import numpy as np
import pytest

from tests.support import played_rows
from variants import load

COLOURS = ["red", "yellow", "blue"]
WITHOUT = {"bans_per_colour": 0, "green_bans": 0, "reverses_per_colour": 0, "palettes": 0}
COPIES = {
    "stop": {"copies": 2, "colours": COLOURS, "timing": "before_turn", "ban": "colour"},
    "dummy": {"copies": 2, "timing": "before_turn"},
    "turnabout": {"colours": COLOURS, "timing": "with_play", "reverse": True, "demand": True},
    "brush": {"timing": "with_play", "paint": True},
}
COUNTS = ("turns", "bans", "reverses", "palettes", "yields", "harvests", "leader_won", "one_sided")
PLAYERS = [("random", 3000), ("greedy", 3000), ("planner", 3000), ("search:2", 60)]


@pytest.mark.parametrize(("player", "games"), PLAYERS)
def test_in_the_papers_order_they_play_the_same_games(player, games):
    paper, copy = (
        played_rows(variant, player, games // 10)
        for variant in (load("uno-guandan"), load("uno-guandan", cards=COPIES, **WITHOUT))
    )
    assert all(np.array_equal(paper[name], copy[name]) for name in COUNTS)


@pytest.mark.slow
@pytest.mark.parametrize(("player", "games"), PLAYERS)
def test_in_another_order_they_give_the_same_figures(player, games):
    paper = played_rows(load("uno-guandan"), player, games, seed=1)
    copy = played_rows(
        load("uno-guandan", cards=dict(reversed(COPIES.items())), **WITHOUT), player, games, seed=2
    )
    for name in COUNTS:
        error = np.sqrt((paper[name].var() + copy[name].var()) / games)
        # 99.9%, for 32 comparisons. A count that never varies must be equal.
        assert abs(paper[name].mean() - copy[name].mean()) <= 3.3 * error, name
