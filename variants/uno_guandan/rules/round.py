"""What function cards add to the course of a round.

A ban (枪) uses no turn, and bars its colour for the next `ban_turns` turns; a play on the last of
them is its harvest (收). A green ban runs for no turns. A reverse (辙) flips the order of play and
puts the next seat under a demand. A seat that yields (让) clears the table for the next seat, before
any trick can end. A seat is out when its base cards are gone, unless it must shed them all.
"""

from typing import Annotated, Final

from sim.bits import EVERY_RANK, bit_count, cards_of_ranks, has_bit, only
from sim.cards import BAN, GREEN, NO_CARD, SUITS
from sim.cards.plays import NOTHING, PASS, Shape
from sim.compiled import hot_rule, rule
from sim.compiled.records import Record
from sim.engine.observation import NOBODY
from sim.engine.position import StartPosition
from variants.guandan.rules.params import SEATS, RoundRules
from variants.guandan.rules.plays import SINGLE, stronger_ranks
from variants.guandan.rules.round import PublicState, State, clear_table, end_turn, hand_of, lay, note_turn
from variants.uno_guandan.rules.moves import (
    NO_LIMITS,
    NO_REVERSE,
    Hand,
    Limits,
    Move,
    functions_spent,
    may_ban,
    showing,
)
from variants.uno_guandan.rules.params import UnoRules
from variants.uno_guandan.rules.selection import has_move

MAX_BANS: Final = 15  # twelve that are not green, and one of each colour in a given position


class Ban(Record):
    colour: int
    last_turn: int


class UnoPublicState(PublicState):
    banned: int
    demanded: int
    last_mover: int  # before the first turn, the leader
    unspent: int  # the function cards not yet played, as counts by their number
    # The colours under which each seat has yielded.
    yielded_to_ban: Annotated[list[int], SEATS]
    yielded_to_demand: Annotated[list[int], SEATS]
    # All bans last equally long, so those still running are bans[oldest_ban:bans_played].
    oldest_ban: int
    bans_played: int
    bans: Annotated[list[Ban], MAX_BANS]


class UnoState(State):
    table: UnoPublicState
    functions: Annotated[list[int], SEATS]  # each seat's function cards, as counts by their number
    to_ask: int  # the seats, a bit each, that may still ban before this turn


@rule
def begin_restrictions(table: UnoPublicState, leader: int) -> None:
    table.banned = table.demanded = table.oldest_ban = table.bans_played = 0
    table.last_mover, table.unspent = leader, 0
    for seat in range(SEATS):
        table.yielded_to_ban[seat] = table.yielded_to_demand[seat] = 0


@rule
def _start_ban(table: UnoPublicState, colour: int, last_turn: int) -> None:
    ban = table.bans[table.bans_played]
    ban.colour, ban.last_turn = colour, last_turn
    table.bans_played += 1
    table.banned |= 1 << colour


@rule
def restrict_as_given(table: UnoPublicState, start_position: StartPosition, uno: UnoRules) -> None:
    table.demanded = start_position.demanded
    if start_position.top.kind != NOTHING:
        table.last_mover = (start_position.seat - start_position.direction) % SEATS
    for turns in range(1, uno.ban_turns + 1):
        for colour in range(SUITS):
            if start_position.ban_turns[colour] == turns:
                _start_ban(table, colour, turns - 1)


@rule
def whole_hand(state: UnoState, seat: int) -> Hand:
    return Hand(hand_of(state, seat), state.functions[seat])


@hot_rule
def open_ban_window(state: UnoState, uno: UnoRules) -> None:
    """Give every seat that is in its chance to ban before this turn, or only the seat that has just moved."""
    table = state.table
    state.to_ask = (
        table.seats_in if uno.ban_any_time else table.seats_in & (table.turns > 0) << table.last_mover
    )


@hot_rule
def next_to_ask(state: UnoState) -> int:
    """Return the next seat that can ban, in order of play from the last mover, or `NOBODY`."""
    table = state.table
    for place in range(SEATS):
        seat = (table.last_mover + place * table.direction) & (SEATS - 1)
        if has_bit(state.to_ask, seat) and may_ban(whole_hand(state, seat)):
            return seat
    return NOBODY


