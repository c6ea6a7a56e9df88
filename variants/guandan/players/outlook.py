"""What the planner makes of the cards that it has not seen: what each play would be worth.

A play *holds* if no opponent answers it in kind. Its *doubt* is the chance that it does not, which
is zero only if no answer in kind is left among the unseen cards, or no opponent has cards enough.
"""

from math import comb, log
from typing import Annotated, Final

import numpy as np

from sim.bits import bit_count, count_at, has_bit, ranks_above
from sim.cards import (
    ACE,
    BIG_JOKER,
    ONE_DECK,
    SMALL_JOKER,
    Cards,
    cards_in,
    counts_of,
    minus,
    size_of,
    within,
)
from sim.chances import NAT, SURE, survival, times
from sim.compiled import rule
from sim.records import Record
from sim.shapes import Shape
from variants.guandan.players.weights import Weights
from variants.guandan.plays import (
    BOMB,
    FULL_HOUSE,
    JOKER_BOMB,
    LARGEST_BOMB,
    SINGLE,
    SMALLEST_BOMB,
    STRAIGHT,
    STRAIGHT_FLUSH,
    TRIPLE,
    is_bomb,
    sequence_steps,
    sequences,
)
from variants.guandan.round import Table
from variants.guandan.rules import SEATS, Terms

ALL_RANKS: Final = BIG_JOKER + 1
_SHARES: Final = 16  # an opponent's share of the unseen cards is rounded to sixteenths
_LANE: Final = 16  # bits; one word holds the hazards of a single, a pair, a triple and a bomb
_LANE_MASK: Final = (1 << _LANE) - 1
_DOUBT_BITS: Final = 16
_WILD_USE: Final = 0.25  # how often a wild that could complete an answer is spent on it


def _hazards(wilds: int, share: float, copies: int) -> int:
    """That a hand with this share of the unseen cards has 1, 2, 3 or 4 of a rank with so many copies."""
    holds = [comb(copies, n) * share**n * (1 - share) ** (copies - n) for n in range(copies + 1)] + [0] * 4
    word, has_wild = 0, 1 - (1 - share) ** wilds
    for size in range(1, SMALLEST_BOMB + 1):
        helped = holds[size - 1] * has_wild * (1 if size == SMALLEST_BOMB else _WILD_USE) * (size > 1)
        chance = min(sum(holds[size:]) + helped, 0.98)
        word |= (max(1, round(-NAT * log(1 - chance))) if chance else 0) << _LANE * (size - 1)
    return word


_HAZARDS: Final = np.array(
    [[[_hazards(w, s / _SHARES, c) for c in range(9)] for s in range(_SHARES + 1)] for w in range(3)]
)


class BySize(Record):
    at: Annotated[list[int], ALL_RANKS + 1]


class Outlook(Record):
    unseen: int  # counts
    unseen_wilds: int
    rival_sizes: Annotated[list[int], 2]
    rival_shares: Annotated[list[int], 2]
    rival_passes: Annotated[list[int], 2]  # kinds
    bomb_hazard: int
    heights: Annotated[list[int], ALL_RANKS]  # the share of the unseen cards that a rank outranks
    sets: Annotated[list[BySize], SMALLEST_BOMB]  # entries for 0 to 3 cards of each rank


@rule
def entry(worth: int, doubt: int) -> int:
    """A worth and a doubt in one number. Entries add up as both do."""
    return (worth << _DOUBT_BITS) + doubt


@rule
def worth_in(entries: int) -> int:
    return entries >> _DOUBT_BITS


@rule
def doubt_in(entries: int) -> int:
    return entries & ((1 << _DOUBT_BITS) - 1)


@rule
def unseen_cards(hand: Cards, table: Table) -> Cards:
    return minus(minus(Cards(ONE_DECK, ONE_DECK), cards_in(table.played)), hand)


