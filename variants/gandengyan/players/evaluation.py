"""Estimates how many plays a hand needs.

Under the usual rules it takes the best straight repeatedly, and then sets. Otherwise it makes a plan.
"""

from typing import Annotated, Final

from sim.bits import EVERY_RANK, at_least, bit_count, count_at, highest_bit, slot_of, window_sums
from sim.cards import SUITS, TWO
from sim.compiled import hot_rule, rule
from sim.compiled.records import Record
from variants.gandengyan.players.plan import Plan, make_plan
from variants.gandengyan.rules.decks import decks_of
from variants.gandengyan.rules.params import PAIR_RUN, STRAIGHT, USUAL_ROWS, Rules
from variants.gandengyan.rules.plays import RUN_RANKS, allows

SHORTEST_STRAIGHT: Final = USUAL_ROWS[STRAIGHT].least

_SLOT_BITS: Final = 15
_WILDS_AT, _PLAYS_AT = 52, 56  # bits of an entry, above the counts of the thirteen ranks


class PlayCounts(Record):
    """A hash table of hands whose plays have been counted. Hands are small, so the same ones recur."""

    entries: Annotated[list[int], 1 << _SLOT_BITS]
    plan: Plan  # whose control stays zero


@rule
def best_straight(counts: int, wilds: int) -> tuple[int, int]:
    """Find the straight that clears most odd cards, if two or more. Return its natural ranks and wilds."""
    held, odd = at_least(counts, 1) & RUN_RANKS, counts & RUN_RANKS
    best, spent, most, starts = 0, 0, 1, odd
    while starts & (starts - 1):
        # From each odd card, reach up to the last one before the first gap that no wild is left for.
        low = starts & -starts
        gaps = EVERY_RANK & ~held & -low
        for _ in range(wilds):
            gaps &= gaps - 1
        cleared = starts & ((gaps & -gaps) - 1)
        ranks = EVERY_RANK & ((2 << highest_bit(cleared)) - low)
        beside = (ranks << 4 | ranks >> 4) & held & ~ranks  # Two neighbours need a third card.
        ranks |= (beside & -beside) * (bit_count(ranks) < SHORTEST_STRAIGHT)
        missing = max(bit_count(ranks), SHORTEST_STRAIGHT) - bit_count(ranks & held)
        if (missing <= wilds) & (bit_count(cleared) > most):
            best, spent, most = ranks & held, missing, bit_count(cleared)
        starts ^= low
    return best, spent


@rule
def may_have_straight(counts: int, wilds: int) -> bool:
    """Say quickly whether a straight is possible. Most hands have none, even with their wilds."""
    threes = window_sums(at_least(counts, 1) & RUN_RANKS, SHORTEST_STRAIGHT)
    return at_least(threes, max(SHORTEST_STRAIGHT - wilds, 1)) != 0


@rule
def count_plays(counts: int, wilds: int, rules: Rules) -> int:
    """Estimate the plays for these natural cards, which hold no bomb. Spare wilds join any play."""
    plays = 0
    while may_have_straight(counts, wilds):
        ranks, spent = best_straight(counts, wilds)
        if not ranks:
            break
        counts, wilds, plays = counts - ranks, wilds - spent, plays + 1
    pairs = at_least(counts, 2) & RUN_RANKS
    for held in range(
        1, SUITS * decks_of(rules), 2
    ):  # Each odd card of a rank begins another pair or single.
        plays += bit_count(at_least(counts, held) & RUN_RANKS)
    plays -= allows(rules, PAIR_RUN) * bit_count(pairs & pairs >> 4)
    twos = count_at(counts, TWO)
    return plays + ((twos + 1) // 2 if rules.pair_of_twos else twos)


@hot_rule
def plays_needed(counts: int, wilds: int, known: PlayCounts, rules: Rules) -> int:
    if not rules.is_usual:
        make_plan(known.plan, counts, wilds, rules)
        return known.plan.length
    hand = counts | wilds << _WILDS_AT
    slot = slot_of(hand, _SLOT_BITS)
    if known.entries[slot] & ((1 << _PLAYS_AT) - 1) != hand:
        known.entries[slot] = hand | count_plays(counts, wilds, rules) << _PLAYS_AT
    return known.entries[slot] >> _PLAYS_AT
