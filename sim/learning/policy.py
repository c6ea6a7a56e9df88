"""How the learned player chooses among candidates, in any game.

A candidate's logit is the network's output plus a little of the planner's score, so a network whose last
layer is zero follows the planner's scores. The player takes the highest logit. In training it draws a
candidate by the softmax of the logits, and the decision is written down. Search can ask for the others
that come close.

Most candidates are plainly bad, so a game first describes them briefly to the screen, which learns to guess
the policy's odds. Only those on its shortlist are described in full. In training it leaves none out.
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
from sim.learning.network import FIRST, LOGIT, Network, Screen, add_rows, output, screen_output
from sim.rng import Stream, below

ADVISER: Final = MAX_SEATS  # the slot of a player that is asked for advice
NETWORKS: Final = 4  # that a player may have. Game i is played by network i modulo their number.
FIRST_ROW: Final = 2  # The rows before it say how a candidate's score compares with the best.
_POINTS_A_LOGIT: Final = 40
_MOST_POINTS: Final = 7 * _POINTS_A_LOGIT  # by which a candidate counts as behind, so that each is tried

_STEP_BITS: Final = 11  # A table's step is this many bits of a logit.
_ODDS: Final = np.array([round(4096 * exp(-step * (1 << _STEP_BITS) / LOGIT)) for step in range(300)])
_WORTH_KEEPING: Final = 32  # The gradient of an option with lower odds is not worth its time.
_LOWEST: Final = -(1 << 40)
_SCREENED_OUT: Final = 3 * LOGIT  # A candidate that the screen puts so far behind is not weighed.
_TEACH_EVERY: Final = 4  # games, in which the screen is trained too


class Slot(Record):
    """One player's networks."""

    policies: Annotated[list[Network], NETWORKS]
    screens: Annotated[list[Screen], NETWORKS]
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
    leeway: int  # how much further behind the screen lets a candidate be, for search
    # Of the candidates within a margin of the best, so many are passed over and the next is taken.
    margin: int
    passed_over: int
    shortfall: int  # of that one's logit
    options: int
    highest: int  # of the scores of all candidates, on the shortlist or not
    shortlist: Annotated[list[int], MOST_OPTIONS]  # their places
    starts: Annotated[list[int], MOST_OPTIONS + 1]  # of each candidate's inputs, after the position's
    scores: Annotated[list[int], MOST_OPTIONS]  # the planner's, and then the priors
    logits: Annotated[list[int], MOST_OPTIONS]  # and in training, then the odds
    inputs: Inputs


@hot_rule
def begin_decision(learning: Learning) -> None:
    """Start afresh. The inputs that are added next describe the position."""
    learning.options = learning.inputs.length = 0
    learning.highest = _LOWEST


@hot_rule
def begin_option(learning: Learning, score: int) -> None:
    """Add a candidate with the planner's score. The inputs that are added next describe it."""
    learning.starts[learning.options], learning.scores[learning.options] = learning.inputs.length, score
    learning.options, learning.highest = learning.options + 1, max(learning.highest, score)
    learning.inputs.length += FIRST_ROW


@hot_rule
def drop_options(learning: Learning) -> None:
    """Start another decision in the same position."""
    learning.options, learning.inputs.length, learning.highest = 0, learning.starts[0], _LOWEST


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
    learning.options, inputs.length, learning.highest = 0, at, _LOWEST


@hot_rule
def _compare_score(learning: Learning, option: int) -> int:
    """Fill in a candidate's first inputs, and return by how many points it trails."""
    listed, start = learning.inputs.listed, learning.starts[option]
    behind = learning.highest - learning.scores[option]
    listed[start, ROW], listed[start, VALUE] = 0, ONE * (behind == 0)
    listed[start + 1, ROW], listed[start + 1, VALUE] = 1, amount(behind, 100)[2]
    return behind


@hot_rule
def _rate_options(learning: Learning, network: Network) -> int:
    """Work out each candidate's logit, and return the place of the highest."""
    listed, starts, scores, logits = learning.inputs.listed, learning.starts, learning.scores, learning.logits
    position, best = add_rows(row_of(network.first_bias, 0), network.first, listed, 0, starts[0]), 0
    for option in range(learning.options):
        scores[option] = -(min(_compare_score(learning, option), _MOST_POINTS) * LOGIT // _POINTS_A_LOGIT)
        sums = add_rows(position, network.first, listed, starts[option], starts[option + 1])
        logits[option] = scores[option] + output(network, sums, 0, learning.hidden)
        best = option if logits[option] > logits[best] else best
    return best


@rare_rule
def _keep_screening(learning: Learning) -> None:
    experience, counts, starts = learning.experience, learning.experience.counts, learning.starts
    screening = experience.screenings[counts.screenings]
    keep_inputs(experience, screening, learning.inputs, 0, starts[0])
    screening.options.start, screening.options.end = counts.options, counts.options + learning.options
    for option in range(learning.options):
        entry = experience.options[counts.options]
        keep_inputs(experience, entry, learning.inputs, starts[option], starts[option + 1])
        counts.options += 1
    counts.screenings, experience.awaits_odds = counts.screenings + 1, 1


@rule
def make_shortlist(learning: Learning, slot: int) -> int:
    """Screen candidates that were described briefly, and return how many are on the shortlist.

    If that is more than one, describe the position in full and those candidates in order, and then `decide`.
    """
    listed, starts, logits = learning.inputs.listed, learning.starts, learning.logits
    screen = moved_back(learning, learning.offset).slots[slot].screens[network_in_play(learning, slot)]
    starts[learning.options], lowest, kept = learning.inputs.length, _LOWEST, 0
    position = add_rows(row_of(screen.first_bias, 0), screen.first, listed, 0, starts[0])
    for option in range(learning.options):
        _compare_score(learning, option)
        sums = add_rows(position, screen.first, listed, starts[option], starts[option + 1])
        logits[option] = screen_output(screen, sums)
        lowest = max(lowest, logits[option] - _SCREENED_OUT - learning.leeway)
    if learning.explores[slot]:
        lowest, is_taught = _LOWEST, learning.unit % _TEACH_EVERY == 0 and learning.options > 1
        if is_taught and has_room(learning.experience, learning.inputs, learning.options):
            _keep_screening(learning)
    for option in range(learning.options):
        learning.shortlist[kept] = option
        kept += logits[option] > lowest
    learning.options = learning.inputs.length = 0
    return kept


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
def _keep_odds(learning: Learning) -> None:
    experience, first = learning.experience, learning.experience.counts.options - learning.options
    for option in range(learning.options if experience.awaits_odds else 0):
        experience.options[first + option].odds = learning.logits[option]
    experience.awaits_odds = 0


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
        _keep_odds(learning)
        if has_room(learning.experience, learning.inputs, learning.options):
            _keep_choice(learning, seat, taken)
    return _runner_up(learning, taken) if learning.margin else taken
