"""Cards as numbers, and hands of up to three decks as two words."""

from typing import Final, NamedTuple

from sim.bits import EVERY_RANK, NIBBLE, bit_count, count_by_rank, lowest_bit, nth_bit
from sim.compiled import rule
from sim.compiled.records import Record

TWO, THREE, FOUR, FIVE, SIX, SEVEN, EIGHT, NINE, TEN, JACK, QUEEN, KING, ACE = range(13)
SMALL_JOKER, BIG_JOKER = 13, 14
RANKS: Final = 13
JOKER_RANKS: Final = 0x11 << 4 * SMALL_JOKER
PLAIN_RANKS: Final = EVERY_RANK & ~JOKER_RANKS
JOKER_CARDS: Final = JOKER_RANKS * NIBBLE

# A colour is a suit by another name. Only bans are green.
SPADES, HEARTS, DIAMONDS, CLUBS = BLACK, RED, YELLOW, BLUE = range(4)
GREEN: Final = 4
SUITS: Final = 4

# A base card is 4 * rank + suit. Jokers sit in the suit of their colour.
SMALL_JOKER_CARD: Final = 4 * SMALL_JOKER + BLACK
BIG_JOKER_CARD: Final = 4 * BIG_JOKER + RED
ONE_DECK: Final = PLAIN_RANKS * NIBBLE | 1 << SMALL_JOKER_CARD | 1 << BIG_JOKER_CARD
NO_CARD: Final = -1
MAX_DECKS: Final = 3

# Function card number f is card FUNCTION + f. Each variant numbers its own: see `functions.py`.
FUNCTION: Final = 64


class Cards(NamedTuple):
    """A hand's base cards as two words, which hold the two binary digits of each card's count."""

    ones: int
    twos: int


class Pile(Record):
    """The form of `Cards` that can be stored in a record."""

    ones: int
    twos: int


NO_CARDS: Final = Cards(0, 0)


@rule
def card_of(rank: int, suit: int) -> int:
    return 4 * rank + suit


@rule
def rank_of(card: int) -> int:
    return card >> 2


@rule
def suit_of(card: int) -> int:
    return card & 3


@rule
def one_card(card: int) -> Cards:
    return Cards(1 << card, 0)


@rule
def copies_of(cards: int, copies: int) -> Cards:
    return Cards(cards * (copies & 1), cards * (copies >> 1))


@rule
def cards_in(pile: Pile) -> Cards:
    return Cards(pile.ones, pile.twos)


@rule
def put(pile: Pile, cards: Cards) -> None:
    pile.ones, pile.twos = cards.ones, cards.twos


@rule
def distinct(cards: Cards | Pile) -> int:
    """Return the cards of which there is any copy."""
    return cards.ones | cards.twos


@rule
def layers(cards: Cards) -> tuple[int, int, int]:
    """Return the cards of which there is a first copy, a second and a third."""
    return cards.ones | cards.twos, cards.twos, cards.ones & cards.twos


@rule
def size_of(cards: Cards) -> int:
    return bit_count(cards.ones) + 2 * bit_count(cards.twos)


@rule
def counts_of(cards: Cards) -> int:
    return count_by_rank(cards.ones) + 2 * count_by_rank(cards.twos)


@rule
def within(cards: Cards, mask: int) -> Cards:
    return Cards(cards.ones & mask, cards.twos & mask)


@rule
def plus(cards: Cards, more: Cards) -> Cards:
    return Cards(cards.ones ^ more.ones, cards.twos | more.twos | cards.ones & more.ones)


@rule
def _lacking(cards: Cards, part: Cards) -> int:
    """Return the cards of which `part` has more copies."""
    return ~cards.twos & part.twos | ~(cards.twos ^ part.twos) & ~cards.ones & part.ones


@rule
def without(cards: Cards, part: Cards) -> Cards:
    """Take away cards that are all there."""
    return Cards(cards.ones ^ part.ones, cards.twos ^ part.twos ^ ~cards.ones & part.ones)


@rule
def minus(cards: Cards, taken: Cards) -> Cards:
    """Take cards away, as far as there are any to take."""
    return within(without(cards, taken), ~_lacking(cards, taken))


@rule
def holds(cards: Cards, part: Cards) -> bool:
    return _lacking(cards, part) == 0


@rule
def lowest_cards(cards: Cards, among: int, n: int) -> Cards:
    """Return the n lowest cards that are in `among`, or all of those if there are fewer."""
    left = choices = within(cards, among)
    for _ in range(n):
        lowest = distinct(left) & -distinct(left)
        left = Cards(left.ones ^ lowest, left.twos & ~(lowest & ~left.ones))
    return without(choices, left)


@rule
def nth_card(cards: Cards, place: int) -> int:
    """Return the card at a place, counting all the first copies, then the second and then the third."""
    first, second, third = layers(cards)
    if place < bit_count(first):
        return nth_bit(first, place)
    place -= bit_count(first)
    return nth_bit(second, place) if place < bit_count(second) else nth_bit(third, place - bit_count(second))


def card_numbers(cards: Cards) -> list[int]:
    """Return the number of each card, lowest first."""
    found = []
    for word in layers(Cards(*map(int, cards))):
        while word:
            found.append(lowest_bit(word))
            word &= word - 1
    return sorted(found)
