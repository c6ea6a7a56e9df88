"""Asks whichever player sits in a seat."""

from sim.cards import Cards
from sim.cards.plays import PASS, Play, Shapes
from sim.compiled import hot_rule, rule
from sim.compiled.records import Record
from sim.players.kinds import GREEDY, PLANNER, RANDOM, SEARCH
from sim.players.state import (
    FORBID_BOMBS,
    PlayerConfig,
    PlayerState,
    any_bit,
    can_search,
    init_player,
    kind_this_turn,
)
from variants.guandan.players import greedy, planner, random, search
from variants.guandan.players.planner import Planner
from variants.guandan.players.search import Search
from variants.guandan.players.weights import Weights
from variants.guandan.rules.params import RoundRules, with_bombs
from variants.guandan.rules.round import PublicState, top_of


class SeatState(Record):
    """All that one seat's player keeps, and its scratch."""

    player: PlayerState
    planner: Planner
    shapes: Shapes
    search: Search


@rule
def init_seat(seat_state: SeatState, config: PlayerConfig, weights: Weights, key: int) -> None:
    init_player(seat_state.player, config, key)
    if config.kind >= PLANNER:
        seat_state.planner.weights, seat_state.planner.looks_wide = weights, False
        planner.reset(seat_state.planner, seat_state.player.suit_order)


@rule
def own_rules(rules: RoundRules, player: PlayerState) -> RoundRules:
    return with_bombs(rules, not player.forbidden & FORBID_BOMBS)


@hot_rule
def choose_play(hand: Cards, table: PublicState, rules: RoundRules, seat_state: SeatState) -> Play:
    player = seat_state.player
    rules = own_rules(rules, player)
    level = kind_this_turn(player)
    if level == GREEDY:
        return greedy.choose(hand, greedy.EVERY_CARD, table, rules, player.suit_order)
    if level == PLANNER:
        return planner.choose(seat_state.planner, hand, table, rules)
    if level == SEARCH and can_search():
        return search.choose(seat_state.search, seat_state.planner, hand, table, rules, player)
    return random.choose(hand, top_of(table), rules, player, seat_state.shapes) if level == RANDOM else PASS


@rule
def choose_gift(
    seat: int, hand: Cards, allowed: int, table: PublicState, rules: RoundRules, seat_state: SeatState
) -> int:
    """The card to pay as tribute, or to return."""
    player = seat_state.player
    if player.kind == RANDOM:
        return any_bit(player, allowed)
    if player.kind == GREEDY:
        return greedy.card_to_give(hand, allowed, own_rules(rules, player), player.suit_order)
    return planner.card_to_give(seat_state.planner, seat, hand, allowed, table, own_rules(rules, player))
