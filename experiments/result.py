"""The one shape that every result has."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib.metadata import version
from itertools import islice
from math import isfinite
from typing import TYPE_CHECKING, Any, Literal

from sim.stats.metrics import Scale

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.figure import Figure

FORMAT = 1
Method = Literal["exact", "simulated", "formula"]


@dataclass(frozen=True)
class ResultRow:
    """One figure. `docs/formats.md` describes the fields."""

    variant: str
    metric: str
    key: str | None
    estimate: float
    low: float | None
    high: float | None
    n: int | None
    method: Method
    scale: Scale
    unit: str | None = None
    trials: int | None = None
    players: str | None = None
    more: Mapping[str, Any] = field(default_factory=dict)  # columns that only some results have


FIELDS = tuple(name for name in ResultRow.__annotations__ if name != "more")


def computed(
    variant: str, metric: str, key: str | None, value: float, method: Method, scale: Scale
) -> ResultRow:
    """A figure with no sampling error."""
    return ResultRow(variant, metric, key, value, value, value, None, method, scale)


def simulated(
    variant: str, metric: str, key: str | None, estimate: Sequence[float], scale: Scale, n: int, **rest: Any
) -> ResultRow:
    value, low, high = (float(number) if isfinite(number) else None for number in estimate)
    return ResultRow(variant, metric, key, value or 0.0, low, high, n, "simulated", scale, **rest)


def stamp(command: str) -> dict[str, Any]:
    """What every stored format begins with."""
    return {"format": FORMAT, "product": f"cardlab {version('cardlab')}", "command": command}


@dataclass(frozen=True, repr=False)
class Result:
    """Figures, and in `run` all that is needed to repeat them."""

    run: dict[str, Any]
    _rows: Sequence[ResultRow]

    @cached_property
    def table(self) -> "pl.DataFrame":
        """A row for each figure."""
        import polars as pl

        numbers: dict[str, Any] = dict.fromkeys(("estimate", "low", "high"), pl.Float64)
        numbers |= dict.fromkeys(("n", "trials"), pl.Int64)
        types = {name: numbers.get(name, pl.String) for name in FIELDS}
        if not self._rows:
            return pl.DataFrame(schema=types)
        return pl.DataFrame(list(self._records()), schema_overrides=types, infer_schema_length=None)

    def _records(self) -> Iterator[dict[str, Any]]:
        blank = dict.fromkeys(name for row in self._rows for name in row.more)
        return ({name: getattr(row, name) for name in FIELDS} | blank | dict(row.more) for row in self._rows)

    @cached_property
    def _by_metric(self) -> dict[str, list[ResultRow]]:
        found: dict[str, list[ResultRow]] = {}
        for row in self._rows:
            found.setdefault(row.metric, []).append(row)
        return found

    @cached_property
    def _index(self) -> dict[tuple[str, str | None, Method], ResultRow]:
        return {(row.metric, row.key, row.method): row for row in self._rows}

    def plot(self, metric: str | None = None, *, lang: str = "en") -> "Figure":
        """One metric, or all of them in a grid, with intervals and any exact values."""
        from experiments.output.pages import plot

        return plot(self, metric, lang)

    def to_json(self) -> str:
        rows = ",\n".join(json.dumps(record, ensure_ascii=False) for record in self._records())
        run = json.dumps(self.run | {"rows": len(self._rows)}, ensure_ascii=False, indent=1)
        return f'{{"run": {run},\n"rows": [\n{rows}\n]}}\n'

    def __repr__(self) -> str:
        return f"Result({self.run['command']}, {len(self._rows)} figures: see .table and .plot())"

    def _repr_html_(self) -> str:
        """For notebooks."""
        from experiments.output.pages import page_of
        from experiments.render.html import fragment

        return fragment(page_of(self).brief)

    def __getstate__(self) -> dict[str, Any]:
        """Without what is cached, which workers have no need of."""
        return {"run": self.run, "_rows": self._rows}


def all_rows(result: Result) -> Sequence[ResultRow]:
    return result._rows


def rows_of(result: Result, metric: str, method: Method | None = None) -> list[ResultRow]:
    return [row for row in result._by_metric.get(metric, ()) if method in (None, row.method)]


def find(
    result: Result, metric: str, key: str | None = None, method: Method = "simulated"
) -> ResultRow | None:
    return result._index.get((metric, key, method))


def joined(run: dict[str, Any], parts: Mapping[str, Result]) -> Result:
    """Several results as one. `run["parts"]` keeps what each recorded, and how many of the rows are its."""
    listed = [{"part": name, "rows": len(part._rows)} | part.run for name, part in parts.items()]
    return Result(run | {"parts": listed}, [row for part in parts.values() for row in part._rows])


def parts_of(whole: Result) -> dict[str, Result]:
    rows = iter(whole._rows)
    return {
        part["part"]: Result(
            {name: value for name, value in part.items() if name not in ("part", "rows")},
            list(islice(rows, part["rows"])),
        )
        for part in whole.run["parts"]
    }
