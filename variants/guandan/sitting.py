"""A sitting of Guandan: all that happens before and after the turns of a round."""

from typing import Annotated

from sim.bits import has_bit
from sim.cards import BIG_JOKER_CARD, NO_CARDS, ONE_DECK, RANKS, cards_in, minus, one_card, plus, put, size_of
from sim.compiled import rule
from sim.course import Trail, watch_end, watch_lead, watch_turn
from sim.dealer import Dealer, add_cards, add_functions, deal_all, dealt_cards, dealt_functions, dealt_size
from sim.hands import keep_hand
from sim.history import History, log, restart
from sim.job import ENDLESS, ILLEGAL_MOVE, NO_FAULT, Job, advance, choice_key, job_key
from sim.records import Record
from sim.shapes import NOTHING
from sim.streams import DEAL, SETUP, below_at
from variants.guandan.match import (
    MAX_ROUNDS,
    Match,
    begin_match,
    is_double,
    is_refused,
    may_refuse,
    never_held,
    next_level,
    payable,
    payer_of_first,
    returnable,
    settle,
)
from variants.guandan.players.seat import Brain, choose_gift, sit_down
from variants.guandan.players.weights import Weights
from variants.guandan.round import State, begin, hand_of, is_over, winner_of
from variants.guandan.rows import DOUBLE_TRIBUTE, REFUSED, SINGLE_TRIBUTE, Row, count_result, player_at
from variants.guandan.rules import RANDOM_LEVEL, SEATS, Rules, Terms, partner_of, team_of, terms_at

# Events, and their details: DEALT (level), PAID and RETURNED (to whom), PLAYED (kind, rank).
DEALT, NOT_PAID, PAID, RETURNED, STARTED, PLAYED, PASSED, EVENTS = range(8)


class Sitting(Record):
    state: State
    match: Match
    weights: Annotated[list[Weights], 2]  # of the job's two players
    brains: Annotated[list[Brain], SEATS]
    dealer: Dealer
    trail: Trail
    history: History


@rule
def build_pack(dealer: Dealer, functions: int) -> None:
    dealer.count = 0
    add_cards(dealer, ONE_DECK)
    add_cards(dealer, ONE_DECK)
    add_functions(dealer, functions)


@rule
def single_level(job: Job, rules: Rules) -> int:
    """The level of a round outside a match."""
    return below_at(job_key(job, SETUP), 0, RANKS) if rules.level == RANDOM_LEVEL else rules.level


@rule
def _give(sitting: Sitting, job: Job, what: int, seat: int, receiver: int, allowed: int, terms: Terms) -> int:
    state, table = sitting.state, sitting.state.table
    card = choose_gift(seat, hand_of(state, seat), allowed, table, terms, sitting.brains[seat])
    if not has_bit(allowed, card):
        job.fault = ILLEGAL_MOVE
    put(state.hands[seat], minus(hand_of(state, seat), one_card(card)))
    put(state.hands[receiver], plus(hand_of(state, receiver), one_card(card)))
    put(table.clues[seat].known, minus(cards_in(table.clues[seat].known), one_card(card)))
    put(table.clues[receiver].known, plus(cards_in(table.clues[receiver].known), one_card(card)))
    log(sitting.history, what, seat, one_card(card), receiver, 0)
    return card


@rule
def _exchange_tribute(sitting: Sitting, job: Job, row: Row, terms: Terms, rules: Rules) -> int:
    """Pay and return tribute, and say who leads."""
    state, match = sitting.state, sitting.match
    row.tribute_due = 1
    if is_refused(match, state, rules):
        row.tribute, row.tribute_refused = REFUSED, 1
        for seat in range(SEATS):
            state.table.clues[seat].barred = (not has_bit(may_refuse(match, rules), seat)) << BIG_JOKER_CARD
        log(sitting.history, NOT_PAID, match.last, NO_CARDS, 0, 0)
        return match.first
    row.tribute = DOUBLE_TRIBUTE if is_double(match) else SINGLE_TRIBUTE
    main_payer = payer_of_first(match, state, terms)
    for what in (PAID, RETURNED):
        payer, receiver = main_payer, match.first
        for _ in range(1 + is_double(match)):
            if what == PAID:
                paid = _give(
                    sitting, job, what, payer, receiver, payable(hand_of(state, payer), terms), terms
                )
                state.table.clues[payer].barred = never_held(paid, terms, rules)
            else:
                allowed = returnable(hand_of(state, receiver), terms, rules)
                _give(sitting, job, what, receiver, payer, allowed, terms)
            payer, receiver = partner_of(payer), partner_of(receiver)
    return main_payer if rules.payer_leads else match.first


@rule
def open_round(sitting: Sitting, job: Job, row: Row, rules: Rules) -> None:
    """Deal, seat the players, see to tribute, and give the first leader the turn."""
    state, match, dealer = sitting.state, sitting.match, sitting.dealer
    if job.round_number == 0:
        begin_match(match)
    terms = terms_at(next_level(match) if job.matches else single_level(job, rules), rules)
    begin(state.table, terms.level)
    restart(sitting.history, job.recording)
    deal_all(dealer, job_key(job, DEAL), SEATS)
    for seat in range(SEATS):
        put(state.hands[seat], dealt_cards(dealer, seat))
        state.table.sizes[seat] = dealt_size(dealer, seat)
        player = player_at(seat, job.seating)
        sit_down(sitting.brains[seat], job.players[player], sitting.weights[player], choice_key(job, seat))
        log(sitting.history, DEALT, seat, hand_of(state, seat), terms.level, 0)
        if job.watching:
            keep_hand(row.dealt[seat], hand_of(state, seat), dealt_functions(dealer, seat), terms.level)
    if job.round_number > 0:
        row.leader = _exchange_tribute(sitting, job, row, terms, rules) if rules.tribute else match.first
    elif job.matches:
        row.leader = below_at(job_key(job, SETUP), 0, SEATS)
    state.table.seat = row.leader
    log(sitting.history, STARTED, row.leader, NO_CARDS, 0, 0)


@rule
def watch(sitting: Sitting, row: Row, is_play: bool, is_decision: bool) -> None:
    """Note a turn that is about to be taken."""
    state, gap = sitting.state, 0
    for seat in range(SEATS):
        gap += size_of(hand_of(state, seat)) * (1 - 2 * team_of(seat))
    watch_turn(row.course, sitting.trail, row.plays, (gap > 0) | (gap < 0) << 1, is_decision)
    if is_play and state.table.top.kind == NOTHING:
        watch_lead(row.course, sitting.trail, row.plays, team_of(state.table.seat))


@rule
def close_round(sitting: Sitting, job: Job, row: Row, rules: Rules) -> None:
    table, match = sitting.state.table, sitting.match
    if job.fault == NO_FAULT and (not is_over(table) or job.round_number >= MAX_ROUNDS):
        job.fault = ENDLESS
    if job.fault == NO_FAULT:
        if job.matches:
            row.rematch = job.round_number > 0
            row.repeated = row.rematch and winner_of(table) == team_of(match.first)
            settle(match, table, rules)
        count_result(row, table, match, job, rules)
        if job.watching:
            watch_end(row.course, sitting.trail, row.plays, row.winner)
    advance(job, row.start, job.matches != 0 and match.is_won == 0)
