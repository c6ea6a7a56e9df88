"""How the learned player chooses among candidates, in any game.

A candidate's logit is the network's output plus a little of the planner's score, so a network whose last
layer is zero follows the planner's scores. The player takes the highest logit. In training it draws a
candidate by the softmax of the logits, and the decision is written down. Search can ask for the others
that come close.
"""

from math import exp
from typing import Annotated, Final

import numpy as np

from sim.cards.dealer import MAX_SEATS
from sim.compiled import hot_rule, rare_rule, rule
from sim.compiled.memory import moved_back
from sim.compiled.records import Record
from sim.compiled.vectors import Matrix, matrix, row_of
from sim.learning.experience import Experience, has_room, keep_inputs
from sim.learning.inputs import MOST_OPTIONS, ONE, ROW, VALUE, Inputs, amount
from sim.learning.network import FIRST, LOGIT, Network, add_rows, output
from sim.rng import Stream, below

ADVISER: Final = MAX_SEATS  # the slot of a player that is asked for advice
NETWORKS: Final = 4  # that a player may have. Game i is played by network i modulo their number.
FIRST_ROW: Final = 2  # The rows before it say how a candidate's score compares with the best.
_POINTS_A_LOGIT: Final = 40
_MOST_POINTS: Final = 7 * _POINTS_A_LOGIT  # by which a candidate counts as behind, so that each is tried

_STEP_BITS: Final = 11  # A table's step is this many bits of a logit.
_ODDS: Final = np.array([round(4096 * exp(-step * (1 << _STEP_BITS) / LOGIT)) for step in range(300)])
_WORTH_KEEPING: Final = 32  # The gradient of an option with lower odds is not worth its time.


class Slot(Record):
    """One player's networks."""

    policies: Annotated[list[Network], NETWORKS]
    critics: Annotated[list[Network], NETWORKS]  # only for search


class Learning(Record):
    """The networks of a run's players, and their working memory."""

    slots: Annotated[list[Slot], ADVISER + 1]
    experience: Experience
    # A GPU's threads each have only the fields from here on. Their records overlap, and they share the
    # networks of the first, which starts so many bytes earlier.
    offset: int
    hidden: Annotated[Matrix, matrix(np.int16, 1, FIRST)]
    networks: Annotated[list[int], ADVISER + 1]  # how many each slot has
    explores: Annotated[list[int], ADVISER + 1]  # whether its player is being trained
    unit: int  # the number of the game or match in play
    usual_payoff: int
    has_chosen: int  # whether the player has had more than one candidate since this was cleared
    # Of the candidates within a margin of the best, so many are passed over and the next is taken.
    margin: int
    passed_over: int
    shortfall: int  # of that one's logit
    options: int
    starts: Annotated[list[int], MOST_OPTIONS + 1]  # of each candidate's inputs, after the position's
    scores: Annotated[list[int], MOST_OPTIONS]  # the planner's, and then the priors
    logits: Annotated[list[int], MOST_OPTIONS]  # and in training, then the odds
    inputs: Inputs


@hot_rule
def begin_decision(learning: Learning) -> None:
    """Start afresh. The inputs that are added next describe the position."""
    learning.options = learning.inputs.length = 0


@hot_rule
def begin_option(learning: Learning, score: int) -> None:
    """Add a candidate with the planner's score. The inputs that are added next describe it."""
    learning.starts[learning.options], learning.scores[learning.options] = learning.inputs.length, score
    learning.options += 1
    learning.inputs.length += FIRST_ROW


@hot_rule
def drop_options(learning: Learning) -> None:
    """Start another decision in the same position."""
    learning.options, learning.inputs.length = 0, learning.starts[0]


@rule
def build_on(learning: Learning, option: int) -> None:
    """Start a decision about the candidate just chosen. Its inputs join those of the position."""
    inputs, at = learning.inputs, learning.starts[0]
    for place in range(learning.starts[option] + FIRST_ROW, learning.starts[option + 1]):
        inputs.listed[at, ROW], inputs.listed[at, VALUE] = (
            inputs.listed[place, ROW],
            inputs.listed[place, VALUE],
        )
        at += 1
    learning.options, inputs.length = 0, at


