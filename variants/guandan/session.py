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
from sim.cards.dealer import (
    Dealer,
    add_cards,
    add_functions,
    deal_all,
    dealt_cards,
    dealt_functions,
    dealt_size,
)
from sim.cards.plays import NOTHING
from sim.compiled import rule
from sim.compiled.records import Record
from sim.engine.dealt import keep_hand
from sim.engine.decision import GIVE_ACTION, RETURN_PHASE, TRIBUTE_PHASE, put_card
from sim.engine.dynamics import DynamicsScratch, watch_end, watch_lead, watch_turn
from sim.engine.history import History, log, restart
from sim.engine.job import (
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
from sim.engine.position import StartPosition, deal_given
from sim.rng import DEAL, SETUP, below_at
from variants.guandan.metrics import (
    DOUBLE_TRIBUTE,
    REFUSED,
    SINGLE_TRIBUTE,
    RoundRow,
    count_result,
    player_at,
)
from variants.guandan.players.dispatch import SeatState, choose_gift, init_seat
from variants.guandan.players.weights import Weights
from variants.guandan.rules.match import (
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
from variants.guandan.rules.params import (
    RANDOM_LEVEL,
    SEATS,
    GameRules,
    RoundRules,
    partner_of,
    round_rules,
    team_of,
)
from variants.guandan.rules.round import State, begin, go_out, hand_of, is_over, winner_of

# Events, and their details: DEALT (level), PAID and RETURNED (to whom), PLAYED (kind, rank).
DEALT, NOT_PAID, PAID, RETURNED, STARTED, PLAYED, PASSED, EVENTS = range(8)


class Session(Record):
    state: State
    match: Match
    weights: Annotated[list[Weights], 2]  # of the job's two players
    seat_states: Annotated[list[SeatState], SEATS]
    dealer: Dealer
    payer: int  # of the first seat
    gifts_due: int  # cards still to be paid or returned
    face_down: int  # the first of two such cards, until the second is chosen
    dynamics_scratch: DynamicsScratch
    history: History


@rule
def build_pack(dealer: Dealer, functions: int) -> None:
    dealer.count = 0
    add_cards(dealer, ONE_DECK)
    add_cards(dealer, ONE_DECK)
    add_functions(dealer, functions)


@rule
def single_level(job: Job, game: GameRules) -> int:
    """The level of a round outside a match."""
    return below_at(job_key(job, SETUP), 0, RANKS) if game.level == RANDOM_LEVEL else game.level


@rule
def _ask_for_gift(
    session: Session, job: Job, is_return: bool, seat: int, rules: RoundRules, game: GameRules
) -> int:
    """The card that a seat pays or returns, or `NO_CARD` if it has yet to choose."""
    state, table, decision = session.state, session.state.table, job.decision
    hand, seat_state = hand_of(state, seat), session.seat_states[seat]
    decision.allowed = returnable(hand, rules, game) if is_return else payable(hand, rules)
    if waits(job, seat_state.player, RETURN_PHASE if is_return else TRIBUTE_PHASE, seat):
        return NO_CARD
    card = (
        decision.answer.card
        if takes_answer(job)
        else choose_gift(seat, hand, decision.allowed, table, rules, seat_state)
    )
    if advises(job):
        put_card(decision.answer, GIVE_ACTION, card)
        return NO_CARD
    if not (0 <= card < FUNCTION and has_bit(decision.allowed, card)):
        job.fault = ILLEGAL_MOVE
        return NO_CARD
    return card


@rule
def _hand_over(
    state: State, card: int, is_return: bool, seat: int, receiver: int, rules: RoundRules, game: GameRules
) -> None:
    table = state.table
    put(state.hands[seat], minus(hand_of(state, seat), one_card(card)))
    put(state.hands[receiver], plus(hand_of(state, receiver), one_card(card)))
    put(table.clues[seat].known, minus(cards_in(table.clues[seat].known), one_card(card)))
    put(table.clues[receiver].known, plus(cards_in(table.clues[receiver].known), one_card(card)))
    if not is_return:
        table.clues[seat].barred = never_held(card, rules, game)


@rule
def has_card_face_down(session: Session) -> bool:
    """Whether one of two payments or returns is chosen. Nobody is shown it until the other one is."""
    return is_double(session.match) and session.gifts_due % 2 == 1


@rule
def _call_for_tribute(session: Session, row: RoundRow, rules: RoundRules, game: GameRules) -> int:
    """See what tribute is owed, and say who will lead."""
    state, match = session.state, session.match
    row.tribute_due = 1
    if is_refused(match, state, game):
        row.tribute, row.tribute_refused = REFUSED, 1
        for seat in range(SEATS):
            state.table.clues[seat].barred = (not has_bit(may_refuse(match, game), seat)) << BIG_JOKER_CARD
        log(session.history, NOT_PAID, match.last, NO_CARDS, 0, 0)
        return match.first
    row.tribute = DOUBLE_TRIBUTE if is_double(match) else SINGLE_TRIBUTE
    session.payer, session.gifts_due = payer_of_first(match, state, rules), 2 * (1 + is_double(match))
    return session.payer if game.payer_leads else match.first


@rule
def exchange_tribute(session: Session, job: Job, rules: RoundRules, game: GameRules) -> bool:
    """Pay and then return whatever tribute is still due, and say whether play can begin."""
    payers = 1 + is_double(session.match)
    while session.gifts_due:
        is_return, is_second = divmod(2 * payers - session.gifts_due, payers)
        payer, receiver = session.payer, session.match.first
        if is_second:
            payer, receiver = partner_of(payer), partner_of(receiver)
        seat, other = (receiver, payer) if is_return else (payer, receiver)
        card = _ask_for_gift(session, job, is_return != 0, seat, rules, game)
        if card == NO_CARD:
            return False
        log(session.history, RETURNED if is_return else PAID, seat, one_card(card), other, 0)
        session.gifts_due -= 1
        if has_card_face_down(session):
            session.face_down = card
            continue
        if is_second:
            giver, taker = partner_of(seat), partner_of(other)
            _hand_over(session.state, session.face_down, is_return != 0, giver, taker, rules, game)
        _hand_over(session.state, card, is_return != 0, seat, other, rules, game)
        if not session.gifts_due:
            log(session.history, STARTED, session.state.table.seat, NO_CARDS, 0, 0)
    return True


@rule
def _arrange(state: State, start_position: StartPosition) -> None:
    """Set the table as it was given. Cards that nobody holds have been played."""
    table, played = state.table, Cards(ONE_DECK, ONE_DECK)
    table.top, table.maker, table.direction = (
        start_position.top,
        start_position.maker,
        start_position.direction,
    )
    table.done = start_position.passed | 1 << start_position.maker
    for seat in range(SEATS):
        played = minus(played, hand_of(state, seat))
        if table.sizes[seat] == 0:
            go_out(table, seat)
    put(table.played, played)


@rule
def open_round(session: Session, job: Job, row: RoundRow, game: GameRules) -> None:
    """Deal, seat the players, call for tribute, and give the first leader the turn."""
    state, match, dealer = session.state, session.match, session.dealer
    if job.round_number == 0:
        begin_match(match)
    rules = round_rules(next_level(match) if job.matches else single_level(job, game), game)
    begin(state.table, rules.level)
    restart(session.history, job.recording)
    if job.start_position.is_given:
        deal_given(dealer, job.start_position, job_key(job, DEAL), SEATS)
    else:
        deal_all(dealer, job_key(job, DEAL), SEATS)
    keys = choice_keys(job)
    for seat in range(SEATS):
        put(state.hands[seat], dealt_cards(dealer, seat))
        state.table.sizes[seat] = dealt_size(dealer, seat)
        player = player_at(seat, job.seating)
        init_seat(
            session.seat_states[seat], job.players[player], session.weights[player], choice_key(keys, seat)
        )
        log(session.history, DEALT, seat, hand_of(state, seat), rules.level, 0)
        if job.watching:
            keep_hand(row.dealt[seat], hand_of(state, seat), dealt_functions(dealer, seat), rules.level)
    session.gifts_due = 0
    if job.start_position.is_given:
        _arrange(state, job.start_position)
        force_first(job)
        row.leader = job.start_position.seat
    elif job.round_number > 0:
        row.leader = _call_for_tribute(session, row, rules, game) if game.tribute else match.first
    elif job.matches:
        row.leader = below_at(job_key(job, SETUP), 0, SEATS)
    state.table.seat = row.leader
    if not session.gifts_due:
        log(session.history, STARTED, row.leader, NO_CARDS, 0, 0)


@rule
def watch(session: Session, row: RoundRow, is_play: bool, is_decision: bool) -> None:
    """Note a turn that is about to be taken."""
    state, gap = session.state, 0
    for seat in range(SEATS):
        gap += size_of(hand_of(state, seat)) * (1 - 2 * team_of(seat))
    watch_turn(row.dynamics, session.dynamics_scratch, row.plays, (gap > 0) | (gap < 0) << 1, is_decision)
    if is_play and state.table.top.kind == NOTHING:
        watch_lead(row.dynamics, session.dynamics_scratch, row.plays, team_of(state.table.seat))


@rule
def close_round(session: Session, job: Job, row: RoundRow, game: GameRules) -> None:
    table, match = session.state.table, session.match
    if job.fault == NO_FAULT and (not is_over(table) or job.round_number >= MAX_ROUNDS):
        job.fault = ENDLESS
    if job.fault == NO_FAULT:
        if job.matches:
            row.rematch = job.round_number > 0
            row.repeated = row.rematch and winner_of(table) == team_of(match.first)
            settle(match, table, game)
        count_result(row, table, match, job, game)
        if job.watching:
            watch_end(row.dynamics, session.dynamics_scratch, row.plays, row.winner)
    advance(job, row.header, job.matches != 0 and match.is_won == 0)
