"""The fewest plays that shed a hand by leading alone, by a search of every way, breadth first.

Plays are taken in no special order: each has the lowest natural card that is left. So all may hold wilds,
and one of them must be fit to come last.
"""

from collections.abc import Sequence
from typing import Annotated, Final, NamedTuple

from sim.bits import capped, cards_of_ranks, lowest_bit, lowest_rank, only, slot_of, total_count
from sim.cards import NO_CARDS, Cards, Pile, cards_in, counts_of, distinct, minus, put, size_of
from sim.cards.attachments import NO_CHOICE, is_short_play, natural_body, next_or_smaller
from sim.cards.kinds import MOST_ALIKE, body_ranks, length_at, pattern_of, size_at
from sim.cards.plays import NO_SHAPE, Play, Shape, Shapes, ShapeSlot, put_shape, shape_in
from sim.compiled.kernel import Kernel, rule
from sim.compiled.records import Record
from sim.engine.dealt import Dealt
from variants.gandengyan.rules.decks import MOST_CARDS
from variants.gandengyan.rules.legal import list_shapes, next_choice
from variants.gandengyan.rules.params import Rules
from variants.gandengyan.rules.plays import (
    BOMB,
    JOKER_BOMB,
    allowance_of,
    holding_of,
    is_bomb,
    natural_counts,
    playable,
    take,
    take_counts,
    tops_of,
)

CANNOT_SHED: Final = 99  # for a hand that needs more than any other: its wilds cannot all be used
_MOST_SPLITS: Final = 1 << 19  # Only a hand of dozens of cards could fill this.
_SLOT_BITS: Final = 16
_CAN_END_AT: Final = 60  # the bit of a key, above the counts of all ranks


class Terms(NamedTuple):
    """A game's rules for any play, and apart from them those for the last."""

    rules: Rules
    wild_may_end: bool
    may_be_short: bool
    bomb_cost: int  # in plays


class Split(Record):
    """A hand from which some plays have been taken."""

    left: Pile
    plays: int
    can_end: int  # whether any of those plays may be the last
    before: int  # the place of the split that this one came from,
    declared: ShapeSlot  # and by which play


class Reached(Record):
    """An entry in a hash table of the splits that have been found. Many ways lead to the same one."""

    hand_number: int
    key: int
    plays: int


class Workspace(Record):
    hand_number: int
    reached: Annotated[list[Reached], 1 << _SLOT_BITS]
    shapes: Shapes
    wild: int
    fewest: int
    best: int  # the place of a split that has so few plays, and nothing left
    length: int
    splits: Annotated[list[Split], _MOST_SPLITS]


class PlaysNeeded(Record):
    fewest_plays: int


def terms_of(rules: Rules, bomb_cost: int = 1) -> Terms:
    in_any_order = rules._replace(wild_in_last_play=True, short_last_play=False)
    return Terms(in_any_order, rules.wild_in_last_play, rules.short_last_play, bomb_cost)


@rule
def _add_if_new(workspace: Workspace, place: int, play: Play, bomb_cost: int) -> None:
    """Add the split that a play leaves, unless as few plays have already left the same ranks."""
    before = workspace.splits[place]
    left = minus(cards_in(before.left), play.cards)
    plays = before.plays + (bomb_cost if is_bomb(play.shape.kind) else 1)
    can_end = before.can_end | (distinct(play.cards) & workspace.wild == 0)
    key = counts_of(left) | can_end << _CAN_END_AT
    entry = workspace.reached[slot_of(key, _SLOT_BITS)]
    is_known = entry.hand_number == workspace.hand_number and entry.key == key and entry.plays <= plays
    if is_known or plays >= workspace.fewest or workspace.length == _MOST_SPLITS:
        return
    entry.hand_number, entry.key, entry.plays = workspace.hand_number, key, plays
    if can_end and not distinct(left):
        workspace.fewest, workspace.best = plays, workspace.length
    added = workspace.splits[workspace.length]
    put(added.left, left)
    put_shape(added.declared, play.shape)
    added.plays, added.can_end, added.before = plays, can_end, place
    workspace.length += 1


