"""The networks, in floats for training and in integers for play.

The policy and the critic have two hidden layers. The screen, which only has to be quick, has one narrow one.
The first layer adds up one row for each input that is not zero, so the part that describes the position is
added once for all the candidate moves. The rules never change in a run, so their rows join its bias.
"""

from collections.abc import Sequence
from typing import Annotated, Any, Final

import numpy as np
from numpy.typing import NDArray

from sim.compiled import hot_rule
from sim.compiled.records import Record
from sim.compiled.vectors import (
    Matrix,
    Vector,
    clipped,
    matrix,
    pair_products,
    row_of,
    saturating_sum,
    set_row,
    total,
    widened,
)
from sim.learning.inputs import INPUTS, ONE, ROW, RULE_INPUTS, VALUE

FIRST, SECOND, OUTPUTS = 64, 32, 8
SCREENED: Final = 32  # the screen's hidden units
LOGIT: Final = 1 << 16  # an output of 1, in integers
# With no weight and no hidden unit beyond these, an input's product fits 16 bits and later sums fit 32.
LARGEST_WEIGHT: Final = 3.9
_MOST_FIRST, _MOST_SECOND = (1 << 13) - 1, (1 << 16) - 1  # 32 and 256. Training keeps units below them.
# Bits after the binary point.
FIRST_BITS, _SECOND_BITS, _HIDDEN_BITS, _LAST_BITS = 7, 10, 8, 8
_INPUT_BITS: Final = ONE.bit_length() - 1


class Parameters(Record):
    first: Annotated[Matrix, matrix(np.float32, INPUTS, FIRST)]
    rules: Annotated[Matrix, matrix(np.float32, RULE_INPUTS, FIRST)]
    first_bias: Annotated[Matrix, matrix(np.float32, 1, FIRST)]
    second: Annotated[Matrix, matrix(np.float32, FIRST, SECOND)]
    second_bias: Annotated[Matrix, matrix(np.float32, 1, SECOND)]
    last: Annotated[Matrix, matrix(np.float32, OUTPUTS, SECOND)]


class Network(Record):
    """`Parameters` as integers, under one set of rules."""

    first: Annotated[Matrix, matrix(np.int16, INPUTS, FIRST)]
    first_bias: Annotated[Matrix, matrix(np.int16, 1, FIRST)]
    second: Annotated[Matrix, matrix(np.int16, FIRST // 2, 2 * SECOND)]  # each two rows interleaved
    second_bias: Annotated[Matrix, matrix(np.int32, 1, SECOND)]
    last: Annotated[Matrix, matrix(np.int32, OUTPUTS, SECOND)]


class ScreenParameters(Record):
    first: Annotated[Matrix, matrix(np.float32, INPUTS, SCREENED)]
    rules: Annotated[Matrix, matrix(np.float32, RULE_INPUTS, SCREENED)]
    first_bias: Annotated[Matrix, matrix(np.float32, 1, SCREENED)]
    last: Annotated[Matrix, matrix(np.float32, 1, SCREENED)]


class Screen(Record):
    """`ScreenParameters` as integers, under one set of rules."""

    first: Annotated[Matrix, matrix(np.int16, INPUTS, SCREENED)]
    first_bias: Annotated[Matrix, matrix(np.int16, 1, SCREENED)]
    last: Annotated[Matrix, matrix(np.int32, 1, SCREENED)]


def in_eighths(rule_inputs: Sequence[float]) -> NDArray[np.int32]:
    """Round the description of some rules as other inputs are, and give every row a value."""
    values = np.pad(np.array(rule_inputs, float), (0, RULE_INPUTS - len(rule_inputs)))
    return _rounded(values.clip(-4, 4), _INPUT_BITS)


def _rounded(values: NDArray[Any], bits: int) -> NDArray[np.int32]:
    return np.asarray(np.rint(values * (1 << bits)), np.int32)


def quantize(parameters: Any, network: Any) -> None:
    """Round a network's parameters to integers. It then needs `show_rules`."""
    network["first"] = _rounded(parameters["first"], FIRST_BITS)
    network["last"] = _rounded(parameters["last"], _LAST_BITS)
    if "second" in parameters.dtype.names:
        second = parameters["second"].reshape(FIRST // 2, 2, SECOND).transpose(0, 2, 1)
        network["second"] = _rounded(second.reshape(FIRST // 2, -1), _SECOND_BITS)
        network["second_bias"] = _rounded(parameters["second_bias"], _SECOND_BITS + _HIDDEN_BITS)


def show_rules(parameters: Any, network: Any, rule_inputs: Sequence[float]) -> None:
    of_rules = in_eighths(rule_inputs) @ _rounded(parameters["rules"], 2 * FIRST_BITS) >> FIRST_BITS
    bias = _rounded(parameters["first_bias"], FIRST_BITS + _INPUT_BITS) + of_rules
    network["first_bias"] = bias.clip(-(1 << 15), (1 << 15) - 1)


@hot_rule
def add_rows(sums: Vector, first: Matrix, listed: Matrix, start: int, end: int) -> Vector:
    """Add the first layer's rows for a span of the inputs."""
    for place in range(start, end):
        sums = saturating_sum(sums, row_of(first, listed[place, ROW]) * listed[place, VALUE])
    return sums


@hot_rule
def _first_units(sums: Vector) -> Vector:
    return clipped(sums >> FIRST_BITS + _INPUT_BITS - _HIDDEN_BITS, _MOST_FIRST)


@hot_rule
def output(network: Network, sums: Vector, number: int, hidden: Matrix) -> int:
    """Return one output, in units of `LOGIT`, given the sums of the first layer and room for its units."""
    set_row(hidden, 0, _first_units(sums))
    even = row_of(network.second_bias, 0)
    odd = even * 0  # Two sums need not wait for each other.
    for pair in range(0, FIRST // 2, 2):
        even = even + pair_products(row_of(network.second, pair), hidden, pair)
        odd = odd + pair_products(row_of(network.second, pair + 1), hidden, pair + 1)
    second = clipped(even + odd >> _SECOND_BITS, _MOST_SECOND)
    return int(total(second * row_of(network.last, number)))


@hot_rule
def screen_output(screen: Screen, sums: Vector) -> int:
    return int(total(widened(_first_units(sums)) * row_of(screen.last, 0)))
