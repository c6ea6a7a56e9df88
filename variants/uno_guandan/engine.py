"""The kernels that play UNO-Guandan, and that show a paused game to a seat."""

from collections.abc import Sequence

from sim.compiled import Kernel
from sim.compiled.features import Features
from sim.engine.job import Job
from sim.engine.loop import observer, turn_loop
from sim.engine.observation import ObservationBuffer
from sim.engine.turns import Turn
from sim.learning.policy import Learning
from variants.guandan.rules.round import build_pack
from variants.uno_guandan import session as hooks
from variants.uno_guandan.metrics import UnoRoundRow
from variants.uno_guandan.rules import step
from variants.uno_guandan.rules.params import UnoGameRules
from variants.uno_guandan.session import UnoSession
from variants.uno_guandan.turns import describe_turn

_play = turn_loop(
    step,
    open_round=hooks.open_round,
    choose=hooks.choose,
    describe_position=hooks.describe_position,
    record=hooks.record,
    describe_turn=describe_turn,
    keeps_clues=hooks.keeps_clues,
    close_round=hooks.close_round,
    amend_answer=hooks.amend_answer,
    after_action=hooks.after_action,
)
_look = observer(step, hooks.observe_session)


@Kernel
def play_rounds(
    job: Job,
    session: UnoSession,
    game: UnoGameRules,
    rows: Sequence[UnoRoundRow],
    turns: Sequence[Turn] | None,
    learning: Learning,
    features: Features,
) -> int:
    build_pack(session.dealer, game.functions)
    return _play(job, session, game, rows, turns, learning, features)


@Kernel
def look(job: Job, session: UnoSession, game: UnoGameRules, buffer: ObservationBuffer) -> int:
    return _look(job, session, game, buffer)
