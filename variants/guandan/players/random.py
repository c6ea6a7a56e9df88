"""The random player: each distinct legal play, and passing, is as likely as any other."""

from sim.cards import Cards
from sim.compiled import rule
from sim.minds import Mind, any_shape
from sim.shapes import (
    NOTHING,
    PASS,
    Play,
    Shape,
    Shapes,
)
from variants.guandan.listing import list_shapes
from variants.guandan.plays import holding_of
from variants.guandan.rules import Terms
from variants.guandan.taking import take


@rule
def choose(hand: Cards, top: Shape, terms: Terms, mind: Mind, shapes: Shapes) -> Play:
    list_shapes(shapes, holding_of(hand, terms.wild), top, terms)
    shape = any_shape(mind, shapes, top.kind != NOTHING)
    return PASS if shape.kind == NOTHING else take(hand, shape, terms, mind.suit_order)
