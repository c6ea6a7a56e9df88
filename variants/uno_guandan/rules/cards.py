"""The table of function cards, as compiled code reads it at run time.

Here *cards* is a set with the bit of each card's number. Since a hand has that bit if it has any copy,
`hand.functions & cards` are those of the cards that it holds.
"""

from typing import Annotated, Final

from sim.bits import lowest_bit
from sim.cards import NO_CARD, SUITS
from sim.cards.functions import MAX_FUNCTIONS
from sim.compiled import rule
from sim.compiled.records import Record
from sim.minds import first_suit

NO_COLOUR: Final = -1


class CardDetails(Record):
    colour: int
    row: int  # its number, among the rows that have any copies
    of_row: int  # the cards of that row
    banned_kinds: int  # a bit each
    turns: int  # that its ban lasts
    draw: int


class CardTable(Record):
    starts: int  # see `sim.cards.functions`
    # The cards that have each timing,
    before_turn: int
    with_play: int
    as_turn: int
    # each effect,
    colour_bans: int
    kind_bans: int
    bind_opponents: int
    reverses: int
    demands: int
    paints: int
    skips: int
    draws: int
    # and no effect at all, or none but a ban of their colour.
    blanks: int
    plain_bans: int
    # Those that are attached to reverse and demand, as the paper's reverse is, and all others that go with
    # a turn and do not paint.
    pressing: int
    others: int
    # The cards of each colour.
    of_colour: Annotated[list[int], SUITS]
    details: Annotated[list[CardDetails], MAX_FUNCTIONS]  # by number


@rule
def colours_among(cards: int, table: CardTable) -> int:
    colours = 0
    for colour in range(SUITS):
        colours |= (cards & table.of_colour[colour] != 0) << colour
    return colours


@rule
def first_function(cards: int, table: CardTable, suit_order: int) -> int:
    """Return the number of one of these cards, going by a player's order of the colours, or `NO_CARD`."""
    colours = colours_among(cards, table)
    if colours:
        cards &= table.of_colour[first_suit(colours, suit_order)]
    return lowest_bit(cards) if cards else NO_CARD
