"""How a round of Guandan is played.

The leader must play; the others beat the table or pass, and a pass is not final. When every other
seat still in has passed, the last play's maker leads, or its next partner if it is out (接风). The
round ends when all the seats of a team are out, and the first seat out wins it for its team.
"""

from typing import Annotated, Final

import numpy as np

from sim.bits import has_bit
from sim.cards import (
    FUNCTION,
    NO_CARDS,
    ONE_DECK,
    Cards,
    Pile,
    cards_in,
    copies_of,
    minus,
    one_card,
    plus,
    put,
    size_of,
    without,
)
from sim.cards.dealer import MAX_SEATS, Dealer, add_cards, add_functions, deal_hands, dealt_cards
from sim.cards.plays import NO_SHAPE, NOTHING, Play, Shape, ShapeSlot, put_shape, shape_in
from sim.compiled import hot_rule, rare_rule, rule
from sim.compiled.records import Record
from sim.players.position import StartPosition
from sim.rng import word_at
from variants.guandan.rules.clues import Clues, clear_clues, note_play, note_refusal
from variants.guandan.rules.params import (
    MAX_TEAM,
    TEAMS,
    GameRules,
    PlayRules,
    RoundRules,
    team_of,
    team_seats,
)

_NEXT_DEAL: Final = 1000  # which word of a deal's stream is the key of the deal that replaces it


def _seats_after(seats: int) -> int:
    """Encode the next of these seats after each seat in four bits, going forwards and then backwards."""
    ways = (
        [(seat + step * way) % MAX_SEATS for step in range(1, MAX_SEATS + 1)]
        for way in (1, -1)
        for seat in range(MAX_SEATS)
    )
    return sum(next((s for s in way if seats >> s & 1), 0) << 4 * place for place, way in enumerate(ways))


_SEAT_AFTER: Final = np.array([_seats_after(seats) for seats in range(1 << MAX_SEATS)])


class PublicState(Record):
    """All that is public. With its own hand, this is all that a player is shown."""

    seats: int
    deck: Pile  # all its base cards
    undealt: int  # how many cards are out of play
    seat: int  # whose turn it is
    direction: int  # 1 or -1
    top: ShapeSlot  # the play to beat
    maker: int  # who made it
    done: int  # the maker and the seats that have passed since, a bit each
    seats_in: int
    sizes: Annotated[list[int], MAX_SEATS]
    played: Pile
    level: int
    turns: int
    clues: Annotated[list[Clues], MAX_SEATS]
    outs: int
    order: Annotated[list[int], MAX_SEATS]  # the seats that are out, first to last


class Tribute(Record):
    """The cards that change hands before the first turn. See `tribute.py`."""

    count: int  # of payers
    due: int  # cards still to be paid or returned
    payers: Annotated[list[int], MAX_TEAM]  # from that of the highest card down
    receivers: Annotated[list[int], MAX_TEAM]
    face_down: Annotated[list[int], MAX_TEAM]  # the cards that are chosen, until all of them are


class State(Record):
    table: PublicState
    hands: Annotated[list[Pile], MAX_SEATS]
    tribute: Tribute


