"""The one shape that every result has."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from math import isfinite
from typing import TYPE_CHECKING, Any, Literal

from sim.metrics import Scale

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.figure import Figure

FORMAT = 1
Method = Literal["exact", "simulated", "formula"]


@dataclass(frozen=True)
class Row:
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


def computed(variant: str, metric: str, key: str | None, value: float, method: Method, scale: Scale) -> Row:
    """A figure with no sampling error."""
    return Row(variant, metric, key, value, value, value, None, method, scale)


def bound(value: float) -> float | None:
    return value if isfinite(value) else None


def stamp(command: str) -> dict[str, Any]:
    """What every stored format begins with."""
    return {"format": FORMAT, "product": f"cardlab {version('cardlab')}", "command": command}


@dataclass(frozen=True, repr=False)
class Result:
    """Figures, and in `run` all that is needed to repeat them."""

    run: dict[str, Any]
    _rows: Sequence[Row]

    @cached_property
    def table(self) -> "pl.DataFrame":
        """A row for each figure."""
        import polars as pl

        numbers = dict.fromkeys(("estimate", "low", "high"), pl.Float64) | dict.fromkeys(
            ("n", "trials"), pl.Int64
        )
        schema = {name: numbers.get(name, pl.String) for name in Row.__annotations__}
        return pl.DataFrame([vars(row) for row in self._rows], schema)

    @cached_property
    def _index(self) -> dict[tuple[str, str | None, Method], Row]:
        return {(row.metric, row.key, row.method): row for row in self._rows}

    def plot(self, metric: str | None = None) -> "Figure":
        """One metric, or all of them in a grid, with intervals and any exact values."""
        from experiments.present.plots import plot_result
        from sim.typed import match_name

        names = list(self.run["metrics"])
        return plot_result(self, names if metric is None else [match_name("metric", metric, names)])

    def to_json(self) -> str:
        rows = ",\n".join(json.dumps(vars(row), ensure_ascii=False) for row in self._rows)
        return f'{{"run": {json.dumps(self.run, ensure_ascii=False, indent=1)},\n"rows": [\n{rows}\n]}}\n'

    def __repr__(self) -> str:
        return f"Result({self.run['command']}, {len(self._rows)} figures: see .table and .plot())"


def rows_of(result: Result, metric: str, method: Method | None = None) -> list[Row]:
    return [row for row in result._rows if row.metric == metric and method in (None, row.method)]


def find(result: Result, metric: str, key: str | None = None, method: Method = "simulated") -> Row | None:
    return result._index.get((metric, key, method))


def joined(run: dict[str, Any], parts: Iterable[Result]) -> Result:
    """Several results as one. `run["parts"]` keeps what each recorded."""
    parts = list(parts)
    return Result(
        run | {"parts": [part.run for part in parts]}, [row for part in parts for row in part._rows]
    )
