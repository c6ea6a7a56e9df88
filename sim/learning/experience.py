"""What a kernel writes down for training: the learner's decisions, the positions, and the rewards.

A *position* here is the whole truth, hidden cards included. Only the critic sees it.
"""

from typing import Annotated, Final

import numpy as np

from sim.cards.dealer import MAX_SEATS
from sim.compiled import hot_rule, rule
from sim.compiled.records import Record
from sim.compiled.vectors import Matrix, matrix
from sim.learning.inputs import INPUTS, ROW, VALUE, Inputs
from sim.learning.network import LOGIT

MOST_ROUNDS: Final = 16  # that a kernel may play before its experience is read
_MOST_INPUTS, _MOST_ENTRIES = 1 << 21, 1 << 15
_FOR_WINNING: Final = 3 * LOGIT // 5  # The rest of the reward for a usual payoff goes by its size.
_LARGEST_PAYOFF: Final = 6  # times the usual one. Any more adds nothing.


class Span(Record):
    start: int
    end: int


class Option(Span):
    prior: int  # what the planner's score adds to the network's output
    odds: int  # that the policy gave an option of a screening


class Choice(Span):
    """A decision. Its own span describes what the seat sees, and its first option is the one taken."""

    seat: int
    position: int  # its number
    options: Span


class Position(Span):
    seat: int  # from which the critic counts the seats
    direction: int  # in which it counts them
    turn: int


class Round(Record):
    positions: int  # so far, when it ended
    rewards: Annotated[list[int], MAX_SEATS]


class Counts(Record):
    inputs: int
    options: int
    choices: int
    screenings: int
    positions: int
    rounds: int


class Experience(Record):
    counts: Counts
    is_described: int  # whether the last position is still the present one
    is_wanted: int  # whether a learner has made a decision in the present position
    awaits_odds: int  # whether the last screening is that of the present decision
    rounds: Annotated[list[Round], MOST_ROUNDS]
    positions: Annotated[list[Position], _MOST_ENTRIES]
    choices: Annotated[list[Choice], _MOST_ENTRIES]
    screenings: Annotated[list[Choice], _MOST_ENTRIES]  # as the screen saw them, with all options in order
    options: Annotated[list[Option], _MOST_ENTRIES]
    listed: Annotated[Matrix, matrix(np.int16, _MOST_INPUTS, 2)]


@rule
def reward(payoff: int, usual: int) -> int:
    """Return what a player plays for, in units of `LOGIT`. It is 1 for winning the usual payoff."""
    size = _FOR_WINNING + (LOGIT - _FOR_WINNING) * min(abs(payoff), _LARGEST_PAYOFF * usual) // usual
    return size * ((payoff > 0) - (payoff < 0))


@rule
def has_room(experience: Experience, inputs: Inputs, options: int) -> bool:
    """Say whether a decision and its position fit. The rest of a very long batch is not learned from."""
    counts = experience.counts
    entries = max(counts.options + options, counts.positions + 1)
    return counts.inputs + inputs.length + INPUTS <= _MOST_INPUTS and entries <= _MOST_ENTRIES


@hot_rule
def keep_inputs(experience: Experience, span: Span, inputs: Inputs, start: int, end: int) -> None:
    at = span.start = experience.counts.inputs
    for place in range(start, end):
        experience.listed[at, ROW] = inputs.listed[place, ROW]
        experience.listed[at, VALUE] = inputs.listed[place, VALUE]
        at += 1
    span.end = experience.counts.inputs = at


@hot_rule
def needs_position(experience: Experience) -> bool:
    return experience.is_wanted != 0 and not experience.is_described


@rule
def keep_position(experience: Experience, inputs: Inputs, seat: int, direction: int, turn: int) -> None:
    position = experience.positions[experience.counts.positions]
    keep_inputs(experience, position, inputs, 0, inputs.length)
    position.seat, position.direction, position.turn = seat, direction, turn
    experience.counts.positions += 1
    experience.is_described = 1
