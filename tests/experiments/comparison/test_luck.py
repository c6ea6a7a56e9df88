"""The share of the result that the deal explains."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from experiments import compare
from experiments.comparison.measures import REPLAYS, Matchup
from experiments.comparison.scorecard import SCORECARD
from sim.players.spec import read_players
from sim.stats.inference import judge
from tests.support import GAMES, rows_of, sized, tallied_moments
from variants import load

LUCK = next(measure for measure in SCORECARD if measure.name == "luck_share")


def luck_of(winners, game):
    """From a line of winning sides for each deal."""
    schema = load(game).schema()
    wins = {c.name: c.read({"winning_side": winners}).sum(axis=1) for c in LUCK.columns(schema)}
    moments = tallied_moments(wins | {name: derive(wins) for name, derive in LUCK.derived(schema).items()})
    return judge(moments, moments.linearise(lambda mean: LUCK.figures(mean, schema, len(winners)))).estimate


def synthetic(rng, deals, chances, share):
    """Each deal's own chances are Dirichlet, which puts exactly this share of the variance between deals."""
    own = rng.dirichlet(np.array(chances) * (1 / share - 1), deals) if share else np.tile(chances, (deals, 1))
    return (rng.random((deals, REPLAYS, 1)) > own.cumsum(axis=1)[:, None, :-1]).sum(axis=2)


@pytest.mark.parametrize("share", [0, 0.2, 0.8])
@pytest.mark.parametrize(
    ("game", "chances", "first"),
    [("guandan", [0.6, 0.4], 0), ("gandengyan", [0.05, 0.35, 0.2, 0.2, 0.2], -1)],
)
def test_a_known_share_is_recovered(game, chances, first, share):
    value, low, high = luck_of(first + synthetic(np.random.default_rng(1), 50_000, chances, share), game)
    assert value == pytest.approx(share, abs=0.008)
    assert high - low < 0.012


@pytest.mark.slow
def test_small_samples_are_unbiased_and_covered():
    rng, runs = np.random.default_rng(2), sized(200, 400)
    found = [luck_of(synthetic(rng, 100, [0.5, 0.5], 0.4), "guandan") for _ in range(runs)]
    values, lows, highs = np.array(found).T
    assert stats.ttest_1samp(values, 0.4).pvalue > 0.01
    assert stats.binomtest(int(np.sum((lows > 0.4) | (highs < 0.4))), runs, 0.05).pvalue > 0.01


def test_a_share_that_comes_out_below_zero_keeps_an_upper_bound():
    winners = np.array([[0, 1, 0, 1]] * 30 + [[0, 0, 0, 1]] * 10)
    raw = luck_of(winners, "guandan")
    value, low, high = LUCK.bounded(raw)
    assert raw.high < value == low == 0 < high


def replays(variant, noise, deals):
    trial, (greedy,) = Matchup(noise=noise), read_players("greedy")
    simulation = replace(trial.simulation(trial.players(greedy, variant), variant), watching=True)
    rows = rows_of(simulation, range(deals))
    return rows.reshape(deals, REPLAYS)


@pytest.mark.parametrize("game", GAMES)
def test_the_share_counts_pairs_of_replays_of_the_same_deal(game):
    variant, deals = load(game), 40
    table = compare(variant, games=50 * deals, players="greedy", metrics="luck_share", jobs=1).table
    for noise in (2, 5, 10):
        rows = replays(variant, noise, deals)
        assert all(len({row["dealt"].tobytes() for row in deal}) == 1 for deal in rows)
        winners = [(deal, winner) for deal, line in enumerate(rows["winner"].tolist()) for winner in line]
        same_deal, agree = np.array([(a[0] == b[0], a[1] == b[1]) for a, b in combinations(winners, 2)]).T
        within, across = agree[same_deal].mean(), agree[~same_deal].mean()
        assert table.filter(key=f"{noise}%")["estimate"].item() == pytest.approx(
            (within - across) / (1 - across)
        )


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_more_noise_leaves_less_to_the_deal(game):
    table = compare(game, games=100_000, players="greedy", metrics="luck_share", jobs=1).table
    little, some, much = (table.row(table["key"].index_of(key), named=True) for key in ("2%", "5%", "10%"))
    assert 1 > little["high"] > little["low"] > some["high"] > some["low"] > much["high"] > much["low"] > 0
