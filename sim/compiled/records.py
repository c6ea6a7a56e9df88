"""Numpy records, declared as annotated classes so that type checkers know their fields."""

from functools import cache
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
_CACHE_LINE = 64  # bytes


class Record:
    """A field is an `int`, annotated or not, another record, or `Annotated[list[either], length]`.
    It may also be a `matrix` (see `vectors.py`).

    The class only describes the layout. Make a value with `blank`.
    """


_R = TypeVar("_R", bound=Record)


@cache
def dtype_of(layout: Any) -> np.dtype[Any]:
    if layout is int:
        return np.dtype(np.int64)
    if get_origin(layout) is Annotated:
        items, length = get_args(layout)
        if isinstance(length, np.dtype):
            return length
        return dtype_of(int) if items is int else np.dtype((dtype_of(get_args(items)[0]), (length,)))
    fields = get_type_hints(layout, include_extras=True)
    if hidden := [name for name in fields if hasattr(np.record, name)]:
        raise TypeError(f"numpy's own attributes would hide these fields of {layout.__name__}: {hidden}")
    return np.dtype([(name, dtype_of(field)) for name, field in fields.items()], align=True)


def width_of(layout: Any) -> int:
    """How many integers a record holds."""
    return dtype_of(layout).itemsize // dtype_of(int).itemsize


def offset_of(layout: Any, field: str) -> int:
    """How many bytes of a record come before a field."""
    return int(cast(Any, dtype_of(layout).fields)[field][1])


def as_records(integers: Integers, layout: Any) -> Any:
    """The same memory as an array of records whose fields are attributes, as in compiled code."""
    return np.recarray(integers.size // width_of(layout), dtype_of(layout), buf=cast(Any, integers))


def blank_array(layout: type[Record], length: int) -> Any:
    return as_records(np.zeros(length * width_of(layout), np.int64), layout)


def blank(layout: type[_R]) -> _R:
    """A new record, all zero."""
    return cast(_R, blank_array(layout, 1)[0])


def column_numbers(layout: type[_R]) -> _R:
    """A record in which each field holds its own position: `columns(Row).turns` names a column."""
    return cast(_R, as_records(np.arange(width_of(layout), dtype=np.int64), layout)[0])


def aligned_array(layout: type[Record], length: int) -> Any:
    """Return blank records that start on a cache line, where vectors are fastest to load."""
    memory = np.zeros(length * width_of(layout) + _CACHE_LINE // 8, np.int64)
    start = -memory.ctypes.data % _CACHE_LINE // 8
    return as_records(memory[start : start + length * width_of(layout)], layout)
