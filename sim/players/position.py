"""A position that is given, with any unknown cards dealt at random for each game."""

from typing import Annotated, Final

from sim.cards import FUNCTION, NO_CARD, SUITS, Pile
from sim.cards.dealer import MAX_PACK, MAX_SEATS, Dealer
from sim.cards.plays import MAX_KINDS, ShapeSlot
from sim.compiled import rule
from sim.compiled.records import Record
from sim.players.decision import ActionSlot
from sim.rng import below_at, word_at

_ATTEMPTS: Final = 10_000


class StartPosition(Record):
    is_given: int
    # The deck: the seats' hands between the cuts, then any stock, then the cards that are gone.
    slots: Annotated[list[int], MAX_PACK]  # a card, or NO_CARD for one from the pool
    cuts: Annotated[list[int], MAX_SEATS + 1]
    pooled: int
    pool: Annotated[list[int], MAX_PACK]
    drawn: Annotated[list[int], MAX_PACK]  # scratch
    seat: int  # whose turn it is
    top: ShapeSlot
    maker: int
    passed: int  # seats, a bit each
    direction: int
    skips_bans: int  # before the first turn
    has_first: int
    first: ActionSlot  # a move that is made for the first seat
    # What only some games have.
    ban_turns: Annotated[list[int], SUITS]  # left, by colour
    kind_ban_turns: Annotated[list[int], MAX_KINDS]
    demanded: int
    on_table: Pile  # the cards of the play to beat, if they are known
    wild: int  # cards, or 0 if that is left to the deal
    is_opening: int  # whether it is a deal like any other
    stock_size: int
    have_played: int


@rule
def deal_given(dealer: Dealer, start_position: StartPosition, key: int, seats: int) -> None:
    """Deal a given position's unknown cards, and again if that would leave a seat with no base card."""
    for seat in range(seats + 1):
        dealer.cuts[seat] = start_position.cuts[seat]
    for attempt in range(_ATTEMPTS):
        for place in range(start_position.pooled):
            other = below_at(word_at(key, attempt), place, place + 1)
            start_position.drawn[place] = start_position.drawn[other]
            start_position.drawn[other] = start_position.pool[place]
        taken = 0
        for place in range(dealer.count):
            is_unknown = start_position.slots[place] == NO_CARD
            dealer.deck[place] = start_position.drawn[taken] if is_unknown else start_position.slots[place]
            taken += is_unknown
        is_possible = True
        for seat in range(seats):
            unknown = base = 0
            for place in range(start_position.cuts[seat], start_position.cuts[seat + 1]):
                unknown += start_position.slots[place] == NO_CARD
                base += dealer.deck[place] < FUNCTION
            is_possible = is_possible and (base > 0 or unknown == 0)
        if is_possible:
            return
