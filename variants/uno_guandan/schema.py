"""UNO-Guandan's columns, which are Guandan's and those of the function cards."""

from sim.analysis.columns import count_columns, function_card_columns
from sim.analysis.schema import Schema
from sim.analysis.turn_columns import restriction_columns
from sim.cards import RED
from sim.cards.notation import COLOUR_NAMES
from sim.compiled.records import column_numbers
from variants.uno_guandan.metrics import UnoRoundRow, function_metrics


def with_function_cards(guandan: Schema) -> Schema:
    metrics = function_metrics(column_numbers(UnoRoundRow))
    valued = [*(f"{colour}_bans" for colour in COLOUR_NAMES[RED:]), "reverse_cards", "palette_cards"]
    return Schema(
        guandan.sides,
        [*guandan.hand_columns, *function_card_columns()],
        [*guandan.round_columns, *count_columns(metrics)],
        [*guandan.metrics, *metrics],
        {**guandan.valued, **dict.fromkeys(valued, "function cards")},
        {**guandan.notable, "ban_cards": "Bans", "reverse_cards": "Reverses", "palette_cards": "Palettes"},
        [*guandan.turn_columns, *restriction_columns()],
    )
