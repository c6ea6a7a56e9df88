"""A game's kernels: its turn loop, and each large player, compiled once each and linked at run time."""

from collections.abc import Callable, Sequence
from hashlib import sha256
from typing import Any, Final

import numpy as np

from sim.compiled import Kernel, hot_rule
from sim.compiled.internals import call_at
from sim.compiled.records import Integers, Record
from sim.engine.loop import Ask, Lineup, observer, turn_loop
from sim.engine.search import Searching, memory_for, searcher
from sim.engine.step import DescribeTurn, Hooks, Step
from sim.job import Job
from sim.learning.experience import keep_position, needs_position
from sim.learning.policy import Learning
from sim.minds import GREEDY, LEARNED, PLANNER, RANDOM, SEARCH, init_player
from sim.players.decision import Action, Decision, action_in, card_action, put_action
from sim.players.kinds import KINDS
from sim.rng import word_at

_IN_THE_LOOP: Final = (GREEDY, RANDOM)  # These are small, and greedy would feel the cost of a call.


class Engine:
    """The kernels of the game whose `engine.py` is the module of this name, and calls this `ENGINE`.

    In a run of `long_run` seconds, a specialised kernel saves about as much time as it takes to compile.
    """

    def __init__(
        self,
        module: str,
        step: Step,
        hooks: Hooks,
        session: type[Record],
        describe_turn: DescribeTurn,
        long_run: int,
    ) -> None:
        self.long_run, self.memory = long_run, memory_for(session)
        self.__module__, self._parts = module, (step, hooks, describe_turn)
        self._specialised: dict[str, Kernel] = {}
        self.addresses = np.zeros(len(KINDS), np.int64)  # of the players that this process has linked
        loop = turn_loop(step, hooks, describe_turn, _asking(hooks, _IN_THE_LOOP, _ask_linked), None)
        self.loop = Kernel(loop, f"{module}.loop")
        self.observe = Kernel(observer(step, hooks), f"{module}.observe")
        self.redeal = Kernel(_redealer(step, hooks), f"{module}.redeal")
        self.players = {
            PLANNER: Kernel(_linkable(step, hooks, PLANNER), f"{module}.planner"),
            LEARNED: Kernel(_linkable(step, hooks, LEARNED), f"{module}.learned"),
            SEARCH: Kernel(searcher(step, hooks), f"{module}.search"),
        }

    def __reduce__(self) -> str:
        return "ENGINE"

    def specialised(self, lineup: Lineup, rules: tuple[Any, ...]) -> Kernel:
        """Return one kernel for the plain jobs of these players, with these options as constants."""
        name = f"{self.__module__}.only_{sha256(repr((lineup, rules)).encode()).hexdigest()[:12]}"
        if name not in self._specialised:
            step, hooks, describe_turn = self._parts
            ask = _asking(
                hooks, [kind for kind in range(len(KINDS)) if lineup.kinds >> kind & 1], _ask_nobody
            )
            play = hot_rule(turn_loop(step, hooks, describe_turn, ask, lineup))

            def play_these(job: Job, session: Any, _: Any, rows: Sequence[Any], learning: Learning) -> int:
                return play(job, session, rules, rows, None, learning, None)  # type: ignore[arg-type]

            self._specialised[name] = Kernel(play_these, name)
        return self._specialised[name]


def _asking(hooks: Hooks, kinds: Sequence[int], otherwise: Ask) -> Ask:
    """Return a rule that has these kinds of player compiled into it."""
    if not kinds:
        return otherwise
    first, choose, ask_others = kinds[0], hooks.player(kinds[0]), _asking(hooks, kinds[1:], otherwise)

    @hot_rule
    def ask(
        kind: int, job: Job, session: Any, decision: Decision, game: Any, learning: Learning, at: Integers
    ) -> Action:
        if kind == first:
            return choose(session, decision, game, learning)
        return ask_others(kind, job, session, decision, game, learning, at)

    return ask


@hot_rule
def _ask_nobody(
    kind: int, job: Job, session: Any, decision: Decision, game: Any, learning: Learning, at: Integers
) -> Action:
    """Return an action that is never legal, so that the run stops."""
    return card_action(-1, 0)


@hot_rule
def _ask_linked(
    kind: int, job: Job, session: Any, decision: Decision, game: Any, learning: Learning, at: Integers
) -> Action:
    if not at[kind]:
        return _ask_nobody(kind, job, session, decision, game, learning, at)
    call_at(at[kind], (job, session, game, learning))
    return action_in(job.decision.chosen)


def _linkable(step: Step, hooks: Hooks, kind: int) -> Callable[[Job, Any, Any, Searching], int]:
    """Return a function that has one kind of player take the next decision."""
    choose, is_learned = hooks.player(kind), kind == LEARNED

    def decide(job: Job, session: Any, game: Any, memory: Searching) -> int:
        put_action(job.decision.chosen, choose(session, step.next_decision(session.state), game, memory))
        if is_learned:
            experience, table = memory.experience, session.state.table
            if needs_position(experience) or (memory.wants_position and memory.has_chosen):
                memory.inputs.length = 0
                memory.direction = hooks.describe_position(session, game, memory.inputs)
            if needs_position(experience):
                keep_position(experience, memory.inputs, table.seat, memory.direction, table.turns)
            experience.is_wanted = 0
        return 0

    return decide


def _redealer(step: Step, hooks: Hooks) -> Callable[[Job, Any, Any], int]:
    """Return a function that seats the adviser everywhere, and deals a paused round afresh for a playout."""

    def redeal(job: Job, session: Any, game: Any) -> int:
        game, decision = step.settle_options(session.state, game), job.decision
        for seat in range(job.seats):
            init_player(session.seat_states[seat].player, decision.adviser, word_at(job.seed, seat))
        own = session.seat_states[decision.seat].player
        is_dealt = hooks.redeal(session, Decision(decision.seat, decision.phase), game, own)
        hooks.forget_hands(session, game)
        return is_dealt

    return redeal