def finish_names(seats: int) -> list[str]:
    """Return the places of the first and the last winner in each finish, best first."""
    return [f"1-{place}" for place in range(seats // TEAMS, seats + 1)]


@rule
def build_pack(dealer: Dealer, decks: int, functions: int) -> None:
    dealer.count = 0
    for _ in range(decks):
        add_cards(dealer, ONE_DECK)
    add_functions(dealer, functions)


@rule
def deal(dealer: Dealer, key: int, game: GameRules) -> None:
    """Deal, and again while a short hand has only function cards."""
    is_dealt = False
    while not is_dealt:
        deal_hands(dealer, key, game.play.seats, game.hand_size)
        key, is_dealt = word_at(key, _NEXT_DEAL), True
        for seat in range(game.play.seats if game.hand_size else 0):
            is_dealt &= dealt_cards(dealer, seat) != NO_CARDS


@rule
def hand_of(state: State, seat: int) -> Cards:
    return cards_in(state.hands[seat])


@rule
def top_of(table: PublicState) -> Shape:
    return shape_in(table.top)


@rule
def is_in(table: PublicState, seat: int) -> bool:
    return has_bit(table.seats_in, seat)


@hot_rule
def next_among(seats: int, seat: int, direction: int) -> int:
    return int(_SEAT_AFTER[seats] >> 4 * (MAX_SEATS * (direction < 0) + seat)) & 7


@hot_rule
def seat_after(table: PublicState, seat: int, direction: int) -> int:
    """Return the next seat that still holds cards."""
    return next_among(table.seats_in, seat, direction)


@hot_rule
def seat_at(table: PublicState, seat: int, steps: int) -> int:
    """Return the seat so many steps on in the order of play, up to once round, whether it is in or not."""
    place = seat + steps * table.direction
    return place + table.seats if place < 0 else place - table.seats if place >= table.seats else place


@hot_rule
def partners_in(table: PublicState, seat: int) -> int:
    """Return a seat's partners that still hold cards, a bit each."""
    return table.seats_in & team_seats(seat) & ~(1 << seat)


@hot_rule
def next_partner(table: PublicState, seat: int) -> int:
    """Return a seat's next partner that still holds cards, or any partner if none does."""
    partners = partners_in(table, seat)
    return next_among(partners, seat, table.direction) if partners else seat_at(table, seat, TEAMS)


@rule
def partner_has_top(table: PublicState) -> bool:
    return table.top.kind != NOTHING and team_of(table.maker) == team_of(table.seat)


@rule
def clear_table(table: PublicState) -> None:
    put_shape(table.top, NO_SHAPE)


@rule
def begin(table: PublicState, level: int, play: PlayRules) -> None:
    table.level, table.direction, table.seats, table.seats_in = level, 1, play.seats, (1 << play.seats) - 1
    put(table.deck, copies_of(ONE_DECK, play.decks))
    table.seat = table.maker = table.done = table.turns = table.outs = 0
    for seat in range(table.seats):
        clear_clues(table.clues[seat])
    put(table.played, NO_CARDS)
    clear_table(table)


@hot_rule
def lay(state: State, play: Play) -> None:
    table = state.table
    seat = table.seat
    put(state.hands[seat], without(hand_of(state, seat), play.cards))
    put(table.played, plus(cards_in(table.played), play.cards))
    put_shape(table.top, play.shape)
    table.sizes[seat] -= play.shape.size
    table.maker, table.done = seat, 0


@hot_rule
def note_turn(table: PublicState, play: Play) -> None:
    """Keep what a play or a pass that is about to be made shows, for the players that read clues."""
    clues, is_opponents = table.clues[table.seat], team_of(table.maker) != team_of(table.seat)
    if play.shape.kind != NOTHING:
        note_play(clues, play, top_of(table), table.level)
    else:
        note_refusal(clues, top_of(table), is_opponents, table.sizes[table.maker], table.level)


@rule
def go_out(table: PublicState, seat: int) -> None:
    table.seats_in ^= 1 << seat
    table.order[table.outs] = seat
    table.outs += 1


@rare_rule
def arrange(state: State, dealer: Dealer, start_position: StartPosition) -> None:
    """Set up a given position. Cards that nobody holds count as played, but for its undealt stock."""
    table, played = state.table, cards_in(state.table.deck)
    table.undealt = start_position.stock_size
    for place in range(dealer.cuts[table.seats], dealer.cuts[table.seats] + table.undealt):
        played = minus(played, one_card(dealer.deck[place]) if dealer.deck[place] < FUNCTION else NO_CARDS)
    table.top, table.maker, table.direction = (
        start_position.top,
        start_position.maker,
        start_position.direction,
    )
    table.seat, table.done = start_position.seat, start_position.passed | 1 << start_position.maker
    for seat in range(table.seats):
        played = minus(played, hand_of(state, seat))
        if table.sizes[seat] == 0:
            go_out(table, seat)
    put(table.played, played)


@hot_rule
def end_turn(table: PublicState, rules: RoundRules) -> None:
    """See whether the seat is out and the trick over, and find who moves next."""
    seat = table.seat
    table.turns += 1
    table.done |= 1 << seat
    if table.sizes[seat] == 0:
        go_out(table, seat)
    if table.top.kind == NOTHING or table.seats_in & ~table.done:
        table.seat = seat_after(table, seat, table.direction)
        return
    clear_table(table)
    if is_in(table, table.maker):
        table.seat = table.maker
    elif rules.play.partner_leads:
        table.seat = next_partner(table, table.maker)
    else:
        table.seat = seat_after(table, table.maker, table.direction)


@rule
def has_ended(table: PublicState) -> bool:
    return table.seats_in & team_seats(0) == 0 or table.seats_in & team_seats(1) == 0


@rule
def winner_of(table: PublicState) -> int:
    return team_of(table.order[0])


@rule
def finish_of(table: PublicState) -> int:
    last_winner = table.seats if table.seats_in & team_seats(table.order[0]) else table.outs
    return last_winner - table.seats // TEAMS


@rule
def levels_won(table: PublicState, seat: int, level_steps: tuple[int, int, int, int]) -> int:
    """Return the levels that a seat's team gains in a finished round, or minus those that its rivals gain."""
    levels = level_steps[finish_of(table)]
    return levels if winner_of(table) == team_of(seat) else -levels


@rule
def last_seat(state: State) -> int:
    """Return the seat that is left with most cards, and of equals the nearest after the first out."""
    table = state.table
    last, most, left, seat = 0, -1, table.seats_in, table.order[0]
    while left:
        seat = next_among(left, seat, 1)
        if size_of(hand_of(state, seat)) > most:
            last, most = seat, size_of(hand_of(state, seat))
        left ^= 1 << seat
    return last
