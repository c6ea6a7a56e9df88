"""The kernel that plays UNO-Guandan."""

from collections.abc import Sequence
from typing import Annotated

from sim.bits import count_at, has_bit, lowest_bit
from sim.cards import BAN, FUNCTION, NO_CARD, NO_CARDS
from sim.cards.dealer import dealt_functions
from sim.compiled import Kernel, hot_rule, rule
from sim.compiled.records import Record
from sim.engine.decision import BAN_ACTION, BAN_PHASE, DISCARD_ACTION, PASS_ACTION, PLAY_PHASE, put_card
from sim.engine.history import MAX_TURNS, History, log
from sim.engine.job import (
    ILLEGAL_MOVE,
    Job,
    advises,
    is_running,
    pauses,
    plain_level,
    resumes,
    takes_answer,
    waits,
)
from sim.players.kinds import GREEDY, PLANNER
from variants.guandan import session as guandan
from variants.guandan.metrics import player_at
from variants.guandan.rules.params import SEATS, RoundRules, rivals_of, round_rules, with_bombs
from variants.guandan.rules.round import is_over, top_of
from variants.guandan.session import (
    PASSED,
    PLAYED,
    build_pack,
    close_round,
    exchange_tribute,
    open_round,
    watch,
)
from variants.uno_guandan.metrics import UnoRoundRow, count_ban, count_decline, count_move
from variants.uno_guandan.players import bans, greedy, planner
from variants.uno_guandan.players.dispatch import UnoSeatState, choose_ban, choose_discard, choose_move
from variants.uno_guandan.players.restrictions import or_forced_lead
from variants.uno_guandan.players.weights import Weights
from variants.uno_guandan.rules.legal import has_choice
from variants.uno_guandan.rules.moves import (
    NEVER,
    NO_COLOUR,
    NO_REVERSE,
    Move,
    bans_held,
    is_legal_play,
    is_play,
    may_ban,
    move_in,
    put_move,
)
from variants.uno_guandan.rules.params import UnoGameRules, UnoRules
from variants.uno_guandan.rules.round import (
    Extras,
    begin_restrictions,
    decline,
    is_blocked,
    limits_of,
    make_move,
    may_decline,
    places_asked,
    play_ban,
    restrict_as_given,
    seat_asked,
    whole_hand,
    would_yield,
)

# Events, and their details: GIVEN (function cards), BANNED (colour), REVERSED (colour, demand),
# PAINTED (card, colour), DISCARDED (function card, whether it yields).
GIVEN, BANNED, REVERSED, PAINTED, YIELDED, DISCARDED = range(guandan.EVENTS, guandan.EVENTS + 6)


class UnoSession(Record):
    plain: guandan.Session
    extras: Extras
    weights: Annotated[list[Weights], 2]  # of the job's two players
    seat_states: Annotated[list[UnoSeatState], SEATS]
    # Seats, a bit each. Asking costs time, so a seat that has said that it will not ban is skipped.
    may_yet_ban: int
    asking: int
    eager: int  # those that may ban before their own side's turn, which greedy and planner never do
    patient: int  # planners that never ban before the turn of a seat with many cards
    asked: int  # how many seats have had their chance before this turn


@hot_rule
def _worth_asking(session: UnoSession) -> int:
    table = session.plain.state.table
    seats = session.asking & (session.eager | rivals_of(table.seat))
    return seats & ~(session.patient * bans.is_far_from_out(table, session.extras.public)) if seats else 0


@rule
def _ask_for_bans(session: UnoSession, job: Job, row: UnoRoundRow, rules: RoundRules, uno: UnoRules) -> bool:
    """Give each seat that may ban its chance, and say whether the turn can be taken."""
    state, extras, answer = session.plain.state, session.extras, job.decision.answer
    table = state.table
    places = places_asked(_worth_asking(session), table, extras.public, uno) & -(1 << session.asked)
    while places:
        session.asked, places = lowest_bit(places), places & (places - 1)
        seat = seat_asked(session.asked, table, extras.public)
        while has_bit(session.asking, seat):
            hand, seat_state = whole_hand(state, extras, seat), session.plain.seat_states[seat]
            if may_ban(hand) and waits(job, seat_state.player, BAN_PHASE, seat):
                return False
            if takes_answer(job):
                colour = answer.card - FUNCTION - BAN if answer.what == BAN_ACTION else NO_COLOUR
            else:
                colour = choose_ban(
                    seat, hand, table, extras.public, rules, uno, seat_state, session.seat_states[seat]
                )
            if advises(job):
                is_ban = colour > NO_COLOUR
                put_card(
                    answer,
                    BAN_ACTION if is_ban else PASS_ACTION,
                    FUNCTION + BAN + colour if is_ban else NO_CARD,
                )
                return False
            if colour <= NO_COLOUR:
                session.asking ^= (colour != NO_COLOUR) << seat
                session.may_yet_ban ^= (colour == NEVER) << seat
                break
            if not (may_ban(hand) and has_bit(bans_held(hand), colour)):
                job.fault = ILLEGAL_MOVE
                return False
            count_ban(row, colour)
            log(session.plain.history, BANNED, seat, NO_CARDS, colour, 0)
            play_ban(table, extras, seat, colour, uno)
    session.asked = SEATS
    return True


