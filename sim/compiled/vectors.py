"""Short vectors that compiled code keeps in the processor's vector registers.

A vector is one row of a record's `matrix` field. It has `+`, `*` and `>>`, by a vector or by a number, and
integers wrap as numpy's do. LLVM picks the instructions. No choice of them changes an integer, but a float's
product and sum may be rounded as one.
"""

import operator
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

Vector = NDArray[Any]
Matrix = NDArray[Any]
_Function = TypeVar("_Function", bound=Callable[..., Any])
_INT16, _INT32 = np.iinfo(np.int16), ir.IntType(32)


def matrix(element: type, rows: int, columns: int) -> np.dtype[Any]:
    """Describe a record's field, as in `Annotated[Matrix, matrix(np.int16, 8, 64)]`."""
    return np.dtype((element, (rows, columns)))


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any, length: int) -> None:
        self.element, self.length = element, length
        super().__init__(f"Vector({element}, {length})")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _VectorType) -> None:
        element = manager.lookup(vector.element).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.length))


def compiled_as(describe: Callable[..., Any]) -> Callable[[_Function], _Function]:
    """Give a function whose first argument is a matrix or a vector its compiled form.

    `describe` takes the types of the arguments, and returns the result's type and a function that takes
    numba's context, LLVM's builder and the arguments, and emits the code.
    """

    def register(function: _Function) -> _Function:
        def typer(*arguments: Any) -> Any:
            plain = [types.unliteral(argument) for argument in arguments]
            described = describe(*plain)
            return described and described[0](*plain)

        def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return describe(*signature.args)[1](context, builder, *arguments)

        type_callable(function)(lambda _context: wraps(describe)(typer))
        for first in (_VectorType,) if hasattr(operator, function.__name__) else (_VectorType, types.Array):
            lower_builtin(function, first, types.VarArg(types.Any))(lower)
        return function

    return register


def _pointer_into(context: Any, builder: Any, kind: Any, value: Any, offset: Any, to: Any) -> Any:
    """Emit a pointer to the element at an offset of a matrix, as a pointer to another type."""
    data = context.make_array(kind)(context, builder, value).data
    return builder.bitcast(builder.gep(data, [offset]), to.as_pointer())


def _row_pointer(context: Any, builder: Any, kind: Any, value: Any, row: Any) -> Any:
    vector = context.get_value_type(_VectorType(kind.dtype, kind.shape[1]))
    offset = builder.mul(builder.sext(row, ir.IntType(64)), ir.IntType(64)(kind.shape[1]))
    return _pointer_into(context, builder, kind, value, offset, vector)


def _lanes(builder: Any, vector: Any, places: Any) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT32, len(places))(list(places)))


def _spread(builder: Any, number: Any, length: int) -> Any:
    one = builder.insert_element(ir.VectorType(number.type, 1)(None), number, _INT32(0))
    return _lanes(builder, one, [0] * length)


def _row_of(kind: Any, _row: Any) -> Any:
    def emit(context: Any, builder: Any, value: Any, row: Any) -> Any:
        return builder.load(_row_pointer(context, builder, kind, value, row), align=1)

    return _VectorType(kind.dtype, kind.shape[1]), emit


@compiled_as(_row_of)
def row_of(rows: Matrix, row: int) -> Vector:
    return np.array(rows[row])


def _set_row(kind: Any, _row: Any, _vector: Any) -> Any:
    def emit(context: Any, builder: Any, value: Any, row: Any, vector: Any) -> Any:
        builder.store(vector, _row_pointer(context, builder, kind, value, row), align=1)
        return context.get_dummy_value()

    return types.none, emit


@compiled_as(_set_row)
def set_row(rows: Matrix, row: int, vector: Vector) -> None:
    rows[row] = vector


def _elementwise(for_integers: str, for_floats: str) -> Callable[[Any, Any], Any]:
    def describe(left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, vector: Any, other: Any) -> Any:
            if right != left:
                other = _spread(builder, context.cast(builder, other, right, left.element), left.length)
            if _is_real(left):
                return getattr(builder, for_floats)(vector, other, flags=["contract"])
            return getattr(builder, for_integers)(vector, other)

        return (left, emit) if isinstance(left, _VectorType) else None

    return describe


def _is_real(vector: _VectorType) -> bool:
    return isinstance(vector.element, types.Float)


compiled_as(_elementwise("add", "fadd"))(operator.add)
compiled_as(_elementwise("mul", "fmul"))(operator.mul)
compiled_as(_elementwise("ashr", ""))(operator.rshift)


def _where_positive(kind: Any, _vector: Any) -> Any:
    def emit(_context: Any, builder: Any, test: Any, vector: Any) -> Any:
        compare, zeros = builder.fcmp_ordered if _is_real(kind) else builder.icmp_signed, test.type(None)
        return builder.select(compare(">", test, zeros), vector, zeros)

    return kind, emit


