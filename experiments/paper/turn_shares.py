"""Estimates many shares of turns from one pass over the games, with intervals over whole games."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from experiments.core.estimates import Estimates, ResultRow, Run, simulated
from experiments.core.experiment import Experiment, describe, describe_trained
from experiments.simulation.turn_table import named_in, turn_table
from sim.analysis.schema import warmups_of
from sim.analysis.tables import Columns
from sim.compiled.kernel import Kernel
from sim.engine.simulation import Simulation
from sim.execution.runner import Task
from sim.stats.intervals import Sums, estimate
from sim.stats.metrics import Scale
from sim.stats.totals import TaskTotals, Totals
from variants import Variant

if TYPE_CHECKING:
    import polars as pl

_CHUNK = 750  # games, whose turns are all in memory at once


class Share(NamedTuple):
    """Some events among the turns that meet a condition, written as `simulate --per turn` reads them."""

    events: Mapping[str, str]  # by metric
    given: str
    by: Sequence[str] = ()  # expressions whose values, joined by slashes, make each figure's key


def while_open(turns: "pl.DataFrame", condition: str) -> "pl.DataFrame":
    """Keep the turns that meet a condition while no seat is out. The first seat out settles who wins."""
    import polars as pl

    goes_out = pl.col("size") == pl.col("hand_size")
    return turns.filter(
        (goes_out.cum_sum().over("game") == goes_out.cast(pl.UInt32)) & pl.sql_expr(condition)
    )


def sums_of(lines: "pl.DataFrame", share: Share) -> Totals:
    """Return the `Sums` of each figure, named by its metric and its key with a space between them."""
    import polars as pl

    key = pl.concat_str([pl.sql_expr(text) for text in share.by], separator="/") if share.by else pl.lit("")
    by_game = (
        lines.lazy()
        .filter(pl.sql_expr(share.given))
        .group_by("game", key=key)
        .agg(pl.len(), **{name: pl.sql_expr(sql).cast(pl.Int64).sum() for name, sql in share.events.items()})
        .collect()
    )
    totals = {}
    for (name,), games in by_game.partition_by("key", as_dict=True).items():
        y = games["len"].to_numpy().astype(np.int64)
        for metric in share.events:
            x = games[metric].to_numpy()
            totals[f"{metric} {name}"] = np.array([len(y), x.sum(), y.sum(), x @ x, x @ y, y @ y])
    return totals


@dataclass(frozen=True)
class TurnReducer(ABC):
    """A `sim.execution.runner.Work` that reduces a table of turns to totals that `sums_of` makes."""

    columns: Columns

    @property
    @abstractmethod
    def expressions(self) -> Iterable[str]:
        """Expressions that between them name every column of the table."""

    @abstractmethod
    def reduce(self, turns: "pl.DataFrame", seed: int) -> Totals:
        """Return the sums of every figure."""

    def scale_of(self, metric: str) -> Scale:
        return "share"

    @property
    def names(self) -> list[str]:
        return named_in(self.expressions, self.columns)

    @property
    def chunk(self) -> int:
        return _CHUNK

    @property
    def simulations(self) -> list[Simulation]:
        return [self.columns.source(self.names).simulation]

    def warmups(self) -> dict[Kernel, Callable[[], object]]:
        source = self.columns.source(self.names)
        return source.simulation.warmups() | warmups_of(source.columns)

    def tally(self, seed: int, units: range) -> Totals:
        return self.reduce(turn_table(self.columns, self.names, seed, units), seed)


@dataclass(frozen=True)
class TurnShares(TurnReducer):
    shares: Sequence[Share]

    @property
    def expressions(self) -> Iterable[str]:
        return (text for s in self.shares for text in (*s.events.values(), s.given, *s.by))

    def reduce(self, turns: "pl.DataFrame", seed: int) -> Totals:
        return {name: sums for share in self.shares for name, sums in sums_of(turns, share).items()}


@dataclass(frozen=True)
class TurnExperiment(Experiment):
    """Runs one reducer of turns over some single games, with one player in every seat."""

    variant: Variant[Any]
    reducer: TurnReducer
    games: int

    @property
    def _player(self) -> str:
        return self.reducer.columns.simulation.players[0].name

    def tasks(self, seed: int) -> list[Task]:
        return [Task(self.reducer, self.games)]

    def record(self, seed: int) -> Run:
        sample: Run = {"count": self.games, "unit": "games", "players": self._player, "seatings": 1}
        seated = ((self.variant, player) for player in self.reducer.columns.simulation.players)
        return describe("turns", self.variant, seed) | sample | describe_trained(seated)

    def summarize(self, seed: int, done: Sequence[TaskTotals]) -> Estimates:
        ((games, totals),) = ((each.units, each.totals) for each in done)
        return Estimates(
            self.record(seed), [self._row(name, Sums(*totals[name]), games) for name in sorted(totals)]
        )

    def _row(self, name: str, sums: Sums, games: int) -> ResultRow:
        metric, _, key = name.partition(" ")
        scale = self.reducer.scale_of(metric)
        found = estimate(sums, "signed" if scale == "gap" else scale)
        basis = {"unit": "games", "trials": sums.y, "players": self._player}
        return simulated(self.variant.name, metric, key or None, found, scale, games, **basis)
