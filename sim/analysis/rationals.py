"""Exact arithmetic on columns of fractions, some of whose values may be unknown.

An unknown value has the denominator 0, which sums and products pass on. False and true are 0 and 1.
Numbers are 64-bit integers until a result might not fit, and Python's own integers from then on.
"""

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Comparison = Callable[[Any, Any], Any]

_ONE = np.ones(1, np.int64)
_LIMIT = 2**63
_LARGEST_FLOAT = 10**300


class Rationals(NamedTuple):
    """Fractions that need not be in lowest terms. An array of one element stands for every line."""

    numerator: Array
    denominator: Array = _ONE  # never negative. With this default, work on it is skipped.

    @property
    def is_known(self) -> Array:
        return np.asarray(self.denominator != 0)

    @property
    def is_true(self) -> Array:
        """A number is true unless it is zero or unknown."""
        return self.if_known(self.numerator != 0)

    def if_known(self, flags: Array) -> Array:
        return flags if self.denominator is _ONE else np.asarray(flags & self.is_known)

    def whole_numbers(self) -> Array:
        """Round down, and count what is unknown as zero."""
        return self.numerator if self.denominator is _ONE else floor(self).numerator * self.is_known

    def floats(self) -> Array:
        """Return the nearest floats, with NaN for what is unknown."""
        below = np.where(self.is_known, self.denominator, 1).astype(object)
        above = np.clip(self.numerator.astype(object), -_LARGEST_FLOAT * below, _LARGEST_FLOAT * below)
        return np.where(self.is_known, (above / below).astype(float), np.nan)


UNKNOWN = Rationals(0 * _ONE, 0 * _ONE)


def constant(value: Fraction) -> Rationals:
    above, below = (np.array([n], np.int64 if abs(n) < _LIMIT else object) for n in value.as_integer_ratio())
    return Rationals(above, _ONE if value.denominator == 1 else below)


def of_floats(values: Array) -> Rationals:
    return Rationals(*np.array([value.as_integer_ratio() for value in values.tolist()], object).T)


def truth(flags: Array) -> Rationals:
    return Rationals(flags.astype(np.int64))


def _exactly(operation: Callable[[Any, Any], Array], a: Array, b: Array) -> Array:
    """Add or multiply whole numbers without overflow."""
    largest = (int(np.abs(each).max(initial=0)) for each in (a, b))
    fits = a.dtype == b.dtype == np.int64 and operation(*largest) < _LIMIT
    return operation(a if fits else a.astype(object), b)


def _times(a: Array, b: Array) -> Array:
    return a if b is _ONE else _exactly(operator.mul, a, b)


def _crossed(a: Rationals, b: Rationals) -> tuple[Array, Array]:
    """Return the two numerators over the product of the denominators."""
    return _times(a.numerator, b.denominator), _times(b.numerator, a.denominator)


def add(a: Rationals, b: Rationals) -> Rationals:
    return Rationals(_exactly(operator.add, *_crossed(a, b)), _times(a.denominator, b.denominator))


def negate(a: Rationals) -> Rationals:
    return Rationals(-a.numerator, a.denominator)


def subtract(a: Rationals, b: Rationals) -> Rationals:
    return add(a, negate(b))


def multiply(a: Rationals, b: Rationals) -> Rationals:
    return Rationals(_times(a.numerator, b.numerator), _times(a.denominator, b.denominator))


def divide(a: Rationals, b: Rationals) -> Rationals:
    return multiply(a, Rationals(np.sign(b.numerator) * b.denominator, abs(b.numerator) * b.is_known))


def remainder(a: Rationals, b: Rationals) -> Rationals:
    """It has the divisor's sign, so an odd number leaves 1 when divided by 2, even if it is negative."""
    above, below = _crossed(a, b)
    is_zero = below == 0
    return Rationals(above % (below + is_zero), _times(a.denominator, b.denominator) * ~is_zero)


def absolute(a: Rationals) -> Rationals:
    return Rationals(abs(a.numerator), a.denominator)


def sign(a: Rationals) -> Rationals:
    return Rationals(np.sign(a.numerator), np.sign(a.denominator))


def floor(a: Rationals) -> Rationals:
    return Rationals(a.numerator // np.maximum(a.denominator, 1), np.sign(a.denominator))


def ceiling(a: Rationals) -> Rationals:
    return negate(floor(negate(a)))


def truncate(a: Rationals) -> Rationals:
    return multiply(sign(a), floor(absolute(a)))


def rounded(a: Rationals, step: Rationals) -> Rationals:
    """Return the nearest multiple of the step. A half goes away from zero."""
    steps = floor(add(divide(absolute(a), step), constant(Fraction(1, 2))))
    return multiply(sign(a), multiply(steps, step))


def compare(comparison: Comparison, a: Rationals, b: Rationals) -> Array:
    """A comparison with an unknown value is false."""
    return a.if_known(b.if_known(comparison(*_crossed(a, b))))


def where(flags: Array, a: Rationals, b: Rationals) -> Rationals:
    return Rationals(np.where(flags, a.numerator, b.numerator), np.where(flags, a.denominator, b.denominator))


def first_known(*values: Rationals) -> Rationals:
    return reduce(lambda a, b: where(a.is_known, a, b), values)


def extreme(beats: Comparison, *values: Rationals) -> Rationals:
    """Return the value that beats the others, leaving out those that are unknown."""
    return reduce(lambda a, b: where(compare(beats, b, a) | ~a.is_known, b, a), values)
