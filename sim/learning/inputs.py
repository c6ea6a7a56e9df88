"""What a network is shown: a list of the inputs that are not zero, each with its row of the first layer.

A game describes a position as tuples of `category`, `flag`, `count` and `amount`. They take the first layer's
rows in order, so adding, removing or moving one makes every stored network useless.
"""

from typing import Annotated, Any, Final

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from sim.compiled import hot_rule
from sim.compiled.records import Record
from sim.compiled.vectors import Matrix, compiled_as, matrix, pointer_into

ONE: Final = 8  # An input's value is in eighths.
MOST_LISTED: Final = 4096
ROW, VALUE = range(2)

Input = tuple[int, int, int]  # how many rows it takes, which of them it uses, and its value


class Inputs(Record):
    length: int
    listed: Annotated[Matrix, matrix(np.int16, MOST_LISTED, 2)]


@hot_rule
def category(value: int, values: int) -> Input:
    """One of so many values from 0, each with a row of its own. The last also stands for all above it."""
    return values, max(0, min(value, values - 1)), ONE


@hot_rule
def flag(is_so: int) -> Input:
    return 1, 0, ONE * (is_so != 0)


@hot_rule
def amount(value: int, usual: int) -> Input:
    """A number, as a multiple of its usual size, and no more than four times that."""
    return 1, 0, max(-4 * ONE, min(value * ONE // usual, 4 * ONE))


@hot_rule
def count(number: int) -> Input:
    """A number that is never negative, and seldom above four."""
    return 1, 0, number * ONE // 2


def _write(kind: Any, _length: Any, _row: Any, _inputs: Any) -> Any:
    """The loop is written out, and has no branch: an input of zero is overwritten by the next."""

    def emit(context: Any, builder: Any, listed: Any, length: Any, row: Any, inputs: Any) -> Any:
        word = ir.IntType(32)  # a row and a value, stored at once
        for each in cgutils.unpack_tuple(builder, inputs):
            rows, used, value = cgutils.unpack_tuple(builder, each)
            both = builder.or_(builder.add(row, used), builder.shl(value, value.type(16)))
            pointer = pointer_into(context, builder, kind, listed, builder.add(length, length), word)
            builder.store(builder.trunc(both, word), pointer, align=2)
            is_kept = builder.icmp_signed("!=", value, value.type(0))
            length, row = builder.add(length, builder.zext(is_kept, length.type)), builder.add(row, rows)
        return context.make_tuple(builder, result, (length, row))

    result = types.UniTuple(types.int64, 2)
    return result, emit


@compiled_as(_write)
def write(listed: Matrix, length: int, row: int, inputs: tuple[Input, ...]) -> tuple[int, int]:
    for rows, used, value in inputs:
        listed[length] = row + used, value
        length, row = length + (value != 0), row + rows
    return length, row


@hot_rule
def add_inputs(inputs: Inputs, row: int, more: tuple[Input, ...]) -> int:
    """List more inputs, whose rows start at this one. Return the first row after them."""
    inputs.length, row = write(inputs.listed, inputs.length, row, more)
    return row
