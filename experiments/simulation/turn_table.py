"""Plays games with one player in every seat, and reads their turns into a table."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from experiments.simulation.events import columns_of
from sim.analysis.reducer import Reducer, Source
from sim.analysis.tables import Columns
from sim.engine.simulation import RowBatches
from sim.players.spec import Player, read_players
from sim.stats.totals import Totals
from variants import Variant

if TYPE_CHECKING:
    import polars as pl

_CHUNK = 750  # games, whose turns are all in memory at once


def turn_columns(variant: Variant[Any], player: str | Player) -> Columns:
    return columns_of(variant, variant.play_simulation(read_players(player), False), per_turn=True)


def named_in(expressions: Iterable[str], columns: Columns) -> list[str]:
    """Return the columns that some expressions name."""
    words = (word for text in expressions for word in re.findall(r"\w+", text))
    return [word for word in dict.fromkeys(words) if word in columns.named]


def _table(columns: Columns, names: Sequence[str], batches: Iterable[Any], games: range) -> "pl.DataFrame":
    import polars as pl

    tables = [columns.table(rounds, names) for rounds in columns.place(batches, games)]
    return pl.concat(tables, rechunk=True)


def turn_table(columns: Columns, names: Sequence[str], seed: int, games: range) -> "pl.DataFrame":
    """Play these games, and return a line for each of their turns."""
    return _table(
        columns, names, RowBatches(columns.source(names).simulation, seed, games).with_turns(), games
    )


@dataclass(frozen=True)
class TurnTables(Reducer):
    """Plays the same deals with each of some players, and reduces their tables of turns to totals."""

    columns: Sequence[Columns]  # of each player's games
    names: Sequence[str]
    reduce: Callable[..., Totals]  # It is given a table for each player.

    @property
    def sources(self) -> list[Source]:
        return [columns.source(self.names) for columns in self.columns]

    @property
    def chunk(self) -> int:
        return min(super().chunk, _CHUNK)

    def add_up(self, units: range, *batches: Iterable[Any]) -> Totals:
        pairs = zip(self.columns, batches, strict=True)
        return self.reduce(*(_table(columns, self.names, own, units) for columns, own in pairs))
