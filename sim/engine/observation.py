"""All that one seat may see, which a game's `look` kernel copies out of the game for Python."""

from typing import Annotated, Final

from sim.bits import has_bit, lowest_bit
from sim.cards import SUITS, Pile
from sim.cards.dealer import MAX_SEATS
from sim.cards.plays import MAX_SHAPES, Shapes, ShapeSlot
from sim.compiled import rule
from sim.compiled.records import Record
from sim.engine.decision import GIVE_ACTION, Action, put_card
from sim.engine.history import MAX_EVENTS, EventRecord, History
from sim.engine.job import Job

MAX_ACTIONS: Final = 32 * MAX_SHAPES  # each shape with each attachment
NOBODY: Final = -1


class Observation(Record):
    seat: int  # whose view this is, which the caller sets
    mover: int  # who is to decide, or NOBODY once the round is over
    phase: int
    hand: Pile
    functions: int
    wild: int  # cards
    level: int  # -1 where there is none
    top: ShapeSlot
    maker: int
    sizes: Annotated[list[int], MAX_SEATS]
    played: Pile
    direction: int
    ban_turns: Annotated[list[int], SUITS]  # left, by colour
    demanded: int
    stock_size: int
    standings: Annotated[list[int], MAX_SEATS]  # in the match, by seat
    round_number: int
    events: int
    actions: int


class ObservationBuffer(Record):
    observation: Observation
    actions: Annotated[list[Action], MAX_ACTIONS]
    events: Annotated[list[EventRecord], MAX_EVENTS]
    shapes: Shapes  # scratch
    serial: int  # of the history that the events are from
    copied: int


@rule
def begin_observation(buffer: ObservationBuffer, job: Job, history: History, private: int) -> bool:
    """Copy the new events but for the private kinds, a bit each. Say whether this seat is to decide."""
    observation = buffer.observation
    if buffer.serial != history.serial:
        buffer.serial, buffer.copied, observation.events = history.serial, 0, 0
    for place in range(buffer.copied, history.length):
        if not has_bit(private, history.events[place].what):
            buffer.events[observation.events] = history.events[place]
            observation.events += 1
    buffer.copied, observation.actions, observation.round_number = history.length, 0, job.round_number
    observation.mover, observation.phase = job.decision.seat if job.is_paused else NOBODY, job.decision.phase
    return observation.mover == observation.seat


@rule
def next_action(buffer: ObservationBuffer) -> Action:
    buffer.observation.actions += 1
    return buffer.actions[buffer.observation.actions - 1]


@rule
def add_gifts(buffer: ObservationBuffer, cards: int) -> None:
    while cards:
        put_card(next_action(buffer), GIVE_ACTION, lowest_bit(cards))
        cards &= cards - 1
