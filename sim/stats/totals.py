"""All that comes back from a chunk of work: named arrays of integers, which add up."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

CELLS: Final = "cells"  # the name of the totals of a simulation's metrics
DIFFERING: Final = " differing"  # ends the name of a count of the units on which paired totals differ
_OF_NETWORK: Final = "@"  # starts the name of one network's part of a total, or of its number of units

Totals = dict[str, NDArray[Any]]
MoveDigests = Mapping[int, str]  # digests of the moves that bots made, by the number of the game or match

# A change that alters one game in a hundred shows in so many games 95 times in a hundred.
_FEWEST_SAMPLED = 300


def _even_sample(digests: MoveDigests, games: int) -> MoveDigests:
    """Keep evenly spaced games. The spacing only ever doubles, so no dropped game is wanted later."""
    spacing = 1
    while games >= 2 * spacing * _FEWEST_SAMPLED:
        spacing *= 2
    return {game: digest for game, digest in digests.items() if game % spacing == 0}


def by_network(tally: Callable[[range], Totals], units: range, networks: int) -> Totals:
    """Tally some units, and also keep apart the totals of those that each network plays."""
    if networks == 1 or not units:
        return tally(units)
    totals: Totals = {}
    for own in filter(None, (units[first::networks] for first in range(networks))):
        start = f"{_OF_NETWORK}{own.start % networks}"
        totals[start] = np.array([len(own)])
        for name, part in tally(own).items():
            totals[f"{start} {name}"], totals[name] = part, totals.get(name, 0) + part.astype(object)
    return totals


def digest_of(totals: Totals) -> str:
    """Return a short hash, which tells whether a chunk gave the same totals as before.

    Counts of differing units are left out, since they come from the same games as the totals beside them.
    """
    kept = sorted((name, array.tolist()) for name, array in totals.items() if not name.endswith(DIFFERING))
    return sha256(repr(kept).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class TaskTotals:
    """The totals of a task's first units, in Python integers so that they cannot overflow."""

    units: int = 0
    totals: Totals = field(default_factory=dict)
    # The size and digest of its first chunk, which show whether the code still gives what it gave.
    sample: int = 0
    check: str = ""
    moves: MoveDigests = field(default_factory=dict)  # These cover a sample of the units that a bot played.

    @property
    def pooled(self) -> Totals:
        """The totals without any network's own."""
        return {name: total for name, total in self.totals.items() if not name.startswith(_OF_NETWORK)}

    @cached_property
    def of_networks(self) -> list["TaskTotals"]:
        """The totals of each network that played, if there were several."""
        parts: dict[str, Totals] = {}
        for name in sorted(self.totals.keys() - self.pooled.keys()):
            network, _, rest = name.partition(" ")
            parts.setdefault(network, {})[rest] = self.totals[name]
        return [TaskTotals(int(own.pop("")[0]), own) for own in parts.values()] if len(parts) > 1 else []

    def plus(self, units: int, totals: Totals, moves: MoveDigests | None = None) -> "TaskTotals":
        """Return the totals with one more chunk added."""
        sums = {name: self.totals.get(name, 0) + more.astype(object) for name, more in totals.items()}
        return TaskTotals(
            self.units + units,
            self.totals | sums,
            self.sample or units,
            self.check or digest_of(totals),
            _even_sample({**self.moves, **(moves or {})}, self.units + units),
        )
