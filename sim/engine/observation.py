"""All that one seat may see, which a game's `look` kernel copies out of the game for Python."""

from typing import Annotated, Final

from sim.bits import has_bit
from sim.cards import SUITS, Pile
from sim.cards.dealer import MAX_SEATS
from sim.cards.plays import MAX_KINDS, ShapeSlot
from sim.compiled import rule
from sim.compiled.records import Record
from sim.engine.history import MAX_EVENTS, EventRecord, History
from sim.players.decision import ActionList

NOBODY: Final = -1


class Observation(Record):
    seat: int  # whose view this is, which the caller sets
    mover: int  # who is to decide, or NOBODY once the round is over
    phase: int
    next_to_play: int  # whose turn it is, or is about to be
    hand: Pile
    functions: int
    wild: int  # cards
    first_seat: int  # from which `Variant.sides` counts the seats in this round
    level: int  # -1 where there is none
    top: ShapeSlot
    maker: int
    sizes: Annotated[list[int], MAX_SEATS]
    played: Pile
    direction: int
    ban_turns: Annotated[list[int], SUITS]  # left, by colour
    kind_ban_turns: Annotated[list[int], MAX_KINDS]  # left, by kind of play
    demanded: int
    skips: int  # turns that will be lost
    shown: Annotated[list[int], MAX_SEATS]  # each seat's function cards, if they are held face up
    stock_size: int
    standings: Annotated[list[int], MAX_SEATS]  # in the match, by seat
    round_number: int
    events: int  # how many are public


class ObservationBuffer(Record):
    observation: Observation
    events: Annotated[list[EventRecord], MAX_EVENTS]
    serial: int  # of the history that the events are from
    copied: int  # how much of that history has been read
    actions: ActionList


@rule
def copy_events(buffer: ObservationBuffer, history: History, length: int, private: int) -> None:
    """Copy the new events among the history's first `length`, but for the private kinds, a bit each."""
    observation = buffer.observation
    if buffer.serial != history.serial:
        buffer.serial, buffer.copied, observation.events = history.serial, 0, 0
    for place in range(buffer.copied, length):
        if not has_bit(private, history.events[place].what):
            buffer.events[observation.events] = history.events[place]
            observation.events += 1
    buffer.copied = length
