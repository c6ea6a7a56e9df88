"""The kernels that play Gandengyan, and that show a paused game to a seat."""

from collections.abc import Sequence

from sim.compiled import Kernel
from sim.compiled.features import Features
from sim.engine.job import Job
from sim.engine.loop import observer, turn_loop
from sim.engine.observation import ObservationBuffer
from sim.engine.turns import Turn
from sim.learning.policy import Learning
from variants.gandengyan import session as hooks
from variants.gandengyan.metrics import GameRow
from variants.gandengyan.rules import step
from variants.gandengyan.rules.decks import for_one_deck
from variants.gandengyan.rules.params import Rules
from variants.gandengyan.rules.round import build_pack
from variants.gandengyan.session import Session
from variants.gandengyan.turns import describe_turn

_play = turn_loop(
    step,
    open_round=hooks.open_round,
    choose=hooks.choose,
    describe_position=hooks.describe_position,
    record=hooks.record,
    describe_turn=describe_turn,
    keeps_clues=hooks.keeps_clues,
    close_round=hooks.close_round,
    after_action=hooks.log_draws,
)
_look = observer(step, hooks.observe_session)


@Kernel
def play_rounds(
    job: Job,
    session: Session,
    game: Rules,
    rows: Sequence[GameRow],
    turns: Sequence[Turn] | None,
    learning: Learning,
    features: Features,
) -> int:
    rules = game if features.two_decks else for_one_deck(game)
    build_pack(session.dealer, rules)
    return _play(job, session, rules, rows, turns, learning, features)


@Kernel
def look(job: Job, session: Session, game: Rules, buffer: ObservationBuffer) -> int:
    return _look(job, session, game, buffer)
