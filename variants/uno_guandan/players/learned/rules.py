"""What UNO-Guandan's networks are told of the rules. It begins as for Guandan's, from which they grow."""

from math import log2

from variants.guandan.players.learned import rules as guandan
from variants.uno_guandan.options import UnoOptions

_OF_GUANDAN = 36  # inputs are kept for it


def _count_cards(options: UnoOptions) -> list[float]:
    """Count the deck's function cards by their timings and effects."""
    counts = [0.0] * 13
    for row in options.card_rows().values():
        is_ban, turns = row.ban != "none", row.turns or options.ban_turns
        traits = (
            *(row.timing == timing for timing in ("before_turn", "with_play", "as_turn")),
            row.ban == "colour",
            is_ban and row.ban != "colour",
            is_ban and row.binds == "opponents",
            is_ban * log2(turns / 4),
            *(row.reverse, row.demand, row.paint, row.skip, row.draw),
            is_ban and "single" in row.ban,
        )
        counts = [n + row.copies * max(1, len(row.colours)) * t for n, t in zip(counts, traits, strict=True)]
    return counts


def describe_rules(options: UnoOptions) -> list[float]:
    base = guandan.describe_rules(options)
    return [
        *base,
        *[0] * (_OF_GUANDAN - len(base)),
        options.ban_timing == "after_own_turn",
        options.yield_when == "any_pass",
        options.bundle == "single",
        options.demand == "carrier_suit",
        not options.palette_makes_flush,
        options.joker_colours == "none",
        options.going_out == "all_cards",
        options.function_cards_shown,
        *(
            (n - usual) / 5
            for n, usual in zip(_count_cards(options), _count_cards(UnoOptions()), strict=True)
        ),
    ]
