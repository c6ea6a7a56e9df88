"""The search player of every game: it tries the moves that `learned` finds about equally good.

It deals the cards that it cannot see afresh, many times. On each deal it makes each move, lets `learned` play
on in every seat for some turns, and has the critic estimate the reward. It takes the move with the best mean.
While many cards are held it plays as `learned` does, since a search then costs most and was not seen to gain.
"""

from collections.abc import Callable
from typing import Annotated, Any, Final, cast

from sim.compiled import hot_rule, rule
from sim.compiled.internals import call_at
from sim.compiled.records import Record
from sim.compiled.vectors import row_of
from sim.engine.step import Hooks, Step
from sim.job import Job
from sim.learning.experience import reward
from sim.learning.network import LOGIT, add_rows, output
from sim.learning.policy import Learning, network_in_play
from sim.players.decision import BAN_PHASE, PLAY_PHASE, Action, ActionSlot, action_in, put_action

_MOST_MOVES: Final = 8
_DROP_EVERY: Final = 8  # deals
_SWING: Final = LOGIT  # a difference that one playout might make, though none has yet
_ALL_KINDS: Final = -1


class Trial(Record):
    """A move that is being tried."""

    action: ActionSlot
    total: int  # of its rewards, less the network's doubt
    latest: int
    scatter: int  # the sum of squares of its rewards' differences from the leader's


class Searching(Learning):
    """The working memory of a game's players. `memory_for` gives it that game's sessions."""

    # The settings, from `sim.engine.simulation`.
    most_cards: int  # in all hands
    horizon: int  # turns
    most_shortfall: int  # of a move's logit, beside the best
    trust: int  # the total of rewards that a move must gain for each logit of its shortfall
    policy_address: int  # of the kernel of `learned`
    wants_position: int  # whether that kernel is to describe the position for the critic, if it has a choice
    direction: int  # in which the description counts the seats
    trials: int
    tried: Annotated[list[Trial], _MOST_MOVES]
    imagined: Any  # where the playouts are played
    dealt: Any  # keeps the state that they start from


def memory_for(session: type[Record]) -> type[Searching]:
    fields = {"__annotations__": {"imagined": session, "dealt": session}}
    return cast(type[Searching], type("Memory", (Searching,), fields))


@hot_rule
def _ask_learned(job: Job, game: Any, memory: Searching) -> Action:
    memory.has_chosen = 0
    call_at(memory.policy_address, (job, memory.imagined, game, memory))
    return action_in(job.decision.chosen)


@rule
def _list_moves(job: Job, game: Any, memory: Searching) -> None:
    """List the move of `learned`, and then the others that come close."""
    for place in range(_MOST_MOVES):
        memory.margin, memory.passed_over = memory.most_shortfall * (place > 0), place - 1
        memory.shortfall = 0
        action = _ask_learned(job, game, memory)
        if memory.margin:  # There was no other.
            break
        trial, memory.trials = memory.tried[place], place + 1
        put_action(trial.action, action)
        trial.total, trial.scatter = -(memory.shortfall * memory.trust // LOGIT), 0
    memory.margin = memory.leeway = 0


@rule
def _leader(memory: Searching) -> int:
    best = 0
    for place in range(memory.trials):
        best = place if memory.tried[place].total > memory.tried[best].total else best
    return best


@rule
def _add_deal(memory: Searching, deals: int) -> None:
    """Count the latest rewards. Now and then, drop the moves that trail the best by two standard errors."""
    leading, kept = memory.tried[_leader(memory)].latest, 0
    for place in range(memory.trials):
        trial = memory.tried[place]
        trial.total += trial.latest
        trial.scatter += (trial.latest - leading) * (trial.latest - leading)
    if deals % _DROP_EVERY == 0:
        best = memory.tried[_leader(memory)]
        highest, variance = best.total, best.scatter + _SWING * _SWING
        for place in range(memory.trials):
            trial = memory.tried[place]
            behind = (highest - trial.total) // 2
            if behind < 1 << 30 and behind * behind <= variance + trial.scatter:
                memory.tried[kept] = trial
                kept += 1
        memory.trials = kept


@rule
def _estimate(memory: Searching, slot: int, place: int) -> int:
    """Return the critic's estimate for the seat at a place in the position that was just described."""
    critic, inputs = memory.slots[slot].critics[network_in_play(memory, slot)], memory.inputs
    sums = add_rows(row_of(critic.first_bias, 0), critic.first, inputs.listed, 0, inputs.length)
    return output(critic, sums, place, memory.hidden)


def searcher(step: Step, hooks: Hooks) -> Callable[[Job, Any, Any, Searching], int]:
    """Return a function that has search take the next decision."""

    @rule
    def play_out(job: Job, game: Any, memory: Searching, seat: int, slot: int, action: Action) -> int:
        """The critic was trained on positions with a choice, so a playout goes on until one."""
        imagined, state = memory.imagined, memory.imagined.state
        hooks.forget_hands(imagined, game)
        last_turn = state.table.turns + memory.horizon
        while True:
            decision = step.next_decision(state)
            step.apply(state, decision, action, step.check(state, decision, action, game), game, True)
            hooks.after_action(imagined, game, _ALL_KINDS)
            if step.is_over(state):
                return reward(step.payoff(state, seat, game), memory.usual_payoff)
            is_last = memory.wants_position = state.table.turns >= last_turn
            action, memory.wants_position = _ask_learned(job, game, memory), 0
            if is_last and memory.has_chosen:
                place = (job.seats + (seat - state.table.seat) * memory.direction) % job.seats
                return _estimate(memory, slot, place)

    def search(job: Job, session: Any, game: Any, memory: Searching) -> int:
        decision = step.next_decision(session.state)
        seat, own = decision.seat, session.seat_states[decision.seat].player
        held = memory.has_chosen = 0
        for other in range(job.seats):
            held += session.state.table.sizes[other]
        is_tried = (decision.phase == PLAY_PHASE or decision.phase == BAN_PHASE) and held <= memory.most_cards
        memory.leeway = memory.most_shortfall * is_tried
        call_at(memory.policy_address, (job, session, game, memory))  # Its plan is kept as `learned`'s is.
        if not (is_tried and memory.has_chosen):
            memory.leeway = 0
            return 0
        memory.imagined = session
        imagined = memory.imagined
        imagined.history.recording = False
        for other in range(job.seats):  # Its restrictions hold for the seats that it plays.
            imagined.seat_states[other].player = own
            imagined.seat_states[other].player.forbidden *= job.seated[other] == job.seated[seat]
        _list_moves(job, game, memory)
        for deal in range(own.effort):
            if memory.trials == 1 or not hooks.redeal(imagined, decision, game, own):
                break
            memory.dealt.state = imagined.state
            for place in range(memory.trials):
                trial = memory.tried[place]
                trial.latest = play_out(job, game, memory, seat, own.slot, action_in(trial.action))
                imagined.state = memory.dealt.state
            _add_deal(memory, deal + 1)
        job.decision.chosen = memory.tried[_leader(memory)].action
        return 0

    return search
