"""Saves a row for each game of a run, as Parquet. Workers write parts, which are joined at the end."""

import json
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from experiments.events import Asking, columns_of
from experiments.result import Result
from experiments.study import Study
from sim.columns import Columns
from sim.compiled import Kernel
from sim.errors import InputError
from sim.hands import Integers
from sim.query import Query
from sim.runner import Crew, Task, run
from sim.survey import Blocks, Survey
from sim.totals import Totals

_MOST_UNITS = 20_000  # of a part, which is in memory whole


@dataclass(frozen=True)
class Keeper:
    """A `sim.runner.Work` that writes each chunk's rows, and passes them on to the run's own work."""

    columns: Columns
    folder: Path
    inner: Survey | Query | None

    @property
    def chunk(self) -> int:
        return min((self.inner or self.columns.survey).chunk, _MOST_UNITS)

    def warmups(self) -> Mapping[Kernel, Callable[[], object]]:
        return {
            **self.columns.warmups(self.columns.of_a_round()),
            **(self.inner.warmups() if self.inner else {}),
        }

    def tally(self, seed: int, units: range) -> Totals:
        blocks = self._written(Blocks(self.columns.survey, seed, units), units)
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
        pl.concat(tables).write_parquet(self.folder / f"{units.start:013}.parquet")


def read_target(given: str | os.PathLike[str]) -> Path:
    path = Path(given).expanduser()
    if path.suffix.lower() != ".parquet":
        raise InputError(f"Games are saved as Parquet, so the name must end in .parquet, unlike '{given}'.")
    if os.path.isdir(path):
        raise InputError(f"Cannot write '{path}': it is a folder.")
    return path


def keeping(inquiry: Study | Asking, path: Path, seed: int, crew: Crew) -> Result:
    """Conduct the inquiry, and replace the file once all has gone well."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        stage = tempfile.TemporaryDirectory(prefix=".cardlab-", dir=path.parent)
    except OSError as error:
        raise InputError(f"Cannot write '{path}': {error.strerror}.") from None
    study, tasks = inquiry if isinstance(inquiry, Study) else inquiry.study, inquiry.tasks()
    # The kernels of built-in deal metrics keep no hands, so those are dealt again.
    inner = inquiry.query if isinstance(inquiry, Asking) else study.surveys[0] if study.players else None
    with stage as folder:
        keeper = Keeper(columns_of(study.variant, study.surveys[0]), Path(folder).absolute(), inner)
        done = run([*([] if inner else tasks), Task(keeper, study.count)], seed, crew)
        result = inquiry.conclude(seed, done[: len(tasks)])
        if crew.watcher:
            crew.watcher.advance("saving games", 0)
        _join(sorted(Path(folder).iterdir()), Path(folder) / "all", result).replace(path)
    return result


def _join(parts: list[Path], path: Path, result: Result) -> Path:
    """One part at a time, so that memory stays flat."""
    import polars as pl
    from polars.io.plugins import register_io_source

    record = json.dumps({name: value for name, value in result.run.items() if name != "metrics"})
    rows = register_io_source(lambda *_: map(pl.read_parquet, parts), schema=pl.read_parquet_schema(parts[0]))
    try:
        rows.sink_parquet(path, metadata={"cardlab": record}, row_group_size=_MOST_UNITS)
    except pl.exceptions.ComputeError as error:
        raise OSError(f"Cannot save the games: {str(error).splitlines()[0]}") from None
    return path
