"""The dealer: builds a pack, shuffles it, and shares it out."""

from typing import Annotated, Final

from sim.bits import bit_count, highest_bit, lowest_bit, nth_bit
from sim.cards.core import FUNCTION, MAX_DECKS, Cards
from sim.cards.functions import MAX_FUNCTIONS, add_copy, number_at
from sim.compiled import hot_rule, loop_rule, rule
from sim.compiled.records import Record
from sim.rng import below_at

MAX_PACK: Final = 54 * MAX_DECKS + MAX_FUNCTIONS
_AFTER_SHUFFLE: Final = 140  # where a stream goes on after a shuffle of up to so many cards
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
def add_functions(dealer: Dealer, starts: int) -> None:
    """Add every copy of the function cards that `starts` describes."""
    for place in range(highest_bit(starts | 1)):
        add_card(dealer, FUNCTION + number_at(place, starts))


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
        short ^= 1 << nth_bit(
            short, below_at(key, max(_AFTER_SHUFFLE, dealer.count) + card, bit_count(short))
        )
    for seat in range(seats):
        dealer.cuts[seat + 1] = dealer.cuts[seat] + share + 1 - ((short >> seat) & 1)


@rule
def deal_hands(dealer: Dealer, key: int, seats: int, hand_size: int) -> None:
    """Shuffle and deal so many cards to each seat, or with a size of 0 the whole pack."""
    deal_all(dealer, key, seats)
    for seat in range(seats + 1 if hand_size else 0):
        dealer.cuts[seat] = seat * hand_size


@hot_rule
def dealt_cards(dealer: Dealer, seat: int) -> Cards:
    """Return the base cards that were dealt to a seat."""
    ones = twos = 0
    for place in range(dealer.cuts[seat], dealer.cuts[seat + 1]):
        card = dealer.deck[place]
        bit = (card < FUNCTION) << (card & (FUNCTION - 1))
        ones, twos = ones ^ bit, twos | ones & bit
    return Cards(ones, twos)


@rule
def dealt_functions(dealer: Dealer, seat: int) -> int:
    """Return the set of function cards that was dealt to a seat."""
    functions = 0
    for place in range(dealer.cuts[seat], dealer.cuts[seat + 1]):
        card = dealer.deck[place]
        functions = add_copy(functions, (card >= FUNCTION) << (card & (FUNCTION - 1)))
    return functions


@rule
def dealt_size(dealer: Dealer, seat: int) -> int:
    return dealer.cuts[seat + 1] - dealer.cuts[seat]
