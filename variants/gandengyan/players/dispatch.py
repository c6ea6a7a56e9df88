"""Passes each decision to the kind of player that sits in the seat."""

from sim.cards import Cards
from sim.cards.plays import NOTHING, PASS, Play, Shapes, shape_in
from sim.compiled import hot_rule, rule
from sim.compiled.features import Features
from sim.compiled.records import Record
from sim.learning.policy import Learning
from sim.players.kinds import GREEDY, LEARNED, PLANNER, RANDOM, SEARCH
from sim.players.state import (
    PlayerConfig,
    PlayerState,
    acting_kind,
    any_shape,
    forbidden_to,
    init_player,
)
from variants.gandengyan.players import greedy, planner, search
from variants.gandengyan.players.evaluation import PlayCounts
from variants.gandengyan.players.learned import player as learned
from variants.gandengyan.players.planner import Planner
from variants.gandengyan.players.restrictions import or_forced_lead, own_rules
from variants.gandengyan.players.search import Search
from variants.gandengyan.players.weights import Weights
from variants.gandengyan.rules.legal import list_shapes
from variants.gandengyan.rules.params import Rules
from variants.gandengyan.rules.plays import take
from variants.gandengyan.rules.round import PublicState


class SeatState(Record):
    """All that one seat's player remembers, and its working memory."""

    player: PlayerState
    planner: Planner
    search: Search


@rule
def init_seat(
    seat_state: SeatState, config: PlayerConfig, weights: Weights, key: int, features: Features
) -> None:
    if features.general or features.learned:  # Greedy and the planner make no random choice.
        init_player(seat_state.player, config, key)
    if features.general or features.planner:
        seat_state.planner.weights = weights


@rule
def _at_random(hand: Cards, table: PublicState, rules: Rules, player: PlayerState, shapes: Shapes) -> Play:
    list_shapes(shapes, hand, table.wild, shape_in(table.top), rules)
    shape = any_shape(player, shapes, table.top.kind != NOTHING)
    return PASS if shape.kind == NOTHING else take(hand, table.wild, shape)


@hot_rule
def choose_play(
    hand: Cards,
    table: PublicState,
    rules: Rules,
    seat_state: SeatState,
    known: PlayCounts,
    learning: Learning,
    features: Features,
) -> Play:
    player, play = seat_state.player, PASS
    own, kind = own_rules(rules, forbidden_to(player, features)), acting_kind(player, features)
    if features.greedy and kind == GREEDY:
        play = greedy.choose(hand, table.wild, shape_in(table.top), own)
    elif features.planner and kind == PLANNER:
        play = planner.choose(seat_state.planner, known, hand, table, own)
    elif features.search and kind == SEARCH:
        play = search.choose(seat_state.search, seat_state.planner, known, hand, table, rules, player)
    elif features.learned and kind == LEARNED:
        play = learned.choose(learning, seat_state.planner, known, hand, table, own, player)
    elif features.general and kind == RANDOM:
        play = _at_random(hand, table, own, player, seat_state.planner.shapes)
    return or_forced_lead(play, hand, table) if features.general else play
