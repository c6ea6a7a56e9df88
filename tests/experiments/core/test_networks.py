"""A run shares its games among the networks, and its intervals and verdicts cover their differences."""

import numpy as np
import polars as pl
import pytest
from scipy import special, stats

from experiments import compare, simulate
from experiments.core.estimates import Basis, with_verdicts
from experiments.core.networks import over_networks
from experiments.training.trainer import as_player
from sim.errors import GameError
from sim.execution import runner
from sim.stats.totals import TaskTotals, by_network
from variants import load

GAME = "gandengyan"


def saved_games(path, players, **more):
    result = simulate(GAME, 203, players=players, save_games=path, jobs=1, **more)
    return result, pl.read_parquet(path)


@pytest.mark.slow
def test_each_network_plays_every_fourth_game_and_the_interval_is_students_over_them(tmp_path):
    result, games = saved_games(tmp_path / "all.parquet", "learned")
    assert games["game"].to_list() == list(range(203))
    means = []
    for number, network in enumerate(load(GAME).shipped_networks()):
        _, own = saved_games(tmp_path / "one.parquet", [as_player("one", network)])
        assert own[number::4].equals(games[number::4])
        assert not own.equals(games)
        means.append(own["turns"][number::4].mean())
    turns, reach = result.find("turns"), stats.t.ppf(0.975, 3) * stats.sem(means)
    assert turns.estimate == pytest.approx(games["turns"].mean())
    assert (turns.more["lowest_network"], turns.more["highest_network"]) == (min(means), max(means))
    over_deals = stats.t.ppf(0.975, 202) * stats.sem(games["turns"])
    assert (turns.high - turns.low) / 2 == pytest.approx(max(reach, over_deals), rel=0.05)


@pytest.mark.slow
def test_both_sides_of_a_pair_have_the_same_network():
    result = compare(GAME, GAME, games=100, metrics="turns", jobs=1)
    assert result.rows_of("turns_difference")[0].more["same_games"]


def judged(rng, effects, training_noise):
    """Test a difference for each of some measures, whose deals have a noise of 1 for each network."""
    values = effects + rng.normal(size=effects.shape) * np.hypot(1, training_noise)[:, None]
    done = TaskTotals().plus(4, by_network(lambda units: {"sums": values[:, units.start]}, range(4), 4))

    def rows(own):
        error = own.units**-0.5
        for number, value in enumerate(own.totals["sums"] / own.units):
            row = Basis("", own.units).row("m", str(number), value + np.array([0, -2, 2]) * error, "signed")
            yield row.adding(p_value=2 * special.ndtr(-abs(value) / error))

    return with_verdicts(over_networks(rows, done))


def test_the_noise_of_training_is_covered_and_seldom_called_real():
    rng, noise = np.random.default_rng(1), np.array([0, 0, 1, 2, 4, 10])
    runs = [judged(rng, np.zeros((6, 4)), noise) for _ in range(300)]
    alarms = sum(any(row.more["real"] for row in rows) for rows in runs)
    assert stats.binomtest(alarms, len(runs), 0.05, alternative="greater").pvalue > 0.05
    assert min(np.mean([[row.low < 0 < row.high for row in rows] for rows in runs], axis=0)) > 0.92


def test_an_effect_is_real_if_every_network_shows_it_and_never_if_only_one_does():
    rng, effects = np.random.default_rng(1), np.array([[30, 30, 30, 30], [1000, 0, 0, 0], [0, 0, 0, 0]])
    for _ in range(20):
        assert [row.more["real"] for row in judged(rng, effects, np.ones(3))][:2] == [True, False]


class Stubborn:
    refused = ()

    def choose(self, view):
        return None if view.hand in self.refused else view.legal_actions[0]


@pytest.mark.slow
def test_a_bot_beside_the_networks_plays_just_the_games_that_are_asked_for(tmp_path):
    simulate("guandan", 10, players=[Stubborn, "learned"], save_games=tmp_path / "all.parquet", jobs=1)
    assert pl.read_parquet(tmp_path / "all.parquet")["game"].to_list() == sorted([*range(10)] * 2)


@pytest.mark.slow
def test_a_bot_that_fails_twice_in_a_chunk_keeps_the_games_before_both(monkeypatch):
    monkeypatch.setattr(runner, "_FIRST_CHUNK_DIVISOR", 1)
    monkeypatch.setattr(Stubborn, "refused", [load("guandan").new_game(game=n).view(0).hand for n in (3, 4)])
    with pytest.raises(GameError, match="game 4") as raised:
        simulate("guandan", 6, players=[Stubborn, "learned"], jobs=1)
    assert raised.value.result.run["count"] == 3
