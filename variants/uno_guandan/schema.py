"""UNO-Guandan's columns, which are Guandan's and those of the function cards."""

from collections.abc import Container, Sequence
from dataclasses import replace

from sim.analysis.columns import added_row_columns, count_columns, function_card_columns
from sim.analysis.schema import Column, Schema, unless_taken
from sim.analysis.turn_columns import restriction_columns
from sim.cards import RED
from sim.cards.functions import COLOUR_NAMES, FunctionCards
from sim.stats.metrics import Metric


def _apart_from(taken: Container[str], columns: Sequence[Column]) -> list[Column]:
    return [replace(column, name=unless_taken(column.name, taken)) for column in columns]


def with_function_cards(
    guandan: Schema, functions: FunctionCards, metrics: Sequence[Metric], kind_names: Sequence[str]
) -> Schema:
    """`red_skip_cards` counts a row named red_skip if there is one, and otherwise the red skips."""
    of_rounds, of_turns = count_columns(metrics), restriction_columns(functions, kind_names)
    # Such as uses_x_cards, for a row named uses_x and another named x_cards.
    taken = {*guandan.columns, *(column.name for column in (*of_rounds, *of_turns))}
    added = {column.name: column for column in _apart_from(taken, added_row_columns(functions))}
    valued = [*(f"{colour}_bans" for colour in COLOUR_NAMES[RED:]), "reverse_cards", "palette_cards", *added]
    valued += [unless_taken("black_ban_cards", added)] if "BAN_BLACK" in functions.numbers else []
    return Schema(
        guandan.sides,
        [*guandan.hand_columns, *_apart_from(added, function_card_columns(functions)), *added.values()],
        [*guandan.round_columns, *of_rounds],
        [*guandan.metrics, *metrics],
        {**guandan.valued, **dict.fromkeys(valued, "function cards")},
        {**guandan.notable, "ban_cards": "Bans", "reverse_cards": "Reverses", "palette_cards": "Palettes"}
        | {name: column.meaning for name, column in added.items()},
        [*guandan.turn_columns, *of_turns],
    )
