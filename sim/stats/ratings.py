"""Ratings on Elo's scale, from the wins of pairs of players.

The model is Bradley and Terry's (1952): the odds that one player beats another are the ratio of their
strengths. It is fitted by maximum likelihood. Each player of a pair is first given half a win, so that one
who never wins still has a rating. The errors do not assume that the model fits. They come from how the wins
vary between deals, by the delta method, with a Poisson variance for the half wins.
"""

from collections.abc import Hashable, Sequence
from functools import partial
from math import log, sqrt
from typing import Any, NamedTuple

import numpy as np
import scipy  # It loads its parts when they are first used.
from numpy.typing import NDArray

from sim.stats.intervals import TAIL, Estimate
from sim.stats.moments import Means, Moments

_ELO = 400 / log(10)
_HALF_WIN = 0.5
_MOST_STEPS, _CLOSE_ENOUGH = 200, 1e-10


class Meeting(NamedTuple):
    """The games between two players. Meetings on the same deals share their `moments`."""

    players: tuple[int, int]
    moments: Moments
    rates: Sequence[tuple[Hashable, Hashable]]  # the features whose ratio is each one's win rate in a seat
    games: int

    def wins(self, mean: Means) -> list[complex]:
        return [self.games * mean(won) / mean(played) for won, played in self.rates]


class Ratings(NamedTuple):
    estimates: list[Estimate]  # by player, with a mean of zero
    is_bounded: (
        bool  # False if some players won no game against the rest, which may then be any distance away
    )


def _fit(signs: NDArray[Any], wins: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return the log strengths by Newton's method, and how each moves with each count of wins."""
    strengths = np.zeros(signs.shape[1])
    for _ in range(_MOST_STEPS):
        chances = scipy.special.expit(signs @ strengths)
        information = signs.T * (wins.sum(axis=1) * chances * (1 - chances)) @ signs
        by_meeting = np.linalg.pinv(information, rcond=1e-13, hermitian=True) @ signs.T
        slopes = by_meeting[:, :, None] * np.column_stack([1 - chances, -chances])
        step = np.tensordot(slopes, wins)
        strengths += step / max(1, abs(step).max())
        if abs(step).max() < _CLOSE_ENOUGH:
            break
    return strengths, slopes


def ratings(meetings: Sequence[Meeting], players: int) -> Ratings:
    """Rate players, who must all be linked by meetings. Different `moments` count as independent."""
    pairs = np.array([each.players for each in meetings])
    wins = np.real([each.wins(each.moments.total) for each in meetings])
    strengths, slopes = _fit(np.eye(players)[pairs[:, 0]] - np.eye(players)[pairs[:, 1]], wins + _HALF_WIN)

    def moved_by(moments: Moments, mean: Means) -> Any:
        own = [number for number, each in enumerate(meetings) if each.moments is moments]
        return np.tensordot(slopes[:, own], [meetings[number].wins(mean) for number in own])

    variances = _HALF_WIN * (slopes**2).sum(axis=(1, 2))
    samples = dict.fromkeys(each.moments for each in meetings)
    for moments in samples:
        variances += [moments.error(each) ** 2 for each in moments.linearise(partial(moved_by, moments))]
    errors = float(scipy.special.stdtrit(max(1, min(each.units for each in samples) - 1), 1 - TAIL))
    reaches = (_ELO * errors * sqrt(variance) for variance in variances)
    beat = np.zeros((players, players))
    np.add.at(beat, (pairs, pairs[:, ::-1]), wins)
    return Ratings(
        [
            Estimate(each, each - reach, each + reach)
            for each, reach in zip((_ELO * strengths).round(9), reaches, strict=True)
        ],
        scipy.sparse.csgraph.connected_components(beat, connection="strong")[0] == 1,
    )
