"""UNO-Guandan's columns, which are Guandan's and those of the function cards."""

from collections.abc import Sequence
from dataclasses import replace

from sim.analysis.columns import added_row_columns, count_columns, function_card_columns
from sim.analysis.schema import Column, Schema, unless_taken
from sim.analysis.turn_columns import restriction_columns
from sim.cards import RED
from sim.cards.functions import COLOUR_NAMES, FunctionCards
from sim.stats.metrics import Metric
from variants.guandan.rules.plays import KIND_NAMES


def with_function_cards(guandan: Schema, functions: FunctionCards, metrics: Sequence[Metric]) -> Schema:
    added = {column.name: column for column in added_row_columns(functions)}

    def beside_added(columns: Sequence[Column]) -> list[Column]:
        """`red_skip_cards` counts a row named red_skip if there is one, and otherwise the red skips."""
        return [replace(column, name=unless_taken(column.name, added)) for column in columns]

    valued = [*(f"{colour}_bans" for colour in COLOUR_NAMES[RED:]), "reverse_cards", "palette_cards", *added]
    valued += [unless_taken("black_ban_cards", added)] if "BAN_BLACK" in functions.numbers else []
    return Schema(
        guandan.sides,
        [*guandan.hand_columns, *beside_added(function_card_columns(functions)), *added.values()],
        [*guandan.round_columns, *beside_added(count_columns(metrics))],
        [*guandan.metrics, *metrics],
        {**guandan.valued, **dict.fromkeys(valued, "function cards")},
        {**guandan.notable, "ban_cards": "Bans", "reverse_cards": "Reverses", "palette_cards": "Palettes"}
        | {name: column.meaning for name, column in added.items()},
        [*guandan.turn_columns, *beside_added(restriction_columns(functions, KIND_NAMES))],
    )
