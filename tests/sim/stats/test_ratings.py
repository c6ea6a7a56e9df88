"""Ratings, on made-up games whose true odds are known."""

from itertools import combinations
from math import log10

import numpy as np
import pytest

from sim.stats.moments import Moments, moments_of
from sim.stats.ratings import Meeting, ratings


def rated(wins, pairs):
    """`wins` has a line for each pair, with the first player's wins in the two seatings of each deal."""
    deals = wins.shape[1]
    lines = np.vstack([wins, 2 - wins, np.full((1, deals), 2)])
    moments, last = Moments(range(len(lines)), deals, moments_of(lines)), len(lines) - 1
    meetings = [
        Meeting(pair, moments, [(n, last), (len(pairs) + n, last)], 2 * deals) for n, pair in enumerate(pairs)
    ]
    return ratings(meetings, np.max(pairs) + 1)


def test_a_chain_of_players_gets_elos_gaps():
    found = rated(np.array([[2, 1] * 50, [1, 1] * 50]), [(0, 1), (1, 2)])
    gap = 400 * log10(150.5 / 50.5)
    assert [each.value for each in found.estimates] == pytest.approx([2 * gap / 3, -gap / 3, -gap / 3])
    assert found.is_bounded


def test_a_player_who_never_wins_has_a_wide_interval_and_is_noted():
    found = rated(np.array([[2, 0] * 5000, [2, 2] * 5000, [2, 2] * 5000]), [(0, 1), (0, 2), (1, 2)])
    value, low, high = found.estimates[2]
    assert (found.is_bounded, value < -1000, high - low > 400) == (False, True, True)


def test_intervals_cover_when_every_pair_has_the_same_luck():
    """One random number settles a deal for all pairs, so errors that took them as independent would miss."""
    truth, pairs, rng = (
        np.array([150, 50, -50, -150]),
        list(combinations(range(4), 2)),
        np.random.default_rng(1),
    )
    chances = np.array([[1 / (1 + 10 ** ((truth[b] - truth[a]) / 400))] for a, b in pairs])
    runs = np.array([rated(2 * (rng.random(200) < chances), pairs).estimates for _ in range(300)])
    covered = ((runs[:, :, 1] < truth) & (truth < runs[:, :, 2])).mean(axis=0)
    assert covered == pytest.approx([0.95] * 4, abs=0.04)
