"""Every distinct play of a hand."""

from sim.bits import EVERY_RANK
from sim.cards import Cards, size_of
from sim.cards.plays import NO_SHAPE, NOTHING, Shape, Shapes, add_shapes, shape_in
from sim.compiled import hot_rule
from sim.compiled.kernel import Kernel, rule
from sim.players.decision import ActionList, add_action, play_action
from variants.gandengyan.rules.params import Rules
from variants.gandengyan.rules.plays import (
    BOMB,
    JOKER_BOMB,
    PAIR,
    PAIR_RUN,
    SINGLE,
    STRAIGHT,
    Holding,
    answering,
    formable,
    holding_of,
    playable,
    sizes_of,
    take,
)


@hot_rule
def _add_kind(shapes: Shapes, holding: Holding, kind: int, top: Shape, rules: Rules) -> None:
    """Add the shapes of one kind, up to the first size that cannot be formed, since no larger one can."""
    low, end, step = sizes_of(kind, rules)
    size = low
    while size < min(end, holding.hand_size + 1):
        ranks = formable(holding, kind, size, EVERY_RANK, rules)
        if not ranks:
            return
        add_shapes(shapes, kind, ranks & answering(kind, size, top), size)
        size += step


@hot_rule
def list_shapes(shapes: Shapes, hand: Cards, wild: int, top: Shape, rules: Rules) -> None:
    """List the shapes that may be played. Each kind has its own call, so that it is compiled separately."""
    holding = holding_of(hand, wild, size_of(hand))
    shapes.length = 0
    if top.kind == SINGLE:
        add_shapes(shapes, SINGLE, playable(holding, SINGLE, 1, Shape(SINGLE, top.rank, 1), rules), 1)
    elif top.kind == NOTHING:
        _add_kind(shapes, holding, SINGLE, NO_SHAPE, rules)
        _add_kind(shapes, holding, PAIR, NO_SHAPE, rules)
        _add_kind(shapes, holding, STRAIGHT, NO_SHAPE, rules)
        _add_kind(shapes, holding, PAIR_RUN, NO_SHAPE, rules)
    elif top.kind < BOMB and top.size <= holding.hand_size:
        add_shapes(shapes, top.kind, playable(holding, top.kind, top.size, top, rules), top.size)
    if rules.bombs:
        _add_kind(shapes, holding, BOMB, top, rules)
        _add_kind(shapes, holding, JOKER_BOMB, top, rules)


@rule
def add_plays(actions: ActionList, hand: Cards, wild: int, top: Shape, rules: Rules) -> None:
    list_shapes(actions.shapes, hand, wild, top, rules)
    for i in range(actions.shapes.length):
        add_action(actions, play_action(take(hand, wild, shape_in(actions.shapes.slots[i]))))


@Kernel
def list_plays(hand: Cards, wild: int, top: Shape, rules: Rules, actions: ActionList) -> int:
    add_plays(actions, hand, wild, top, rules)
    return actions.length