@rule
def limits_of(table: UnoPublicState) -> Limits:
    return Limits(table.banned, table.demanded)


@hot_rule
def _spend(state: UnoState, seat: int, functions: int) -> None:
    """Take function cards, no two alike, from a seat."""
    state.functions[seat] -= functions
    state.table.unspent -= functions
    state.table.sizes[seat] -= bit_count(functions)


@rule
def play_ban(state: UnoState, seat: int, colour: int, uno: UnoRules) -> None:
    _spend(state, seat, only(BAN + colour))
    if colour != GREEN:
        _start_ban(state.table, colour, state.table.turns + uno.ban_turns - 1)


@rule
def bans_ending(table: UnoPublicState) -> int:
    """How many bans have this turn as their last."""
    ban = table.oldest_ban
    while ban < table.bans_played and table.bans[ban].last_turn == table.turns:
        ban += 1
    return ban - table.oldest_ban


@hot_rule
def is_blocked(hand: Hand, top: Shape, limits: Limits, rules: RoundRules, uno: UnoRules) -> bool:
    """Whether the seat is under a restriction and has no legal play."""
    return limits.banned | limits.demanded != 0 and not has_move(hand, top, limits, rules, uno)


@hot_rule
def would_yield(
    hand: Hand, top: Shape, limits: Limits, blocked: bool, rules: RoundRules, uno: UnoRules
) -> bool:
    """Whether not playing on this turn is a yield."""
    if limits.demanded or (limits.banned and uno.any_pass_yields):
        return True
    return blocked and has_move(hand, top, NO_LIMITS, rules, uno)


@rule
def may_decline(hand: Hand, top: Shape, yields: bool) -> bool:
    """A leader must play, unless it yields or has only function cards."""
    return top.kind != NOTHING or yields or hand.cards.once == 0


@hot_rule
def _finish_turn(state: UnoState, demanded: int, rules: RoundRules, uno: UnoRules) -> None:
    table = state.table
    table.demanded, table.last_mover = demanded, table.seat
    ending = bans_ending(table)
    if ending:
        table.oldest_ban += ending
        table.banned = 0
        for ban in range(table.oldest_ban, table.bans_played):
            table.banned |= 1 << table.bans[ban].colour
    end_turn(table, rules)
    open_ban_window(state, uno)


@hot_rule
def make_move(state: UnoState, move: Move, rules: RoundRules, uno: UnoRules, with_clues: bool) -> None:
    """Take a turn with a legal play."""
    table = state.table
    if with_clues:
        note_turn(table, move.play)
    lay(state, move.play)
    _spend(state, table.seat, functions_spent(move))
    if state.hands[table.seat].once == 0 and not uno.must_shed_all:
        table.sizes[table.seat] = 0
    demanded = 0
    if move.reverse != NO_REVERSE:
        table.direction, demanded = -table.direction, 1 << move.demand
    _finish_turn(state, demanded, rules, uno)


@rule
def _note_yield(table: UnoPublicState, rules: RoundRules, uno: UnoRules) -> None:
    """Keep what a yield shows. Only a forced one proves anything."""
    seat, top = table.seat, table.top
    table.yielded_to_demand[seat] |= table.demanded
    if not (table.demanded or uno.any_pass_yields):
        table.yielded_to_ban[seat] |= table.banned
        if top.kind <= SINGLE:
            ranks = EVERY_RANK if top.kind == NOTHING else stronger_ranks(top.rank, rules.level)
            table.clues[seat].barred |= cards_of_ranks(ranks) & ~showing(table.banned, uno)


@hot_rule
def decline(
    state: UnoState,
    yields: bool,
    discard: int,
    rules: RoundRules,
    uno: UnoRules,
    with_clues: bool,
) -> None:
    """Take a turn without a play. A seat with no base cards discards function card number `discard`."""
    table = state.table
    if discard != NO_CARD:
        _spend(state, table.seat, only(discard))
        table.clues[table.seat].barred = -1
    if yields:
        _note_yield(table, rules, uno)
        clear_table(table)
    elif with_clues and table.top.kind != NOTHING and not table.banned:
        note_turn(table, PASS)
    _finish_turn(state, 0, rules, uno)
