"""A network with two hidden layers, in floats for training and in integers for play.

The first layer adds up one row for each input that is not zero, so the part that describes the position is
added once for all the candidate moves.
"""

from typing import Annotated, Any, Final

import numpy as np

from sim.compiled import hot_rule
from sim.compiled.records import Record
from sim.compiled.vectors import (
    Matrix,
    Vector,
    as_16_bits,
    clipped,
    matrix,
    pair_products,
    row_of,
    set_row,
    total,
)
from sim.learning.inputs import INPUTS, ONE, ROW

FIRST, SECOND, OUTPUTS = 64, 32, 8
LOGIT: Final = 1 << 16  # an output of 1, in integers
# With no weight and no hidden unit beyond these, every sum fits 32 bits.
LARGEST_WEIGHT: Final = 3.9
_MOST_FIRST, _MOST_SECOND = (1 << 14) - 1, (1 << 16) - 1  # 64 and 256, far beyond what training gives
# Bits after the binary point.
_FIRST_BITS, _SECOND_BITS, _HIDDEN_BITS, _LAST_BITS = 8, 9, 8, 8
_INPUT_BITS: Final = ONE.bit_length() - 1


class Parameters(Record):
    first: Annotated[Matrix, matrix(np.float32, INPUTS, FIRST)]
    first_bias: Annotated[Matrix, matrix(np.float32, 1, FIRST)]
    second: Annotated[Matrix, matrix(np.float32, FIRST, SECOND)]
    second_bias: Annotated[Matrix, matrix(np.float32, 1, SECOND)]
    last: Annotated[Matrix, matrix(np.float32, OUTPUTS, SECOND)]


class Network(Record):
    """`Parameters` as integers, with only the first output."""

    first: Annotated[Matrix, matrix(np.int16, INPUTS, 2 * FIRST)]  # a zero before each weight
    first_bias: Annotated[Matrix, matrix(np.int32, 1, FIRST)]
    second: Annotated[Matrix, matrix(np.int16, FIRST // 2, 2 * SECOND)]  # each two rows interleaved
    second_bias: Annotated[Matrix, matrix(np.int32, 1, SECOND)]
    last: Annotated[Matrix, matrix(np.int32, 1, SECOND)]
    hidden: Annotated[Matrix, matrix(np.int16, 1, FIRST)]  # working memory


def quantize(parameters: Any, network: Any) -> None:
    """Round a network's parameters to integers."""
    second = parameters["second"].reshape(FIRST // 2, 2, SECOND).transpose(0, 2, 1).reshape(FIRST // 2, -1)
    for name, values, bits in (
        ("first", np.kron(parameters["first"], [0, 1]), _FIRST_BITS),
        ("first_bias", parameters["first_bias"], _FIRST_BITS + _INPUT_BITS),
        ("second", second, _SECOND_BITS),
        ("second_bias", parameters["second_bias"], _SECOND_BITS + _HIDDEN_BITS),
        ("last", parameters["last"][:1], _LAST_BITS),
    ):
        network[name] = np.rint(values * (1 << bits))


@hot_rule
def add_rows(sums: Vector, first: Matrix, listed: Matrix, start: int, end: int) -> Vector:
    """Add the first layer's rows for a span of the inputs. An input's row meets the zeros."""
    for place in range(start, end):
        sums = sums + pair_products(row_of(first, listed[place, ROW]), listed, place)
    return sums


@hot_rule
def output(network: Network, sums: Vector) -> int:
    """Return the output, in units of `LOGIT`, given the sums of the first layer."""
    hidden = clipped(sums >> _FIRST_BITS + _INPUT_BITS - _HIDDEN_BITS, _MOST_FIRST)
    set_row(network.hidden, 0, as_16_bits(hidden))
    even = row_of(network.second_bias, 0)
    odd = even * 0  # Two sums need not wait for each other.
    for pair in range(0, FIRST // 2, 2):
        even = even + pair_products(row_of(network.second, pair), network.hidden, pair)
        odd = odd + pair_products(row_of(network.second, pair + 1), network.hidden, pair + 1)
    return int(total(clipped(even + odd >> _SECOND_BITS, _MOST_SECOND) * row_of(network.last, 0)))
