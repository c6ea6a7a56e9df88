"""Decisions, the actions that answer them, and where a kernel leaves a decision for Python.

At a decision of a seat that Python plays, the kernel pauses. Called again, it takes the answer and
checks it like any other action; an illegal one sets a fault and a reason, and changes nothing. If it is
asked for advice instead, it lets a scripted player decide, leaves that as the answer, and pauses again.
"""

from typing import Annotated, Final, NamedTuple

from sim.cards import NO_CARD, cards_in
from sim.cards.plays import MAX_SHAPES, NOTHING, PASS, Play, PlaySlot, Shapes, put_play, shape_in
from sim.compiled import hot_rule, rule
from sim.compiled.records import Record
from sim.minds import PlayerConfig

PHASE_NAMES: Final = ("play", "ban", "tribute", "return")
PLAY_PHASE, BAN_PHASE, TRIBUTE_PHASE, RETURN_PHASE = range(4)
ACTION_NAMES: Final = ("", "pass", "ban", "give", "discard")
PLAY_ACTION, PASS_ACTION, BAN_ACTION, GIVE_ACTION, DISCARD_ACTION = range(5)
# Why an action is illegal. A game numbers its own reasons from GAME_REASONS.
LEGAL, NOT_OFFERED, MUST_LEAD, NOT_HELD, NOT_PLAYABLE, GAME_REASONS = range(6)
IDLE, ANSWERED, ADVISING = range(3)  # what Python wants of a paused kernel
# A shape's attachments: of 24 different cards, one that paints or none, another or none, and four demands.
MAX_ACTIONS: Final = MAX_SHAPES * 13 * 13 * 4


class Decision(NamedTuple):
    """Who is to act, and on what."""

    seat: int
    phase: int


class Action(NamedTuple):
    what: int
    play: Play
    card: int  # that is played before a turn, given or discarded
    # The function cards that go with a play or a pass, as in UNO-Guandan's `Move`.
    attached: int
    demand: int
    painted: int
    paint: int


class Ruling(NamedTuple):
    """What a game's `check` finds. A game may return a longer tuple, to tell `apply` more."""

    reason: int


class ActionSlot(Record):
    """The form of an `Action` that can be stored in a record."""

    what: int
    play: PlaySlot
    card: int
    attached: int
    demand: int
    painted: int
    paint: int


class ActionList(Record):
    length: int
    shapes: Shapes  # scratch for whoever fills the list
    slots: Annotated[list[ActionSlot], MAX_ACTIONS]


class PendingDecision(Record):
    state: int
    phase: int
    seat: int
    reason: int  # why the last answer was illegal
    adviser: PlayerConfig
    answer: ActionSlot
    chosen: ActionSlot  # where a player's own kernel leaves its action


@hot_rule
def play_action(play: Play) -> Action:
    """Return the action that makes a play, or that passes."""
    what = PASS_ACTION if play.shape.kind == NOTHING else PLAY_ACTION
    return Action(what, play, NO_CARD, 0, NO_CARD, NO_CARD, NO_CARD)


@hot_rule
def card_action(what: int, card: int) -> Action:
    return Action(what, PASS, card, 0, NO_CARD, NO_CARD, NO_CARD)


@rule
def put_action(slot: ActionSlot, action: Action) -> None:
    slot.what = action.what
    put_play(slot.play, action.play)
    slot.card, slot.attached, slot.demand, slot.painted, slot.paint = action[2:]


@rule
def action_in(slot: ActionSlot) -> Action:
    play = Play(shape_in(slot.play.declared), cards_in(slot.play.cards))
    return Action(slot.what, play, slot.card, slot.attached, slot.demand, slot.painted, slot.paint)


@rule
def add_action(actions: ActionList, action: Action) -> None:
    put_action(actions.slots[actions.length], action)
    actions.length += 1
