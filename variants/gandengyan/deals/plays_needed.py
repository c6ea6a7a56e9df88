"""The fewest plays that shed a hand by leading alone, for many hands at once."""

from collections.abc import Sequence
from typing import Annotated, Final

from sim.bits import bit_count, only
from sim.cards.plays import NO_SHAPE, Shapes, shape_in
from sim.compiled.kernel import Kernel, rule
from sim.compiled.records import Record
from sim.engine.dealt import Dealt
from variants.gandengyan.rules.legal import list_shapes
from variants.gandengyan.rules.params import Rules
from variants.gandengyan.rules.plays import formable, holding_of, take

CANNOT_SHED: Final = 99  # for a hand that needs more than any other: its wilds cannot all be used
_MOST_WAITING: Final = 1 << 17  # far more than the ways to take a play from a hand, for each of its plays


class Split(Record):
    """A hand from which some plays have been taken."""

    left: int
    plays: int
    can_end: int  # whether any of those plays may be the last


class Workspace(Record):
    shapes: Shapes
    length: int
    waiting: Annotated[list[Split], _MOST_WAITING]


class PlaysNeeded(Record):
    fewest_plays: int


@rule
def _add_splits(workspace: Workspace, split: tuple[int, int, int], wild: int, rules: Rules) -> None:
    """Add each way to take a play that has the lowest natural card, with any wilds in place of others."""
    left, plays, can_end = split
    naturals, shapes = left & ~wild, workspace.shapes
    lowest = naturals & -naturals
    list_shapes(shapes, left, wild, NO_SHAPE, rules)
    for place in range(shapes.length):
        shape = shape_in(shapes.slots[place])
        usual = take(left, wild, shape).cards.once & ~wild
        kept = usual
        while kept & lowest == lowest:
            cards = take(kept | left & wild, wild, shape).cards.once
            reading = holding_of(cards, wild, bit_count(left))
            if bit_count(cards) == shape.size and formable(
                reading, shape.kind, shape.size, only(shape.rank), rules
            ):
                added = workspace.waiting[workspace.length]
                added.left, added.plays, added.can_end = left ^ cards, plays + 1, can_end or not cards & wild
                workspace.length += 1
            if kept == lowest:
                break
            kept = ((kept ^ lowest) - 1) & usual | lowest  # the next smaller part that has the lowest card


@rule
def _fewest_plays(hand: int, wild: int, workspace: Workspace, rules: Rules, any_may_end: bool) -> int:
    best, first = CANNOT_SHED, workspace.waiting[0]
    first.left, first.plays, first.can_end, workspace.length = hand, 0, any_may_end or not hand, 1
    while workspace.length:
        workspace.length -= 1
        split = workspace.waiting[workspace.length]
        if not split.left and split.can_end:
            best = min(best, split.plays)
        elif split.left and split.plays + 1 < best:
            _add_splits(workspace, (split.left, split.plays, split.can_end), wild, rules)
    return best


@Kernel
def evaluate_fewest(
    hands: Sequence[Dealt], workspace: Workspace, rules: tuple[Rules, bool], rows: Sequence[PlaysNeeded]
) -> int:
    for i in range(len(hands)):
        rows[i].fewest_plays = _fewest_plays(hands[i].cards.once, hands[i].setting, workspace, *rules)
    return len(hands)
