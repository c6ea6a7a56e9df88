"""The state of a round of UNO-Guandan, and the bans that are running in it."""

from typing import Annotated, Final

from sim.bits import bit_count, has_bit, highest_bit, lowest_bit
from sim.cards import NO_CARDS, SUITS, Pile, cards_in, minus, put
from sim.cards.dealer import MAX_SEATS, Dealer, dealt_functions
from sim.cards.functions import MAX_FUNCTIONS, add_copy, number_at
from sim.cards.plays import MAX_KINDS, NOTHING
from sim.compiled.kernel import hot_rule, rule
from sim.compiled.records import Record
from sim.engine.history import MAX_TURNS
from sim.players.position import StartPosition
from sim.rng import Stream, start_stream
from variants.guandan.rules.params import TEAMS, team_of
from variants.guandan.rules.round import PublicState, State, hand_of
from variants.uno_guandan.rules.cards import CardTable
from variants.uno_guandan.rules.moves import Hand, Limits
from variants.uno_guandan.rules.params import UnoRules

MAX_BANS: Final = MAX_FUNCTIONS + SUITS + MAX_KINDS  # A given position may have one of each colour and kind.
BOTH_TEAMS: Final = 0b11


class Ban(Record):
    colours: int
    kinds: int
    teams: int  # that it binds, a bit each
    last_turn: int


class UnoPublicState(PublicState):
    # The restrictions on the seat whose turn it is.
    banned: int
    banned_kinds: int
    demanded: int
    skips: int  # how many turns will be lost, starting with this one
    last_mover: int  # before the first turn, the leader
    unspent: int  # the function cards not yet played
    shown: Annotated[list[int], MAX_SEATS]  # each seat's function cards, if they are held face up
    drawable: Pile  # the cards that were played before this trick
    # The colours under which each seat has yielded.
    yielded_to_ban: Annotated[list[int], MAX_SEATS]
    yielded_to_demand: Annotated[list[int], MAX_SEATS]
    banned_for: Annotated[list[int], TEAMS]
    kinds_for: Annotated[list[int], TEAMS]
    running: int  # the places of the bans that are running, a bit each
    next_end: int  # the first turn that is the last of any of them
    bans_played: int
    bans: Annotated[list[Ban], MAX_BANS]
    cards: CardTable


class UnoState(State):
    """`table.sizes` leaves out function cards that are face up and need not be shed."""

    table: UnoPublicState
    functions: Annotated[list[int], MAX_SEATS]
    to_ask: int  # the seats, a bit each, that may still play cards before this turn
    asked: int  # the one of them that has begun to, as a bit
    stream: Stream  # for drawing cards
    drawn: Pile  # by the last action, if it made a seat draw


@rule
def counts_functions(uno: UnoRules) -> bool:
    """Say whether `table.sizes` counts function cards."""
    return uno.must_shed_all or not uno.shown


@rule
def cards_held(table: UnoPublicState, seat: int, uno: UnoRules) -> int:
    """Return how many cards a seat holds in all, or 0 if it is out."""
    size = table.sizes[seat]
    return size if counts_functions(uno) or not size else size + bit_count(table.shown[seat])


@rule
def whole_hand(state: UnoState, seat: int) -> Hand:
    return Hand(hand_of(state, seat), state.functions[seat])


@rule
def limits_of(table: UnoPublicState) -> Limits:
    return Limits(table.banned, table.demanded, table.banned_kinds)


@hot_rule
def bind_mover(table: UnoPublicState) -> None:
    team = team_of(table.seat)
    table.banned, table.banned_kinds = table.banned_for[team], table.kinds_for[team]


@rule
def _apply_ban(table: UnoPublicState, ban: Ban) -> None:
    table.next_end = min(table.next_end, ban.last_turn)
    for team in range(TEAMS):
        if has_bit(ban.teams, team):
            table.banned_for[team] |= ban.colours
            table.kinds_for[team] |= ban.kinds


@rule
def start_ban(table: UnoPublicState, colours: int, kinds: int, teams: int, turns: int) -> None:
    """Start a ban whose first turn is the one that is about to be taken."""
    ban = table.bans[table.bans_played]
    ban.colours, ban.kinds, ban.teams, ban.last_turn = colours, kinds, teams, table.turns + turns - 1
    table.running |= 1 << table.bans_played
    table.bans_played += 1
    _apply_ban(table, ban)
    bind_mover(table)


@hot_rule
def bans_ending(table: UnoPublicState) -> int:
    """Return the places of the bans that have this turn as their last, a bit each."""
    ending, running = 0, table.running if table.turns == table.next_end else 0
    while running:
        ending |= (running & -running) * (table.bans[lowest_bit(running)].last_turn == table.turns)
        running &= running - 1
    return ending


@rule
def end_bans(table: UnoPublicState, ending: int) -> None:
    running = table.running = table.running & ~ending
    table.next_end = MAX_TURNS
    for team in range(TEAMS):
        table.banned_for[team] = table.kinds_for[team] = 0
    while running:
        _apply_ban(table, table.bans[lowest_bit(running)])
        running &= running - 1


@rule
def begin_functions(state: UnoState, dealer: Dealer, key: int, uno: UnoRules) -> None:
    """Hand out the function cards that were dealt, once Guandan's round has begun."""
    table = state.table
    table.demanded = table.skips = table.bans_played = table.banned = table.banned_kinds = 0
    end_bans(table, -1)
    table.last_mover, table.unspent = table.seat, (1 << highest_bit(table.cards.starts | 1)) - 1
    put(table.drawable, NO_CARDS)
    start_stream(state.stream, key)
    for seat in range(table.seats):
        table.yielded_to_ban[seat] = table.yielded_to_demand[seat] = 0
        functions = state.functions[seat] = dealt_functions(dealer, seat)
        table.shown[seat] = functions if uno.shown else 0
        if not counts_functions(uno):
            table.sizes[seat] -= bit_count(functions)


@rule
def restrict_as_given(state: UnoState, start_position: StartPosition) -> None:
    table = state.table
    table.demanded, table.unspent = start_position.demanded, 0
    put(table.drawable, minus(cards_in(table.played), cards_in(start_position.on_table)))
    if start_position.top.kind != NOTHING:
        table.last_mover = (start_position.seat - start_position.direction) % table.seats
    for seat in range(table.seats):
        copies = state.functions[seat]
        while copies:
            table.unspent = add_copy(table.unspent, 1 << number_at(lowest_bit(copies), table.cards.starts))
            copies &= copies - 1
    for colour in range(SUITS):
        if start_position.ban_turns[colour]:
            start_ban(table, 1 << colour, 0, BOTH_TEAMS, start_position.ban_turns[colour])
    for kind in range(MAX_KINDS):
        if start_position.kind_ban_turns[kind]:
            start_ban(table, 0, 1 << kind, BOTH_TEAMS, start_position.kind_ban_turns[kind])
