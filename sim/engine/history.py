"""The events of one round, kept only when a game is replayed."""

import struct
from typing import Annotated, Any, Final, NamedTuple

from sim.cards import Cards, Pile, put
from sim.compiled import rule
from sim.compiled.records import Record, width_of

# No round of any game comes near this many turns, even where cards are drawn back.
MAX_TURNS: Final = 2200
MAX_EVENTS: Final = MAX_TURNS + 400


class EventRecord(Record):
    """One event as a kernel logs it. Each game numbers its kinds of event, and defines their details."""

    what: int
    seat: int
    cards: Pile
    first: int
    second: int


class History(Record):
    recording: int
    serial: int  # counts the rounds
    length: int
    events: Annotated[list[EventRecord], MAX_EVENTS]


@rule
def restart(history: History, recording: int) -> None:
    history.recording, history.length = recording, 0
    history.serial += 1


@rule
def log(history: History, what: int, seat: int, cards: Cards, first: int, second: int) -> None:
    if history.recording and history.length < MAX_EVENTS:
        event = history.events[history.length]
        event.what, event.seat, event.first, event.second = what, seat, first, second
        put(event.cards, cards)
        history.length += 1


class LoggedEvent(NamedTuple):
    """An `EventRecord` that has been copied out for Python."""

    what: int
    seat: int
    cards: Cards
    first: int
    second: int


def unpacked(events: bytes) -> list[LoggedEvent]:
    fields = struct.iter_unpack(f"{width_of(EventRecord)}q", events)
    return [
        LoggedEvent(what, seat, Cards(ones, twos), *details) for what, seat, ones, twos, *details in fields
    ]


def logged(history: Any) -> list[LoggedEvent]:
    return unpacked(history.events[: history.length].tobytes())
