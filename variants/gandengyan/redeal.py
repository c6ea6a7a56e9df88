"""Deals afresh the hands and the stock that a seat of a paused game cannot see, for a playout."""

from sim.compiled import Kernel
from sim.job import Job
from sim.minds import init_player
from sim.rng import word_at
from variants.gandengyan.players.search import _determinize
from variants.gandengyan.rules.params import Rules
from variants.gandengyan.rules.round import hand_of
from variants.gandengyan.session import Session


@Kernel
def redeal(job: Job, session: Session, rules: Rules) -> int:
    state, viewer = session.state, job.decision.seat
    for seat in range(rules.seats):
        init_player(session.seat_states[seat].player, job.decision.adviser, word_at(job.seed, seat))
    own = session.seat_states[viewer]
    _determinize(own.search, hand_of(state, viewer, rules), state.table, rules, own.player)
    session.state = own.search.dealt
    return True
