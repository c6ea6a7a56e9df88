"""The kernels that play UNO-Guandan."""

from sim.engine.kernels import Engine
from variants.uno_guandan import session
from variants.uno_guandan.rules import step
from variants.uno_guandan.turns import describe_turn

ENGINE = Engine(__name__, step, session, session.UnoSession, describe_turn, long_run=120)
