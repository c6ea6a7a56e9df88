"""Deals afresh the hands that a seat of a paused round cannot see, so that the round can be played out."""

from sim.cards import cards_in, plus, put
from sim.compiled import Kernel, rule
from sim.job import Job
from sim.minds import init_player
from sim.players.determinize import Sample, deal_unseen
from sim.rng import word_at
from variants.guandan.players import planner
from variants.guandan.players.determinize import describe_hidden, make_likely
from variants.guandan.rules.params import GameRules, RoundRules, rules_in_force
from variants.guandan.rules.round import hand_of
from variants.guandan.rules.step import settle_options
from variants.guandan.session import Session


@rule
def seat_advisers(job: Job, session: Session) -> None:
    """Put the adviser in every seat, with no memory of the real hands."""
    for seat in range(session.state.table.seats):
        seat_state = session.seat_states[seat]
        init_player(seat_state.player, job.decision.adviser, word_at(job.seed, seat))
        planner.reset(seat_state.planner, seat_state.player.suit_order)


@rule
def hand_out(session: Session, sample: Sample, viewer: int, rules: RoundRules) -> None:
    """Make a blind deal likelier, as search does, and give it to the other seats."""
    state = session.state
    make_likely(sample, viewer, state.table, rules, True, session.seat_states[viewer].player)
    for seat in range(session.state.table.seats):
        if seat != viewer:
            known = cards_in(state.table.clues[seat].known)
            put(state.hands[seat], plus(cards_in(sample.holders[seat].cards), known))


@Kernel
def redeal(job: Job, session: Session, game: GameRules) -> int:
    state, viewer = session.state, job.decision.seat
    rules, own = rules_in_force(settle_options(state, game)), session.seat_states[viewer]
    seat_advisers(job, session)
    unseen = describe_hidden(own.search.sample, viewer, hand_of(state, viewer), state.table, rules.wild)
    deal_unseen(own.search.sample, unseen, own.player.stream)
    hand_out(session, own.search.sample, viewer, rules)
    return True
