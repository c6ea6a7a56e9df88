"""Plays games with one player in every seat, and reads their turns into a table."""

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from experiments.simulation.events import columns_of
from sim.analysis.tables import Columns
from sim.engine.simulation import RowBatches
from sim.players.spec import Player, read_players
from variants import Variant

if TYPE_CHECKING:
    import polars as pl


def turn_columns(variant: Variant[Any], player: str | Player) -> Columns:
    return columns_of(variant, variant.play_simulation(read_players(player), False), per_turn=True)


def named_in(expressions: Iterable[str], columns: Columns) -> list[str]:
    """Return the columns that some expressions name."""
    words = (word for text in expressions for word in re.findall(r"\w+", text))
    return [word for word in dict.fromkeys(words) if word in columns.named]


def turn_table(columns: Columns, names: Sequence[str], seed: int, games: range) -> "pl.DataFrame":
    """Play these games, and return a line for each of their turns."""
    import polars as pl

    batches = RowBatches(columns.source(names).simulation, seed, games).with_turns()
    tables = [columns.table(rounds, names) for rounds in columns.place(batches, games.start)]
    return pl.concat(tables, rechunk=True)
