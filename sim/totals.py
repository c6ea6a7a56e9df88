"""All that comes back from a chunk of work: named arrays of integers, which add up."""

from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

Totals = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Tallied:
    """The totals of a task's first units, in Python integers so that they cannot overflow."""

    units: int = 0
    totals: Totals = field(default_factory=dict)

    def plus(self, units: int, totals: Totals) -> "Tallied":
        sums = {name: self.totals.get(name, 0) + more.astype(object) for name, more in totals.items()}
        return Tallied(self.units + units, self.totals | sums)
