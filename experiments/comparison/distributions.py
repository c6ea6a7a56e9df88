"""The distributions that a comparison keeps of each variant, beside its means."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from experiments.comparison.measures import IN_MATCHES, SELF_PLAY, Matchup
from experiments.core.marks import N_
from sim.analysis.paired import PairedRun
from sim.compiled.records import Integers, width_of
from sim.stats.tally import Accumulator, Layout, Tally
from sim.stats.totals import CELLS, TaskTotals, Totals

DISTRIBUTION = "_distribution"  # added to the name of a metric of `simulate`


class Distribution(NamedTuple):
    title: str
    axis: str
    matchup: Matchup


DISTRIBUTIONS = {
    "turns_distribution": Distribution(N_("Turns a game"), N_("Turns"), SELF_PLAY),
    "plays_distribution": Distribution(N_("Plays in a game"), N_("Plays"), SELF_PLAY),
    "tricks_distribution": Distribution(N_("Tricks in a game"), N_("Tricks"), SELF_PLAY),
    "bombs_played_distribution": Distribution(N_("Bombs a game"), N_("Bombs"), SELF_PLAY),
    "payment_distribution": Distribution(N_("What a loser pays"), N_("Points"), SELF_PLAY),
    "match_length_distribution": Distribution(N_("Rounds a match"), N_("Rounds"), IN_MATCHES),
}


def _tallied(batches: Iterable[Integers], accumulator: Accumulator) -> Iterator[Integers]:
    """Tally each batch only after it has been read, since the tally overwrites it."""
    for rows in batches:
        yield rows
        accumulator.add(rows)


@dataclass(frozen=True)
class TalliedRun(PairedRun):
    """A paired run that also tallies the metrics of each arm's simulation."""

    def add_up(self, units: range, *batches: Iterable[Integers]) -> Totals:
        accumulators = {
            number: Accumulator(Layout(arm.simulation.metrics), width_of(arm.simulation.row))
            for number, arm in enumerate(self.arms)
            if arm.simulation.metrics
        }
        read = (
            _tallied(rows, accumulators[n]) if n in accumulators else rows for n, rows in enumerate(batches)
        )
        totals = super().add_up(units, *read)
        return totals | {f"{number} {CELLS}": each.totals for number, each in accumulators.items()}

    def tally_of(self, number: int, done: TaskTotals) -> Tally:
        return Tally(self.arms[number].simulation.metrics, {CELLS: done.totals[f"{number} {CELLS}"]})
