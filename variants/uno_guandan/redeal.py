"""Guandan's fresh deal of what a seat cannot see, with the function cards and any draws too."""

from sim.compiled import Kernel
from sim.job import Job
from sim.players.decision import BAN_PHASE
from sim.rng import start_stream, word_at
from variants.guandan.redeal import hand_out, seat_advisers
from variants.guandan.rules.params import rules_in_force
from variants.uno_guandan.players.search import _deal_hidden
from variants.uno_guandan.rules.params import UnoGameRules
from variants.uno_guandan.rules.state import whole_hand
from variants.uno_guandan.rules.step import settle_options
from variants.uno_guandan.session import UnoSession


@Kernel
def redeal(job: Job, session: UnoSession, game: UnoGameRules) -> int:
    state, table, viewer = session.state, session.state.table, job.decision.seat
    rules, own = rules_in_force(settle_options(state, game).guandan), session.seat_states[viewer]
    sample, hand = own.search.sample, whole_hand(state, viewer)
    seat_advisers(job, session)
    if not _deal_hidden(sample, viewer, hand, table, rules.wild, game.uno, own.player):
        return False
    hand_out(session, sample, viewer, rules)
    for seat in range(table.seats):
        if seat != viewer:
            state.functions[seat] = sample.holders[seat].functions | table.shown[seat]
    start_stream(state.stream, word_at(job.seed, table.seats))
    # Who else was still to be asked depends on the real hands, so nobody else bans before this turn.
    state.to_ask = 1 << viewer if job.decision.phase == BAN_PHASE else 0
    session.might_ban, session.eager, session.patient = (1 << table.seats) - 1, 0, 0
    return True
