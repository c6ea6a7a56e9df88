"""The fewest plays that shed cards by rank, in a game that lacks pairs, triples, full houses or bombs.

The formula of `variants.guandan.deals.fewest` needs all four. Here every way is tried in which the long
ranks can give triples and pairs to full houses, and short ranks then supply the rest. Cards are described
by their *lengths*: a number of ranks for each length.
"""

from typing import Annotated, Final

from sim.bits import count_at, has_bit
from sim.compiled import rule
from sim.compiled.records import Record
from variants.guandan.deals.usual import KINDS
from variants.guandan.rules.plays import BOMB, FULL_HOUSE, LARGEST_BOMB, PAIR, SMALLEST_BOMB, TRIPLE

SET_KINDS: Final = 1 << PAIR | 1 << TRIPLE | 1 << FULL_HOUSE | 1 << BOMB
_REMEMBERED: Final = 1021  # a prime
_MOST_PLAYS: Final = 128  # more than there are cards


class KnownCounts(Record):
    """Counts that were worked out before, each joined to its question. The same lengths come up often."""

    slots: Annotated[list[int], _REMEMBERED]


@rule
def _of_one_rank(cards: int, barred: int, bombs_free: bool) -> int:
    """Count the plays for so many cards of one rank, without full houses."""
    if cards >= SMALLEST_BOMB and not has_bit(barred, BOMB):
        return 0 if bombs_free else 1
    if not has_bit(barred, TRIPLE):
        return cards // 3 + (cards % 3 if has_bit(barred, PAIR) else min(cards % 3, 1))
    return cards if has_bit(barred, PAIR) else (cards + 1) // 2


@rule
def _with_short_ranks(lengths: int, triples: int, pairs: int, fewest_houses: int, barred: int) -> int:
    """Count the full houses that use all these triples and pairs, and the plays left of the short ranks."""
    of_two, of_three = _of_one_rank(2, barred, False), _of_one_rank(3, barred, False)
    best, most_houses = _MOST_PLAYS, 0 if has_bit(barred, FULL_HOUSE) else triples + count_at(lengths, 3)
    for houses in range(max(triples, pairs, fewest_houses), most_houses + 1):
        whole_pairs = min(houses - pairs, count_at(lengths, 2))
        broken = houses - pairs - whole_pairs  # triples that give a pair, and leave a single
        twos, threes = count_at(lengths, 2) - whole_pairs, count_at(lengths, 3) - (houses - triples) - broken
        if threes >= 0:
            best = min(best, houses + count_at(lengths, 1) + broken + twos * of_two + threes * of_three)
    return best


@rule
def _count(lengths: int, barred: int, bombs_free: bool) -> int:
    best, ways = _MOST_PLAYS, 1
    for length in range(SMALLEST_BOMB, 0 if has_bit(barred, FULL_HOUSE) else LARGEST_BOMB + 1):
        for _ in range(count_at(lengths, length)):
            ways *= (length // 3 + 1) * (length // 2 + 1)
    for way in range(ways):  # Its digits are the triples and the pairs that each long rank gives.
        digits, plays, triples, pairs, most_of_a_rank = way, 0, 0, 0, 0
        for length in range(SMALLEST_BOMB, LARGEST_BOMB + 1):
            for _ in range(count_at(lengths, length)):
                digits, its_triples = divmod(digits, length // 3 + 1)
                digits, its_pairs = divmod(digits, length // 2 + 1)
                left = length - 3 * its_triples - 2 * its_pairs
                plays += _of_one_rank(left, barred, bombs_free) if left >= 0 else _MOST_PLAYS
                triples, pairs = triples + its_triples, pairs + its_pairs
                most_of_a_rank = max(most_of_a_rank, its_triples + its_pairs)
        if plays < best:  # No full house has its triple and its pair from one rank.
            best = min(best, plays + _with_short_ranks(lengths, triples, pairs, most_of_a_rank, barred))
    return best


@rule
def fewest_sets(lengths: int, barred: int, bombs_free: bool, known: KnownCounts) -> int:
    question = (lengths >> 4 << KINDS | barred) << 1 | bombs_free
    slot = question % _REMEMBERED
    if known.slots[slot] // _MOST_PLAYS != question:
        known.slots[slot] = question * _MOST_PLAYS + _count(lengths, barred, bombs_free)
    return known.slots[slot] % _MOST_PLAYS
