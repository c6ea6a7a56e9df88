"""Fast counting over a long table of whole numbers, most of whose lines are repeats."""

from collections.abc import Iterator
from typing import Final

import numpy as np

from sim.compiled import Kernel
from sim.compiled.records import Integers

_MIXER: Final = 0x2545F4914F6CDD1D
_MOST_CELLS: Final = 1 << 21  # of counts by unit that are in memory at once


@Kernel
def _number_lines(columns: Integers, slots: Integers, firsts: Integers, numbers: Integers) -> int:
    """Number the distinct lines, by a hash table whose slots hold a number plus one, or 0."""
    found, mask = 0, len(slots) - 1
    for line in range(len(numbers)):
        mixed = 0
        for column in range(len(columns)):
            mixed = (mixed + columns[column, line]) * _MIXER
        slot = mixed >> 32 & mask
        while True:
            if slots[slot] == 0:
                firsts[found], slots[slot] = line, found + 1
                found += 1
            first, differences = firsts[slots[slot] - 1], 0
            for column in range(len(columns)):
                differences |= columns[column, line] ^ columns[column, first]
            if not differences:
                break
            slot = (slot + 1) & mask
        numbers[line] = slots[slot] - 1
    return found


def distinct_lines(columns: Integers) -> tuple[Integers, Integers]:
    """Return the table without its repeated lines, and for each of its own lines a place in that."""
    length = columns.shape[1]
    slots = np.zeros(2 << length.bit_length(), np.int64)
    firsts, numbers = np.empty((2, length), np.int64)
    found = _number_lines(columns, slots, firsts, numbers)
    return columns[:, firsts[:found]], numbers


@Kernel
def _add_lines(units: Integers, numbers: Integers, groups: Integers, counts: Integers, sums: Integers) -> int:
    for line in range(len(units)):
        number = numbers[line]
        if 0 <= groups[number] < len(sums):
            for count in range(counts.shape[1]):
                sums[groups[number], count, units[line]] += counts[number, count]
    return 0


def sums_by_unit(
    units: Integers, unit_count: int, numbers: Integers, groups: Integers, counts: Integers
) -> Iterator[Integers]:
    """For each group in turn, yield a table with a line for each count and a column for each unit.

    Args:
        units: The unit of each line, from 0.
        unit_count: The number of units.
        numbers: Which distinct line each line is.
        groups: The group of each distinct line, from 0, or -1 to leave it out.
        counts: What each distinct line adds to each count.
    """
    total, shape = int(groups.max(initial=-1)) + 1, (counts.shape[1], unit_count)
    at_once = max(1, _MOST_CELLS // max(1, shape[0] * shape[1]))
    for first in range(0, total, at_once):
        sums = np.zeros((min(at_once, total - first), *shape), np.int64)
        _add_lines(units, numbers, groups - first, counts, sums)
        yield from sums
