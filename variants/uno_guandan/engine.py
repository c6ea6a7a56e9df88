"""The kernel that plays UNO-Guandan."""

from collections.abc import Sequence
from typing import Annotated

from sim.bits import count_at, has_bit, lowest_bit
from sim.cards import BAN, FUNCTION, NO_CARD, NO_CARDS
from sim.compiled import Kernel, hot_rule, rule
from sim.dealer import dealt_functions
from sim.desk import BANNING, BANS, DISCARDS, PASSES, TURN, put_card
from sim.history import MAX_TURNS, History, log
from sim.job import ILLEGAL_MOVE, Job, advises, is_running, pauses, plain_level, resumes, takes_answer, waits
from sim.minds import GREEDY, PLANNER
from sim.records import Record
from variants.guandan import sitting as guandan
from variants.guandan.round import is_over, top_of
from variants.guandan.rows import player_at
from variants.guandan.rules import SEATS, Terms, rivals_of, terms_at, with_bombs
from variants.guandan.sitting import (
    PASSED,
    PLAYED,
    build_pack,
    close_round,
    exchange_tribute,
    open_round,
    watch,
)
from variants.uno_guandan.listing import has_choice
from variants.uno_guandan.moves import (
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
from variants.uno_guandan.players import bans, greedy, planner
from variants.uno_guandan.players.forbidding import or_forced_lead
from variants.uno_guandan.players.seat import Lobe, choose_ban, choose_discard, choose_move
from variants.uno_guandan.players.weights import Weights
from variants.uno_guandan.round import (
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
from variants.uno_guandan.rows import Row, count_ban, count_decline, count_move
from variants.uno_guandan.rules import GameRules, Rules

# Events, and their details: GIVEN (function cards), BANNED (colour), REVERSED (colour, demand),
# PAINTED (card, colour), DISCARDED (function card, whether it yields).
GIVEN, BANNED, REVERSED, PAINTED, YIELDED, DISCARDED = range(guandan.EVENTS, guandan.EVENTS + 6)


class Sitting(Record):
    plain: guandan.Sitting
    extras: Extras
    weights: Annotated[list[Weights], 2]  # of the job's two players
    lobes: Annotated[list[Lobe], SEATS]
    # Seats, a bit each. Asking costs time, so a seat that has said that it will not ban is skipped.
    may_yet_ban: int
    asking: int
    eager: int  # those that may ban before their own side's turn, which greedy and planner never do
    patient: int  # planners that never ban before the turn of a seat with many cards
    asked: int  # how many seats have had their chance before this turn


@hot_rule
def _worth_asking(sitting: Sitting) -> int:
    table = sitting.plain.state.table
    seats = sitting.asking & (sitting.eager | rivals_of(table.seat))
    return seats & ~(sitting.patient * bans.is_far_from_out(table, sitting.extras.public)) if seats else 0


@rule
def _ask_for_bans(sitting: Sitting, job: Job, row: Row, terms: Terms, rules: Rules) -> bool:
    """Give each seat that may ban its chance, and say whether the turn can be taken."""
    state, extras, answer = sitting.plain.state, sitting.extras, job.desk.answer
    table = state.table
    places = places_asked(_worth_asking(sitting), table, extras.public, rules) & -(1 << sitting.asked)
    while places:
        sitting.asked, places = lowest_bit(places), places & (places - 1)
        seat = seat_asked(sitting.asked, table, extras.public)
        while has_bit(sitting.asking, seat):
            hand, brain = whole_hand(state, extras, seat), sitting.plain.brains[seat]
            if may_ban(hand) and waits(job, brain.mind, BANNING, seat):
                return False
            if takes_answer(job):
                colour = answer.card - FUNCTION - BAN if answer.what == BANS else NO_COLOUR
            else:
                colour = choose_ban(
                    seat, hand, table, extras.public, terms, rules, brain, sitting.lobes[seat]
                )
            if advises(job):
                is_ban = colour > NO_COLOUR
                put_card(answer, BANS if is_ban else PASSES, FUNCTION + BAN + colour if is_ban else NO_CARD)
                return False
            if colour <= NO_COLOUR:
                sitting.asking ^= (colour != NO_COLOUR) << seat
                sitting.may_yet_ban ^= (colour == NEVER) << seat
                break
            if not (may_ban(hand) and has_bit(bans_held(hand), colour)):
                job.fault = ILLEGAL_MOVE
                return False
            count_ban(row, colour)
            log(sitting.plain.history, BANNED, seat, NO_CARDS, colour, 0)
            play_ban(table, extras, seat, colour, rules)
    sitting.asked = SEATS
    return True


@rule
def _log_move(history: History, seat: int, move: Move) -> None:
    log(history, PLAYED, seat, move.play.cards, move.play.shape.kind, move.play.shape.rank)
    if move.reverse != NO_REVERSE:
        log(history, REVERSED, seat, NO_CARDS, move.reverse, move.demand)
    if move.painted != NO_CARD:
        log(history, PAINTED, seat, NO_CARDS, move.painted, move.paint)


@hot_rule
def _take_turn(sitting: Sitting, job: Job, row: Row, terms: Terms, rules: Rules) -> bool:
    """Take one turn, and say whether that was done."""
    state, extras = sitting.plain.state, sitting.extras
    table, public, answer = state.table, extras.public, job.desk.answer
    seat, top, limits = table.seat, top_of(table), limits_of(public)
    hand, brain, discard = whole_hand(state, extras, seat), sitting.plain.brains[seat], NO_CARD
    if waits(job, brain.mind, TURN, seat):
        return False
    if takes_answer(job):
        move, discard = move_in(answer), answer.card - FUNCTION if answer.what == DISCARDS else NO_CARD
    else:
        move = choose_move(hand, table, public, terms, rules, brain, sitting.lobes[seat])
    if discard == NO_CARD and not hand.cards.once:
        discard = choose_discard(hand, brain.mind)
    if advises(job):
        put_move(answer, move)
        if discard != NO_CARD:
            put_card(answer, DISCARDS, FUNCTION + discard)
        return False
    if job.watching:
        is_decision = has_choice(hand, top, limits, terms, rules, brain.shapes)
        watch(sitting.plain, row.plain, is_play(move), is_decision)
    return _make(sitting, job, row, move, discard, terms, rules, True)


@hot_rule
def _make(
    sitting: Sitting, job: Job, row: Row, move: Move, discard: int, terms: Terms, rules: Rules, in_full: bool
) -> bool:
    """Check a move, count it and make it. In full, the history and the clues are kept too."""
    state, extras, history = sitting.plain.state, sitting.extras, sitting.plain.history
    table, public = state.table, extras.public
    seat, top, limits = table.seat, top_of(table), limits_of(public)
    hand = whole_hand(state, extras, seat)
    if is_play(move):
        if not is_legal_play(move, hand, top, limits, terms, rules):
            job.fault = ILLEGAL_MOVE
            return False
        count_move(row, move, top, table, public)
        if in_full and history.recording:
            _log_move(history, seat, move)
        make_move(state, extras, move, terms, rules, in_full)
        return True
    blocked = is_blocked(hand, top, limits, terms, rules)
    yields = would_yield(hand, top, limits, blocked, terms, rules)
    may_discard = discard == NO_CARD or (hand.cards.once == 0 and count_at(hand.functions, discard) > 0)
    if not (may_discard and may_decline(hand, top, yields)):
        job.fault = ILLEGAL_MOVE
        return False
    if limits.banned | limits.demanded:
        count_decline(row, hand, top, blocked, yields, public, terms, rules)
    if in_full:
        what = DISCARDED if discard != NO_CARD else YIELDED if yields else PASSED
        log(history, what, seat, NO_CARDS, discard, int(yields))
    decline(table, extras, yields, discard, terms, rules, in_full)
    return True


@rule
def _open_round(sitting: Sitting, job: Job, row: Row, rules: GameRules) -> None:
    open_round(sitting.plain, job, row.plain, rules.plain)
    table, extras = sitting.plain.state.table, sitting.extras
    begin_restrictions(extras.public, table.seat)
    sitting.may_yet_ban = sitting.asking = table.seats_in
    sitting.asked, sitting.eager, sitting.patient = SEATS * job.setup.skips_bans, 0, 0
    for seat in range(SEATS):
        mind = sitting.plain.brains[seat].mind
        sitting.eager |= (mind.outside != 0 or (mind.level != GREEDY and mind.level != PLANNER)) << seat
        extras.functions[seat] = dealt_functions(sitting.plain.dealer, seat)
        extras.public.unspent += extras.functions[seat]
        sitting.lobes[seat].weights = sitting.weights[player_at(seat, job.seating)]
        is_planner = mind.level == PLANNER and not mind.outside
        sitting.patient |= (is_planner and bans.is_patient(sitting.lobes[seat].weights, rules.uno)) << seat
        log(sitting.plain.history, GIVEN, seat, NO_CARDS, extras.functions[seat], 0)
    if job.setup.is_given:
        restrict_as_given(extras.public, job.setup, rules.uno)


@rule
def _play_turns(sitting: Sitting, job: Job, row: Row, terms: Terms, rules: Rules) -> None:
    table, extras = sitting.plain.state.table, sitting.extras
    while not is_over(table) and table.turns < MAX_TURNS and not pauses(job, table.turns):
        if _worth_asking(sitting) and not _ask_for_bans(sitting, job, row, terms, rules):
            return
        if not _take_turn(sitting, job, row, terms, rules):
            return
        sitting.asked = 0
        if not extras.public.banned:
            sitting.asking = sitting.may_yet_ban


@rule
def _play_greedy_turns(sitting: Sitting, job: Job, row: Row, terms: Terms, rules: Rules) -> None:
    """The same, for a plain run of greedy players, who are asked for bans only when they might play one."""
    state, extras, terms = sitting.plain.state, sitting.extras, with_bombs(terms, True)
    table, public = state.table, extras.public
    while not is_over(table) and table.turns < MAX_TURNS:
        sitting.asking, sitting.asked = sitting.may_yet_ban & greedy.ready_to_ban(table, public), 0
        if sitting.asking and not _ask_for_bans(sitting, job, row, terms, rules):
            return
        hand, mind = whole_hand(state, extras, table.seat), sitting.plain.brains[table.seat].mind
        move = greedy.choose(hand, table, limits_of(public), terms, rules, mind.suit_order)
        move = or_forced_lead(move, hand, table, public, terms, rules)
        if not _make(sitting, job, row, move, NO_CARD, terms, rules, False):
            return


@rule
def _play_planned_turns(sitting: Sitting, job: Job, row: Row, terms: Terms, rules: Rules) -> None:
    """And for a plain run of planners. One loop for both would cost greedy about 2% of its speed."""
    state, extras = sitting.plain.state, sitting.extras
    table, public = state.table, extras.public
    while not is_over(table) and table.turns < MAX_TURNS:
        sitting.asking, sitting.asked = sitting.may_yet_ban, 0
        if _worth_asking(sitting) and not _ask_for_bans(sitting, job, row, terms, rules):
            return
        hand, brain = whole_hand(state, extras, table.seat), sitting.plain.brains[table.seat]
        move = planner.choose(
            brain.planner, hand, table, public, terms, rules, sitting.lobes[table.seat].weights
        )
        move = or_forced_lead(move, hand, table, public, terms, rules)
        if not _make(sitting, job, row, move, NO_CARD, terms, rules, True):
            return


@Kernel
def play_rounds(job: Job, sitting: Sitting, rules: GameRules, rows: Sequence[Row]) -> int:
    build_pack(sitting.plain.dealer, rules.functions)
    filled = 0
    while filled < len(rows) and is_running(job):
        row = rows[filled]
        if not resumes(job):
            _open_round(sitting, job, row, rules)
        terms = terms_at(sitting.plain.state.table.level, rules.plain)
        if exchange_tribute(sitting.plain, job, terms, rules.plain):
            level = -1 if rules.uno.must_shed_all else plain_level(job)
            if level == GREEDY:
                _play_greedy_turns(sitting, job, row, terms, rules.uno)
            elif level == PLANNER:
                _play_planned_turns(sitting, job, row, terms, rules.uno)
            else:
                _play_turns(sitting, job, row, terms, rules.uno)
        if job.is_paused:
            break
        close_round(sitting.plain, job, row.plain, rules.plain)
        filled += 1
    return filled
