"""Intervals cover what they should."""

from dataclasses import replace
from math import comb, inf

import numpy as np
import pytest
from scipy import stats

from sim.players.spec import read_players
from sim.stats.intervals import Sums, estimate, tail_weight
from sim.stats.tally import Tally
from sim.stats.totals import CELLS
from variants import load


def interval(x, y, scale):
    x, y = np.broadcast_arrays(x, y)
    return estimate(Sums(*(int(np.sum(v)) for v in (y != 0, x, y, x * x, x * y, y * y))), scale)


def ratio_with_a_shared_chance(rng, n):
    turns = rng.poisson(3, n)
    return rng.binomial(turns, rng.beta(2, 6, n)), turns


@pytest.mark.slow
@pytest.mark.parametrize(
    ("draw", "scale", "truth"),
    [
        pytest.param(lambda rng, n: (rng.binomial(1, 0.3, n), 1), "share", 0.3, id="share"),
        pytest.param(lambda rng, n: (4 * rng.binomial(1, 0.3, n), 4), "share", 0.3, id="hands alike"),
        pytest.param(lambda rng, n: (rng.binomial(1, 0.6, n), 4), "share", 0.15, id="hands exclusive"),
        pytest.param(ratio_with_a_shared_chance, "share", 0.25, id="ratio"),
        pytest.param(lambda rng, n: (rng.geometric(0.1, n), 1), "count", 10, id="mean"),
        pytest.param(lambda rng, n: (rng.poisson(0.2, n), 1), "count", 0.2, id="small mean"),
        pytest.param(lambda rng, n: (rng.integers(-9, 6, n), 1), "signed", -2, id="signed"),
    ],
)
def test_coverage_is_about_95_percent(draw, scale, truth):
    rng = np.random.default_rng(1)
    found = [interval(*draw(rng, 600), scale) for _ in range(2000)]
    assert 0.935 < np.mean([low <= truth <= high for _, low, high in found]) < 0.97


@pytest.mark.parametrize("scale", ["share", "count"])
@pytest.mark.parametrize("expected", [0.2, 1, 3, 10])
def test_rare_events_are_not_undercovered(scale, expected):
    rng, truth = np.random.default_rng(2), expected / 500
    found = [interval(rng.binomial(1, truth, 500), 1, scale) for _ in range(1000)]
    assert np.mean([low <= truth <= high for _, low, high in found]) > 0.94


@pytest.mark.slow
def test_real_deals_cover_exact_odds():
    """The four hands of a deal are far from independent in these."""
    simulation, runs = load("guandan").odds.simulations[0], 600
    at_least_four = sum(comb(8, k) * comb(100, 27 - k) for k in range(4, 9)) / comb(108, 27)
    truths = {
        ("natural_bombs", None): 13 * at_least_four,
        ("wilds", "0"): comb(106, 27) / comb(108, 27),
        ("both_big_jokers_one_team", None): 54 * 53 / (108 * 107),
    }
    metrics, covered = (
        [m for m in simulation.metrics if m.name in dict(list(truths))],
        dict.fromkeys(truths, 0),
    )
    for seed in range(runs):
        tally = Tally(simulation.metrics, simulation.tally(seed, range(1000)))
        for metric in metrics:
            for key, (_, low, high), _ in tally.figures(metric):
                if (metric.name, key) in truths:
                    covered[metric.name, key] += low <= truths[metric.name, key] <= high
    assert all(0.925 < hits / runs < 0.98 for hits in covered.values()), covered


@pytest.mark.parametrize(("hits", "n"), [(0, 1), (1, 1), (1, 2), (0, 1000), (3, 1000), (500, 1000), (40, 40)])
def test_a_plain_share_has_scipys_exact_interval(hits, n):
    expected = stats.binomtest(hits, n).proportion_ci()
    assert interval(np.arange(n) < hits, 1, "share") == pytest.approx((hits / n, *expected))


def test_a_signed_mean_has_scipys_t_interval():
    x = np.array([-7, 2, 3, 12, -1, 0])
    expected = stats.ttest_1samp(x, 0).confidence_interval()
    assert interval(x, 1, "signed") == pytest.approx((1.5, *expected))


@pytest.mark.parametrize("scale", ["share", "count"])
def test_an_event_never_seen_is_bounded_by_deals_not_hands(scale):
    assert interval(np.zeros(1000, int), 4, scale) == pytest.approx((0, 0, 1 - 0.025 ** (1 / 1000)))


def test_one_unit_does_not_bound_a_mean():
    assert interval(np.array([5]), 1, "count") == (5, 0, inf)
    assert interval(np.array([5]), 1, "signed") == (5, -inf, inf)


@pytest.fixture(scope="module")
def heavy_samples():
    """Runs of 100 games, and all of them as one, of rules whose payments double many times."""
    variant = load("gandengyan-classic decks=2 hand_size=8 seats=6 held_doubles=true")
    whole = variant.play_simulation(read_players("greedy"), False)
    metrics = [replace(m, histogram=None) for m in whole.metrics if m.name in ("payment", "seat_payment")]
    simulation = replace(whole, metrics=metrics)
    runs = [simulation.tally(1, range(start, start + 100))[CELLS] for start in range(0, 100_000, 100)]
    return metrics, [Tally(metrics, {CELLS: totals}) for totals in (sum(runs), *runs)]


@pytest.mark.parametrize("number", [0, 1], ids=["points won", "what a loser pays"])
def test_heavy_payments_are_covered_in_a_hundred_games(heavy_samples, number):
    """Without allowing for the tail, these cover 88% and 92%."""
    metrics, (whole, *runs) = heavy_samples
    truth, *found = (next(tally.figures(metrics[number])).estimate for tally in (whole, *runs))
    covered = sum(low <= truth.value <= high for _, low, high in found)
    assert 0.935 < covered / len(found) < 0.97


def test_a_heavy_tail_hardly_widens_a_large_sample():
    x = np.random.default_rng(1).lognormal(3, 1, 20_000).astype(int)
    sums = Sums(*(int(v) for v in (len(x), x.sum(), len(x), x @ x, x.sum(), len(x))))
    plain, heavy = (estimate(sums, "count", t) for t in (0, tail_weight(len(x), sums.x, sums.xx)))
    assert 1 < (heavy.high - heavy.low) / (plain.high - plain.low) < 1.001
