"""How a round of Guandan is played.

The leader must play; the others beat the table or pass, and a pass is not final. When every other
seat still in has passed, the last play's maker leads, or its partner if it is out (接风). The round
ends when both seats of a team are out, and the first seat out wins it for its team.
"""

from typing import Annotated, Final

import numpy as np

from sim.bits import has_bit, lowest_bit
from sim.cards import NO_CARDS, ONE_DECK, Cards, Pile, cards_in, minus, plus, put
from sim.cards.dealer import Dealer, add_cards, add_functions
from sim.cards.plays import NO_SHAPE, NOTHING, Play, Shape, ShapeSlot, put_shape, shape_in
from sim.compiled import hot_rule, rule
from sim.compiled.records import Record
from sim.players.position import StartPosition
from variants.guandan.rules.clues import Clues, clear_clues, note_play, note_refusal
from variants.guandan.rules.params import SEATS, RoundRules, partner_of, team_of

FINISH_NAMES: Final = ("1-2", "1-3", "1-4")
PARTNER_SECOND, PARTNER_THIRD, PARTNER_LAST = range(3)

_EVERY_SEAT: Final = 0b1111
_FIRST_TEAM: Final = 0b0101


def _seats_after(seats_in: int) -> int:
    """Encode the next seat after each seat in two bits, going forwards and then backwards."""
    ways = (
        [(seat + step * way) % SEATS for step in range(1, SEATS + 1)]
        for way in (1, -1)
        for seat in range(SEATS)
    )
    return sum(next((s for s in way if seats_in >> s & 1), 0) << 2 * place for place, way in enumerate(ways))


_SEAT_AFTER: Final = np.array([_seats_after(seats_in) for seats_in in range(_EVERY_SEAT + 1)])


class PublicState(Record):
    """All that is public. With its own hand, this is all that a player is shown."""

    seat: int  # whose turn it is
    direction: int  # 1 or -1
    top: ShapeSlot  # the play to beat
    maker: int  # who made it
    done: int  # the maker and the seats that have passed since, a bit each
    seats_in: int
    sizes: Annotated[list[int], SEATS]
    played: Pile
    level: int
    turns: int
    clues: Annotated[list[Clues], SEATS]
    outs: int
    order: Annotated[list[int], SEATS]  # the seats that are out, first to last


class Tribute(Record):
    """The cards that change hands before the first turn. See `tribute.py`."""

    first: int  # the seat that was first out
    payer: int  # the seat that pays it
    payers: int  # one, or two if their partners exchange cards as well
    due: int  # cards still to be paid or returned
    face_down: int  # the first of two such cards, until the second is chosen


class State(Record):
    table: PublicState
    hands: Annotated[list[Pile], SEATS]
    tribute: Tribute


@rule
def build_pack(dealer: Dealer, functions: int) -> None:
    dealer.count = 0
    add_cards(dealer, ONE_DECK)
    add_cards(dealer, ONE_DECK)
    add_functions(dealer, functions)


@rule
def hand_of(state: State, seat: int) -> Cards:
    return cards_in(state.hands[seat])


@rule
def top_of(table: PublicState) -> Shape:
    return shape_in(table.top)


@rule
def is_in(table: PublicState, seat: int) -> bool:
    return has_bit(table.seats_in, seat)


@rule
def seat_after(table: PublicState, seat: int, direction: int) -> int:
    """Return the next seat that still holds cards."""
    return int(_SEAT_AFTER[table.seats_in] >> 8 * (direction < 0) + 2 * seat) & (SEATS - 1)


@rule
def partner_has_top(table: PublicState) -> bool:
    return table.top.kind != NOTHING and team_of(table.maker) == team_of(table.seat)


@rule
def clear_table(table: PublicState) -> None:
    put_shape(table.top, NO_SHAPE)


@rule
def begin(table: PublicState, level: int) -> None:
    table.level, table.direction, table.seats_in = level, 1, _EVERY_SEAT
    table.seat = table.maker = table.done = table.turns = table.outs = 0
    for seat in range(SEATS):
        clear_clues(table.clues[seat])
    put(table.played, NO_CARDS)
    clear_table(table)


@hot_rule
def lay(state: State, play: Play) -> None:
    table = state.table
    seat = table.seat
    put(state.hands[seat], minus(hand_of(state, seat), play.cards))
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


@rule
def arrange(state: State, start_position: StartPosition) -> None:
    """Set up a given position. Cards that nobody holds count as played."""
    table, played = state.table, Cards(ONE_DECK, ONE_DECK)
    table.top, table.maker, table.direction = (
        start_position.top,
        start_position.maker,
        start_position.direction,
    )
    table.seat, table.done = start_position.seat, start_position.passed | 1 << start_position.maker
    for seat in range(SEATS):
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
    elif rules.partner_leads:
        table.seat = partner_of(table.maker)
    else:
        table.seat = seat_after(table, table.maker, table.direction)


@rule
def has_ended(table: PublicState) -> bool:
    return table.seats_in & _FIRST_TEAM == 0 or table.seats_in & ~_FIRST_TEAM == 0


@rule
def winner_of(table: PublicState) -> int:
    return team_of(table.order[0])


@rule
def finish_of(table: PublicState) -> int:
    if table.outs == 2:
        return PARTNER_SECOND
    return PARTNER_LAST if is_in(table, partner_of(table.order[0])) else PARTNER_THIRD


@rule
def levels_won(table: PublicState, seat: int, level_steps: tuple[int, int, int]) -> int:
    """Return the levels that a seat's team gains in a finished round, or minus those that its rivals gain."""
    levels = level_steps[finish_of(table)]
    return levels if winner_of(table) == team_of(seat) else -levels


@rule
def last_seat(table: PublicState) -> int:
    """Return the seat that is left holding cards, or one of the two after a 1-2 finish (双下)."""
    return lowest_bit(table.seats_in)
