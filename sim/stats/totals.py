"""All that comes back from a chunk of work: named arrays of integers, which add up."""

from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

from numpy.typing import NDArray

from sim.engine.move_digests import MoveDigests, even_sample

Totals = dict[str, NDArray[Any]]


def digest_of(totals: Totals) -> str:
    return sha256(
        repr(sorted((name, array.tolist()) for name, array in totals.items())).encode()
    ).hexdigest()[:16]


@dataclass(frozen=True)
class TaskTotals:
    """The totals of a task's first units, in Python integers so that they cannot overflow."""

    units: int = 0
    totals: Totals = field(default_factory=dict)
    # The size and digest of its first chunk, which show whether the code still gives what it gave.
    sample: int = 0
    check: str = ""
    moves: MoveDigests = field(default_factory=dict)  # of a sample of the units, if a bot played them

    def plus(self, units: int, totals: Totals, moves: MoveDigests | None = None) -> "TaskTotals":
        sums = {name: self.totals.get(name, 0) + more.astype(object) for name, more in totals.items()}
        return TaskTotals(
            self.units + units,
            self.totals | sums,
            self.sample or units,
            self.check or digest_of(totals),
            even_sample({**self.moves, **(moves or {})}, self.units + units),
        )
