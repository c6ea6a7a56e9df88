"""The events of one round, kept only when a game is replayed."""

from typing import Annotated, Final

from sim.cards import Cards, Pile, put
from sim.compiled import rule
from sim.records import Record

# No round of any game comes near this many turns, and none has more than two events a turn.
MAX_TURNS: Final = 1000
MAX_EVENTS: Final = 2 * MAX_TURNS


class Event(Record):
    """Each game numbers its own kinds of event, and says what their two details are."""

    what: int
    seat: int
    cards: Pile
    first: int
    second: int


class History(Record):
    recording: int
    length: int
    events: Annotated[list[Event], MAX_EVENTS]


@rule
def restart(history: History, recording: int) -> None:
    history.recording, history.length = recording, 0


@rule
def log(history: History, what: int, seat: int, cards: Cards, first: int, second: int) -> None:
    if history.recording and history.length < MAX_EVENTS:
        event = history.events[history.length]
        event.what, event.seat, event.first, event.second = what, seat, first, second
        put(event.cards, cards)
        history.length += 1


def logged(history: History) -> list[Event]:
    return [history.events[i] for i in range(history.length)]
