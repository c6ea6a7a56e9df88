"""Every distinct play of a hand, and quicker tests of whether it has any."""

from typing import Final

from sim.bits import at_least, bit_count, has_bit, largest_count, lowest_bit, ranks_among
from sim.cards import Cards, distinct
from sim.cards.kinds import size_at
from sim.cards.plays import NO_SHAPE, NOTHING, Shape, Shapes, add_shapes, shape_in
from sim.compiled import hot_rule, rule
from sim.compiled.kernel import Kernel
from sim.minds import PLAIN_SUIT_ORDER
from sim.players.decision import ActionList, add_action, play_action
from variants.guandan.rules.params import RoundRules, allows, barring
from variants.guandan.rules.plays import (
    BOMB,
    BOMB_KINDS,
    FLUSH_SIZE,
    FULL_HOUSE,
    JOKER_BOMB,
    PAIR,
    SINGLE,
    SMALLEST_BOMB,
    STRAIGHT_FLUSH,
    THREE_JOKERS,
    TRIPLE,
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
_BEFORE_BOMBS: Final = (1 << BOMB) - (1 << FULL_HOUSE)  # and after the triple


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


@hot_rule
def _has_kind(holding: Holding, kind: int, top: Shape, rules: RoundRules) -> bool:
    size, last, step = sizes_to_try(holding, kind, top, rules)
    while size <= last:
        if playable(holding, kind, size, top, rules):
            return True
        size += step
    return False


@hot_rule
def _has_better_bomb(holding: Holding, top: Shape, rules: RoundRules) -> bool:
    """Each kind has its own call, so that it is compiled apart."""
    if _has_kind(holding, BOMB, top, rules) or _has_kind(holding, STRAIGHT_FLUSH, top, rules):
        return True
    return in_joker_bombs(holding.counts, rules) != 0 and _has_kind(holding, JOKER_BOMB, top, rules)


@rule
def _has_any_kind(holding: Holding, top: Shape, rules: RoundRules) -> bool:
    kinds = 0 if is_bomb(top.kind) else kinds_to_try(holding, top, rules) & PLAIN_KINDS
    while kinds:
        if _has_kind(holding, lowest_bit(kinds), top, rules):
            return True
        kinds &= kinds - 1
    return may_have_bomb(holding, rules) and _has_better_bomb(holding, top, rules)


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


@hot_rule
def _add_kind(shapes: Shapes, holding: Holding, kind: int, top: Shape, rules: RoundRules) -> None:
    _add_sizes(shapes, holding, kind, sizes_to_try(holding, kind, top, rules), top, rules)


@hot_rule
def _add_set(shapes: Shapes, holding: Holding, kind: int, top: Shape, rules: RoundRules) -> None:
    add_shapes(shapes, kind, playable(holding, kind, kind + 1, top, rules), kind + 1)


@rule
def _add_kinds(shapes: Shapes, holding: Holding, kinds: int, top: Shape, rules: RoundRules) -> None:
    while kinds:
        _add_kind(shapes, holding, lowest_bit(kinds), top, rules)
        kinds &= kinds - 1


@rule
def list_shapes(shapes: Shapes, holding: Holding, top: Shape, rules: RoundRules) -> None:
    """List the shapes by kind, but for bombs of five or more, which come last.

    The commonest kinds have their own calls, so that each is compiled apart.
    """
    shapes.length, kinds = 0, kinds_to_try(holding, top, rules)
    if top.kind == NOTHING:
        _add_set(shapes, holding, SINGLE, NO_SHAPE, rules)
        _add_set(shapes, holding, PAIR, NO_SHAPE, rules)
        _add_set(shapes, holding, TRIPLE, NO_SHAPE, rules)
    elif top.kind <= TRIPLE:
        _add_set(shapes, holding, top.kind, top, rules)
    if kinds & _BEFORE_BOMBS:
        _add_kinds(shapes, holding, kinds & _BEFORE_BOMBS, top, rules)
    add_shapes(shapes, BOMB, playable(holding, BOMB, SMALLEST_BOMB, top, rules), SMALLEST_BOMB)
    if has_bit(kinds, STRAIGHT_FLUSH):
        _add_kind(shapes, holding, STRAIGHT_FLUSH, top, rules)
    if kinds >> JOKER_BOMB:
        _add_kinds(shapes, holding, kinds & -(1 << JOKER_BOMB), top, rules)
    if at_least(holding.counts, SMALLEST_BOMB + 1 - holding.wilds):
        _add_sizes(
            shapes,
            holding,
            BOMB,
            (SMALLEST_BOMB + 1, sizes_to_try(holding, BOMB, top, rules)[1], 1),
            top,
            rules,
        )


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
