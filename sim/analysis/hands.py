"""Dealt hands in bulk, and the kernels that measure them."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from sim.compiled import Kernel
from sim.compiled.records import Integers, Record, as_records, blank, column_numbers, width_of
from sim.engine.dealt import Dealt
from sim.errors import InputError

_AT = column_numbers(Dealt)


class HandEvaluator(NamedTuple):
    """A kernel that writes a row for each given hand: `kernel(hands, workspace, rules, rows)`."""

    kernel: Kernel
    workspace: type[Record]
    rules: Any
    row: type[Record]
    is_slow: bool = False  # whether it should run only when one of its columns is asked for by name

    def warm_up(self) -> None:
        """Compile the kernel, by giving it no hands."""
        Hands(np.zeros(0, np.int64)).evaluated(self)


class Hands:
    """Many hands, each stored as the integers of a `Dealt` record."""

    def __init__(self, integers: Integers) -> None:
        self._integers = np.ascontiguousarray(integers).reshape(-1, width_of(Dealt))
        self._evaluated: dict[HandEvaluator, Integers] = {}

    @cached_property
    def _fields(self) -> Integers:
        return np.ascontiguousarray(self._integers.T)

    def holding(self, cards: int) -> Integers:
        """Count how many of these base cards each hand has."""
        at = _AT.cards
        ones, twos = (np.bitwise_count(self._fields[word] & cards) for word in (at.ones, at.twos))
        return np.asarray(ones + 2 * twos, np.int64)

    def functions(self, copies: int) -> Integers:
        """Count how many of these copies of function cards each hand has."""
        return np.asarray(np.bitwise_count(self._fields[_AT.functions] & copies), np.int64)

    def evaluated(self, evaluator: HandEvaluator) -> Integers:
        """Return the evaluator's row for each hand. Its kernel runs only the first time."""
        kernel = evaluator.kernel
        if evaluator not in self._evaluated:
            rows = np.zeros((len(self._integers), width_of(evaluator.row)), np.int64)
            hands = as_records(self._integers, Dealt)
            workspace = blank(evaluator.workspace)
            if kernel(hands, workspace, evaluator.rules, as_records(rows, evaluator.row)) < len(hands):
                raise InputError("A hand has too many ways to be played for its fewest plays to be counted.")
            self._evaluated[evaluator] = rows
        return self._evaluated[evaluator]
