"""Asks whichever player sits in a seat."""

from sim.cards.plays import NOTHING, PASS, Play, Shapes, shape_in
from sim.compiled import hot_rule, rule
from sim.compiled.records import Record
from sim.players.kinds import GREEDY, PLANNER, RANDOM, SEARCH
from sim.players.state import PlayerConfig, PlayerState, any_shape, can_search, init_player, kind_this_turn
from variants.gandengyan.players import greedy, planner, search
from variants.gandengyan.players.planner import Planner
from variants.gandengyan.players.restrictions import or_forced_lead, own_rules
from variants.gandengyan.players.search import Search
from variants.gandengyan.players.weights import Weights
from variants.gandengyan.rules.legal import list_shapes
from variants.gandengyan.rules.params import Rules
from variants.gandengyan.rules.plays import take
from variants.gandengyan.rules.round import PublicState


class SeatState(Record):
    """All that one seat's player keeps, and its scratch."""

    player: PlayerState
    planner: Planner
    search: Search


@rule
def init_seat(seat_state: SeatState, config: PlayerConfig, weights: Weights, key: int) -> None:
    init_player(seat_state.player, config, key)
    if config.kind >= PLANNER:
        seat_state.planner.weights = weights


@rule
def _at_random(hand: int, table: PublicState, rules: Rules, player: PlayerState, shapes: Shapes) -> Play:
    list_shapes(shapes, hand, table.wild, shape_in(table.top), rules)
    shape = any_shape(player, shapes, table.top.kind != NOTHING)
    return PASS if shape.kind == NOTHING else take(hand, table.wild, shape)


@hot_rule
def choose_play(hand: int, table: PublicState, rules: Rules, seat_state: SeatState) -> Play:
    player, play = seat_state.player, PASS
    own = own_rules(rules, player)
    level = kind_this_turn(player)
    if level == GREEDY:
        play = greedy.choose(hand, table.wild, shape_in(table.top), own)
    elif level == PLANNER:
        play = planner.choose(seat_state.planner, hand, table, own)
    elif level == SEARCH and can_search():
        play = search.choose(seat_state.search, seat_state.planner, hand, table, rules, player)
    elif level == RANDOM:
        play = _at_random(hand, table, own, player, seat_state.planner.shapes)
    return or_forced_lead(play, hand, table)
