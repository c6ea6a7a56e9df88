"""The kernels that play Guandan."""

from sim.engine.kernels import Engine
from variants.guandan import session
from variants.guandan.rules import step
from variants.guandan.turns import describe_turn

ENGINE = Engine(__name__, step, session, session.Session, describe_turn, long_run=120)
