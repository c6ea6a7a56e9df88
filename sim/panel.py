"""Plays the same deals under several surveys, and tallies each one's features jointly with the first's."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from sim.compiled import Kernel
from sim.hands import Integers
from sim.ledger import Ledger, Rounds
from sim.moments import Moments, moments_of
from sim.survey import FOR_ARRAYS, Blocks, Survey
from sim.totals import Tallied, Totals
from sim.typed import MAX_SEED

Feature = Callable[[Rounds], Integers]  # a number for each row; a unit's are added up
FIRST, THIS = "first", "this"


@dataclass(frozen=True)
class Probe:
    survey: Survey
    ledger: Ledger
    features: Mapping[str, Feature]
    # Features of a whole unit, made from its sums of the others.
    derived: Mapping[str, Callable[[Mapping[Hashable, Integers]], Integers]] = field(default_factory=dict)
    private: Mapping[Hashable, Feature] = field(default_factory=dict)  # tallied with no other probe's
    hand_columns: Sequence[str] = ()  # that the features read
    seed_shift: int = 0

    @property
    def shared(self) -> list[str]:
        return [*self.features, *self.derived]

    def measure(self, seed: int, units: range) -> tuple[Integers, Integers]:
        """The shared and the private features: a line for each, and a column for each unit."""
        features = [*self.features.values(), *self.private.values()]
        sums, done = np.zeros((len(features), len(units)), np.int64), 0
        for rows in Blocks(self.survey, (seed + self.seed_shift) & MAX_SEED, units, integers=FOR_ARRAYS):
            rounds = Rounds(rows, self.ledger)
            block = np.array([feature(rounds) for feature in features], np.int64)
            starts = np.flatnonzero(np.r_[1, rounds.ends_unit[:-1]])
            if len(starts) < len(rows):
                block = np.add.reduceat(block, starts, axis=1)
            sums[:, done : done + len(starts)] += block
            done += int(rounds.ends_unit.sum())
        public: dict[Hashable, Integers] = dict(zip(self.features, sums, strict=False))
        derived = [derive(public) for derive in self.derived.values()]
        return np.array([*public.values(), *derived]), sums[len(public) :]


@dataclass(frozen=True)
class Panel:
    """A `sim.runner.Work`."""

    probes: Sequence[Probe]

    @property
    def chunk(self) -> int:
        return max(1, min(probe.survey.chunk for probe in self.probes) // min(len(self.probes), 4))

    @property
    def surveys(self) -> list[Survey]:
        return [probe.survey for probe in self.probes]

    def warmups(self) -> dict[Kernel, Callable[[], object]]:
        found = (p.survey.warmups() | p.ledger.warmups(p.hand_columns) for p in self.probes)
        return {kernel: warmup for some in found for kernel, warmup in some.items()}

    def tally(self, seed: int, units: range) -> Totals:
        totals = {}
        for number, probe in enumerate(self.probes):
            shared, private = probe.measure(seed, units)
            if number == 0:
                first = shared
            totals[f"{number} shared"] = moments_of(np.vstack([first, shared]))
            totals[f"{number} private"] = moments_of(private)
        return totals

    def shared(self, number: int, tallied: Tallied) -> Moments:
        """Features are named `(FIRST, name)` and `(THIS, name)`."""
        names = [(who, name) for who, n in ((FIRST, 0), (THIS, number)) for name in self.probes[n].shared]
        return Moments(names, tallied.units, tallied.totals[f"{number} shared"])

    def private(self, number: int, tallied: Tallied) -> Moments:
        return Moments(list(self.probes[number].private), tallied.units, tallied.totals[f"{number} private"])
