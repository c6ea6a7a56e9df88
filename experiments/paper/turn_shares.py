"""Estimates many shares of turns from one pass over the games, with intervals over whole games."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from experiments.core.estimates import Basis, Estimates, ResultRow, Run
from experiments.core.experiment import Experiment, describe, describe_trained
from experiments.core.networks import over_networks
from experiments.simulation.turn_table import TurnTables, named_in, turn_columns
from sim.analysis.tables import Columns
from sim.execution.runner import Task
from sim.stats.intervals import Sums, estimate
from sim.stats.totals import TaskTotals, Totals
from variants import Variant

if TYPE_CHECKING:
    import polars as pl


GAIN = "_gain"  # ends the name of a difference of two shares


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
class TurnStudy(Experiment):
    """Estimates figures from the turns of some single games, with one player in every seat."""

    variant: Variant[Any]
    player: str
    games: int

    @property
    @abstractmethod
    def expressions(self) -> Iterable[str]:
        """Expressions that between them name every column of the table."""

    @abstractmethod
    def reduce(self, seed: int, turns: "pl.DataFrame") -> Totals:
        """Return the sums of every figure, as `sums_of` makes them."""

    @cached_property
    def columns(self) -> Columns:
        return turn_columns(self.variant, self.player)

    def tasks(self, seed: int) -> list[Task]:
        names = named_in(self.expressions, self.columns)
        return [Task(TurnTables([self.columns], names, partial(self.reduce, seed)), self.games)]

    def record(self, seed: int) -> Run:
        sample: Run = {"count": self.games, "unit": "games", "players": self.player, "seatings": 1}
        seated = ((self.variant, player) for player in self.columns.simulation.players)
        return describe("turns", self.variant, seed) | sample | describe_trained(seated)

    def summarize(self, seed: int, totals: Sequence[TaskTotals]) -> Estimates:
        return Estimates(self.record(seed), over_networks(self._rows, *totals))

    def _rows(self, done: TaskTotals) -> Iterator[ResultRow]:
        sample = Basis(self.variant.name, done.units, "games", self.player)
        for name, array in sorted(done.pooled.items()):
            (metric, _, key), sums = name.partition(" "), Sums(*array)
            is_gain = metric.endswith(GAIN)
            found = estimate(sums, "signed" if is_gain else "share")
            yield sample.row(metric, key or None, found, "gap" if is_gain else "share", sums.y)