@rule
def _readiness(outlook: Outlook, rival: int, kind: int, size: int, weights: Weights) -> int:
    """How much of a rival's hazard counts, in 64ths."""
    if outlook.rival_sizes[rival] < size:
        return 0
    if outlook.rival_sizes[rival] == size:
        return NAT
    has_passed = has_bit(outlook.rival_passes[rival], kind)
    return max(1, weights.caution * weights.after_a_pass // NAT) if has_passed else weights.caution


@rule
def look_around(
    outlook: Outlook, seat: int, hand: Cards, table: Table, terms: Terms, weights: Weights
) -> None:
    unseen = unseen_cards(hand, table)
    counts, total = counts_of(unseen), max(1, size_of(unseen))
    outlook.unseen, outlook.unseen_wilds = counts, size_of(within(unseen, terms.wild))
    each = (SURE << 8) // total  # one card's share, in 256ths of a 256th
    for rival in range(2):
        at = (seat + 1 + 2 * rival) % SEATS
        size = outlook.rival_sizes[rival] = table.sizes[at]
        outlook.rival_shares[rival] = min(_SHARES, (size * each * _SHARES + (SURE << 8) - 1) >> 16)
        outlook.rival_passes[rival] = table.passed_on[at]
    left = _HAZARDS[outlook.unseen_wilds, outlook.rival_shares[0]]
    right = _HAZARDS[outlook.unseen_wilds, outlook.rival_shares[1]]
    ready = (
        (_readiness(outlook, 0, SINGLE, 1, weights), _readiness(outlook, 1, SINGLE, 1, weights)),
        (_readiness(outlook, 0, SINGLE + 1, 2, weights), _readiness(outlook, 1, SINGLE + 1, 2, weights)),
        (_readiness(outlook, 0, TRIPLE, 3, weights), _readiness(outlook, 1, TRIPLE, 3, weights)),
    )
    from_left = from_right = 0
    below = total
    for place in range(BIG_JOKER, -1, -1):  # from the strongest rank down
        rank = place if place > ACE else terms.level if place == ACE else place + (place >= terms.level)
        copies = count_at(counts, rank)
        below -= copies
        height = outlook.heights[rank] = times(below, each)
        for_height = times(weights.height, times(height, height))
        for lane in range(TRIPLE + 1):
            hazard = ((from_left >> _LANE * lane) & _LANE_MASK) * ready[lane][0]
            hazard += ((from_right >> _LANE * lane) & _LANE_MASK) * ready[lane][1]
            hold = survival((hazard + NAT - 1) // NAT)
            cost = weights.set_cost if lane else weights.single_cost
            outlook.sets[lane + 1].at[rank] = entry(
                for_height + times(weights.control, hold) - cost, SURE - hold
            )
        from_left += left[copies]
        from_right += right[copies]
    outlook.bomb_hazard = (from_left >> _LANE * 3) * (outlook.rival_sizes[0] >= SMALLEST_BOMB)
    outlook.bomb_hazard += (from_right >> _LANE * 3) * (outlook.rival_sizes[1] >= SMALLEST_BOMB)


@rule
def bomb_steps(kind: int, size: int) -> int:
    return (
        size - SMALLEST_BOMB
        if kind == BOMB
        else 2
        if kind == STRAIGHT_FLUSH
        else LARGEST_BOMB - SMALLEST_BOMB
    )


@rule
def hold_of(shape: Shape, outlook: Outlook, weights: Weights) -> int:
    """The chance that no opponent answers in kind, or a bomb with a greater one."""
    kind = shape.kind
    if kind <= TRIPLE:
        return SURE - doubt_in(outlook.sets[shape.size].at[shape.rank])
    if is_bomb(kind):
        return (
            SURE
            if kind == JOKER_BOMB
            else survival(outlook.bomb_hazard >> (1 + bomb_steps(kind, shape.size)))
        )
    if max(outlook.rival_sizes[0], outlook.rival_sizes[1]) < shape.size:
        return SURE
    if kind == FULL_HOUSE:
        return SURE - doubt_in(outlook.sets[3].at[shape.rank])
    length, width = sequence_steps(kind)
    higher = bit_count(
        sequences(outlook.unseen, outlook.unseen_wilds > 0, length, width) & ranks_above(shape.rank)
    )
    hazard = 0
    for rival in range(2):
        size = outlook.rival_sizes[rival]
        hazard += _readiness(outlook, rival, kind, shape.size, weights) * (size + outlook.rival_shares[rival])
    return survival((higher * hazard + SURE - 1) // (SURE // 2 if kind == STRAIGHT else SURE))


@rule
def height_of(shape: Shape, outlook: Outlook) -> int:
    if shape.kind <= FULL_HOUSE:
        return outlook.heights[shape.rank]
    return SURE if is_bomb(shape.kind) else shape.rank * SURE // SMALL_JOKER


@rule
def sequence_worth(kind: int, top: int, weights: Weights) -> int:
    """The same in every position, so that a plan stays good as the cards fall."""
    if kind == STRAIGHT_FLUSH:
        return weights.bomb + weights.bomb_step * bomb_steps(kind, 5)
    return weights.height * top * top // (ACE * ACE) - weights.sequence_cost
