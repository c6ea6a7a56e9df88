"""Plays the same deals in several simulations, and tallies each one's columns jointly with the first's."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from sim.analysis.reducer import Reducer, Source
from sim.analysis.schema import Rounds, Schema
from sim.compiled.records import Integers, width_of
from sim.engine.simulation import Simulation
from sim.stats.metrics import Metric
from sim.stats.moments import Moments, differing_of, moments_of
from sim.stats.tally import Accumulator, Layout, Tally
from sim.stats.totals import CELLS, DIFFERING, TaskTotals, Totals

Feature = Callable[[Rounds], Integers]  # It gives a number for each round, and those of a unit are added up.
UnitFeature = Callable[[Mapping[Hashable, Integers]], Integers]  # It is made from a unit's sums of features.
FIRST, THIS = "first", "this"


def _turns(rounds: Rounds) -> Integers:
    return rounds["turns" if "turns" in rounds.schema.columns else "winning_side"]


class Measured(NamedTuple):
    """An arm's features, with a line for each and a column for each unit."""

    shared: Integers
    private: Integers
    turns: Integers  # Two arms that take as many turns as each other in every unit play the same games.
    cells: Integers  # the totals of its metrics


@dataclass(frozen=True)
class Arm:
    """One simulation of a paired run, and what is measured in it."""

    simulation: Simulation
    schema: Schema
    features: Mapping[str, Feature]
    derived: Mapping[str, UnitFeature] = field(default_factory=dict)
    private: Mapping[Hashable, Feature] = field(default_factory=dict)  # These are paired with no other arm's.
    hand_columns: Sequence[str] = ()  # the names of those that the features read
    seed_shift: int = 0
    metrics: Sequence[Metric] = ()  # those of the simulation that are tallied too

    @property
    def shared(self) -> list[str]:
        """The names of the features that are tallied jointly with the first arm's."""
        return [*self.features, *self.derived]

    def measure(self, units: range, batches: Iterable[Integers]) -> Measured:
        features = [*self.features.values(), *self.private.values(), _turns]
        sums, done = np.zeros((len(features), len(units)), np.int64), 0
        accumulator = Accumulator(Layout(self.metrics), width_of(self.simulation.row))
        for rows in batches:
            rounds = Rounds(rows, self.schema)
            values = np.array([feature(rounds) for feature in features], np.int64)
            starts = np.flatnonzero(np.r_[1, rounds.ends_unit[:-1]])
            if len(starts) < len(rows):
                values = np.add.reduceat(values, starts, axis=1)
            sums[:, done : done + len(starts)] += values
            done += int(rounds.ends_unit.sum())
            if self.metrics:
                accumulator.add(rows)  # This comes last, since it overwrites the rows.
        shared: dict[Hashable, Integers] = dict(zip(self.features, sums, strict=False))
        derived = [derive(shared) for derive in self.derived.values()]
        private, turns = sums[len(shared) : -1], sums[-1]
        return Measured(np.array([*shared.values(), *derived]), private, turns, accumulator.totals)


@dataclass(frozen=True)
class PairedRun(Reducer):
    """Keeps the full covariance of each arm's features with the first arm's, so that they can be compared."""

    arms: Sequence[Arm]

    @property
    def sources(self) -> list[Source]:
        return [
            Source(arm.simulation, [arm.schema.columns[name] for name in arm.hand_columns], arm.seed_shift)
            for arm in self.arms
        ]

    def _names(self, number: int) -> list[Hashable]:
        return [(who, name) for who, n in ((FIRST, 0), (THIS, number)) for name in self.arms[n].shared]

    def add_up(self, units: range, *batches: Iterable[Integers]) -> Totals:
        totals = {}
        for number, arm in enumerate(self.arms):
            measured = arm.measure(units, batches[number])
            if number == 0:
                first = measured
            both = np.vstack([first.shared, measured.shared])
            totals[f"{number} shared"] = moments_of(both)
            totals[f"{number} private"] = moments_of(measured.private)
            if arm.metrics:
                totals[f"{number} {CELLS}"] = measured.cells
            if number:
                totals[f"{number} shared{DIFFERING}"] = differing_of(self._names(number), both)
                totals[f"{number} games{DIFFERING}"] = np.array([np.sum(first.turns != measured.turns)])
        return totals

    def plays_the_same(self, number: int, done: TaskTotals) -> bool:
        """Say whether a later arm played the very same games as the first."""
        return not done.totals[f"{number} games{DIFFERING}"].any()

    def shared(self, number: int, done: TaskTotals) -> Moments:
        """Return the moments of the first arm's features, `(FIRST, name)`, and this one's, `(THIS, name)`."""
        name = f"{number} shared"
        differing = done.totals[name + DIFFERING] if number else None
        return Moments(self._names(number), done.units, done.totals[name], differing)

    def private(self, number: int, done: TaskTotals) -> Moments:
        """Return the moments of an arm's private features."""
        return Moments(list(self.arms[number].private), done.units, done.totals[f"{number} private"])

    def tally_of(self, number: int, done: TaskTotals) -> Tally:
        return Tally(self.arms[number].metrics, {CELLS: done.totals[f"{number} {CELLS}"]})
