"""Asks whichever player sits in a seat."""

from sim.compiled import hot_rule, rule
from sim.minds import GREEDY, RANDOM, Mind, any_shape
from sim.shapes import NOTHING, PASS, Play, Shapes, shape_in
from variants.gandengyan.listing import list_shapes
from variants.gandengyan.players import greedy
from variants.gandengyan.plays import take
from variants.gandengyan.round import Table
from variants.gandengyan.rules import Rules


@rule
def _at_random(hand: int, table: Table, rules: Rules, mind: Mind, shapes: Shapes) -> Play:
    list_shapes(shapes, hand, table.wild, shape_in(table.top), rules)
    shape = any_shape(mind, shapes, table.top.kind != NOTHING)
    return PASS if shape.kind == NOTHING else take(hand, table.wild, shape)


@hot_rule
def choose_play(hand: int, table: Table, rules: Rules, mind: Mind, shapes: Shapes) -> Play:
    if mind.level == GREEDY:
        return greedy.choose(hand, table.wild, shape_in(table.top), rules)
    return _at_random(hand, table, rules, mind, shapes) if mind.level == RANDOM else PASS
