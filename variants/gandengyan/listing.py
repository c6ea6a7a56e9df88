"""Every distinct play of a hand."""

from collections.abc import Sequence

from sim.bits import bit_count
from sim.compiled import Kernel, rule
from sim.shapes import PlaySlot, Shape, Shapes, add_shapes, put_play, shape_in
from variants.gandengyan.plays import KINDS, holding_of, playable, sizes_of, take
from variants.gandengyan.rules import Rules


@rule
def list_shapes(shapes: Shapes, hand: int, wild: int, top: Shape, rules: Rules) -> None:
    holding = holding_of(hand, wild, bit_count(hand))
    shapes.length = 0
    for kind in range(KINDS):
        low, end, step = sizes_of(kind, rules)
        for size in range(low, min(end, holding.hand_size + 1), step):
            add_shapes(shapes, kind, playable(holding, kind, size, top, rules), size)


@Kernel
def list_plays(
    hand: int, wild: int, top: Shape, rules: Rules, shapes: Shapes, plays: Sequence[PlaySlot]
) -> int:
    list_shapes(shapes, hand, wild, top, rules)
    for i in range(shapes.length):
        put_play(plays[i], take(hand, wild, shape_in(shapes.slots[i])))
    return shapes.length
