"""Room for the large records, of which most is never used."""

import ctypes
import mmap
from typing import Any, TypeVar, cast

import numpy as np
from numba import types
from numba.extending import lower_builtin, type_callable

from sim.compiled.records import Integers, Record, width_of

_R = TypeVar("_R", bound=Record)


def room_for(layout: type[Record]) -> Integers:
    """Return zeros that start on a page, and cost time only where they are touched.

    numpy would often clear them all, which takes longer than a game does.
    """
    return np.frombuffer(mmap.mmap(-1, 8 * width_of(layout), access=mmap.ACCESS_COPY), np.int64)


def moved_back(record: _R, distance: int) -> _R:
    """Return the record of the same type that starts so many bytes earlier, where there must be one."""
    own = np.frombuffer(cast(Any, record).data, np.uint8)
    memory = (ctypes.c_char * own.size).from_address(own.ctypes.data - int(distance))
    return cast(_R, np.frombuffer(memoryview(memory), cast(Any, record).dtype).view(np.recarray)[0])


def _emit_moved_back(_context: Any, builder: Any, _signature: Any, given: Any) -> Any:
    record, distance = given
    return builder.inttoptr(builder.sub(builder.ptrtoint(record, distance.type), distance), record.type)


type_callable(moved_back)(lambda _context: lambda record, distance: record)
lower_builtin(moved_back, types.Record, types.int64)(_emit_moved_back)
