"""The gradients that training follows, from the experience of some rounds.

The critic estimates each seat's reward from a position. The policy follows each decision's advantage, by
generalised advantage estimation (Schulman and others, 2016): how the critic's estimates changed afterwards,
with changes on later turns counting less. The screen learns to guess the policy's odds.
"""

from math import exp, log
from typing import Annotated, NamedTuple

import numpy as np

from sim.cards.dealer import MAX_SEATS
from sim.compiled import Kernel, hot_rule, rule
from sim.compiled.records import Record
from sim.compiled.vectors import Matrix, Vector, matrix, row_of, set_row, total, where_positive
from sim.learning.experience import Choice, Experience, Position, Span
from sim.learning.inputs import MOST_OPTIONS, ONE, ROW, VALUE
from sim.learning.network import FIRST, LOGIT, SCREENED, SECOND, Parameters, ScreenParameters

_ODDS, _LOGITS = range(2)  # the rows of `Scratch.options`
_VALUES, _RETURNS, _ADVANTAGES = range(3)  # and of `Scratch.seats`
# In play, hidden units stop at 32 and 256. The loss has a cost for what they have beyond these heights.
_HIGH_FIRST, _HIGH_SECOND, _COST_OF_HEIGHT = 20.0, 160.0, 0.02
_FIT_EVERY = 3  # positions. Neighbours would teach the critic much the same, so the others are only valued.


class Model(Record):
    """The networks that training changes, or the gradient of the loss with respect to them."""

    policy: Parameters
    critic: Parameters
    screen: ScreenParameters


class Objective(NamedTuple):
    seats: int
    decay: float  # how much less the next turn counts than this one: λ
    entropy: float  # the reward for keeping options open


class Scratch(Record):
    # The biases of the first layers, with the rules added.
    policy: Annotated[Matrix, matrix(np.float32, 1, FIRST)]
    critic: Annotated[Matrix, matrix(np.float32, 1, FIRST)]
    screen: Annotated[Matrix, matrix(np.float32, 1, SCREENED)]
    screened: Annotated[
        Matrix, matrix(np.float32, MOST_OPTIONS, SCREENED)
    ]  # each option's hidden layer there
    first: Annotated[Matrix, matrix(np.float32, MOST_OPTIONS, FIRST)]  # each option's hidden layers
    second: Annotated[Matrix, matrix(np.float32, MOST_OPTIONS, SECOND)]
    slopes: Annotated[Matrix, matrix(np.float32, 1, SECOND)]
    policy_transposed: Annotated[Matrix, matrix(np.float32, SECOND, FIRST)]  # the second layers
    critic_transposed: Annotated[Matrix, matrix(np.float32, SECOND, FIRST)]
    options: Annotated[Matrix, matrix(np.float64, 2, MOST_OPTIONS)]
    seats: Annotated[Matrix, matrix(np.float64, 3, MAX_SEATS)]


@hot_rule
def _add_to(rows: Matrix, row: int, vector: Vector) -> None:
    set_row(rows, row, row_of(rows, row) + vector)


@hot_rule
def _sums(parameters: Parameters | ScreenParameters, experience: Experience, span: Span) -> Vector:
    """Return what a span of inputs adds to the first layer."""
    sums: Vector = row_of(parameters.first_bias, 0) * 0
    listed = experience.listed
    for place in range(span.start, span.end):
        sums = sums + row_of(parameters.first, listed[place, ROW]) * listed[place, VALUE]
    return sums * (1 / ONE)


@hot_rule
def _forward(parameters: Parameters, sums: Vector, scratch: Scratch, place: int) -> Vector:
    """Return the second hidden layer, and keep both at a place of the scratch."""
    set_row(scratch.first, place, where_positive(sums, sums))
    even = row_of(parameters.second_bias, 0)
    odd = even * 0  # Two sums need not wait for each other.
    for unit in range(0, FIRST, 2):
        even = even + row_of(parameters.second, unit) * scratch.first[place, unit]
        odd = odd + row_of(parameters.second, unit + 1) * scratch.first[place, unit + 1]
    second = where_positive(even + odd, even + odd)
    set_row(scratch.second, place, second)
    return second


@hot_rule
def _through_units(units: Vector, slopes: Vector, height: float) -> Vector:
    """Return the slopes at a layer's sums, given those at its units."""
    return where_positive(units, slopes) + where_positive(units + -height, units * 0 + _COST_OF_HEIGHT)


@hot_rule
def _backward(
    gradient: Parameters, transposed: Matrix, slopes: Vector, scratch: Scratch, place: int
) -> Vector:
    """Take the loss's slopes back from the second hidden layer, and return those at the first's sums."""
    slopes = _through_units(row_of(scratch.second, place), slopes, _HIGH_SECOND)
    first = row_of(scratch.first, place)
    _add_to(gradient.second_bias, 0, slopes)
    for unit in range(FIRST):
        _add_to(gradient.second, unit, slopes * scratch.first[place, unit])
    set_row(scratch.slopes, 0, slopes)
    earlier = first * 0
    for unit in range(SECOND):
        earlier = earlier + row_of(transposed, unit) * scratch.slopes[0, unit]
    return _through_units(first, earlier, _HIGH_FIRST)


@hot_rule
def _credit_inputs(
    gradient: Parameters | ScreenParameters, slopes: Vector, experience: Experience, span: Span
) -> None:
    slopes = slopes * (1 / ONE)
    for place in range(span.start, span.end):
        _add_to(gradient.first, experience.listed[place, ROW], slopes * experience.listed[place, VALUE])


