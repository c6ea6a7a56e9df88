"""What function cards add to the course of a round.

A ban (枪) uses no turn, and bars its colour for the next `ban_turns` turns; a play on the last of
them is its harvest (收). A green ban runs for no turns. A reverse (辙) flips the order of play and
puts the next seat under a demand. A seat that yields (让) clears the table for the next seat, before
any trick can end. A seat is out when its base cards are gone, unless it must shed them all.
"""

from typing import Annotated, Final

from sim.bits import EVERY_RANK, bit_count, cards_of_ranks, only
from sim.cards import BAN, GREEN, NO_CARD, SUITS
from sim.cards.plays import NOTHING, PASS, Shape
from sim.compiled import hot_rule, rule
from sim.compiled.records import Record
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
    showing,
)
from variants.uno_guandan.rules.params import UnoRules
from variants.uno_guandan.rules.selection import has_move

MAX_BANS: Final = 15  # twelve that are not green, and one of each colour in a given position


class Ban(Record):
    colour: int
    last_turn: int


class UnoPublicState(Record):
    """What is public besides Guandan's table."""

    banned: int
    demanded: int
    last_mover: int  # before the first turn, the leader
    unspent: int  # the function cards not yet played, as counts by their number
    # The colours under which each seat has yielded.
    yielded_to_ban: Annotated[list[int], SEATS]
    yielded_to_demand: Annotated[list[int], SEATS]
    # All bans last equally long, so those still running are bans[oldest:played].
    oldest: int
    played: int
    bans: Annotated[list[Ban], MAX_BANS]


class Extras(Record):
    """What UNO-Guandan adds to Guandan's state."""

    public: UnoPublicState
    functions: Annotated[list[int], SEATS]


@rule
def begin_restrictions(public: UnoPublicState, leader: int) -> None:
    public.banned = public.demanded = public.oldest = public.played = 0
    public.last_mover, public.unspent = leader, 0
    for seat in range(SEATS):
        public.yielded_to_ban[seat] = public.yielded_to_demand[seat] = 0


@rule
def _start_ban(public: UnoPublicState, colour: int, last_turn: int) -> None:
    ban = public.bans[public.played]
    ban.colour, ban.last_turn = colour, last_turn
    public.played += 1
    public.banned |= 1 << colour


@rule
def restrict_as_given(public: UnoPublicState, start_position: StartPosition, uno: UnoRules) -> None:
    public.demanded = start_position.demanded
    if start_position.top.kind != NOTHING:
        public.last_mover = (start_position.seat - start_position.direction) % SEATS
    for turns in range(1, uno.ban_turns + 1):
        for colour in range(SUITS):
            if start_position.ban_turns[colour] == turns:
                _start_ban(public, colour, turns - 1)


@rule
def whole_hand(state: State, extras: Extras, seat: int) -> Hand:
    return Hand(hand_of(state, seat), extras.functions[seat])


@rule
def limits_of(public: UnoPublicState) -> Limits:
    return Limits(public.banned, public.demanded)


@rule
def seats_asked(table: PublicState, uno: UnoRules) -> int:
    """How many seats are asked for bans before this turn, in order of play from the last mover."""
    return SEATS if uno.ban_any_time else min(table.turns, 1)


@rule
def seat_asked(place: int, table: PublicState, public: UnoPublicState) -> int:
    return (public.last_mover + place * table.direction) & (SEATS - 1)


@hot_rule
def places_asked(seats: int, table: PublicState, public: UnoPublicState, uno: UnoRules) -> int:
    """The places in that order, a bit each, at which any of these seats is asked."""
    places = 0
    for place in range(SEATS):
        places |= (seats >> seat_asked(place, table, public) & 1) << place
    return places & ((1 << seats_asked(table, uno)) - 1)


@hot_rule
def _spend(table: PublicState, extras: Extras, seat: int, functions: int) -> None:
    """Take function cards, no two alike, from a seat."""
    extras.functions[seat] -= functions
    extras.public.unspent -= functions
    table.sizes[seat] -= bit_count(functions)


@rule
def play_ban(table: PublicState, extras: Extras, seat: int, colour: int, uno: UnoRules) -> None:
    _spend(table, extras, seat, only(BAN + colour))
    if colour != GREEN:
        _start_ban(extras.public, colour, table.turns + uno.ban_turns - 1)


@rule
def bans_ending(table: PublicState, public: UnoPublicState) -> int:
    """How many bans have this turn as their last."""
    ban = public.oldest
    while ban < public.played and public.bans[ban].last_turn == table.turns:
        ban += 1
    return ban - public.oldest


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
def _finish_turn(table: PublicState, public: UnoPublicState, demanded: int, rules: RoundRules) -> None:
    public.demanded, public.last_mover = demanded, table.seat
    ending = bans_ending(table, public)
    if ending:
        public.oldest += ending
        public.banned = 0
        for ban in range(public.oldest, public.played):
            public.banned |= 1 << public.bans[ban].colour
    end_turn(table, rules)


@hot_rule
def make_move(
    state: State, extras: Extras, move: Move, rules: RoundRules, uno: UnoRules, with_clues: bool
) -> None:
    """Take a turn with a legal play."""
    table = state.table
    if with_clues:
        note_turn(table, move.play)
    lay(state, move.play)
    _spend(table, extras, table.seat, functions_spent(move))
    if state.hands[table.seat].once == 0 and not uno.must_shed_all:
        table.sizes[table.seat] = 0
    demanded = 0
    if move.reverse != NO_REVERSE:
        table.direction, demanded = -table.direction, 1 << move.demand
    _finish_turn(table, extras.public, demanded, rules)


@rule
def _note_yield(table: PublicState, public: UnoPublicState, rules: RoundRules, uno: UnoRules) -> None:
    """Keep what a yield shows. Only a forced one proves anything."""
    seat, top = table.seat, table.top
    public.yielded_to_demand[seat] |= public.demanded
    if not (public.demanded or uno.any_pass_yields):
        public.yielded_to_ban[seat] |= public.banned
        if top.kind <= SINGLE:
            ranks = EVERY_RANK if top.kind == NOTHING else stronger_ranks(top.rank, rules.level)
            table.clues[seat].barred |= cards_of_ranks(ranks) & ~showing(public.banned, uno)


@hot_rule
def decline(
    table: PublicState,
    extras: Extras,
    yields: bool,
    discard: int,
    rules: RoundRules,
    uno: UnoRules,
    with_clues: bool,
) -> None:
    """Take a turn without a play. A seat with no base cards discards function card number `discard`."""
    if discard != NO_CARD:
        _spend(table, extras, table.seat, only(discard))
        table.clues[table.seat].barred = -1
    if yields:
        _note_yield(table, extras.public, rules, uno)
        clear_table(table)
    elif with_clues and table.top.kind != NOTHING and not extras.public.banned:
        note_turn(table, PASS)
    _finish_turn(table, extras.public, 0, rules)
