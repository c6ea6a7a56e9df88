"""The dealer: builds a pack, shuffles it, and shares it out."""

from typing import Annotated, Final

from sim.bits import bit_count, count_at, lowest_bit, nth_bit
from sim.cards.core import FUNCTION, FUNCTION_NUMBERS, Cards
from sim.compiled import hot_rule, loop_rule, rule
from sim.compiled.records import Record
from sim.rng import below_at

MAX_PACK: Final = 140
MAX_SEATS: Final = 6
_LANES: Final = 8  # of the widest vector


class Dealer(Record):
    count: int
    pack: Annotated[list[int], MAX_PACK]  # in a fixed order, so that a deal depends on its key alone
    deck: Annotated[list[int], MAX_PACK]  # shuffled
    places: Annotated[list[int], MAX_PACK + _LANES]  # scratch
    cuts: Annotated[list[int], MAX_SEATS + 1]  # seat s is dealt deck[cuts[s]:cuts[s + 1]]


@rule
def add_card(dealer: Dealer, card: int) -> None:
    dealer.pack[dealer.count] = card
    dealer.count += 1


@rule
def add_cards(dealer: Dealer, cards: int) -> None:
    while cards:
        add_card(dealer, lowest_bit(cards))
        cards &= cards - 1


@rule
def add_functions(dealer: Dealer, functions: int) -> None:
    """Add function cards, given as counts by their number."""
    for number in range(FUNCTION_NUMBERS):
        for _ in range(count_at(functions, number)):
            add_card(dealer, FUNCTION + number)


@loop_rule
def _draw_places(dealer: Dealer, key: int) -> None:
    places = dealer.places
    for place in range((dealer.count + _LANES - 1) & -_LANES):
        places[place] = below_at(key, place, place + 1)


@rule
def shuffle(dealer: Dealer, key: int) -> None:
    """Shuffle by Fisher and Yates's method, in the inside-out form that copies as it goes."""
    pack, deck = dealer.pack, dealer.deck
    _draw_places(dealer, key)
    for place in range(dealer.count):
        other = dealer.places[place]
        deck[place] = deck[other]
        deck[other] = pack[place]


@rule
def deal_all(dealer: Dealer, key: int, seats: int) -> None:
    """Shuffle and share out the whole pack. Odd cards go to different seats, chosen at random."""
    shuffle(dealer, key)
    share, odd = divmod(dealer.count, seats)
    short = (1 << seats) - 1
    for card in range(odd):
        short ^= 1 << nth_bit(short, below_at(key, MAX_PACK + card, bit_count(short)))
    for seat in range(seats):
        dealer.cuts[seat + 1] = dealer.cuts[seat] + share + 1 - ((short >> seat) & 1)


@hot_rule
def dealt_cards(dealer: Dealer, seat: int) -> Cards:
    """Return the base cards that were dealt to a seat."""
    held = odd = 0
    for place in range(dealer.cuts[seat], dealer.cuts[seat + 1]):
        card = dealer.deck[place]
        bit = (card < FUNCTION) << (card & (FUNCTION - 1))
        held, odd = held | bit, odd ^ bit
    return Cards(held, held ^ odd)


@rule
def dealt_functions(dealer: Dealer, seat: int) -> int:
    """Return the function cards that were dealt to a seat, as counts by their number."""
    counts = 0
    for place in range(dealer.cuts[seat], dealer.cuts[seat + 1]):
        card = dealer.deck[place]
        counts += (card >= FUNCTION) << (4 * card & (FUNCTION - 1))
    return counts


@rule
def dealt_size(dealer: Dealer, seat: int) -> int:
    return dealer.cuts[seat + 1] - dealer.cuts[seat]
