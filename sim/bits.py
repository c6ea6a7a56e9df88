"""Every bit trick, by name.

A word is fifteen nibbles, one for each rank, lowest first. It is read in one of three ways:

- *cards*: a bit for each suit, so card `4 * rank + suit` is bit number `card`;
- *counts*: how many cards of each rank, up to 15;
- *ranks*: a set of ranks, each marked by its nibble's lowest bit.
"""

from typing import Final

from sim.compiled import rule
from sim.compiled.instructions import bit_count as bit_count
from sim.compiled.instructions import highest_bit as highest_bit
from sim.compiled.instructions import lowest_bit as lowest_bit

EVERY_RANK: Final = 0x111_1111_1111_1111
NIBBLE: Final = 0xF
_MIXER: Final = 0x2545F4914F6CDD1D


@rule
def has_bit(word: int, position: int) -> bool:
    return (word >> position) & 1 != 0


@rule
def nth_bit(word: int, n: int) -> int:
    """Return the position of a word's set bit number n, counted from 0 at the lowest."""
    for _ in range(n):
        word &= word - 1
    return lowest_bit(word)


@rule
def slot_of(word: int, bits: int) -> int:
    """Return a word's place in a hash table of 2 ** bits entries."""
    return (word * _MIXER >> 64 - bits) & ((1 << bits) - 1)


@rule
def only(rank: int) -> int:
    """Return the set that holds just this rank. Read as counts, it is one card of that rank."""
    return 1 << 4 * rank


@rule
def count_at(counts: int, rank: int) -> int:
    return (counts >> 4 * rank) & NIBBLE


@rule
def lowest_rank(word: int) -> int:
    return lowest_bit(word) >> 2


@rule
def highest_rank(word: int) -> int:
    return highest_bit(word) >> 2


@rule
def ranks_above(rank: int) -> int:
    return EVERY_RANK & -(2 << 4 * rank)


@rule
def cards_of_ranks(ranks: int) -> int:
    """Return all four cards of each of these ranks."""
    return ranks * NIBBLE


@rule
def count_by_rank(cards: int) -> int:
    """Count the bits of every nibble at once: first in twos, then in fours."""
    twos = cards - ((cards >> 1) & 5 * EVERY_RANK)
    return (twos & 3 * EVERY_RANK) + ((twos >> 2) & 3 * EVERY_RANK)


@rule
def total_count(counts: int) -> int:
    """Add up the counts of all ranks. Each of a nibble's four bits is counted at its value."""
    total = 0
    for bit in range(4):
        total += bit_count(counts & EVERY_RANK << bit) << bit
    return total


@rule
def at_least(counts: int, n: int) -> int:
    """Return the ranks with n or more cards, for n from 0. A sum carries into a count's top bit."""
    low = counts & 7 * EVERY_RANK
    if n <= 8:
        return ((low + (8 - n) * EVERY_RANK | counts) >> 3) & EVERY_RANK
    return ((low + (16 - n) * EVERY_RANK & counts) >> 3) & EVERY_RANK if n < 16 else 0


@rule
def capped(counts: int, most: int) -> int:
    """Return the counts with none above `most`, which is from 1 to 4."""
    over = at_least(counts, most)
    return counts & ~(over * NIBBLE) | over * most


@rule
def exactly(counts: int, n: int) -> int:
    return at_least(counts, n) & ~at_least(counts, n + 1)


@rule
def by_size(counts: int) -> int:
    """Mark a rank's first, second or third bit if it has one, two or three cards. None may have more."""
    return counts + (counts & counts >> 1 & EVERY_RANK)


@rule
def sets_of_size(counts: int, size: int) -> int:
    """As `exactly`, where no count is above three."""
    return by_size(counts) >> size - 1 & EVERY_RANK


@rule
def largest_count(counts: int) -> int:
    """Return the largest count of any rank, by settling its binary digits from the highest down."""
    largest, ranks = 0, EVERY_RANK
    for digit in range(3, -1, -1):
        higher = counts >> digit & ranks
        largest, ranks = 2 * largest + (higher != 0), higher or ranks
    return largest


@rule
def window(low: int, length: int) -> int:
    """Return the set of `length` ranks in a row, from `low` up."""
    return (EVERY_RANK & (only(length) - 1)) << 4 * low


@rule
def window_sums(counts: int, length: int) -> int:
    """Return, at each rank, the sum of the `length` counts from there down. No sum may pass 15."""
    return int(counts) * int(window(0, length)) & NIBBLE * EVERY_RANK


@rule
def runs_of_five(cards: int, gaps: int) -> int:
    """Return the lowest card of each run of five in one suit that lacks at most `gaps` cards.

    All suits and ranks advance together, with one word for each number of gaps. Beyond three,
    every run is returned.
    """
    none, one, two, three = cards, -1, -1, -1
    for step in range(1, 5):
        held = cards >> 4 * step
        none, one, two, three = none & held, one & held | none, two & held | one, three & held | two
    return none if gaps == 0 else one if gaps == 1 else two if gaps == 2 else three if gaps == 3 else -1


@rule
def ranks_among(cards: int) -> int:
    """Return the ranks of which there is any card."""
    cards |= cards >> 2
    return (cards | cards >> 1) & EVERY_RANK


@rule
def suits_among(cards: int) -> int:
    """Return the suits of which there is any card, a bit each, by folding the nibbles onto one."""
    cards |= cards >> 32
    cards |= cards >> 16
    cards |= cards >> 8
    return (cards | cards >> 4) & NIBBLE


@rule
def cards_of_suits(suits: int) -> int:
    """Return every card of these suits."""
    return suits * EVERY_RANK


@rule
def packed(ranks: int, length: int) -> int:
    """Return the lowest `length` ranks of a set, up to four, as adjacent bits."""
    ranks &= window(0, length)
    return (ranks | ranks >> 3 | ranks >> 6 | ranks >> 9) & NIBBLE
