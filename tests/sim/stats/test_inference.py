"""Moments, tests and Holm's correction, against scipy and plain arithmetic."""

from itertools import permutations
from math import inf

import numpy as np
import pytest
from scipy import stats

from sim.stats.inference import holm, judge
from sim.stats.moments import Moments, differing_of, moments_of
from tests.support import tallied_moments


def means(moments, *names):
    return moments.linearise(lambda mean: [mean(name) for name in names])


@pytest.mark.parametrize("bits", [3, 25, 40])
def test_moments_are_exact_however_large_the_numbers(bits):
    features = np.random.default_rng(bits).integers(-(2**bits), 2**bits, (3, 200))
    lines = features.tolist()
    products = [[sum(x * y for x, y in zip(a, b, strict=True)) for b in lines] for a in lines]
    counts = [sum(map(bool, line)) for line in lines]
    assert moments_of(features).tolist() == [*products, [*map(sum, lines)], counts]


@pytest.mark.parametrize(("n", "shift"), [(3, 0), (12, 1), (400, 0), (400, -1)])
def test_a_difference_of_means_is_students_paired_test(n, shift):
    rng = np.random.default_rng(n)
    x = rng.integers(0, 100, n)
    y = x + shift + rng.integers(-5, 6, n)
    moments = tallied_moments({"x": x, "y": y})
    for ours, theirs, value in (
        (judge(moments, means(moments, "x"), means(moments, "y")), stats.ttest_rel(x, y), np.mean(x - y)),
        (judge(moments, means(moments, "x")), stats.ttest_1samp(x, 0), x.mean()),
    ):
        assert ours.p == pytest.approx(theirs.pvalue, rel=1e-6, abs=0)
        assert ours.estimate == pytest.approx((value, *theirs.confidence_interval()))


def test_the_error_of_a_difference_of_ratios_is_the_jackknifes():
    rng, n = np.random.default_rng(1), 2000
    tries = rng.integers(1, 30, n)
    more_tries = tries + rng.integers(0, 5, n)
    hits = rng.binomial(tries, 0.3)
    data = {"a": hits, "b": tries, "c": hits + rng.binomial(more_tries - tries, 0.5), "d": more_tries}

    def gap(mean):
        return [mean("a") / mean("b") - mean("c") / mean("d")]

    moments = tallied_moments(data)
    (without_each,) = gap(lambda name: data[name].sum() - data[name])
    error = moments.error(*moments.linearise(gap))
    assert error == pytest.approx(np.sqrt((n - 1) * without_each.var()), rel=0.002)


@pytest.mark.slow
@pytest.mark.parametrize("chances", [(0.25, 0.25, 0.25, 0.25), (0.3, 0.3, 0.2, 0.2), (0.4, 0.25, 0.2, 0.15)])
def test_the_interval_of_the_largest_gap_allows_for_having_chosen_it(chances):
    rng, truth, runs, missed = np.random.default_rng(2), max(chances) - min(chances), 400, 0
    for _ in range(runs):
        moments = tallied_moments(dict(enumerate(rng.multinomial(1, chances, 300).T)))
        gaps = [best.minus(worst) for best, worst in permutations(means(moments, *range(4)), 2)]
        _, low, high = judge(moments, gaps).estimate
        missed += not low <= truth <= high
    assert stats.binomtest(missed, runs, 0.05, alternative="greater").pvalue > 0.01


def test_one_unit_shows_nothing_and_identical_units_leave_some_doubt():
    one = tallied_moments({"x": [7]})
    assert judge(one, means(one, "x")) == ((7, -inf, inf), 1)
    same = tallied_moments({"x": range(100), "y": range(100)})
    estimate, p = judge(same, means(same, "x"), means(same, "y"))
    reach = stats.binomtest(0, 100).proportion_ci().high
    assert (*estimate, p) == pytest.approx((0, -reach, reach, 1))


@pytest.mark.parametrize(
    ("chances", "adjusted"),
    [
        ([0.01, 0.04, 0.03, 0.005], [0.03, 0.06, 0.06, 0.02]),
        ([0.02, 0.02, 0.02], [0.06, 0.06, 0.06]),
        ([0.9, 0.6, 0.001], [1, 1, 0.003]),
        ([0.04], [0.04]),
        ([], []),
    ],
)
def test_holm_by_hand(chances, adjusted):
    assert holm(chances) == pytest.approx(adjusted)


def paired(ours, theirs):
    names, lines = [("ours", "x"), ("theirs", "x")], np.array([ours, theirs], np.int64)
    moments = Moments(names, lines.shape[1], moments_of(lines), differing_of(names, lines))
    return judge(moments, *([mean] for mean in means(moments, *names)))


@pytest.mark.parametrize(("up", "down"), [(1, 0), (4, 0), (0, 4), (6, 0), (9, 1), (2, 8), (5, 5), (60, 40)])
@pytest.mark.parametrize("size", [1, 7])
def test_a_few_differing_deals_get_the_exact_sign_test(up, down, size):
    theirs = np.random.default_rng(1).integers(0, 50, 1000)
    (_, low, high), p = paired(theirs + size * np.repeat([1, -1, 0], [up, down, 1000 - up - down]), theirs)
    assert p == pytest.approx(stats.binomtest(up, up + down).pvalue)
    assert (low <= 0 <= high) == (p > 0.05)


def test_many_differing_deals_get_students_test():
    rng = np.random.default_rng(1)
    theirs = rng.integers(0, 50, 1000)
    ours = theirs + rng.binomial(1, 0.15, 1000) * rng.choice([-5, 1, 6], 1000)
    expected, (found, p) = stats.ttest_rel(ours, theirs), paired(ours, theirs)
    assert (found.low, found.high, p) == pytest.approx((*expected.confidence_interval(), expected.pvalue))


@pytest.mark.parametrize("differing", [3, 5, 10, 30])
@pytest.mark.parametrize(
    "sizes", [[1], [1, 1, 1, -1], [1, -1], range(1, 20), range(-20, 31)], ids=lambda sizes: str(sizes)
)
def test_a_paired_interval_covers_when_few_deals_differ(differing, sizes):
    rng, n, runs, missed = np.random.default_rng(differing), 300, 400, 0
    truth, theirs = differing / n * np.mean(sizes), rng.integers(0, 50, n)
    for _ in range(runs):
        gaps = (rng.random(n) < differing / n) * rng.choice(sizes, n)
        if gaps.any():  # Otherwise the games are the same, and there is no verdict.
            _, low, high = paired(theirs + gaps, theirs).estimate
            missed += not low <= truth <= high
    assert stats.binomtest(missed, runs, 0.05, alternative="greater").pvalue > 0.01


def test_a_ratio_rests_on_the_deals_in_which_its_weightiest_part_differs():
    """Four more wins, and a denominator that differs a little in many deals."""
    won, tries = np.arange(2000) % 50 == 0, np.full(2000, 1000)
    lines = np.array([won | (np.arange(2000) < 5), tries + np.arange(2000) % 2, won, tries], np.int64)
    names = [(arm, name) for arm in "ab" for name in "xy"]
    moments = Moments(names, 2000, moments_of(lines), differing_of(names, lines))
    ours, theirs = moments.linearise(lambda mean: [mean((arm, "x")) / mean((arm, "y")) for arm in "ab"])
    assert (moments.units_behind(ours.minus(theirs)), moments.units_behind(ours)) == (4, 2000)
