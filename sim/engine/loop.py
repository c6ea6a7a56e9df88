"""The turn loop, which plays the rounds of every game: in bulk, for a replay, and a step at a time."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from sim.compiled import hot_rule, rare_rule, rule
from sim.compiled.records import Integers
from sim.engine.history import MAX_TURNS
from sim.engine.observation import NOBODY, ObservationBuffer
from sim.engine.step import DescribeTurn, Hooks, Step
from sim.engine.turns import Turn
from sim.job import ENDLESS, ILLEGAL_MOVE, NO_FAULT, Job, is_running
from sim.learning.experience import Experience, reward
from sim.learning.policy import Learning
from sim.minds import LEARNED, RANDOM, Mind, configure, level_this_turn
from sim.players.decision import (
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

# ask(kind, job, session, decision, game, learning, addresses) has a kind of player decide.
Ask = Callable[[int, Job, Any, Decision, Any, Learning, Integers], Action]
Loop = Callable[[Job, Any, Any, Sequence[Any], Sequence[Turn], Learning, Integers], int]


class Lineup(NamedTuple):
    """All that a specialised kernel knows of the players."""

    kinds: int  # a bit each
    is_restricted: bool


@rule
def has_room_for_round(job: Job, most_turns: int) -> bool:
    """Say whether a log of so many turns, if there is one, is sure to hold those of another round."""
    return most_turns == 0 or job.turns_logged + MAX_TURNS <= most_turns


@hot_rule
def _pauses(job: Job, turn: int, decision: Decision, player: Mind) -> bool:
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


def turn_loop(step: Step, hooks: Hooks, describe_turn: DescribeTurn, ask: Ask, only: Lineup | None) -> Loop:
    """Return a function that fills a row for each round, until the rows are full or the job ends or pauses.

    If it is handed any room for turns, it also fills in a record for each turn. Given a lineup, it plays only
    the plain jobs of those players. numba never compiles the branches that these constants rule out.
    """
    is_general, only_kinds = only is None, only.kinds if only else 0
    has_noise = is_general or only_kinds & 1 << RANDOM != 0
    has_networks = is_general or only_kinds & 1 << LEARNED != 0
    is_unrestricted = only is not None and not only.is_restricted

    @rule
    def watch(
        job: Job,
        session: Any,
        row: Any,
        decision: Decision,
        action: Action,
        ruling: Any,
        game: Any,
        turns: Sequence[Turn],
        experience: Experience,
    ) -> None:
        if len(turns) and decision.phase == PLAY_PHASE:
            turn = turns[job.turns_logged]
            turn.number, turn.seat = session.state.table.turns + 1, decision.seat
            describe_turn(turn, session, row, action, ruling, game, job.turn_details)
            job.turns_logged += 1
        hooks.watch(session, job, row, decision, action, ruling, game)
        if decision.phase != BAN_PHASE or action.what != PASS_ACTION:
            experience.is_described = 0

    @rare_rule
    def note_rewards(job: Job, state: Any, game: Any, learning: Learning) -> None:
        experience = learning.experience
        ending = experience.rounds[experience.counts.rounds]
        ending.positions = experience.counts.positions
        for seat in range(job.seats):
            ending.rewards[seat] = reward(step.payoff(state, seat, game), learning.usual_payoff)
        experience.counts.rounds += 1

    @hot_rule
    def play_round(
        job: Job,
        session: Any,
        game: Any,
        row: Any,
        turns: Sequence[Turn],
        learning: Learning,
        addresses: Integers,
    ) -> None:
        state, pending, is_watched = session.state, job.decision, not job.is_plain
        kinds = job.kinds if is_general else only_kinds
        while not step.is_over(state):
            if state.table.turns >= MAX_TURNS:
                job.fault = ENDLESS
                return
            decision = step.next_decision(state)
            player = session.seat_states[decision.seat].player
            if is_unrestricted:
                player.forbidden = 0  # It is so already. This lets the compiler see that.
            if is_general and is_watched and _pauses(job, state.table.turns, decision, player):
                job.is_paused = True
                return
            if is_general and is_watched and pending.state == ANSWERED:
                action, pending.state = hooks.amend_answer(session, decision, action_in(pending.answer)), IDLE
            else:
                is_noisy = has_noise and player.noise != 0 and hooks.may_be_random(session, decision)
                kind = level_this_turn(player) if is_noisy else player.kind
                action = ask(kind, job, session, decision, game, learning, addresses)
            if is_general and is_watched and pending.state == ADVISING:
                put_action(pending.answer, action)
                pending.state, job.is_paused = IDLE, True
                return
            ruling = step.check(state, decision, action, game)
            if ruling.reason != LEGAL:
                job.fault, pending.reason = ILLEGAL_MOVE, ruling.reason
                return
            if is_general and is_watched:
                watch(job, session, row, decision, action, ruling, game, turns, learning.experience)
            hooks.count(session, row, decision, action, ruling, game)
            step.apply(state, decision, action, ruling, game, kinds & hooks.CLUE_READERS != 0)
            hooks.after_action(session, game, kinds)

    def play_rounds(
        job: Job,
        session: Any,
        game: Any,
        rows: Sequence[Any],
        turns: Sequence[Turn],
        learning: Learning,
        addresses: Integers,
    ) -> int:
        hooks.prepare(session, game)
        filled = 0
        while filled < len(rows) and is_running(job):
            row = rows[filled]
            if not job.is_paused:
                if is_general and not has_room_for_round(job, len(turns)):
                    break
                hooks.open_round(session, job, row, game, job.kinds if is_general else only_kinds)
                if is_general and job.start_position.has_first:
                    job.decision.answer, job.decision.state = job.start_position.first, ANSWERED
            job.is_paused = False
            if has_networks:
                learning.unit = job.unit
            play_round(
                job, session, step.settle_options(session.state, game), row, turns, learning, addresses
            )
            if job.is_paused or job.fault != NO_FAULT:
                break
            if is_general and learning.explores[0]:
                note_rewards(job, session.state, game, learning)
            hooks.close_round(session, job, row, game)
            filled += 1
        return filled

    return play_rounds


def observer(step: Step, hooks: Hooks) -> Callable[[Job, Any, Any, ObservationBuffer], int]:
    """Return a function that shows a paused game to the buffer's seat, and counts that seat's actions."""

    def observe(job: Job, session: Any, game: Any, buffer: ObservationBuffer) -> int:
        observation, pending = buffer.observation, job.decision
        game = step.settle_options(session.state, game)
        step.observe(session.state, observation.seat, game, observation)
        hooks.observe_session(session, game, buffer)
        observation.mover = pending.seat if job.is_paused else NOBODY
        observation.phase, observation.round_number = pending.phase, job.round_number
        observation.next_to_play = session.state.table.seat
        buffer.actions.length = 0
        if observation.mover == observation.seat:
            step.legal_actions(session.state, Decision(pending.seat, pending.phase), game, buffer.actions)
        return buffer.actions.length

    return observe