@rule
def _log_move(history: History, seat: int, move: Move) -> None:
    log(history, PLAYED, seat, move.play.cards, move.play.shape.kind, move.play.shape.rank)
    if move.reverse != NO_REVERSE:
        log(history, REVERSED, seat, NO_CARDS, move.reverse, move.demand)
    if move.painted != NO_CARD:
        log(history, PAINTED, seat, NO_CARDS, move.painted, move.paint)


@hot_rule
def _take_turn(session: UnoSession, job: Job, row: UnoRoundRow, rules: RoundRules, uno: UnoRules) -> bool:
    """Take one turn, and say whether that was done."""
    state, extras = session.plain.state, session.extras
    table, public, answer = state.table, extras.public, job.decision.answer
    seat, top, limits = table.seat, top_of(table), limits_of(public)
    hand, seat_state, discard = whole_hand(state, extras, seat), session.plain.seat_states[seat], NO_CARD
    if waits(job, seat_state.player, PLAY_PHASE, seat):
        return False
    if takes_answer(job):
        move, discard = move_in(answer), answer.card - FUNCTION if answer.what == DISCARD_ACTION else NO_CARD
    else:
        move = choose_move(hand, table, public, rules, uno, seat_state, session.seat_states[seat])
    if discard == NO_CARD and not hand.cards.once:
        discard = choose_discard(hand, seat_state.player)
    if advises(job):
        put_move(answer, move)
        if discard != NO_CARD:
            put_card(answer, DISCARD_ACTION, FUNCTION + discard)
        return False
    if job.watching:
        is_decision = has_choice(hand, top, limits, rules, uno, seat_state.shapes)
        watch(session.plain, row.plain, is_play(move), is_decision)
    return _make(session, job, row, move, discard, rules, uno, True)


@hot_rule
def _make(
    session: UnoSession,
    job: Job,
    row: UnoRoundRow,
    move: Move,
    discard: int,
    rules: RoundRules,
    uno: UnoRules,
    in_full: bool,
) -> bool:
    """Check a move, count it and make it. In full, the history and the clues are kept too."""
    state, extras, history = session.plain.state, session.extras, session.plain.history
    table, public = state.table, extras.public
    seat, top, limits = table.seat, top_of(table), limits_of(public)
    hand = whole_hand(state, extras, seat)
    if is_play(move):
        if not is_legal_play(move, hand, top, limits, rules, uno):
            job.fault = ILLEGAL_MOVE
            return False
        count_move(row, move, top, table, public)
        if in_full and history.recording:
            _log_move(history, seat, move)
        make_move(state, extras, move, rules, uno, in_full)
        return True
    blocked = is_blocked(hand, top, limits, rules, uno)
    yields = would_yield(hand, top, limits, blocked, rules, uno)
    may_discard = discard == NO_CARD or (hand.cards.once == 0 and count_at(hand.functions, discard) > 0)
    if not (may_discard and may_decline(hand, top, yields)):
        job.fault = ILLEGAL_MOVE
        return False
    if limits.banned | limits.demanded:
        count_decline(row, hand, top, blocked, yields, public, rules, uno)
    if in_full:
        what = DISCARDED if discard != NO_CARD else YIELDED if yields else PASSED
        log(history, what, seat, NO_CARDS, discard, int(yields))
    decline(table, extras, yields, discard, rules, uno, in_full)
    return True