@rule
def _add_shape(workspace: Workspace, place: int, shape: Shape, terms: Terms) -> None:
    """Add each way to make a shape with the lowest natural card, with any wilds in place of others."""
    left, wild, rules = cards_in(workspace.splits[place].left), workspace.wild, terms.rules
    holding = holding_of(left, wild, MOST_CARDS)
    lowest = cards_of_ranks(only(lowest_rank(holding.counts))) if holding.counts else 0
    if shape.kind == JOKER_BOMB or shape.size == size_of(left):
        play = take(left, wild, shape, rules)
        if distinct(play.cards) & ~wild & lowest or not lowest:
            _add_if_new(workspace, place, play, terms.bomb_cost)
        return
    body = holding.counts & cards_of_ranks(only(shape.rank))
    if shape.kind != BOMB:
        pattern = pattern_of(rules.kinds, shape.kind)
        body = natural_body(holding.counts, pattern, length_at(pattern, shape.size), shape.rank)
    attached = next_choice(NO_CHOICE, left, wild, shape, rules)
    while attached != NO_CHOICE:
        most = shape.size - total_count(attached)
        has_lowest = (body | attached) & lowest != 0 or not lowest
        kept = next_or_smaller(body, NO_CHOICE, most - holding.wilds, most) if has_lowest else NO_CHOICE
        while kept != NO_CHOICE:
            if (kept | attached) & lowest or not lowest:
                play = take_counts(left, wild, shape, kept + attached)
                reading = holding_of(play.cards, wild, MOST_CARDS)
                if playable(reading, shape.kind, shape.size, NO_SHAPE, rules) & only(shape.rank):
                    _add_if_new(workspace, place, play, terms.bomb_cost)
            kept = next_or_smaller(body, kept, most - holding.wilds, most)
        attached = next_choice(attached, left, wild, shape, rules)


@rule
def _add_short_plays(
    workspace: Workspace, hand: Cards, kind: int, length: int, top: int, terms: Terms
) -> None:
    rules, wild = terms.rules, workspace.wild
    pattern, holding = pattern_of(rules.kinds, kind), holding_of(hand, wild, MOST_CARDS)
    wilds, least, full = holding.wilds * terms.wild_may_end, pattern.each * length, size_at(pattern, length)
    body = natural_body(holding.counts, pattern, length, top)
    others = capped(natural_counts(hand, wild) & ~cards_of_ranks(body_ranks(top, length)), MOST_ALIKE)
    kept = next_or_smaller(body, NO_CHOICE, least - wilds, least)
    while kept != NO_CHOICE:
        attached = next_or_smaller(others, NO_CHOICE, 0, full - least - 1)
        while attached != NO_CHOICE and workspace.length < _MOST_SPLITS:
            for used in range(wilds + 1):
                if is_short_play(kept + attached, used, pattern, length, top, allowance_of(rules)):
                    shape = Shape(kind, top, total_count(kept + attached) + used)
                    _add_if_new(workspace, 0, take_counts(hand, wild, shape, kept + attached), 1)
            attached = next_or_smaller(others, attached, 0, full - least - 1)
        kept = next_or_smaller(body, kept, least - wilds, least)


@rule
def _search(workspace: Workspace, hand: Cards, wild: int, terms: Terms) -> None:
    rules, first, shapes = terms.rules, workspace.splits[0], workspace.shapes
    workspace.hand_number, workspace.wild, workspace.length = workspace.hand_number + 1, wild, 1
    workspace.fewest, workspace.best = 0 if hand == NO_CARDS else CANNOT_SHED, 0
    put(first.left, hand)
    first.can_end = terms.wild_may_end
    kinds = rules.carriers * terms.may_be_short
    while kinds:  # There can be only one short play, so it is taken first.
        pattern = pattern_of(rules.kinds, lowest_bit(kinds))
        for length in range(pattern.least, pattern.most + 1):
            tops = tops_of(pattern, length, rules)
            while tops:
                _add_short_plays(workspace, hand, lowest_bit(kinds), length, lowest_rank(tops), terms)
                tops &= tops - 1
        kinds &= kinds - 1
    place = 0
    while place < workspace.length < _MOST_SPLITS:
        split = workspace.splits[place]
        if split.plays + terms.bomb_cost < workspace.fewest:
            list_shapes(shapes, cards_in(split.left), wild, NO_SHAPE, rules)
            for listed in range(shapes.length):
                _add_shape(workspace, place, shape_in(shapes.slots[listed]), terms)
        place += 1


@Kernel
def evaluate_fewest(
    hands: Sequence[Dealt], workspace: Workspace, terms: Terms, rows: Sequence[PlaysNeeded]
) -> int:
    """Return how many hands were counted before one had too many ways."""
    for i in range(len(hands)):
        _search(workspace, cards_in(hands[i].cards), hands[i].setting, terms)
        if workspace.length == _MOST_SPLITS:
            return i
        rows[i].fewest_plays = workspace.fewest
    return len(hands)
