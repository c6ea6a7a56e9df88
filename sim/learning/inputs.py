"""What a network is shown: a list of the inputs that are not zero, each with its row of the first layer.

A game describes a position as tuples of `category`, `flag`, `count` and `amount`. They take the
first layer's rows in order, so adding, removing or moving one makes every stored network useless.
"""

from typing import Annotated, Final

import numpy as np

from sim.cards.plays import MAX_SHAPES
from sim.compiled import hot_rule
from sim.compiled.records import Record
from sim.compiled.vectors import Matrix, append_nonzero, matrix

ONE: Final = 8  # An input's value is in eighths.
LARGEST_INPUT: Final = 8 * ONE
INPUTS: Final = 768  # rows
RULE_INPUTS: Final = 64  # numbers that describe the rules: see `Variant.rule_inputs`
MOST_OPTIONS: Final = 2 * MAX_SHAPES  # as many as any game has candidates
MOST_OF_OPTION: Final = 80  # inputs
MOST_LISTED: Final = INPUTS + MOST_OPTIONS * MOST_OF_OPTION
ROW, VALUE = range(2)

# How many rows it takes, which of them it uses, its value, and whether it is listed.
Input = tuple[int, int, int, bool]


class Inputs(Record):
    length: int
    listed: Annotated[Matrix, matrix(np.int16, MOST_LISTED, 2)]


@hot_rule
def category(value: int, values: int) -> Input:
    """One of so many values from 0, each with a row of its own. The last also stands for all above it."""
    return values, max(0, min(int(value), values - 1)), ONE, True


@hot_rule
def flag(is_so: int) -> Input:
    return 1, 0, ONE, is_so != 0


@hot_rule
def amount(value: int, usual: int) -> Input:
    """A number, as a multiple of its usual size, and no more than four times that."""
    factor = (ONE << 32) // usual + (usual & usual - 1 != 0)  # It divides exactly, and is mostly a constant.
    eighths = value * factor + (1 << 16) >> 32
    return 1, 0, max(-4 * ONE, min(eighths, 4 * ONE)), eighths != 0


@hot_rule
def count(number: int) -> Input:
    """A number that is never negative, and seldom above four."""
    return 1, 0, min(number * ONE // 2, LARGEST_INPUT), number != 0


@hot_rule
def add_inputs(inputs: Inputs, row: int, more: tuple[Input, ...]) -> int:
    """List more inputs, whose rows start at this one. Return the first row after them."""
    inputs.length, row = append_nonzero(inputs.listed, inputs.length, row, more)
    return row
