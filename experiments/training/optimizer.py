"""SOAP (Vyas and others, 2024): Adam, in the bases that make a matrix's gradients uncorrelated.

A network's inputs are strongly correlated, so this learns more from each game than Adam alone.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_MOMENTUM, _MEMORY = 0.9, 0.99  # how much of the mean gradient, and of its squares, each step keeps
_STEPS_A_BASIS = 60
_EARLY_BASES = (2, 10, 30)
_DAMPING = 1e-3  # Directions that vary less than this, beside the average, get smaller steps.


@dataclass
class Soap:
    """What the optimizer remembers about one matrix."""

    steps: NDArray[np.int64]
    rows: NDArray[np.int64]  # those that have had a gradient. A game leaves many inputs unused.
    mean: Floats  # in the bases, as the squares are
    squares: Floats
    row_covariance: Floats
    column_covariance: Floats
    row_basis: Floats
    column_basis: Floats

    @classmethod
    def fresh(cls, columns: int) -> Self:
        mean, squares = np.zeros((2, 0, columns), np.float32)
        left, right = (np.eye(size, dtype=np.float32) for size in (0, columns))
        return cls(np.array(0), np.arange(0), mean, squares, 0 * left, 0 * right, left, right)

    def step(self, gradient: Floats) -> Floats:
        """Return the step of each of `rows` for a gradient. Its entries are of about size 1 or less."""
        self._add_rows(np.setdiff1d(np.flatnonzero(gradient.any(axis=1)), self.rows))
        self.steps += 1
        steps, gradient = int(self.steps), gradient[self.rows]
        if steps < _STEPS_A_BASIS or steps % 2:
            self.row_covariance += (1 - _MEMORY) * (gradient @ gradient.T - self.row_covariance)
            self.column_covariance += (1 - _MEMORY) * (gradient.T @ gradient - self.column_covariance)
        if steps % _STEPS_A_BASIS == 0 or steps in _EARLY_BASES:
            self._find_bases()
        left, right = self.row_basis, self.column_basis
        rotated = left.T @ gradient @ right
        self.mean += (1 - _MOMENTUM) * (rotated - self.mean)
        self.squares += (1 - _MEMORY) * (rotated**2 - self.squares)
        spread = np.sqrt(self.squares / (1 - _MEMORY**steps))
        scaled = self.mean / (spread + _DAMPING * spread.sum() / max(1, spread.size) + 1e-12)
        step: Floats = left @ scaled @ right.T / (1 - _MOMENTUM**steps)
        return step

    def _add_rows(self, new: NDArray[np.int64]) -> None:
        if len(new):
            old, self.rows = len(self.rows), np.concatenate([self.rows, new])
            self.mean, self.squares = (np.pad(a, [(0, len(new)), (0, 0)]) for a in (self.mean, self.squares))
            self.row_covariance, self.row_basis = (
                np.pad(a, (0, len(new))) for a in (self.row_covariance, self.row_basis)
            )
            self.row_basis[old:, old:] = np.eye(len(new))

    def _find_bases(self) -> None:
        left, right = (
            np.ascontiguousarray(np.linalg.eigh(each)[1])
            for each in (self.row_covariance, self.column_covariance)
        )
        by_row, by_column = left.T @ self.row_basis, self.column_basis.T @ right
        self.mean, self.squares = by_row @ self.mean @ by_column, by_row**2 @ self.squares @ by_column**2
        self.row_basis, self.column_basis = left, right
