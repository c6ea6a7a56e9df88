"""Where a kernel leaves a question for Python, and finds the answer.

At a decision of a seat that Python plays, the kernel pauses. Called again, it takes the answer and
checks it like any other move; an illegal one sets a fault and changes nothing. If it is asked for
advice instead, it lets a scripted player decide, leaves that as the answer, and pauses again.
"""

from typing import Final

from sim.cards import NO_CARD, cards_in
from sim.compiled import rule
from sim.minds import Strategy
from sim.records import Record
from sim.shapes import NOTHING, PASS, Play, PlaySlot, put_play, shape_in

PHASE_NAMES: Final = ("play", "ban", "tribute", "return")
TURN, BANNING, PAYING, RETURNING = range(4)
IDLE, ANSWERED, ADVISING = range(3)
ACTION_NAMES: Final = ("", "pass", "ban", "give", "discard")
PLAYS, PASSES, BANS, GIVES, DISCARDS = range(5)


class Action(Record):
    what: int
    play: PlaySlot
    card: int  # that is banned with, given or discarded
    # What is attached to a play, as in UNO-Guandan's `Move`.
    reverse: int
    demand: int
    painted: int
    paint: int


class Desk(Record):
    state: int
    phase: int
    seat: int
    allowed: int  # the cards that may be given
    adviser: Strategy
    answer: Action


@rule
def put_action(action: Action, play: Play) -> None:
    action.what = PASSES if play.shape.kind == NOTHING else PLAYS
    put_play(action.play, play)
    action.reverse = 0
    action.card = action.demand = action.painted = action.paint = NO_CARD


@rule
def put_card(action: Action, what: int, card: int) -> None:
    put_action(action, PASS)
    action.what, action.card = what, card


@rule
def play_in(action: Action) -> Play:
    return Play(shape_in(action.play.declared), cards_in(action.play.cards))
