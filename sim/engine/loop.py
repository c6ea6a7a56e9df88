"""The turn loop, which plays the rounds of every game: in bulk, for a replay, and a step at a time.

A *session* is a game's workspace. Its `state` is the round, and its `seat_states` hold the players.
"""

from collections.abc import Callable, Sequence
from typing import Any

from sim.compiled import hot_rule, rule
from sim.compiled.features import Features
from sim.engine.decision import (
    ADVISING,
    ANSWERED,
    BAN_PHASE,
    IDLE,
    LEGAL,
    PASS_ACTION,
    PLAY_PHASE,
    Action,
    Decision,
    action_in,
    put_action,
)
from sim.engine.history import MAX_TURNS
from sim.engine.job import ENDLESS, ILLEGAL_MOVE, NO_FAULT, Job, has_room_for_round, is_running
from sim.engine.observation import NOBODY, ObservationBuffer
from sim.engine.step import Step
from sim.engine.turns import Turn
from sim.learning.experience import Experience, keep_position, needs_position
from sim.learning.inputs import Inputs
from sim.learning.policy import Learning
from sim.players.state import PlayerState, configure


@hot_rule
def _do_nothing(session: Any, game: Any, features: Features) -> None:
    pass


@hot_rule
def _as_given(session: Any, decision: Decision, action: Action) -> Action:
    return action


@hot_rule
def _pauses(job: Job, turn: int, decision: Decision, player: PlayerState) -> bool:
    """Say whether to stop before this decision: at the turn that the job names, or to ask Python."""
    if job.pause and turn == job.pause:
        job.pause = 0
        return True
    if not player.in_python or job.decision.state == ANSWERED:
        return False
    if job.decision.state == ADVISING:
        configure(player, job.decision.adviser)
        return False
    job.decision.seat, job.decision.phase = decision
    return True


