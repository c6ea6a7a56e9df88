"""Every distinct play of a hand."""

from sim.bits import bit_count
from sim.compiled import rule
from sim.shapes import Shape, Shapes, add_shapes
from variants.gandengyan.plays import KINDS, holding_of, playable, sizes_of
from variants.gandengyan.rules import Rules


@rule
def list_shapes(shapes: Shapes, hand: int, wild: int, top: Shape, rules: Rules) -> None:
    holding = holding_of(hand, wild, bit_count(hand))
    shapes.length = 0
    for kind in range(KINDS):
        low, end, step = sizes_of(kind, rules)
        for size in range(low, min(end, holding.hand_size + 1), step):
            add_shapes(shapes, kind, playable(holding, kind, size, top, rules), size)
