"""The kernels that play Gandengyan."""

from sim.engine.kernels import Engine
from variants.gandengyan import session
from variants.gandengyan.rules import step
from variants.gandengyan.turns import describe_turn

ENGINE = Engine(__name__, step, session, session.Session, describe_turn, long_run=25)
