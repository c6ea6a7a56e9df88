"""Saves a row for each game of a run, as Parquet. Workers write parts, which are joined at the end."""

import json
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from experiments.events import Asking, columns_of
from experiments.inquiry import conduct
from experiments.parts import Parts
from experiments.result import Result
from experiments.study import Study
from sim.columns import Columns
from sim.compiled import Kernel
from sim.errors import InputError, RunError
from sim.hands import Integers
from sim.query import Query
from sim.runner import Crew, Task
from sim.survey import FOR_ARRAYS, Blocks, Survey
from sim.totals import Tallied, Totals

_MOST_UNITS = 20_000  # of a part, which is in memory whole


@dataclass(frozen=True)
class Keeper:
    """A `sim.runner.Work` that writes each chunk's rows, and passes them on to the run's own work."""

    columns: Columns
    parts: Parts
    inner: Survey | Query | None
    is_writing: bool = True

    @property
    def chunk(self) -> int:
        return min((self.inner or self.columns.survey).chunk, _MOST_UNITS)

    @property
    def surveys(self) -> list[Survey]:
        return [self.columns.survey]

    def warmups(self) -> Mapping[Kernel, Callable[[], object]]:
        return {
            **self.columns.warmups(self.columns.of_a_round()),
            **(self.inner.warmups() if self.inner else {}),
        }

    def without_files(self) -> "Keeper":
        return replace(self, is_writing=False)

    def keep_whole_files(self, units: int) -> list[range]:
        return self.parts.keep_whole(units)

    def tally(self, seed: int, units: range) -> Totals:
        blocks: Iterable[Integers] = Blocks(self.columns.survey, seed, units, integers=FOR_ARRAYS)
        if self.is_writing:
            blocks = self._written(blocks, units)
        if isinstance(self.inner, Query):
            return self.inner.add_up(blocks, units)
        if self.inner:
            return self.inner.add_up(blocks)
        sum(map(len, blocks))
        return {}

    def _written(self, blocks: Iterable[Integers], units: range) -> Iterator[Integers]:
        import polars as pl

        names, tables = self.columns.of_a_round(), []
        wide = ("game", *(name for name in names if name.endswith("points")))
        for rounds in self.columns.place(blocks, units.start):
            table = self.columns.table(rounds, names).with_columns(
                pl.col(pl.Int64).exclude(wide).cast(pl.Int32)
            )
            if self.columns.survey.seatings > 1:
                table.insert_column(1, pl.Series("seating", rounds.seating, pl.Int32))
            tables.append(table.rename({"game": "match"}) if self.columns.survey.matches else table)
            yield rounds.rows
        self.parts.write(units, pl.concat(tables))


def read_target(given: str | os.PathLike[str]) -> Path:
    path = Path(os.path.expanduser(given))
    if path.suffix.lower() != ".parquet":
        raise InputError(f"Games are saved as Parquet, so the name must end in .parquet, unlike '{given}'.")
    if os.path.isdir(path):
        raise InputError(f"Cannot write '{path}': it is a folder.")
    return path


@dataclass(frozen=True)
class Keeping:
    """The inquiry, with a keeper among its tasks."""

    inquiry: Study | Asking
    folder: Path

    @property
    def keeper(self) -> Keeper:
        inquiry = self.inquiry
        study = inquiry if isinstance(inquiry, Study) else inquiry.study
        # The kernels of built-in deal metrics keep no hands, so those are dealt again.
        inner = inquiry.query if isinstance(inquiry, Asking) else study.surveys[0] if study.players else None
        columns = columns_of(study.variant, study.surveys[0])
        return Keeper(columns, Parts(self.folder, columns.of_a_round()), inner)

    def tasks(self) -> list[Task]:
        keeper, own = self.keeper, self.inquiry.tasks()
        return [*([] if keeper.inner else own), Task(keeper, own[0].units)]

    def record(self, seed: int) -> dict[str, Any]:
        return self.inquiry.record(seed) | {"save_games": True}

    def conclude(self, seed: int, done: Sequence[Tallied]) -> Result:
        return self.inquiry.conclude(seed, done[: len(self.inquiry.tasks())])


def keeping(inquiry: Study | Asking, path: Path, seed: int, crew: Crew) -> Result:
    """Conduct the inquiry, and replace the file once all has gone well. Parts stay with any checkpoint."""
    if crew.cluster:
        raise InputError("Only tallies come back from a cluster, so games cannot be saved from one.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        stage = tempfile.TemporaryDirectory(prefix=".cardlab-", dir=path.parent)
    except OSError as error:
        raise InputError(f"Cannot write '{path}': {error.strerror}.") from None
    with stage as spare:
        folder = (crew.checkpoints.files if crew.checkpoints else Path(spare) / "parts").absolute()
        saving = Keeping(inquiry, folder)
        result = conduct(saving, seed, crew)
        if crew.watcher:
            crew.watcher.advance("saving games", 0)
        _join(saving.keeper.parts, Path(spare) / "all", result).replace(path)
    return result


def _join(parts: Parts, path: Path, result: Result) -> Path:
    """One part at a time, so that memory stays flat."""
    import polars as pl
    from polars.io.plugins import register_io_source

    record = json.dumps({k: v for k, v in result.run.items() if k != "metrics"})
    rows = register_io_source(lambda *_: parts.tables(), schema=next(parts.tables()).schema)
    try:
        rows.sink_parquet(path, metadata={"cardlab": record}, row_group_size=_MOST_UNITS)
    except pl.exceptions.ComputeError as error:
        raise RunError(f"Cannot save the games: {str(error).splitlines()[0]}") from None
    return path