def turn_loop(
    step: Step,
    *,
    open_round: Callable[[Any, Job, Any, Any, Features], None],
    choose: Callable[[Any, Decision, Any, Learning, Features], Action],
    describe_position: Callable[[Any, Any, Inputs], int],
    record: Callable[[Any, Job, Any, Decision, Action, Any, Any, Features], None],
    describe_turn: Callable[[Turn, Any, Any, Action, Any, Any, int], None],
    keeps_clues: Callable[[Features], bool],
    close_round: Callable[[Any, Job, Any, Any, Features], None],
    amend_answer: Callable[[Any, Decision, Action], Action] = _as_given,
    after_action: Callable[[Any, Any, Features], None] = _do_nothing,
) -> Callable[[Job, Any, Any, Sequence[Any], Sequence[Turn] | None, Learning, Features], int]:
    """Return a rule that fills a row for each round, until the rows are full or the job ends or pauses.

    If it is handed any room for turns, it also fills in a record for each turn.

    Args:
        step: The game's rules.
        open_round: Deals, and seats the players.
        choose: Asks the scripted player whose decision it is.
        describe_position: Lists the inputs of the critic, which sees every hand, and returns the direction
            in which they count the seats from the mover.
        record: Counts an action in the row and adds it to the history, before it is taken.
        describe_turn: Fills in the record of a turn that is about to be taken, with the details asked for.
        keeps_clues: Says whether any player in this kernel reads clues.
        close_round: Finishes the row, and moves the job on.
        amend_answer: Completes an action that came from Python.
        after_action: Runs when an action has been taken.
    """

    @hot_rule
    def note_position(
        session: Any, decision: Decision, action: Action, game: Any, learning: Learning
    ) -> None:
        """In training, keep the position in which a learner has just decided."""
        experience, table = learning.experience, session.state.table
        if needs_position(experience):
            learning.inputs.length = 0
            direction = describe_position(session, game, learning.inputs)
            keep_position(experience, learning.inputs, table.seat, direction, table.turns)
        experience.is_wanted = 0
        if decision.phase != BAN_PHASE or action.what != PASS_ACTION:
            experience.is_described = 0

    @rule
    def note_payoffs(job: Job, state: Any, game: Any, experience: Experience) -> None:
        ending = experience.rounds[experience.counts.rounds]
        ending.positions = experience.counts.positions
        for seat in range(job.seats):
            ending.payoffs[seat] = step.payoff(state, seat, game)
        experience.counts.rounds += 1

    @hot_rule
    def play_round(
        job: Job,
        session: Any,
        row: Any,
        game: Any,
        turns: Sequence[Turn] | None,
        learning: Learning,
        features: Features,
    ) -> None:
        state, pending = session.state, job.decision
        while not step.is_over(state):
            if state.table.turns >= MAX_TURNS:
                job.fault = ENDLESS
                return
            decision = step.next_decision(state)
            player = session.seat_states[decision.seat].player
            if features.general and _pauses(job, state.table.turns, decision, player):
                job.is_paused = True
                return
            if features.general and pending.state == ANSWERED:
                action, pending.state = amend_answer(session, decision, action_in(pending.answer)), IDLE
            else:
                action = choose(session, decision, game, learning, features)
            if features.learned:
                note_position(session, decision, action, game, learning)
            if features.general and pending.state == ADVISING:
                put_action(pending.answer, action)
                pending.state, job.is_paused = IDLE, True
                return
            ruling = step.check(state, decision, action, game)
            if ruling.reason != LEGAL:
                job.fault, pending.reason = ILLEGAL_MOVE, ruling.reason
                return
            if features.general and turns is not None and len(turns) and decision.phase == PLAY_PHASE:
                turn = turns[job.turns_logged]
                turn.number, turn.seat = state.table.turns + 1, decision.seat
                describe_turn(turn, session, row, action, ruling, game, job.turn_details)
                job.turns_logged += 1
            record(session, job, row, decision, action, ruling, game, features)
            step.apply(state, decision, action, ruling, game, keeps_clues(features))
            after_action(session, game, features)

    @hot_rule
    def play_rounds(
        job: Job,
        session: Any,
        game: Any,
        rows: Sequence[Any],
        turns: Sequence[Turn] | None,
        learning: Learning,
        features: Features,
    ) -> int:
        filled = 0
        while filled < len(rows) and is_running(job):
            row = rows[filled]
            if not job.is_paused:
                if features.general and turns is not None and not has_room_for_round(job, len(turns)):
                    break
                open_round(session, job, row, game, features)
                if features.general and job.start_position.has_first:
                    job.decision.answer, job.decision.state = job.start_position.first, ANSWERED
            job.is_paused = False
            play_round(job, session, row, step.settle_options(session.state, game), turns, learning, features)
            if job.is_paused or job.fault != NO_FAULT:
                break
            if features.learned and learning.explores[0]:
                note_payoffs(job, session.state, game, learning.experience)
            close_round(session, job, row, game, features)
            filled += 1
        return filled

    return play_rounds


def observer(
    step: Step, observe_session: Callable[[Any, Any, ObservationBuffer], None]
) -> Callable[[Job, Any, Any, ObservationBuffer], int]:
    """Return a rule that shows a paused game to the seat that the buffer names, and counts its actions.

    Args:
        step: The game's rules.
        observe_session: Adds what is kept outside the round's state: the history and the standings.
    """

    @rule
    def look(job: Job, session: Any, game: Any, buffer: ObservationBuffer) -> int:
        observation, pending = buffer.observation, job.decision
        game = step.settle_options(session.state, game)
        step.observe(session.state, observation.seat, game, observation)
        observe_session(session, game, buffer)
        observation.mover = pending.seat if job.is_paused else NOBODY
        observation.phase, observation.round_number = pending.phase, job.round_number
        observation.next_to_play = session.state.table.seat
        buffer.actions.length = 0
        if observation.mover == observation.seat:
            step.legal_actions(session.state, Decision(pending.seat, pending.phase), game, buffer.actions)
        return buffer.actions.length

    return look