@rule
def _open_round(session: UnoSession, job: Job, row: UnoRoundRow, game: UnoGameRules) -> None:
    open_round(session.plain, job, row.plain, game.plain)
    table, extras = session.plain.state.table, session.extras
    begin_restrictions(extras.public, table.seat)
    session.may_yet_ban = session.asking = table.seats_in
    session.asked, session.eager, session.patient = SEATS * job.start_position.skips_bans, 0, 0
    for seat in range(SEATS):
        player = session.plain.seat_states[seat].player
        session.eager |= (player.outside != 0 or (player.kind != GREEDY and player.kind != PLANNER)) << seat
        extras.functions[seat] = dealt_functions(session.plain.dealer, seat)
        extras.public.unspent += extras.functions[seat]
        session.seat_states[seat].weights = session.weights[player_at(seat, job.seating)]
        is_planner = player.kind == PLANNER and not player.outside
        session.patient |= (
            is_planner and bans.is_patient(session.seat_states[seat].weights, game.uno)
        ) << seat
        log(session.plain.history, GIVEN, seat, NO_CARDS, extras.functions[seat], 0)
    if job.start_position.is_given:
        restrict_as_given(extras.public, job.start_position, game.uno)


@rule
def _play_turns(session: UnoSession, job: Job, row: UnoRoundRow, rules: RoundRules, uno: UnoRules) -> None:
    table, extras = session.plain.state.table, session.extras
    while not is_over(table) and table.turns < MAX_TURNS and not pauses(job, table.turns):
        if _worth_asking(session) and not _ask_for_bans(session, job, row, rules, uno):
            return
        if not _take_turn(session, job, row, rules, uno):
            return
        session.asked = 0
        if not extras.public.banned:
            session.asking = session.may_yet_ban


@rule
def _play_greedy_turns(
    session: UnoSession, job: Job, row: UnoRoundRow, rules: RoundRules, uno: UnoRules
) -> None:
    """The same, for a plain run of greedy players, who are asked for bans only when they might play one."""
    state, extras, rules = session.plain.state, session.extras, with_bombs(rules, True)
    table, public = state.table, extras.public
    while not is_over(table) and table.turns < MAX_TURNS:
        session.asking, session.asked = session.may_yet_ban & greedy.ready_to_ban(table, public), 0
        if session.asking and not _ask_for_bans(session, job, row, rules, uno):
            return
        hand, player = whole_hand(state, extras, table.seat), session.plain.seat_states[table.seat].player
        move = greedy.choose(hand, table, limits_of(public), rules, uno, player.suit_order)
        move = or_forced_lead(move, hand, table, public, rules, uno)
        if not _make(session, job, row, move, NO_CARD, rules, uno, False):
            return


@rule
def _play_planned_turns(
    session: UnoSession, job: Job, row: UnoRoundRow, rules: RoundRules, uno: UnoRules
) -> None:
    """And for a plain run of planners. One loop for both would cost greedy about 2% of its speed."""
    state, extras = session.plain.state, session.extras
    table, public = state.table, extras.public
    while not is_over(table) and table.turns < MAX_TURNS:
        session.asking, session.asked = session.may_yet_ban, 0
        if _worth_asking(session) and not _ask_for_bans(session, job, row, rules, uno):
            return
        hand, seat_state = whole_hand(state, extras, table.seat), session.plain.seat_states[table.seat]
        move = planner.choose(
            seat_state.planner, hand, table, public, rules, uno, session.seat_states[table.seat].weights
        )
        move = or_forced_lead(move, hand, table, public, rules, uno)
        if not _make(session, job, row, move, NO_CARD, rules, uno, True):
            return


@Kernel
def play_rounds(job: Job, session: UnoSession, game: UnoGameRules, rows: Sequence[UnoRoundRow]) -> int:
    build_pack(session.plain.dealer, game.functions)
    filled = 0
    while filled < len(rows) and is_running(job):
        row = rows[filled]
        if not resumes(job):
            _open_round(session, job, row, game)
        rules = round_rules(session.plain.state.table.level, game.plain)
        if exchange_tribute(session.plain, job, rules, game.plain):
            level = -1 if game.uno.must_shed_all else plain_level(job)
            if level == GREEDY:
                _play_greedy_turns(session, job, row, rules, game.uno)
            elif level == PLANNER:
                _play_planned_turns(session, job, row, rules, game.uno)
            else:
                _play_turns(session, job, row, rules, game.uno)
        if job.is_paused:
            break
        close_round(session.plain, job, row.plain, game.plain)
        filled += 1
    return filled
