"""The random player: each distinct legal play, and passing, is as likely as any other."""

from sim.cards import Cards
from sim.cards.plays import NOTHING, PASS, Play, Shape, Shapes
from sim.compiled import rule
from sim.minds import Mind, any_shape
from variants.guandan.rules.legal import list_shapes
from variants.guandan.rules.params import RoundRules
from variants.guandan.rules.plays import holding_of
from variants.guandan.rules.selection import take


@rule
def choose(hand: Cards, top: Shape, rules: RoundRules, player: Mind, shapes: Shapes) -> Play:
    list_shapes(shapes, holding_of(hand, rules.wild), top, rules)
    shape = any_shape(player, shapes, top.kind != NOTHING)
    return PASS if shape.kind == NOTHING else take(hand, shape, rules, player.suit_order)
