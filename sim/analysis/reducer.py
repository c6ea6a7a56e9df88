"""Work that reads the rows of simulations by column, and reduces them to totals."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from sim.analysis.schema import Column, warmups_of
from sim.compiled import Kernel
from sim.compiled.records import Integers
from sim.engine.simulation import RowBatches, Simulation
from sim.engine.turns import TurnBatch
from sim.parsing import MAX_SEED
from sim.stats.totals import Totals, by_network

_BATCH_INTEGERS = 1 << 20  # Each call of numpy or polars has a cost, so their batches are large.
_TURN_INTEGERS = 1 << 16  # These rows fill about as soon as the log of turns does.
_SLOW_CHUNK = 4_000  # the most units in a chunk that reads a slow column
# The most rounds in a chunk that reads turns. Fewer fit if all their turns are in memory at once.
_TURN_CHUNK, _KEPT_TURN_CHUNK = 20_000, 2_000
_ROUNDS = 12  # of a match, roughly
_MOST_SPLITS = 4  # Several simulations share a chunk's time, down to this fraction of it for each.


class Source(NamedTuple):
    """A simulation, and the columns that will be read from its rows."""

    simulation: Simulation
    columns: Sequence[Column]
    seed_shift: int = 0  # what is added to the run's seed


class Reducer(ABC):
    """A `sim.execution.runner.Work` that only has to say which rows it reads, and how it adds them up."""

    @property
    @abstractmethod
    def sources(self) -> Sequence[Source]:
        """The simulations to run. Each plays all the units."""

    @abstractmethod
    def add_up(self, units: range, *batches: Iterable[Any]) -> Totals:
        """Reduce the rows of these units to totals. Each source gives batches of rows, or `TurnBatch`es."""

    @property
    def simulations(self) -> list[Simulation]:
        return [source.simulation for source in self.sources]

    @property
    def keeps_turns(self) -> bool:
        """Whether it keeps a line for each turn until its chunk ends, if it reads turns at all."""
        return True

    @property
    def chunk(self) -> int:
        sources = self.sources
        chunk = min(source.simulation.chunk for source in sources) // min(len(sources), _MOST_SPLITS)
        if is_slow := any(column.is_slow for source in sources for column in source.columns):
            chunk = min(chunk, _SLOW_CHUNK)
        for simulation in self.simulations:
            if simulation.turn_details is not None:
                rounds = simulation.seatings * (_ROUNDS if simulation.matches else 1)
                most = _KEPT_TURN_CHUNK if self.keeps_turns or is_slow else _TURN_CHUNK
                chunk = min(chunk, most // rounds)
        return max(1, chunk)

    def warmups(self) -> dict[Kernel, Callable[[], object]]:
        found: dict[Kernel, Callable[[], object]] = {}
        for source in self.sources:
            found |= source.simulation.warmups() | warmups_of(source.columns)
        return found

    def tally(self, seed: int, units: range) -> Totals:
        networks = max(simulation.networks for simulation in self.simulations)
        return by_network(partial(self.tally_together, seed), units, networks)

    def tally_together(self, seed: int, units: range) -> Totals:
        """Play some units, and keep no network's totals apart."""

        def batches(source: Source) -> Iterator[Integers | TurnBatch]:
            """As a generator, this holds a buffer only while the source is being read."""
            simulation, own_seed = source.simulation, (seed + source.seed_shift) & MAX_SEED
            if simulation.turn_details is None:
                yield from RowBatches(simulation, own_seed, units, integers=_BATCH_INTEGERS)
            else:
                yield from RowBatches(simulation, own_seed, units, integers=_TURN_INTEGERS).with_turns()

        return self.add_up(units, *map(batches, self.sources))
