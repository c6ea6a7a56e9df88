"""All that one seat may see, which a game's `look` kernel copies out of the game for Python."""

from typing import Annotated, Final

from sim.bits import has_bit, lowest_bit
from sim.cards import SUITS, Pile
from sim.compiled import rule
from sim.dealer import MAX_SEATS
from sim.desk import GIVES, Action, put_card
from sim.history import MAX_EVENTS, Event, History
from sim.job import Job
from sim.records import Record
from sim.shapes import MAX_SHAPES, Shapes, ShapeSlot

MAX_ACTIONS: Final = 32 * MAX_SHAPES  # each shape with each attachment
NOBODY: Final = -1


class Scene(Record):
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


class Sight(Record):
    scene: Scene
    actions: Annotated[list[Action], MAX_ACTIONS]
    events: Annotated[list[Event], MAX_EVENTS]
    shapes: Shapes  # scratch
    serial: int  # of the history that the events are from
    copied: int


@rule
def begin_sight(sight: Sight, job: Job, history: History, private: int) -> bool:
    """Copy the new events but for the private kinds, a bit each. Say whether this seat is to decide."""
    scene = sight.scene
    if sight.serial != history.serial:
        sight.serial, sight.copied, scene.events = history.serial, 0, 0
    for place in range(sight.copied, history.length):
        if not has_bit(private, history.events[place].what):
            sight.events[scene.events] = history.events[place]
            scene.events += 1
    sight.copied, scene.actions, scene.round_number = history.length, 0, job.round_number
    scene.mover, scene.phase = job.desk.seat if job.is_paused else NOBODY, job.desk.phase
    return scene.mover == scene.seat


@rule
def next_action(sight: Sight) -> Action:
    sight.scene.actions += 1
    return sight.actions[sight.scene.actions - 1]


@rule
def add_gifts(sight: Sight, cards: int) -> None:
    while cards:
        put_card(next_action(sight), GIVES, lowest_bit(cards))
        cards &= cards - 1
