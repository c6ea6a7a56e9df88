"""Plays the same deals under several surveys, and tallies each one's features jointly with the first's."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from sim.analysis.schema import Rounds, Schema
from sim.compiled import Kernel
from sim.compiled.records import Integers
from sim.engine.simulation import FOR_ARRAYS, RowBatches, Simulation
from sim.parsing import MAX_SEED
from sim.stats.moments import Moments, moments_of
from sim.stats.totals import TaskTotals, Totals

Feature = Callable[[Rounds], Integers]  # a number for each row; a unit's are added up
FIRST, THIS = "first", "this"


@dataclass(frozen=True)
class Arm:
    simulation: Simulation
    schema: Schema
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
        for rows in RowBatches(
            self.simulation, (seed + self.seed_shift) & MAX_SEED, units, integers=FOR_ARRAYS
        ):
            rounds = Rounds(rows, self.schema)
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
class PairedRun:
    """A `sim.execution.runner.Work`."""

    probes: Sequence[Arm]

    @property
    def chunk(self) -> int:
        return max(1, min(probe.simulation.chunk for probe in self.probes) // min(len(self.probes), 4))

    @property
    def simulations(self) -> list[Simulation]:
        return [probe.simulation for probe in self.probes]

    def warmups(self) -> dict[Kernel, Callable[[], object]]:
        found = (p.simulation.warmups() | p.schema.warmups(p.hand_columns) for p in self.probes)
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

    def shared(self, number: int, tallied: TaskTotals) -> Moments:
        """Features are named `(FIRST, name)` and `(THIS, name)`."""
        names = [(who, name) for who, n in ((FIRST, 0), (THIS, number)) for name in self.probes[n].shared]
        return Moments(names, tallied.units, tallied.totals[f"{number} shared"])

    def private(self, number: int, tallied: TaskTotals) -> Moments:
        return Moments(list(self.probes[number].private), tallied.units, tallied.totals[f"{number} private"])
