"""A sitting of Guandan: all that happens before and after the turns of a round."""

from typing import Annotated

from sim.bits import has_bit
from sim.cards import (
    BIG_JOKER_CARD,
    FUNCTION,
    NO_CARD,
    NO_CARDS,
    ONE_DECK,
    RANKS,
    Cards,
    cards_in,
    minus,
    one_card,
    plus,
    put,
    size_of,
)
from sim.compiled import rule
from sim.course import Trail, watch_end, watch_lead, watch_turn
from sim.dealer import Dealer, add_cards, add_functions, deal_all, dealt_cards, dealt_functions, dealt_size
from sim.desk import GIVES, PAYING, RETURNING, put_card
from sim.hands import keep_hand
from sim.history import History, log, restart
from sim.job import (
    ENDLESS,
    ILLEGAL_MOVE,
    NO_FAULT,
    Job,
    advance,
    advises,
    choice_key,
    choice_keys,
    force_first,
    job_key,
    takes_answer,
    waits,
)
from sim.records import Record
from sim.setup import Setup, deal_given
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
from variants.guandan.round import State, begin, go_out, hand_of, is_over, winner_of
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
    payer: int  # of the first seat
    gifts_due: int  # cards still to be paid or returned
    face_down: int  # the first of two such cards, until the second is chosen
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
def _ask_for_gift(sitting: Sitting, job: Job, is_return: bool, seat: int, terms: Terms, rules: Rules) -> int:
    """The card that a seat pays or returns, or `NO_CARD` if it has yet to choose."""
    state, table, desk = sitting.state, sitting.state.table, job.desk
    hand, brain = hand_of(state, seat), sitting.brains[seat]
    desk.allowed = returnable(hand, terms, rules) if is_return else payable(hand, terms)
    if waits(job, brain.mind, RETURNING if is_return else PAYING, seat):
        return NO_CARD
    card = (
        desk.answer.card if takes_answer(job) else choose_gift(seat, hand, desk.allowed, table, terms, brain)
    )
    if advises(job):
        put_card(desk.answer, GIVES, card)
        return NO_CARD
    if not (0 <= card < FUNCTION and has_bit(desk.allowed, card)):
        job.fault = ILLEGAL_MOVE
        return NO_CARD
    return card


@rule
def _hand_over(
    state: State, card: int, is_return: bool, seat: int, receiver: int, terms: Terms, rules: Rules
) -> None:
    table = state.table
    put(state.hands[seat], minus(hand_of(state, seat), one_card(card)))
    put(state.hands[receiver], plus(hand_of(state, receiver), one_card(card)))
    put(table.clues[seat].known, minus(cards_in(table.clues[seat].known), one_card(card)))
    put(table.clues[receiver].known, plus(cards_in(table.clues[receiver].known), one_card(card)))
    if not is_return:
        table.clues[seat].barred = never_held(card, terms, rules)


@rule
def has_card_face_down(sitting: Sitting) -> bool:
    """Whether one of two payments or returns is chosen. Nobody is shown it until the other one is."""
    return is_double(sitting.match) and sitting.gifts_due % 2 == 1


@rule
def _call_for_tribute(sitting: Sitting, row: Row, terms: Terms, rules: Rules) -> int:
    """See what tribute is owed, and say who will lead."""
    state, match = sitting.state, sitting.match
    row.tribute_due = 1
    if is_refused(match, state, rules):
        row.tribute, row.tribute_refused = REFUSED, 1
        for seat in range(SEATS):
            state.table.clues[seat].barred = (not has_bit(may_refuse(match, rules), seat)) << BIG_JOKER_CARD
        log(sitting.history, NOT_PAID, match.last, NO_CARDS, 0, 0)
        return match.first
    row.tribute = DOUBLE_TRIBUTE if is_double(match) else SINGLE_TRIBUTE
    sitting.payer, sitting.gifts_due = payer_of_first(match, state, terms), 2 * (1 + is_double(match))
    return sitting.payer if rules.payer_leads else match.first


@rule
def exchange_tribute(sitting: Sitting, job: Job, terms: Terms, rules: Rules) -> bool:
    """Pay and then return whatever tribute is still due, and say whether play can begin."""
    payers = 1 + is_double(sitting.match)
    while sitting.gifts_due:
        is_return, is_second = divmod(2 * payers - sitting.gifts_due, payers)
        payer, receiver = sitting.payer, sitting.match.first
        if is_second:
            payer, receiver = partner_of(payer), partner_of(receiver)
        seat, other = (receiver, payer) if is_return else (payer, receiver)
        card = _ask_for_gift(sitting, job, is_return != 0, seat, terms, rules)
        if card == NO_CARD:
            return False
        log(sitting.history, RETURNED if is_return else PAID, seat, one_card(card), other, 0)
        sitting.gifts_due -= 1
        if has_card_face_down(sitting):
            sitting.face_down = card
            continue
        if is_second:
            giver, taker = partner_of(seat), partner_of(other)
            _hand_over(sitting.state, sitting.face_down, is_return != 0, giver, taker, terms, rules)
        _hand_over(sitting.state, card, is_return != 0, seat, other, terms, rules)
        if not sitting.gifts_due:
            log(sitting.history, STARTED, sitting.state.table.seat, NO_CARDS, 0, 0)
    return True


@rule
def _arrange(state: State, setup: Setup) -> None:
    """Set the table as it was given. Cards that nobody holds have been played."""
    table, played = state.table, Cards(ONE_DECK, ONE_DECK)
    table.top, table.maker, table.direction = setup.top, setup.maker, setup.direction
    table.done = setup.passed | 1 << setup.maker
    for seat in range(SEATS):
        played = minus(played, hand_of(state, seat))
        if table.sizes[seat] == 0:
            go_out(table, seat)
    put(table.played, played)


@rule
def open_round(sitting: Sitting, job: Job, row: Row, rules: Rules) -> None:
    """Deal, seat the players, call for tribute, and give the first leader the turn."""
    state, match, dealer = sitting.state, sitting.match, sitting.dealer
    if job.round_number == 0:
        begin_match(match)
    terms = terms_at(next_level(match) if job.matches else single_level(job, rules), rules)
    begin(state.table, terms.level)
    restart(sitting.history, job.recording)
    if job.setup.is_given:
        deal_given(dealer, job.setup, job_key(job, DEAL), SEATS)
    else:
        deal_all(dealer, job_key(job, DEAL), SEATS)
    keys = choice_keys(job)
    for seat in range(SEATS):
        put(state.hands[seat], dealt_cards(dealer, seat))
        state.table.sizes[seat] = dealt_size(dealer, seat)
        player = player_at(seat, job.seating)
        sit_down(sitting.brains[seat], job.players[player], sitting.weights[player], choice_key(keys, seat))
        log(sitting.history, DEALT, seat, hand_of(state, seat), terms.level, 0)
        if job.watching:
            keep_hand(row.dealt[seat], hand_of(state, seat), dealt_functions(dealer, seat), terms.level)
    sitting.gifts_due = 0
    if job.setup.is_given:
        _arrange(state, job.setup)
        force_first(job)
        row.leader = job.setup.seat
    elif job.round_number > 0:
        row.leader = _call_for_tribute(sitting, row, terms, rules) if rules.tribute else match.first
    elif job.matches:
        row.leader = below_at(job_key(job, SETUP), 0, SEATS)
    state.table.seat = row.leader
    if not sitting.gifts_due:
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