@rule
def _learn_choice(
    policy: Parameters,
    gradient: Parameters,
    experience: Experience,
    choice: Choice,
    objective: Objective,
    scratch: Scratch,
) -> None:
    """The loss is minus the advantage times the log of the choice's chance, less a reward for entropy."""
    first, options = choice.options.start, choice.options.end - choice.options.start
    position = row_of(scratch.policy, 0) + _sums(policy, experience, choice)
    logits, odds, last = scratch.options[_LOGITS], scratch.options[_ODDS], row_of(policy.last, 0)
    in_all = mean = 0.0
    for place in range(options):
        option = experience.options[first + place]
        second = _forward(policy, position + _sums(policy, experience, option), scratch, place)
        logits[place] = total(second * last) + option.prior / LOGIT
        odds[place] = exp(logits[place] - logits[0])
        in_all, mean = in_all + odds[place], mean + odds[place] * logits[place]
    advantage, shared = scratch.seats[_ADVANTAGES, choice.seat], position * 0
    for place in range(options):
        chance = odds[place] / in_all
        slope = advantage * (chance - (place == 0))
        slope += objective.entropy * chance * (logits[place] - mean / in_all)
        _add_to(gradient.last, 0, row_of(scratch.second, place) * slope)
        slopes = _backward(gradient, scratch.policy_transposed, last * slope, scratch, place)
        _credit_inputs(gradient, slopes, experience, experience.options[first + place])
        shared = shared + slopes
    _add_to(gradient.first_bias, 0, shared)
    _credit_inputs(gradient, shared, experience, choice)


@rule
def _learn_screening(
    screen: ScreenParameters,
    gradient: ScreenParameters,
    experience: Experience,
    screening: Choice,
    scratch: Scratch,
) -> None:
    """The loss is the cross-entropy of the screen's chances, against the policy's."""
    first, options = screening.options.start, screening.options.end - screening.options.start
    position, last = row_of(scratch.screen, 0) + _sums(screen, experience, screening), row_of(screen.last, 0)
    logits, odds, in_all, wanted = scratch.options[_LOGITS], scratch.options[_ODDS], 0.0, 0
    for place in range(options):
        sums = position + _sums(screen, experience, experience.options[first + place])
        set_row(scratch.screened, place, where_positive(sums, sums))
        logits[place] = total(where_positive(sums, sums) * last)
        odds[place] = exp(logits[place] - logits[0])
        in_all, wanted = in_all + odds[place], wanted + experience.options[first + place].odds
    shared = position * 0
    for place in range(options):
        option, hidden = experience.options[first + place], row_of(scratch.screened, place)
        slope = odds[place] / in_all - option.odds / wanted
        _add_to(gradient.last, 0, hidden * slope)
        _credit_inputs(gradient, where_positive(hidden, last * slope), experience, option)
        shared = shared + where_positive(hidden, last * slope)
    _add_to(gradient.first_bias, 0, shared)
    _credit_inputs(gradient, shared, experience, screening)


@rule
def _learn_position(
    critic: Parameters,
    gradient: Parameters,
    experience: Experience,
    position: Position,
    weight: float,
    is_fitted: bool,
    objective: Objective,
    scratch: Scratch,
) -> None:
    """Step back to an earlier position. The loss is half the square of each seat's advantage.

    Each seat's return is a mean of its next value and its next return, with `weight` on the return.
    """
    values, returns, advantages = scratch.seats[_VALUES], scratch.seats[_RETURNS], scratch.seats[_ADVANTAGES]
    sums = row_of(scratch.critic, 0) + _sums(critic, experience, position)
    second = _forward(critic, sums, scratch, 0)
    slopes = second * 0
    for place in range(objective.seats):
        seat, last = (
            (position.seat + objective.seats + place * position.direction) % objective.seats,
            row_of(critic.last, place),
        )
        returns[seat] = weight * returns[seat] + (1 - weight) * values[seat]
        values[seat] = total(second * last)
        advantages[seat] = returns[seat] - values[seat]
        if is_fitted:
            _add_to(gradient.last, place, second * -advantages[seat])
            slopes = slopes + last * -advantages[seat]
    if is_fitted:
        earlier = _backward(gradient, scratch.critic_transposed, slopes, scratch, 0)
        _add_to(gradient.first_bias, 0, earlier)
        _credit_inputs(gradient, earlier, experience, position)


@Kernel
def add_gradients(
    model: Model, gradient: Model, experience: Experience, objective: Objective, scratch: Scratch
) -> int:
    """Add the gradients of all the experience but the rules', going back in time. Count the decisions."""
    for unit in range(FIRST):
        for later in range(SECOND):
            scratch.policy_transposed[later, unit] = model.policy.second[unit, later]
            scratch.critic_transposed[later, unit] = model.critic.second[unit, later]
    for place in range(experience.counts.screenings):
        _learn_screening(model.screen, gradient.screen, experience, experience.screenings[place], scratch)
    choices = experience.counts.choices
    for number in range(experience.counts.rounds - 1, -1, -1):
        ending, next_turn = experience.rounds[number], 0
        for seat in range(objective.seats):
            scratch.seats[_VALUES, seat] = scratch.seats[_RETURNS, seat] = ending.rewards[seat] / LOGIT
        for place in range(
            ending.positions - 1, experience.rounds[number - 1].positions - 1 if number else -1, -1
        ):
            position = experience.positions[place]
            weight, next_turn = exp(log(objective.decay) * max(0, next_turn - position.turn)), position.turn
            is_fitted = place % _FIT_EVERY == 0
            _learn_position(
                model.critic, gradient.critic, experience, position, weight, is_fitted, objective, scratch
            )
            while choices and experience.choices[choices - 1].position == place:
                choices -= 1
                _learn_choice(
                    model.policy, gradient.policy, experience, experience.choices[choices], objective, scratch
                )
    return experience.counts.choices
