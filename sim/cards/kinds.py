"""Kinds of play as rows of data: what a hand can form of one, and of what ranks. Bombs are each game's own.

A play has a *body* of so many cards of each of some ranks in a row, and perhaps loose cards or pairs
attached, of other ranks. Its rank is the top of its body, and its *length* is its number of ranks.
A body of two or more is a sequence: it keeps the natural order, has no jokers, and may begin with a low
ace. A game that has no low ace, or leaves out the 2, does not ask about such tops.
Every play has a natural card.
"""

from typing import Final, NamedTuple

from sim.bits import (
    EVERY_RANK,
    NIBBLE,
    at_least,
    bit_count,
    capped,
    cards_of_ranks,
    count_at,
    exactly,
    lowest_rank,
    only,
    total_count,
    window,
    window_sums,
)
from sim.cards.core import ACE, BIG_JOKER, JOKER_CARDS, PLAIN_RANKS, SMALL_JOKER
from sim.cards.plays import MAX_KINDS
from sim.cards.ranks import weakest
from sim.compiled import hot_rule, rule

MOST_ALIKE: Final = 3  # of the loose cards that are attached
IMPOSSIBLE: Final = 100  # wilds
_ROW_BITS, _ROWS_A_WORD = 16, 4
_SUMMABLE: Final = 0x357F0  # By `each`: how many ranks' counts can be added up within a nibble.

KindTable = tuple[int, int, int, int, int]  # every kind's `Pattern`, packed


class Pattern(NamedTuple):
    """A kind's row, as compiled code reads it. That of a bomb is all zero."""

    each: int
    least: int  # ranks
    most: int
    singles: int  # for each rank of the body
    pairs: int


class Allowance(NamedTuple):
    """What a game lets wilds and jokers do."""

    wild_ranks: int  # that a wild may stand for
    # The most jokers that may be attached as loose cards, so that they hold no joker bomb:
    like_jokers: int
    jokers: int


NO_PATTERN: Final = Pattern(0, 0, 0, 0, 0)


