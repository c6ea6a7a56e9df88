"""Where a kernel leaves a question for Python, and finds the answer.

At a decision of a seat that Python plays, the kernel pauses. Called again, it takes the answer and
checks it like any other move; an illegal one sets a fault and changes nothing. If it is asked for
advice instead, it lets a scripted player decide, leaves that as the answer, and pauses again.
"""

from typing import Final

from sim.cards import NO_CARD, cards_in
from sim.cards.plays import NOTHING, PASS, Play, PlaySlot, put_play, shape_in
from sim.compiled import rule
from sim.compiled.records import Record
from sim.players.state import PlayerConfig

PHASE_NAMES: Final = ("play", "ban", "tribute", "return")
PLAY_PHASE, BAN_PHASE, TRIBUTE_PHASE, RETURN_PHASE = range(4)
IDLE, ANSWERED, ADVISING = range(3)
ACTION_NAMES: Final = ("", "pass", "ban", "give", "discard")
PLAY_ACTION, PASS_ACTION, BAN_ACTION, GIVE_ACTION, DISCARD_ACTION = range(5)


class Action(Record):
    what: int
    play: PlaySlot
    card: int  # that is banned with, given or discarded
    # What is attached to a play, as in UNO-Guandan's `Move`.
    reverse: int
    demand: int
    painted: int
    paint: int


class PendingDecision(Record):
    state: int
    phase: int
    seat: int
    allowed: int  # the cards that may be given
    adviser: PlayerConfig
    answer: Action


@rule
def put_action(action: Action, play: Play) -> None:
    action.what = PASS_ACTION if play.shape.kind == NOTHING else PLAY_ACTION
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
