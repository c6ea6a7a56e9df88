"""A position that is given, with any unknown cards dealt at random for each game."""

from typing import Annotated, Final

from sim.cards import FUNCTION, NO_CARD, SUITS
from sim.compiled import rule
from sim.dealer import MAX_PACK, MAX_SEATS, Dealer
from sim.desk import Action
from sim.records import Record
from sim.shapes import ShapeSlot
from sim.streams import below_at, word_at

_ATTEMPTS: Final = 10_000


class Setup(Record):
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
    first: Action  # a move that is made for the first seat
    # What only some games have.
    ban_turns: Annotated[list[int], SUITS]  # left, by colour
    demanded: int
    wild: int  # cards, or 0 if that is left to the deal
    is_opening: int  # whether it is a deal like any other
    stock_size: int
    have_played: int


@rule
def deal_given(dealer: Dealer, setup: Setup, key: int, seats: int) -> None:
    """Deal again if a hand with unknown cards got no base card, since its seat would be out."""
    for seat in range(seats + 1):
        dealer.cuts[seat] = setup.cuts[seat]
    for attempt in range(_ATTEMPTS):
        for place in range(setup.pooled):
            other = below_at(word_at(key, attempt), place, place + 1)
            setup.drawn[place] = setup.drawn[other]
            setup.drawn[other] = setup.pool[place]
        taken = 0
        for place in range(dealer.count):
            is_unknown = setup.slots[place] == NO_CARD
            dealer.deck[place] = setup.drawn[taken] if is_unknown else setup.slots[place]
            taken += is_unknown
        is_possible = True
        for seat in range(seats):
            unknown = base = 0
            for place in range(setup.cuts[seat], setup.cuts[seat + 1]):
                unknown += setup.slots[place] == NO_CARD
                base += dealer.deck[place] < FUNCTION
            is_possible = is_possible and (base > 0 or unknown == 0)
        if is_possible:
            return
