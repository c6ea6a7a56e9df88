"""SOAP (Vyas and others, 2024): Adam, in the bases that make a matrix's gradients uncorrelated.

A network's inputs are strongly correlated, so this learns more from each game than Adam alone.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_MOMENTUM, _MEMORY = 0.9, 0.99  # how much of the mean gradient, and of its squares, each step keeps
_STEPS_A_BASIS = 40
_EARLY_BASES = (2, 10)
_DAMPING = 1e-3  # Directions that vary less than this, beside the average, get smaller steps.


@dataclass
class Soap:
    """What the optimizer remembers about one matrix."""

    steps: NDArray[np.int64]
    mean: Floats
    squares: Floats  # in the bases
    row_covariance: Floats
    column_covariance: Floats
    row_basis: Floats
    column_basis: Floats

    @classmethod
    def fresh(cls, rows: int, columns: int) -> Self:
        mean, squares = np.zeros((2, rows, columns), np.float32)
        left, right = (np.eye(size, dtype=np.float32) for size in (rows, columns))
        return cls(np.array(0), mean, squares, 0 * left, 0 * right, left, right)

    def step(self, gradient: Floats) -> Floats:
        """Return the step for a gradient. Its entries are of about size 1 or less."""
        self.steps += 1
        steps = int(self.steps)
        self.mean += (1 - _MOMENTUM) * (gradient - self.mean)
        self.row_covariance += (1 - _MEMORY) * (gradient @ gradient.T - self.row_covariance)
        self.column_covariance += (1 - _MEMORY) * (gradient.T @ gradient - self.column_covariance)
        if steps % _STEPS_A_BASIS == 0 or steps in _EARLY_BASES:
            self._find_bases()
        left, right = self.row_basis, self.column_basis
        self.squares += (1 - _MEMORY) * ((left.T @ gradient @ right) ** 2 - self.squares)
        spread = np.sqrt(self.squares / (1 - _MEMORY**steps))
        rotated = (left.T @ self.mean @ right) / (spread + _DAMPING * spread.mean() + 1e-12)
        is_seen = np.diagonal(self.row_covariance) > 0  # An input that never occurs must learn nothing.
        step: Floats = is_seen[:, None] * (left @ rotated @ right.T) / (1 - _MOMENTUM**steps)
        return step

    def _find_bases(self) -> None:
        left, right = (
            np.ascontiguousarray(np.linalg.eigh(each)[1])
            for each in (self.row_covariance, self.column_covariance)
        )
        self.squares = (left.T @ self.row_basis) ** 2 @ self.squares @ (self.column_basis.T @ right) ** 2
        self.row_basis, self.column_basis = left, right
