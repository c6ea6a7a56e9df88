"""Asks whichever player sits in a seat."""

from sim.bits import lowest_rank, ranks_among
from sim.compiled import hot_rule, rule
from sim.compiled.records import Record
from sim.players.kinds import GREEDY, PLANNER, RANDOM, SEARCH
from sim.players.state import PlayerState, any_bit, can_search, kind_this_turn
from variants.guandan.players.dispatch import SeatState, own_rules
from variants.guandan.rules.params import RoundRules
from variants.guandan.rules.round import PublicState, top_of
from variants.uno_guandan.players import bans, greedy, planner, random, search
from variants.uno_guandan.players.restrictions import allowed, or_forced_lead
from variants.uno_guandan.players.weights import Weights
from variants.uno_guandan.rules.moves import NEVER, NO_MOVE, Hand, Move, may_ban
from variants.uno_guandan.rules.params import UnoRules
from variants.uno_guandan.rules.round import Extras, UnoPublicState, limits_of


class UnoSeatState(Record):
    """What a seat's player keeps beside its Guandan brain."""

    weights: Weights
    imagined: Extras


@hot_rule
def choose_move(
    whole: Hand,
    table: PublicState,
    public: UnoPublicState,
    rules: RoundRules,
    uno: UnoRules,
    seat_state: SeatState,
    uno_seat_state: UnoSeatState,
) -> Move:
    player, limits, move = seat_state.player, limits_of(public), NO_MOVE
    hand, own = allowed(whole, player.forbidden), own_rules(rules, player)
    level = kind_this_turn(player)
    if level == GREEDY:
        move = greedy.choose(hand, table, limits, own, uno, player.suit_order)
    elif level == PLANNER:
        move = planner.choose(seat_state.planner, hand, table, public, own, uno, uno_seat_state.weights)
    elif level == SEARCH and can_search():
        move = search.choose(
            seat_state.search,
            uno_seat_state.imagined,
            seat_state.planner,
            whole,
            table,
            public,
            rules,
            uno,
            uno_seat_state.weights,
            player,
        )
    elif level == RANDOM:
        move = random.choose(hand, top_of(table), limits, own, uno, player, seat_state.shapes)
    return or_forced_lead(move, whole, table, public, rules, uno)


@hot_rule
def choose_ban(
    seat: int,
    whole: Hand,
    table: PublicState,
    public: UnoPublicState,
    rules: RoundRules,
    uno: UnoRules,
    seat_state: SeatState,
    uno_seat_state: UnoSeatState,
) -> int:
    """The colour of a ban to play now, if any. The seat is asked again after each."""
    player = seat_state.player
    hand = allowed(whole, player.forbidden)
    if not may_ban(hand):
        return NEVER
    if player.kind == GREEDY:
        return greedy.choose_ban(seat, hand, table, public, uno, player.suit_order)
    if player.kind == RANDOM:
        return random.choose_ban(hand, player)
    if player.kind == SEARCH and can_search():
        return search.choose_ban(
            seat_state.search,
            uno_seat_state.imagined,
            seat_state.planner,
            seat,
            whole,
            table,
            public,
            rules,
            uno,
            uno_seat_state.weights,
            player,
        )
    return bans.choose(seat, hand, table, public, uno, uno_seat_state.weights, player.suit_order)


@rule
def choose_discard(hand: Hand, player: PlayerState) -> int:
    """The number of a function card to discard. It has no effect, so any will do."""
    return lowest_rank(1 << any_bit(player, ranks_among(hand.functions)))
