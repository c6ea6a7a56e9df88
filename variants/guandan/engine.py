"""The kernels that play Guandan, and that show a paused game to a seat."""

from collections.abc import Sequence

from sim.compiled import Kernel
from sim.compiled.features import Features
from sim.engine.job import Job
from sim.engine.loop import observer, turn_loop
from sim.engine.observation import ObservationBuffer
from sim.engine.turns import Turn
from sim.learning.policy import Learning
from variants.guandan import session as hooks
from variants.guandan.metrics import RoundRow
from variants.guandan.rules import step
from variants.guandan.rules.params import GameRules
from variants.guandan.rules.round import build_pack
from variants.guandan.session import Session
from variants.guandan.turns import describe_turn

_play = turn_loop(
    step,
    open_round=hooks.open_round,
    choose=hooks.choose,
    describe_position=hooks.describe_position,
    record=hooks.record,
    describe_turn=describe_turn,
    keeps_clues=hooks.keeps_clues,
    close_round=hooks.close_round,
)
_look = observer(step, hooks.observe_session)


@Kernel
def play_rounds(
    job: Job,
    session: Session,
    game: GameRules,
    rows: Sequence[RoundRow],
    turns: Sequence[Turn] | None,
    learning: Learning,
    features: Features,
) -> int:
    build_pack(session.dealer, 0)
    return _play(job, session, game, rows, turns, learning, features)


@Kernel
def look(job: Job, session: Session, game: GameRules, buffer: ObservationBuffer) -> int:
    return _look(job, session, game, buffer)
