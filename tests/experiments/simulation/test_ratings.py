"""Three or more players."""

from itertools import combinations, permutations
from unittest.mock import Mock

import pytest

from experiments import read_result, simulate
from experiments.simulation import ratings as experiment
from variants import GameError, InputError, load

PLAYERS = ["greedy", "planner", "planner:20%"]


class First:
    def choose(self, view):
        return view.legal_actions[0]


@pytest.mark.parametrize(
    ("variant", "size", "pairs"),
    [("guandan", {"games": 200}, combinations), ("gandengyan match_games=2", {"matches": 200}, permutations)],
)
def test_each_pair_plays_as_it_would_alone_and_the_order_of_names_does_not_matter(variant, size, pairs):
    result, turned = (simulate(variant, **size, players=names, jobs=1) for names in (PLAYERS, PLAYERS[::-1]))
    assert len(result.rows_of("player_win_rate")) == len(list(pairs(PLAYERS, 2)))
    for pair in pairs(PLAYERS, 2):
        alone = simulate(variant, **size, players=pair, metrics=list(result.run["metrics"])[1:], jobs=1)
        for metric in alone.run["metrics"]:
            ours, theirs = result.find(metric, ",".join(pair)), alone.find(metric, pair[0])
            assert (ours.estimate, ours.low, ours.high, ours.n) == (
                theirs.estimate,
                theirs.low,
                theirs.high,
                200,
            )
    ratings = result.rows_of("rating")
    assert ratings[0].key == "planner"
    assert sum(row.estimate for row in ratings) == pytest.approx(0, abs=1e-6)
    for row, other in zip(ratings, turned.rows_of("rating"), strict=True):
        assert (row.estimate, row.low, row.high) == pytest.approx((other.estimate, other.low, other.high))


def test_a_python_bot_is_rated_and_the_saved_result_is_plotted(tmp_path):
    (tmp_path / "r.json").write_text(
        simulate("guandan", 4, players=[First, "greedy", "planner"], jobs=1).to_json()
    )
    (axes,) = read_result(tmp_path / "r.json").plot("rating").axes
    assert [label.get_text() for label in axes.get_yticklabels()] == ["planner", "greedy", "First"]


def test_a_bot_that_fails_leaves_every_pair_the_deals_before():
    failing_hand = load("guandan").new_game(game=5).view(0).hand

    class Failing(First):
        def choose(self, view):
            return None if view.hand == failing_hand else super().choose(view)

    with pytest.raises(GameError, match="game 5") as raised:
        simulate("guandan", 50, players=[Failing, "greedy", "random"], jobs=1)
    whole = simulate("guandan", 5, players=[Failing, "greedy", "random"], jobs=1)
    assert raised.value.result.table.equals(whole.table)


@pytest.mark.parametrize(
    "asked", [{"event": "turns > 9"}, {"precision": 0.1}, {"device": "cuda"}, {"metrics": "turns"}]
)
def test_what_ratings_cannot_give_is_refused(asked):
    with pytest.raises(InputError, match=r"are rated|Unknown metric"):
        simulate("guandan", players=PLAYERS, **asked)


def test_the_ratings_are_fitted_once_for_all_the_games_and_once_for_each_network(monkeypatch):
    monkeypatch.setattr(experiment, "ratings", fit := Mock(wraps=experiment.ratings))
    simulate("gandengyan", 8, players="learned,planner,greedy", jobs=1)
    assert [call.args[0][0].moments.units for call in fit.call_args_list] == [8, 2, 2, 2, 2]