def kind_table(patterns: list[Pattern]) -> KindTable:
    words = [0] * (MAX_KINDS // _ROWS_A_WORD)
    for kind, (each, least, most, singles, pairs) in enumerate(patterns):
        row = singles | pairs << 2 | least << 4 | most << 8 | each << 12
        words[kind // _ROWS_A_WORD] |= row << _ROW_BITS * (kind % _ROWS_A_WORD)
    return words[0], words[1], words[2], words[3], words[4]


@hot_rule
def pattern_of(table: KindTable, kind: int) -> Pattern:
    first, second, third, fourth, fifth = table
    word = (
        first if kind < 4 else second if kind < 8 else third if kind < 12 else fourth if kind < 16 else fifth
    )
    row = word >> _ROW_BITS * (kind & (_ROWS_A_WORD - 1))
    return Pattern(row >> 12 & NIBBLE, row >> 4 & NIBBLE, row >> 8 & NIBBLE, row & 3, row >> 2 & 3)


@hot_rule
def size_at(pattern: Pattern, length: int) -> int:
    """Return the number of cards in a play of this length."""
    return length * (pattern.each + pattern.singles + 2 * pattern.pairs)


@hot_rule
def length_at(pattern: Pattern, size: int) -> int:
    """Return the length of a play of this many cards, or 0 if the kind has no such play."""
    length = pattern.least if pattern.least == pattern.most else size // size_at(pattern, 1)
    return length if size_at(pattern, length) == size and pattern.least <= length <= pattern.most else 0


@hot_rule
def has_attachments(pattern: Pattern) -> bool:
    return pattern.singles | pattern.pairs != 0


@rule
def body_ranks(top: int, length: int) -> int:
    low = top - length + 1
    return window(low, length) if low >= 0 else window(0, length - 1) | only(ACE)


@rule
def with_low_ace(word: int) -> int:
    """Drop the jokers, and move every rank up one step to put a second ace below the 2."""
    return (word & ~JOKER_CARDS) << 4 | count_at(word, ACE)


@hot_rule
def sets_of(counts: int, wilds: int, size: int, wild_ranks: int) -> int:
    """Return the ranks of which there are so many cards, one of them natural."""
    return at_least(counts, size) | at_least(counts, max(size - wilds, 1)) & wild_ranks


@hot_rule
def sequences(counts: int, wilds: int, length: int, each: int) -> int:
    """Return the top of each sequence that the wilds can complete. Of a long one, only the top is tested."""
    few = min(length, count_at(_SUMMABLE, each))
    sums = window_sums(with_low_ace(capped(counts, each)), few)
    return at_least(sums, max(0, few * each - wilds)) >> 4 & PLAIN_RANKS & -only(length - 2)


@rule
def _loose_jokers(counts: int, allowance: Allowance) -> int:
    small, big = count_at(counts, SMALL_JOKER), count_at(counts, BIG_JOKER)
    return min(min(small, allowance.like_jokers) + min(big, allowance.like_jokers), allowance.jokers)


@rule
def jokers_fit(attached: int, allowance: Allowance) -> bool:
    """Say whether all the jokers among these counts may be attached as loose cards."""
    return _loose_jokers(attached, allowance) == total_count(attached & JOKER_CARDS)


@rule
def wilds_needed(counts: int, pattern: Pattern, length: int, top: int, allowance: Allowance) -> int:
    """Return the fewest wilds with which these natural cards form a play, or `IMPOSSIBLE`."""
    body = body_ranks(top, length)
    lacking = pattern.each * body - (capped(counts, pattern.each) & cards_of_ranks(body))
    if lacking & ~cards_of_ranks(allowance.wild_ranks):
        return IMPOSSIBLE
    needed, others, open_ranks = (
        total_count(lacking),
        counts & ~cards_of_ranks(body),
        allowance.wild_ranks & ~body,
    )
    if pattern.pairs:
        short = max(0, pattern.pairs * length - bit_count(at_least(others, 2)))
        if short > bit_count(open_ranks & ~at_least(others, 2)):
            return IMPOSSIBLE
        return needed + short + max(0, short - bit_count(exactly(others, 1) & open_ranks))
    if pattern.singles:
        loose, jokers = capped(others & ~JOKER_CARDS, MOST_ALIKE), _loose_jokers(others, allowance)
        room = total_count(loose | MOST_ALIKE * open_ranks) + jokers
        if pattern.singles * length > room:
            return IMPOSSIBLE
        return needed + max(0, pattern.singles * length - total_count(loose) - jokers)
    return needed


@rule
def _tested(counts: int, wilds: int, pattern: Pattern, length: int, tops: int, allowance: Allowance) -> int:
    found = 0
    while tops:
        found |= (tops & -tops) * (
            wilds_needed(counts, pattern, length, lowest_rank(tops), allowance) <= wilds
        )
        tops &= tops - 1
    return found


@hot_rule
def formable(counts: int, wilds: int, pattern: Pattern, length: int, among: int, allowance: Allowance) -> int:
    """Return the ranks in `among` at which natural cards and so many wilds can form a play of this length."""
    each, wilds = pattern.each, min(wilds, size_at(pattern, length) - 1)
    if length == 1:
        tops = at_least(counts, each) | at_least(counts, max(0, each - wilds)) & allowance.wild_ranks
        is_settled = True
    else:
        tops = sequences(counts, wilds, length, each)
        is_settled = length * each <= NIBBLE and (wilds == 0 or allowance.wild_ranks == PLAIN_RANKS)
    if has_attachments(pattern):  # Mostly there are natural cards to attach, whatever the body.
        ranks = at_least(counts, 2) if pattern.pairs else at_least(counts, 1) & PLAIN_RANKS
        is_settled &= bit_count(ranks) >= length * (1 + pattern.singles + pattern.pairs)
    if is_settled or not tops & among:
        return tops & among
    return _tested(counts, wilds, pattern, length, tops & among, allowance)


@rule
def attachable(attached: int, allowance: Allowance) -> int:
    """Return the ranks of which one more loose card may join those that are attached."""
    ranks = PLAIN_RANKS & ~at_least(attached, MOST_ALIKE)
    for joker in (SMALL_JOKER, BIG_JOKER):
        ranks |= only(joker) * jokers_fit(attached + only(joker), allowance)
    return ranks


@rule
def cheapest_attached(
    counts: int, pattern: Pattern, length: int, among: int, required: int, level: int, allowance: Allowance
) -> int:
    """Choose the counts to attach, of ranks in `among`, or return 0 if there are none to choose.

    They need the fewest wilds, and are the weakest; loose cards also break up the fewest sets. They include
    the `required` cards, which are among the counts.
    """
    if pattern.pairs:
        ranks = at_least(required, 1)
        for _ in range(pattern.pairs * length - bit_count(ranks)):
            open_ranks = among & ~ranks & allowance.wild_ranks
            choices = at_least(counts, 2) & among & ~ranks or at_least(counts, 1) & open_ranks or open_ranks
            if not choices:
                return 0
            ranks |= only(weakest(choices, level))
        return 2 * ranks if bit_count(ranks) == pattern.pairs * length else 0
    attached, left = required, counts - required
    for _ in range(pattern.singles * length - total_count(required)):
        open_ranks = among & attachable(attached, allowance)
        held = at_least(left, 1) & open_ranks
        choices = (
            held & ~at_least(left, 2) & PLAIN_RANKS or held & ~at_least(left, 3) or held & ~at_least(left, 4)
        )
        choices = choices or held or open_ranks & allowance.wild_ranks
        if not choices:
            return 0
        card = only(weakest(choices, level))
        attached, left = attached + card, left - (card & held)
    is_legal = jokers_fit(attached, allowance)
    return attached if is_legal and total_count(attached) == pattern.singles * length else 0


@hot_rule
def needs_of(counts: int, pattern: Pattern, length: int, top: int, level: int, allowance: Allowance) -> int:
    """Return the counts by rank that a formable play calls for, with the cheapest attachments."""
    body = body_ranks(top, length)
    if not has_attachments(pattern):
        return pattern.each * body
    return pattern.each * body + cheapest_attached(
        counts, pattern, length, EVERY_RANK & ~body, 0, level, allowance
    )
