"""Work that reads the rows of simulations by column, and reduces them to totals."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import ClassVar, NamedTuple

from sim.analysis.schema import Column, warmups_of
from sim.compiled import Kernel
from sim.compiled.records import Integers
from sim.engine.simulation import RowBatches, Simulation
from sim.parsing import MAX_COUNT, MAX_SEED
from sim.stats.totals import Totals

_BATCH_INTEGERS = 1 << 20  # Each call of numpy or polars has a cost, so their batches are large.
_SLOW_CHUNK = 4_000  # the most units in a chunk that reads a slow column
_MOST_SPLITS = 4  # Several simulations share a chunk's time, down to this fraction of it for each.


class Source(NamedTuple):
    """A simulation, and the columns that will be read from its rows."""

    simulation: Simulation
    columns: Sequence[Column]
    seed_shift: int = 0  # what is added to the run's seed


class Reducer(ABC):
    """A `sim.execution.runner.Work` that only has to say which rows it reads, and how it adds them up."""

    largest_chunk: ClassVar[int] = MAX_COUNT

    @property
    @abstractmethod
    def sources(self) -> Sequence[Source]:
        """The simulations to run. Each plays all the units."""

    @abstractmethod
    def add_up(self, units: range, *batches: Iterable[Integers]) -> Totals:
        """Reduce the rows of these units to totals. Each source gives one series of batches."""

    @property
    def simulations(self) -> list[Simulation]:
        return [source.simulation for source in self.sources]

    @property
    def chunk(self) -> int:
        sources = self.sources
        chunk = min(source.simulation.chunk for source in sources) // min(len(sources), _MOST_SPLITS)
        if any(column.is_slow for source in sources for column in source.columns):
            chunk = min(chunk, _SLOW_CHUNK)
        return max(1, min(chunk, self.largest_chunk))

    def warmups(self) -> dict[Kernel, Callable[[], object]]:
        found: dict[Kernel, Callable[[], object]] = {}
        for source in self.sources:
            found |= source.simulation.warmups() | warmups_of(source.columns)
        return found

    def tally(self, seed: int, units: range) -> Totals:
        def batches(source: Source) -> Iterator[Integers]:
            """As a generator, this holds a buffer only while the source is being read."""
            own_seed = (seed + source.seed_shift) & MAX_SEED
            yield from RowBatches(source.simulation, own_seed, units, integers=_BATCH_INTEGERS)

        return self.add_up(units, *map(batches, self.sources))