@compiled_as(_where_positive)
def where_positive(test: Vector, vector: Vector) -> Vector:
    """Return the vector with zeros wherever the test is not above zero."""
    return np.where(test > 0, vector, 0)


def _clipped(kind: Any, most: Any) -> Any:
    def emit(context: Any, builder: Any, vector: Any, number: Any) -> Any:
        low, high = (
            vector.type(None),
            _spread(builder, context.cast(builder, number, most, kind.element), kind.length),
        )
        vector = builder.select(builder.icmp_signed(">", vector, low), vector, low)
        return builder.select(builder.icmp_signed("<", vector, high), vector, high)

    return kind, emit


@compiled_as(_clipped)
def clipped(vector: Vector, most: int) -> Vector:
    """Keep integers between zero and a limit."""
    return np.clip(vector, 0, most)


def _saturating_sum(kind: Any, _other: Any) -> Any:
    def emit(_context: Any, builder: Any, left: Any, right: Any) -> Any:
        wide = ir.VectorType(_INT32, kind.length)
        sums = builder.add(builder.sext(left, wide), builder.sext(right, wide))
        for order, limit in (("<", _INT16.max), (">", _INT16.min)):
            limits = wide([limit] * kind.length)
            sums = builder.select(builder.icmp_signed(order, sums, limits), sums, limits)
        return builder.trunc(sums, left.type)

    return kind, emit


@compiled_as(_saturating_sum)
def saturating_sum(left: Vector, right: Vector) -> Vector:
    """Add integers of 16 bits. A sum that would wrap stays at the limit."""
    return np.clip(left.astype(np.int32) + right, _INT16.min, _INT16.max).astype(np.int16)


def _total(kind: Any) -> Any:
    def emit(_context: Any, builder: Any, vector: Any) -> Any:
        add = builder.fadd if _is_real(kind) else builder.add
        while half := vector.type.count // 2:
            vector = add(_lanes(builder, vector, range(half)), _lanes(builder, vector, range(half, 2 * half)))
        return builder.extract_element(vector, _INT32(0))

    return kind.element, emit


@compiled_as(_total)
def total(vector: Vector) -> Any:
    """Add up a vector whose length is a power of two."""
    return vector.sum(dtype=vector.dtype)


def _widened(kind: Any) -> Any:
    def emit(_context: Any, builder: Any, vector: Any) -> Any:
        return builder.sext(vector, ir.VectorType(_INT32, kind.length))

    return _VectorType(types.int32, kind.length), emit


@compiled_as(_widened)
def widened(vector: Vector) -> Vector:
    return vector.astype(np.int32)


def _pair_products(kind: Any, source: Any, _pair: Any) -> Any:
    def emit(context: Any, builder: Any, vector: Any, value: Any, pair: Any) -> Any:
        pointer = _pointer_into(context, builder, source, value, builder.add(pair, pair), _INT32)
        both = builder.bitcast(_spread(builder, builder.load(pointer, align=1), half), vector.type)
        wide = ir.VectorType(_INT32, kind.length)
        products = builder.mul(builder.sext(vector, wide), builder.sext(both, wide))
        return builder.add(*(_lanes(builder, products, range(first, kind.length, 2)) for first in (0, 1)))

    half = kind.length // 2
    return _VectorType(types.int32, half), emit


@compiled_as(_pair_products)
def pair_products(vector: Vector, source: Matrix, pair: int) -> Vector:
    """Multiply each two neighbours of 16 bits by one pair of the source, read row by row, and add the two.

    The sums have 32 bits. Most processors do this in one instruction.
    """
    return np.asarray(vector.reshape(-1, 2).astype(np.int32) @ source.reshape(-1, 2)[pair].astype(np.int32))


def _append_nonzero(kind: Any, _length: Any, _row: Any, given: Any) -> Any:
    """The loop is written out, and has no branch: an input that is left out is overwritten by the next."""

    def emit(context: Any, builder: Any, listed: Any, length: Any, row: Any, inputs: Any) -> Any:
        for place in range(len(given)):
            rows, used, value, is_kept = (builder.extract_value(inputs, (place, field)) for field in range(4))
            both = builder.or_(builder.add(row, used), builder.shl(value, value.type(16)))  # stored at once
            pointer = _pointer_into(context, builder, kind, listed, builder.add(length, length), _INT32)
            builder.store(builder.trunc(both, _INT32), pointer, align=2)
            length, row = builder.add(length, builder.zext(is_kept, length.type)), builder.add(row, rows)
        return context.make_tuple(builder, result, (length, row))

    result = types.UniTuple(types.int64, 2)
    return result, emit


@compiled_as(_append_nonzero)
def append_nonzero(listed: Matrix, length: int, row: int, inputs: tuple[Any, ...]) -> tuple[int, int]:
    """List the row and value of each input that is not zero: see `sim.learning.inputs`."""
    for rows, used, value, is_kept in inputs:
        listed[length] = row + used, value
        length, row = length + is_kept, row + rows
    return length, row
