"""The fewest plays that shed a hand by leading alone, for many hands at once."""

from collections.abc import Sequence
from typing import Annotated, Final

from sim.bits import cards_of_ranks, lowest_rank, only, ranks_among, slot_of
from sim.cards import (
    Cards,
    Pile,
    cards_in,
    counts_of,
    distinct,
    lowest_cards,
    minus,
    plus,
    put,
    size_of,
    within,
)
from sim.cards.plays import NO_SHAPE, Shapes, shape_in
from sim.compiled.kernel import Kernel, rule
from sim.compiled.records import Record
from sim.engine.dealt import Dealt
from variants.gandengyan.rules.legal import list_shapes
from variants.gandengyan.rules.params import Rules
from variants.gandengyan.rules.plays import formable, holding_of, natural_counts, take

CANNOT_SHED: Final = 99  # for a hand that needs more than any other: its wilds cannot all be used
_MOST_WAITING: Final = 1 << 17  # Only a hand of dozens of cards, many of them wild, could fill this.
_SLOT_BITS: Final = 14
_CAN_END_AT: Final = 60  # the bit of a key, above the counts of all ranks


class Split(Record):
    """A hand from which some plays have been taken."""

    left: Pile
    plays: int
    can_end: int  # whether any of those plays may be the last


class Reached(Record):
    """An entry in a hash table of the splits that have been found. Many ways lead to the same one."""

    hand_number: int
    key: int
    plays: int


class Workspace(Record):
    hand_number: int
    reached: Annotated[list[Reached], 1 << _SLOT_BITS]
    shapes: Shapes
    length: int
    is_full: int
    waiting: Annotated[list[Split], _MOST_WAITING]


class PlaysNeeded(Record):
    fewest_plays: int


@rule
def _add_if_new(workspace: Workspace, left: Cards, plays: int, can_end: int) -> None:
    """Add a split to those waiting, unless as few plays have already left the same ranks."""
    key = counts_of(left) | can_end << _CAN_END_AT
    entry = workspace.reached[slot_of(key, _SLOT_BITS)]
    if entry.hand_number == workspace.hand_number and entry.key == key and entry.plays <= plays:
        return
    if workspace.length == _MOST_WAITING:
        workspace.is_full = True
        return
    entry.hand_number, entry.key, entry.plays = workspace.hand_number, key, plays
    added = workspace.waiting[workspace.length]
    put(added.left, left)
    added.plays, added.can_end = plays, can_end
    workspace.length += 1


@rule
def _with_only(cards: Cards, wild: int, counts: int) -> Cards:
    """Keep the wilds, and only so many natural cards of each rank."""
    surplus = natural_counts(cards, wild) - counts
    while surplus:
        rank = lowest_rank(surplus)
        cards = minus(cards, lowest_cards(cards, cards_of_ranks(only(rank)), 1))
        surplus -= only(rank)
    return cards


@rule
def _add_splits(workspace: Workspace, split: tuple[Cards, int, int], wild: int, rules: Rules) -> None:
    """Add each way to take a play that has the lowest natural card, with any wilds in place of others."""
    left, plays, can_end = split
    ranks, shapes = ranks_among(distinct(left) & ~wild), workspace.shapes
    lowest = ranks & -ranks
    list_shapes(shapes, left, wild, NO_SHAPE, rules)
    for place in range(shapes.length):
        shape = shape_in(shapes.slots[place])
        usual = take(left, wild, shape, rules).cards
        counts = natural_counts(usual, wild)
        if ranks_among(counts) & lowest != lowest:
            continue
        pool, others = plus(within(usual, ~wild), within(left, wild)), counts - lowest
        kept = others
        while True:
            cards = take(_with_only(pool, wild, kept + lowest), wild, shape, rules).cards
            reading = holding_of(cards, wild, size_of(left))
            if size_of(cards) == shape.size and formable(
                reading, shape.kind, shape.size, only(shape.rank), rules
            ):
                _add_if_new(workspace, minus(left, cards), plays + 1, can_end | (distinct(cards) & wild == 0))
            if not kept:
                break
            # Count down as an odometer does: one card fewer of the lowest rank, and all of those below it.
            one = only(lowest_rank(kept))
            kept += (others & (one - 1)) - one


@rule
def _fewest_plays(hand: Cards, wild: int, workspace: Workspace, rules: Rules, any_may_end: bool) -> int:
    best = CANNOT_SHED
    workspace.hand_number += 1
    _add_if_new(workspace, hand, 0, int(any_may_end or not distinct(hand)))
    while workspace.length and not workspace.is_full:
        workspace.length -= 1
        split = workspace.waiting[workspace.length]
        if not distinct(split.left) and split.can_end:
            best = min(best, split.plays)
        elif distinct(split.left) and split.plays + 1 < best:
            _add_splits(workspace, (cards_in(split.left), split.plays, split.can_end), wild, rules)
    return best


@Kernel
def evaluate_fewest(
    hands: Sequence[Dealt], workspace: Workspace, rules: tuple[Rules, bool], rows: Sequence[PlaysNeeded]
) -> int:
    for i in range(len(hands)):
        rows[i].fewest_plays = _fewest_plays(cards_in(hands[i].cards), hands[i].setting, workspace, *rules)
    return 0 if workspace.is_full else len(hands)