@hot_rule
def _rate_options(learning: Learning, network: Network) -> int:
    """Work out each candidate's logit, and return the place of the highest."""
    listed, starts, scores, logits = learning.inputs.listed, learning.starts, learning.scores, learning.logits
    highest, best = scores[0], 0
    for option in range(1, learning.options):
        highest = max(highest, scores[option])
    position = add_rows(row_of(network.first_bias, 0), network.first, listed, 0, starts[0])
    for option in range(learning.options):
        behind, start = highest - scores[option], starts[option]
        listed[start, ROW], listed[start, VALUE] = 0, ONE * (behind == 0)
        listed[start + 1, ROW], listed[start + 1, VALUE] = 1, amount(behind, 100)[2]
        scores[option] = -(min(behind, _MOST_POINTS) * LOGIT // _POINTS_A_LOGIT)
        sums = add_rows(position, network.first, listed, start, starts[option + 1])
        logits[option] = scores[option] + output(network, sums, 0, learning.hidden)
        best = option if logits[option] > logits[best] else best
    return best


@rule
def _draw(learning: Learning, best: int, stream: Stream) -> int:
    odds, highest, in_all = learning.logits, learning.logits[best], 0
    for option in range(learning.options):
        odds[option] = _ODDS[min((highest - odds[option]) >> _STEP_BITS, len(_ODDS) - 1)]
        in_all += odds[option]
    left, option = below(stream, 1 << 15) * in_all >> 15, 0
    while left >= odds[option]:
        left, option = left - odds[option], option + 1
    return option


@rule
def _keep_choice(learning: Learning, seat: int, taken: int) -> None:
    experience, counts, kept = learning.experience, learning.experience.counts, 0
    experience.is_wanted = 1
    for option in range(learning.options):
        kept += option == taken or learning.logits[option] >= _WORTH_KEEPING
    if kept == 1:
        return
    choice = experience.choices[counts.choices]
    keep_inputs(experience, choice, learning.inputs, 0, learning.starts[0])
    choice.seat, choice.position = seat, counts.positions - experience.is_described
    choice.options.start, choice.options.end = counts.options, counts.options + kept
    for step in range(learning.options):
        option = taken if step == 0 else 0 if step == taken else step
        if step == 0 or learning.logits[option] >= _WORTH_KEEPING:
            entry, starts = experience.options[counts.options], learning.starts
            keep_inputs(experience, entry, learning.inputs, starts[option], starts[option + 1])
            entry.prior = learning.scores[option]
            counts.options += 1
    counts.choices += 1


@rare_rule
def _runner_up(learning: Learning, best: int) -> int:
    for option in range(learning.options):
        shortfall = learning.logits[best] - learning.logits[option]
        if option != best and shortfall < learning.margin:
            if not learning.passed_over:
                learning.margin, learning.shortfall = 0, shortfall
                return option
            learning.passed_over -= 1
    return best


@hot_rule
def network_in_play(learning: Learning, slot: int) -> int:
    return learning.unit % learning.networks[slot]


@rule
def decide(learning: Learning, slot: int, seat: int, stream: Stream) -> int:
    """Return the place of the candidate that the player in a slot takes."""
    learning.starts[learning.options] = learning.inputs.length
    if learning.options == 1:
        return 0
    learning.has_chosen = 1
    policies = moved_back(learning, learning.offset).slots[slot].policies
    taken = _rate_options(learning, policies[network_in_play(learning, slot)])
    if learning.explores[slot]:
        taken = _draw(learning, taken, stream)
        if has_room(learning.experience, learning.inputs, learning.options):
            _keep_choice(learning, seat, taken)
    return _runner_up(learning, taken) if learning.margin else taken
