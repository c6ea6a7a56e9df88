"""Finds the function cards that the players make little of, whose figures may therefore understate them."""

from collections.abc import Iterable, Iterator
from typing import Any

from experiments.core.estimates import ResultRow, Run, Understated, if_any
from experiments.core.experiment import describe_variant, rows_in
from variants import Variant

CARDS_USED, USE_WORTH = "cards_used", "use_worth"
SELDOM = 0.1  # A row is almost never played if less than this share of its copies is.


def restriction_of(row: str) -> str:
    return f"no-{row.replace('_', '-')}"


def _found(variant: Variant[Any], figures: Iterable[ResultRow]) -> Iterator[Understated]:
    rows = rows_in(describe_variant(variant), "cards")  # those that it adds to the paper's, or changes
    # A card with no effect loses nothing by staying in hand.
    cards = [card for card in variant.function_cards.in_deck.values() if card.bans or not card.only_bans]
    for figure in figures:
        for row in rows:
            copies = sum(card.copies for card in cards if card.row == row)
            if figure.metric == CARDS_USED and figure.key == row:
                is_understated = figure.estimate < SELDOM * copies
            elif figure.metric == USE_WORTH and figure.key == restriction_of(row):
                is_understated = figure.low is None or figure.low <= 0
            else:
                continue
            if is_understated and copies:
                yield Understated(
                    variant=figure.variant,
                    row=row,
                    copies=copies,
                    metric=figure.metric,
                    key=str(figure.key),
                    players=str(figure.players),
                )


def understated(figures: Iterable[tuple[Variant[Any], Iterable[ResultRow]]]) -> Run:
    """Return the part of a record that lists such rows, given each variant with its figures."""
    return if_any(understated=[each for variant, own in figures for each in _found(variant, own)])
