"""Asks whichever player sits in a seat."""

from sim.compiled import hot_rule, rule
from sim.minds import (
    GREEDY,
    PLANNER,
    RANDOM,
    SEARCH,
    Mind,
    Strategy,
    any_shape,
    can_search,
    level_this_turn,
    wake,
)
from sim.records import Record
from sim.shapes import NOTHING, PASS, Play, Shapes, shape_in
from variants.gandengyan.listing import list_shapes
from variants.gandengyan.players import greedy, planner, search
from variants.gandengyan.players.forbidding import or_forced_lead, own_rules
from variants.gandengyan.players.planner import Planner
from variants.gandengyan.players.search import Search
from variants.gandengyan.players.weights import Weights
from variants.gandengyan.plays import take
from variants.gandengyan.round import Table
from variants.gandengyan.rules import Rules


class Brain(Record):
    """All that one seat's player keeps, and its scratch."""

    mind: Mind
    planner: Planner
    search: Search


@rule
def sit_down(brain: Brain, strategy: Strategy, weights: Weights, key: int) -> None:
    wake(brain.mind, strategy, key)
    if strategy.level >= PLANNER:
        brain.planner.weights = weights


@rule
def _at_random(hand: int, table: Table, rules: Rules, mind: Mind, shapes: Shapes) -> Play:
    list_shapes(shapes, hand, table.wild, shape_in(table.top), rules)
    shape = any_shape(mind, shapes, table.top.kind != NOTHING)
    return PASS if shape.kind == NOTHING else take(hand, table.wild, shape)


@hot_rule
def choose_play(hand: int, table: Table, rules: Rules, brain: Brain) -> Play:
    mind, play = brain.mind, PASS
    own = own_rules(rules, mind)
    level = level_this_turn(mind)
    if level == GREEDY:
        play = greedy.choose(hand, table.wild, shape_in(table.top), own)
    elif level == PLANNER:
        play = planner.choose(brain.planner, hand, table, own)
    elif level == SEARCH and can_search():
        play = search.choose(brain.search, brain.planner, hand, table, rules, mind)
    elif level == RANDOM:
        play = _at_random(hand, table, own, mind, brain.planner.shapes)
    return or_forced_lead(play, hand, table)
