"""Room for the large records, of which most is never used."""

import mmap

import numpy as np

from sim.compiled.records import Integers, Record, width_of


def room_for(layout: type[Record]) -> Integers:
    """Return zeros that start on a page, and cost time only where they are touched.

    numpy would often clear them all, which takes longer than a game does.
    """
    return np.frombuffer(mmap.mmap(-1, 8 * width_of(layout), access=mmap.ACCESS_COPY), np.int64)
