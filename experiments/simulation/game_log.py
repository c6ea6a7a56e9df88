"""Saves a row for each game of a run, as Parquet. Workers write parts, which are joined at the end."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from experiments.core.estimates import Estimates, Run
from experiments.core.experiment import Experiment
from experiments.simulation.events import EventExperiment, columns_of
from experiments.simulation.experiment import MetricExperiment
from experiments.simulation.parts import Parts
from sim import writing
from sim.analysis.query import Query
from sim.analysis.reducer import Reducer, Source
from sim.analysis.tables import Columns
from sim.engine.simulation import Simulation
from sim.errors import InputError, RunError
from sim.execution.runner import Backend, Task
from sim.stats.totals import TaskTotals, Totals

if TYPE_CHECKING:
    import polars as pl

_MOST_UNITS = 20_000  # of a part
_TURN_PARTS = 8  # in a usual chunk of turns


@dataclass(frozen=True)
class ParquetWriter(Reducer):
    """Writes each chunk's rows to a file, and passes them on to the run's own work, if that reads them."""

    columns: Columns
    parts: Parts
    inner: Simulation | Query | None
    per_match: bool = False  # whether only each match's last round is written
    is_writing: bool = True
    tables: list["pl.DataFrame"] = field(default_factory=list)  # of the chunk in play

    @property
    def chunk(self) -> int:
        """A part is in memory whole, and saved turns have many lines and many columns."""
        usual = super().chunk
        return max(1, usual // _TURN_PARTS) if self.columns.per_turn else min(usual, _MOST_UNITS)

    @property
    def sources(self) -> list[Source]:
        asked = self.inner.names if isinstance(self.inner, Query) else []
        return [self.columns.source([*self.parts.columns, *asked])]

    def without_files(self) -> "ParquetWriter":
        return replace(self, is_writing=False)

    def keep_whole_files(self, units: int) -> list[range]:
        return self.parts.keep_whole(units)

    def tally(self, seed: int, units: range) -> Totals:
        """Each network's games are played together, so they are put back in order."""
        import polars as pl

        writer = replace(self, tables=[])
        totals = Reducer.tally(writer, seed, units)
        if self.is_writing:
            self.parts.write(units, pl.concat(writer.tables).sort(pl.first(), maintain_order=True))
        return totals

    def add_up(self, units: range, *batches: Iterable[Any]) -> Totals:
        rows = self._written(batches[0], units) if self.is_writing else batches[0]
        if self.inner:
            return self.inner.add_up(units, rows)
        for _ in rows:
            pass
        return {}

    def _written(self, batches: Iterable[Any], units: range) -> Iterator[Any]:
        import polars as pl

        names, tables = self.parts.columns, self.tables
        wide = ("game", *(name for name in names if name.endswith(("points", "total"))))
        for rounds in self.columns.place(batches, units):
            table = self.columns.table(rounds, names).with_columns(
                pl.col(pl.Int64).exclude(wide).cast(pl.Int32)
            )
            if self.columns.simulation.seatings > 1:
                seating = rounds.seating[rounds.round_of_turn] if self.columns.per_turn else rounds.seating
                table.insert_column(1, pl.Series("seating", seating, pl.Int32))
            if self.per_match:
                table = table.filter(rounds["ends_match"] > 0)
            tables.append(table.rename({"game": "match"}) if self.columns.simulation.matches else table)
            yield rounds.batch


def read_target(given: str | os.PathLike[str]) -> Path:
    if Path(given).suffix.lower() != ".parquet":
        raise InputError(f"Games are saved as Parquet, so the name must end in .parquet, unlike '{given}'.")
    return writing.read_target(given, "is not a file of saved games", _holds_games)


def _holds_games(path: Path) -> bool:
    import polars as pl

    with suppress(OSError, pl.exceptions.PolarsError), path.open("rb") as file:
        return "cardlab" in pl.read_parquet_metadata(file)
    return False


@dataclass(frozen=True)
class SavingExperiment(Experiment):
    """Runs an experiment, and also writes each of its games to a Parquet file."""

    experiment: MetricExperiment | EventExperiment
    path: Path
    per_match: bool = False
    folder: Path = Path()  # for the file's parts, chosen when the run begins

    @property
    def writer(self) -> ParquetWriter:
        experiment = self.experiment
        inner: Simulation | Query | None
        if isinstance(experiment, EventExperiment):
            inner, columns = experiment.query, experiment.query.columns
            slow = [name for name in inner.names if columns.named[name].per == "turn"]
        else:
            simulation, slow = experiment.simulations[0], []
            columns = columns_of(experiment.variant, simulation)
            # The kernels of built-in deal metrics keep no hands, so those are dealt again.
            inner = simulation if simulation.players else None
        names = dict.fromkeys([*columns.of_a_round(), *slow])
        kept = [name for name in names if columns.named[name].of_match or not self.per_match]
        return ParquetWriter(columns, Parts(self.folder, kept), inner, self.per_match)

    def tasks(self, seed: int) -> list[Task]:
        writer, own = self.writer, self.experiment.tasks(seed)
        return [*([] if writer.inner else own), Task(writer, own[0].units)]

    def record(self, seed: int) -> Run:
        return self.experiment.record(seed) | {"save_games": True}

    def summarize(self, seed: int, totals: Sequence[TaskTotals]) -> Estimates:
        return self.experiment.summarize(seed, totals[: len(self.experiment.tasks(seed))])

    def run(self, seed: int, backend: Backend) -> Estimates:
        """The file is replaced only once all has gone well. Until then its parts stay with any checkpoint."""
        if backend.cluster:
            raise InputError("Only tallies come back from a cluster, so games cannot be saved from one.")
        with writing.staged(self.path.parent, self.path.parent) as new:
            folder = backend.checkpoints.files if backend.checkpoints else new.with_name("parts")
            placed = replace(self, folder=folder.absolute())
            result = Experiment.run(placed, seed, backend)
            backend.progress.advance("saving games", 0)
            _join(placed.writer.parts, new / self.path.name, result)
        return result


def _join(parts: Parts, path: Path, result: Estimates) -> None:
    """Join the parts one at a time, so that memory stays flat."""
    import polars as pl
    from polars.io.plugins import register_io_source

    record = json.dumps({k: v for k, v in result.run.items() if k != "metrics"})
    rows = register_io_source(lambda *_: parts.tables(), schema=next(parts.tables()).schema)
    try:
        rows.sink_parquet(path, metadata={"cardlab": record}, row_group_size=_MOST_UNITS)
    except pl.exceptions.ComputeError as error:
        raise RunError(f"Cannot save the games: {str(error).splitlines()[0]}") from None
