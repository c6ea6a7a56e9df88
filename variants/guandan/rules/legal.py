"""Every distinct play of a hand. Only the random player and the Python interface need them all."""

from typing import Final

from sim.bits import at_least, bit_count, has_bit, largest_count, lowest_bit, ranks_among
from sim.cards import Cards, distinct
from sim.cards.kinds import size_at
from sim.cards.plays import NOTHING, Shape, Shapes, add_shapes, shape_in
from sim.compiled import hot_rule, rule
from sim.compiled.kernel import Kernel
from sim.minds import PLAIN_SUIT_ORDER
from sim.players.decision import ActionList, add_action, play_action
from variants.guandan.rules.params import RoundRules, allows, barring
from variants.guandan.rules.plays import (
    BOMB,
    BOMB_KINDS,
    FLUSH_SIZE,
    JOKER_BOMB,
    SINGLE,
    SMALLEST_BOMB,
    STRAIGHT_FLUSH,
    THREE_JOKERS,
    Holding,
    flush_tops,
    holding_of,
    in_joker_bombs,
    is_bomb,
    may_have_bomb,
    pattern,
    playable,
)
from variants.guandan.rules.selection import take

PLAIN_KINDS: Final = ~BOMB_KINDS


@rule
def kinds_to_try(holding: Holding, top: Shape, rules: RoundRules) -> int:
    """Return a set of kinds that has every play of the holding on `top`, even with a card repainted."""
    kinds = (flush_tops(holding.suited, holding.wilds + 1) != 0) << STRAIGHT_FLUSH
    kinds |= (at_least(holding.counts, SMALLEST_BOMB - holding.wilds) != 0) << BOMB
    kinds |= (in_joker_bombs(holding.counts, rules) != 0) << JOKER_BOMB
    if top.kind == NOTHING:
        kinds |= PLAIN_KINDS
    elif not is_bomb(top.kind):
        kinds |= 1 << top.kind | has_bit(rules.play.plate_beats, top.kind) << rules.play.plate
    return kinds & rules.allowed


@rule
def sizes_to_try(holding: Holding, kind: int, top: Shape, rules: RoundRules) -> tuple[int, int, int]:
    """Return the first and the last size in which a kind might be played on `top`, and the step between."""
    if kind == BOMB:
        return SMALLEST_BOMB, largest_count(holding.counts) + holding.wilds, 1
    if kind == STRAIGHT_FLUSH:
        return FLUSH_SIZE, FLUSH_SIZE, 1
    if kind == JOKER_BOMB:
        every = 2 * rules.play.decks
        return THREE_JOKERS if rules.play.three_jokers_beat else every, every, THREE_JOKERS
    if kind == top.kind:
        return top.size, top.size, 1
    row = pattern(kind, rules)
    return size_at(row, row.least), size_at(row, row.most), size_at(row, 1)


@hot_rule
def has_play(holding: Holding, top: Shape, rules: RoundRules) -> bool:
    if top.kind == NOTHING:
        if allows(rules, SINGLE):
            return holding.counts | holding.wilds != 0
    elif not is_bomb(top.kind) and not rules.play.plate_beats and rules.allowed & BOMB_KINDS == BOMB_KINDS:
        # The usual case, without a loop.
        return may_have_bomb(holding, rules) or playable(holding, top.kind, top.size, top, rules) != 0
    return _has_any_kind(holding, top, rules)


@rule
def _has_any_kind(holding: Holding, top: Shape, rules: RoundRules) -> bool:
    kinds = kinds_to_try(holding, top, rules)
    while kinds:
        kind = lowest_bit(kinds)
        size, last, step = sizes_to_try(holding, kind, top, rules)
        while size <= last:
            if playable(holding, kind, size, top, rules):
                return True
            size += step
        kinds &= kinds - 1
    return False


@rule
def has_choice(hand: Cards, top: Shape, rules: RoundRules) -> bool:
    """Say whether there are several legal actions. A leader needs two ranks, or more than a single."""
    if top.kind == NOTHING and bit_count(ranks_among(distinct(hand))) > 1:
        return True
    return has_play(
        holding_of(hand, rules.wild),
        top,
        barring(rules, ~rules.allowed | 1 << SINGLE) if top.kind == NOTHING else rules,
    )


@hot_rule
def _add_sizes(
    shapes: Shapes, holding: Holding, kind: int, sizes: tuple[int, int, int], top: Shape, rules: RoundRules
) -> None:
    size, last, step = sizes
    while size <= last:
        add_shapes(shapes, kind, playable(holding, kind, size, top, rules), size)
        size += step


@rule
def list_shapes(shapes: Shapes, holding: Holding, top: Shape, rules: RoundRules) -> None:
    """List the shapes by kind, but for bombs of five or more, which come last."""
    shapes.length, kinds, longest = 0, kinds_to_try(holding, top, rules), 0
    while kinds:
        kind = lowest_bit(kinds)
        size, last, step = sizes_to_try(holding, kind, top, rules)
        if kind == BOMB:
            longest, last = last, min(last, size)
        _add_sizes(shapes, holding, kind, (size, last, step), top, rules)
        kinds &= kinds - 1
    _add_sizes(shapes, holding, BOMB, (SMALLEST_BOMB + 1, longest, 1), top, rules)


@rule
def add_plays(actions: ActionList, hand: Cards, top: Shape, rules: RoundRules) -> None:
    list_shapes(actions.shapes, holding_of(hand, rules.wild), top, rules)
    for i in range(actions.shapes.length):
        shape = shape_in(actions.shapes.slots[i])
        add_action(actions, play_action(take(hand, shape, rules, PLAIN_SUIT_ORDER)))


@Kernel
def list_plays(hand: Cards, top: Shape, rules: RoundRules, actions: ActionList) -> int:
    add_plays(actions, hand, top, rules)
    return actions.length
