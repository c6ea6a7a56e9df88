"""Cards as numbers, and hands of up to two decks as two words."""

from typing import Final, NamedTuple

from sim.bits import EVERY_RANK, NIBBLE, bit_count, count_by_rank, lowest_bit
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

# Function card number f is card FUNCTION + f. Each variant numbers its own: see `functions.py`.
FUNCTION: Final = 64


class Cards(NamedTuple):
    """A hand's base cards as two words: the cards held at least once, and those held twice."""

    once: int
    twice: int


class Pile(Record):
    """The form of `Cards` that can be stored in a record."""

    once: int
    twice: int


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
def cards_in(pile: Pile) -> Cards:
    return Cards(pile.once, pile.twice)


@rule
def put(pile: Pile, cards: Cards) -> None:
    pile.once, pile.twice = cards.once, cards.twice


@rule
def size_of(cards: Cards) -> int:
    return bit_count(cards.once) + bit_count(cards.twice)


@rule
def counts_of(cards: Cards) -> int:
    return count_by_rank(cards.once) + count_by_rank(cards.twice)


@rule
def within(cards: Cards, mask: int) -> Cards:
    return Cards(cards.once & mask, cards.twice & mask)


@rule
def plus(cards: Cards, more: Cards) -> Cards:
    return Cards(cards.once | more.once, cards.twice | more.twice | cards.once & more.once)


@rule
def minus(cards: Cards, taken: Cards) -> Cards:
    return Cards(cards.once & ~taken.once | cards.twice & ~taken.twice, cards.twice & ~taken.once)


@rule
def holds(cards: Cards, part: Cards) -> bool:
    return (part.once & ~cards.once | part.twice & ~cards.twice) == 0


def card_numbers(cards: Cards) -> list[int]:
    """Return the number of each card, lowest first."""
    found = []
    for word in map(int, cards):
        while word:
            found.append(lowest_bit(word))
            word &= word - 1
    return sorted(found)
