"""Any smooth function of several means, with its standard error.

Each independent unit gives a vector of integers. Their sums and sums of products add up exactly, and
give the covariance of the means. The delta method (Oehlert, 1992) carries that through a function.
So one tally serves ratios, differences paired by deal, and regressions, whose errors come out as
the sandwich estimator clustered by unit.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from itertools import combinations
from math import inf, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.stats.intervals import Sums, tail_weight

Means = Callable[[Any], complex]  # a feature's mean, by its name

_EXACT_IN_FLOATS = 1 << 53
_HALF = 16  # bits
_STEP = 1e-30


def moments_of(features: NDArray[np.int64]) -> NDArray[Any]:
    """Given a line for each feature, return its products with each, its sum, and how often it is not zero."""
    sums = [features.sum(axis=1), np.count_nonzero(features, axis=1)]
    return np.vstack([_products(features, features), *sums])


def _pairs(names: Sequence[Hashable]) -> list[tuple[int, int]]:
    """Return the places of each two features that are the same one in two arms: `(arm, feature)`."""
    places: dict[Hashable, list[int]] = {}
    for place, name in enumerate(names):
        if isinstance(name, tuple):
            places.setdefault(name[1], []).append(place)
    return [pair for same in places.values() for pair in combinations(same, 2)]


def differing_of(names: Sequence[Hashable], features: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return a matrix that counts, for each feature that two arms have, the units in which they differ."""
    counts = np.zeros((len(names), len(names)), np.int64)
    for one, other in _pairs(names):
        counts[one, other] = np.count_nonzero(features[one] != features[other])
    return counts


def _products(a: NDArray[np.int64], b: NDArray[np.int64]) -> NDArray[Any]:
    """Return a @ b.T exactly. Floats are much faster, so numbers too large for them are taken in pieces."""
    largest = [max(int(x.max(initial=0)), -int(x.min(initial=0))) for x in (a, b)]
    if largest[0] * largest[1] * a.shape[1] < _EXACT_IN_FLOATS:
        floats = a.astype(float)
        return np.asarray(floats @ (floats if b is a else b.astype(float)).T).astype(np.int64)
    if largest[0] < largest[1]:
        return _products(b, a).T
    high, low = (_products(piece, b).astype(object) for piece in divmod(a, 1 << _HALF))
    return np.asarray((high << _HALF) + low)


class Linear(NamedTuple):
    """A figure, and how it moves with each mean."""

    value: float
    gradient: NDArray[np.float64]

    def minus(self, other: "Linear") -> "Linear":
        return Linear(self.value - other.value, self.gradient - other.gradient)


class Moments:
    """Reads means, their covariance and functions of them from totals that `moments_of` made."""

    def __init__(
        self,
        names: Sequence[Hashable],
        units: int,
        totals: NDArray[Any],
        differing: NDArray[Any] | None = None,  # what `differing_of` made, if the features are of paired arms
    ) -> None:
        self.units, self._places = units, {name: place for place, name in enumerate(names)}
        self._differing = {} if differing is None else {pair: int(differing[pair]) for pair in _pairs(names)}
        exact = totals.astype(object)
        self._products, self._sums, self._present = exact[:-2], exact[-2], exact[-1]

    def total(self, name: Hashable) -> int:
        return int(self._sums[self._places[name]])

    def sums(self, numerator: Hashable, denominator: Hashable) -> Sums:
        x, y, products = self._places[numerator], self._places[denominator], self._products
        return Sums(
            self._present[y], self._sums[x], self._sums[y], products[x, x], products[x, y], products[y, y]
        )

    def tail_weight(self, name: Hashable) -> float:
        x = self._places[name]
        return tail_weight(self._present[x], self._sums[x], self._products[x, x])

    def _squared_gaps(self, one: int, other: int) -> int:
        return int(self._products[one, one] + self._products[other, other] - 2 * self._products[one, other])

    def are_equal(self, one: Hashable, other: Hashable) -> bool:
        """Say whether two features had the same value in every unit."""
        known = one in self._places and other in self._places
        return known and not self._squared_gaps(self._places[one], self._places[other])

    def units_behind(self, figure: Linear) -> int:
        """Return how many units a figure's error rests on.

        For a difference between paired arms, those are the units in which its weightiest feature differs.
        """
        slopes = figure.gradient
        parts = {
            pair: sqrt(-slopes[pair[0]] * slopes[pair[1]] * self._squared_gaps(*pair)) / self.units
            for pair in combinations(slopes.nonzero()[0].tolist(), 2)
            if self._differing.get(pair) and slopes[pair[0]] * slopes[pair[1]] < 0
        }
        # Parts cannot add up to much less than the error, unless that comes from features with no pair.
        is_paired = parts and 0 < self.error(figure) <= 2 * sum(parts.values())
        return self._differing[max(parts, key=parts.__getitem__)] if is_paired else self.units

    @cached_property
    def _covariance(self) -> NDArray[np.float64]:
        """The covariance matrix of the means."""
        n = self.units
        scatter = n * self._products - np.outer(self._sums, self._sums)
        return np.asarray(scatter.astype(float) / (float(n) * n * (n - 1)))

    def linearise(self, function: Callable[[Means], Sequence[complex]]) -> list[Linear]:
        """Evaluate a function at the means. Slopes come from a complex step (Squire and Trapp, 1998)."""
        means, read = [complex(total / self.units) for total in self._sums], set()

        def mean(name: Hashable) -> complex:
            read.add(self._places[name])
            return means[self._places[name]]

        values = np.real(function(mean))
        gradients = np.zeros((len(values), len(means)))
        for place in sorted(read):
            means[place] += _STEP * 1j
            gradients[:, place] = np.imag(function(mean)) / _STEP
            means[place] = complex(means[place].real)
        return [Linear(float(value), gradient) for value, gradient in zip(values, gradients, strict=True)]

    def error(self, figure: Linear) -> float:
        """Return the figure's standard error. It is zero if the figure did not vary, up to rounding."""
        if self.units < 2:
            return inf
        slopes, sizes = figure.gradient, np.abs(figure.gradient)
        variance = slopes @ self._covariance @ slopes
        return sqrt(variance) if variance > 1e-12 * (sizes @ np.abs(self._covariance) @ sizes) else 0.0
