"""Cuts a grid of test cases down, unless the tests run with `--thorough`."""

from itertools import product

from tests.support import sized


def covering(*axes):
    """Enough cases to have each value of each axis, or else every combination."""
    few = [tuple(axis[n % len(axis)] for axis in axes) for n in range(max(map(len, axes)))]
    return sized(few, list(product(*axes)))
