"""UNO-Guandan's columns, which are Guandan's and those of the function cards."""

from collections.abc import Sequence

from sim.analysis.columns import count_columns, function_card_columns
from sim.analysis.schema import Schema
from sim.analysis.turn_columns import restriction_columns
from sim.cards import RED
from sim.cards.functions import COLOUR_NAMES, PAPER_TITLES, FunctionCards
from sim.stats.metrics import Metric
from variants.guandan.rules.plays import KIND_NAMES


def with_function_cards(guandan: Schema, functions: FunctionCards, metrics: Sequence[Metric]) -> Schema:
    own = [row for row in functions.rows if row not in PAPER_TITLES]
    valued = [*(f"{colour}_bans" for colour in COLOUR_NAMES[RED:]), "reverse_cards", "palette_cards"]
    valued += [f"{row}_cards" for row in own]
    valued += ["black_ban_cards"] if "BAN_BLACK" in functions.numbers else []
    return Schema(
        guandan.sides,
        [*guandan.hand_columns, *function_card_columns(functions)],
        [*guandan.round_columns, *count_columns(metrics)],
        [*guandan.metrics, *metrics],
        {**guandan.valued, **dict.fromkeys(valued, "function cards")},
        {**guandan.notable, "ban_cards": "Bans", "reverse_cards": "Reverses", "palette_cards": "Palettes"}
        | {f"{row}_cards": f"Cards of this row: {row}" for row in own},
        [*guandan.turn_columns, *restriction_columns(functions, KIND_NAMES)],
    )
