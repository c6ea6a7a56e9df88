"""The functions of a word that compile to one instruction each."""

from typing import Any, Final

from llvmlite.ir import IntType
from numba import types
from numba.extending import intrinsic, overload


def bit_count(word: int) -> int:
    return int(word).bit_count()


def lowest_bit(word: int) -> int:
    """Return the position of the lowest set bit of a word that is not zero."""
    return int(word & -word).bit_length() - 1


def highest_bit(word: int) -> int:
    """Return the position of the highest set bit of a word that is not zero."""
    return int(word).bit_length() - 1


def _count_zeros(count: Any, word: Any) -> Any:
    return count(word, IntType(1)(0))


INSTRUCTIONS: Final[dict[Any, Any]] = {
    bit_count: lambda builder, word: builder.ctpop(word),
    lowest_bit: lambda builder, word: _count_zeros(builder.cttz, word),
    highest_bit: lambda builder, word: builder.sub(word.type(63), _count_zeros(builder.ctlz, word)),
}


def as_instruction(function: Any, intrinsic: Any, int64: Any) -> Any:
    """Make the overload that emits the instruction, for the processor or for a GPU."""

    def typer(_context: Any, word: Any) -> Any:
        return int64(int64), lambda _c, builder, _s, words: INSTRUCTIONS[function](builder, words[0])

    native = intrinsic(typer)
    return lambda word: lambda word: native(word)


for _function in INSTRUCTIONS:
    overload(_function, strict=False, target="cpu")(as_instruction(_function, intrinsic, types.int64))
