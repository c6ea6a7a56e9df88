"""Every choice of the cards that are attached to a body, and plays that have too few of them.

A choice is given as the counts of its natural cards. Wilds fill whatever places those leave.
"""

from typing import Final

from sim.bits import (
    at_least,
    bit_count,
    capped,
    cards_of_ranks,
    exactly,
    lowest_rank,
    nth_bit,
    only,
    ranks_above,
    ranks_among,
    total_count,
)
from sim.cards.core import JOKER_CARDS
from sim.cards.kinds import MOST_ALIKE, Allowance, Pattern, body_ranks, jokers_fit, size_at, wilds_needed
from sim.compiled import hot_rule, rule

NO_CHOICE: Final = -1  # comes before the first, and after the last


@rule
def first_part(counts: int, size: int) -> int:
    """Return the lowest `size` cards, or `NO_CHOICE` if there are fewer."""
    part = 0
    for _ in range(size):
        if counts == part:
            return NO_CHOICE
        part += only(lowest_rank(counts - part))
    return part


@rule
def next_part(counts: int, part: int) -> int:
    """Return the next choice of as many of the cards: one moves up a rank, and those below it start again."""
    room = ranks_among(counts - part) & ranks_above(lowest_rank(part)) if part else 0
    if not room:
        return NO_CHOICE
    raised = room & -room
    below = part & (raised - 1)
    return part - below + raised + first_part(counts, total_count(below) - 1)


@rule
def next_or_smaller(counts: int, part: int, least: int, most: int) -> int:
    """Step through every choice of `least` to `most` of the cards, with the largest first."""
    size = min(most, total_count(counts))
    if part != NO_CHOICE:
        size, part = total_count(part) - 1, next_part(counts, part)
    return first_part(counts, size) if part == NO_CHOICE and size >= max(0, least) else part


@rule
def natural_body(counts: int, pattern: Pattern, length: int, top: int) -> int:
    return capped(counts, pattern.each) & cards_of_ranks(body_ranks(top, length))


@hot_rule
def next_attached(
    attached: int, counts: int, wilds: int, pattern: Pattern, length: int, top: int, allowance: Allowance
) -> int:
    """Step through the choices for a formable play, whose body takes natural cards first."""
    body, size = natural_body(counts, pattern, length, top), size_at(pattern, length)
    others, places = counts & ~cards_of_ranks(body_ranks(top, length)), size - pattern.each * length
    spare = min(wilds, size - 1) - (pattern.each * length - total_count(body))
    if pattern.pairs and not spare:
        ranks = next_or_smaller(at_least(others, 2), attached >> 1, places // 2, places // 2)
        return NO_CHOICE if ranks == NO_CHOICE else 2 * ranks
    pool = capped(others, 2 if pattern.pairs else MOST_ALIKE)
    while True:
        attached = next_or_smaller(pool, attached, places - spare, places)
        if attached == NO_CHOICE or not (wilds or attached & JOKER_CARDS):
            return attached
        needed = wilds_needed(body + attached, pattern, length, top, allowance)
        if needed + total_count(body + attached) == size:
            return attached


@hot_rule
def _single_ranks(counts: int, wilds: int, pattern: Pattern, length: int, top: int) -> int:
    """Return the ranks that may be attached, if a choice is one card or pair and no wild. Otherwise 0."""
    is_one = not wilds and length * (pattern.singles + pattern.pairs) == 1
    return at_least(counts, 1 + pattern.pairs) & ~only(top) if is_one else 0


@rule
def _step_to(
    wanted: int, counts: int, wilds: int, pattern: Pattern, length: int, top: int, allowance: Allowance
) -> tuple[int, int]:
    """Return the choice with this number, or else `NO_CHOICE` and how many there are."""
    attached, number = NO_CHOICE, -1
    while True:
        attached, number = next_attached(attached, counts, wilds, pattern, length, top, allowance), number + 1
        if attached == NO_CHOICE or number == wanted:
            return attached, number


@hot_rule
def count_attached(
    counts: int, wilds: int, pattern: Pattern, length: int, top: int, allowance: Allowance
) -> int:
    """Count the choices that `next_attached` steps through. The commonest cases have a formula."""
    ranks = _single_ranks(counts, wilds, pattern, length, top)
    if ranks:
        return bit_count(ranks)
    others = counts & ~cards_of_ranks(body_ranks(top, length))
    if not wilds and length * pattern.singles == 2 and total_count(others & JOKER_CARDS) < 2:
        held = bit_count(at_least(others, 1))
        return held * (held - 1) // 2 + bit_count(at_least(others, 2))
    return _step_to(-1, counts, wilds, pattern, length, top, allowance)[1]


@hot_rule
def nth_attached(
    number: int, counts: int, wilds: int, pattern: Pattern, length: int, top: int, allowance: Allowance
) -> int:
    ranks = _single_ranks(counts, wilds, pattern, length, top)
    if ranks:
        return (1 + pattern.pairs) << nth_bit(ranks, number)
    return _step_to(number, counts, wilds, pattern, length, top, allowance)[0]


@rule
def is_short_play(
    counts: int, wilds: int, pattern: Pattern, length: int, top: int, allowance: Allowance
) -> bool:
    """Say whether just these cards are a whole body, and some but not all of what it should have attached."""
    body, others = (
        natural_body(counts, pattern, length, top),
        counts & ~cards_of_ranks(body_ranks(top, length)),
    )
    lacking = pattern.each * body_ranks(top, length) - body
    spare = wilds - total_count(lacking)
    has_body = spare >= 0 and not lacking & ~cards_of_ranks(allowance.wild_ranks)
    if not (
        has_body and body + others == counts > 0 and total_count(counts) + wilds < size_at(pattern, length)
    ):
        return False
    if pattern.pairs:
        unused = pattern.pairs * length - bit_count(ranks_among(others))
        room = 2 * unused + bit_count(exactly(others, 1) & allowance.wild_ranks)
        return unused >= 0 and spare <= room and not at_least(others, 3)
    return jokers_fit(others, allowance) and not at_least(others, MOST_ALIKE + 1)
