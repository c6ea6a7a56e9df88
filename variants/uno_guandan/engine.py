"""The kernel that plays UNO-Guandan."""

from collections.abc import Sequence
from typing import Annotated

from sim.bits import count_at, has_bit
from sim.cards import NO_CARD, NO_CARDS
from sim.compiled import Kernel, hot_rule, rule
from sim.dealer import dealt_functions
from sim.history import MAX_TURNS, History, log
from sim.job import ILLEGAL_MOVE, Job, is_running, pauses, resumes
from sim.records import Record
from variants.guandan import sitting as guandan
from variants.guandan.round import is_over, top_of
from variants.guandan.rows import player_at
from variants.guandan.rules import SEATS, Terms, terms_at
from variants.guandan.sitting import PASSED, PLAYED, build_pack, close_round, open_round, watch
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
)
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
    play_ban,
    seat_asked,
    seats_asked,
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


@rule
def _ask_for_bans(sitting: Sitting, row: Row, terms: Terms, rules: Rules) -> bool:
    """Give each seat that may ban its chance, and say whether all were legal."""
    state, extras = sitting.plain.state, sitting.extras
    table = state.table
    for place in range(seats_asked(table, rules)):
        seat = seat_asked(place, table, extras.public)
        while has_bit(sitting.asking, seat):
            hand, brain = whole_hand(state, extras, seat), sitting.plain.brains[seat]
            colour = choose_ban(seat, hand, table, extras.public, terms, rules, brain, sitting.lobes[seat])
            if colour <= NO_COLOUR:
                sitting.asking ^= (colour != NO_COLOUR) << seat
                sitting.may_yet_ban ^= (colour == NEVER) << seat
                break
            if not (may_ban(hand) and has_bit(bans_held(hand), colour)):
                return False
            count_ban(row, colour)
            log(sitting.plain.history, BANNED, seat, NO_CARDS, colour, 0)
            play_ban(table, extras, seat, colour, rules)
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
    """Take one turn, and say whether it was legal."""
    state, extras, history = sitting.plain.state, sitting.extras, sitting.plain.history
    table, public = state.table, extras.public
    seat, top, limits = table.seat, top_of(table), limits_of(public)
    hand, brain = whole_hand(state, extras, seat), sitting.plain.brains[seat]
    move = choose_move(hand, table, public, terms, rules, brain, sitting.lobes[seat])
    if job.watching:
        is_decision = has_choice(hand, top, limits, terms, rules, brain.shapes)
        watch(sitting.plain, row.plain, is_play(move), is_decision)
    if is_play(move):
        if not is_legal_play(move, hand, top, limits, terms, rules):
            return False
        count_move(row, move, top, table, public)
        if history.recording:
            _log_move(history, seat, move)
        make_move(state, extras, move, terms, rules)
        return True
    blocked = is_blocked(hand, top, limits, terms, rules)
    yields = would_yield(hand, top, limits, blocked, terms, rules)
    discard = NO_CARD if hand.cards.once else choose_discard(hand, brain.mind)
    if not may_decline(hand, top, yields) or (discard != NO_CARD and not count_at(hand.functions, discard)):
        return False
    if limits.banned | limits.demanded:
        count_decline(row, hand, top, blocked, yields, public, terms, rules)
    what = DISCARDED if discard != NO_CARD else YIELDED if yields else PASSED
    log(history, what, seat, NO_CARDS, discard, int(yields))
    decline(table, extras, yields, discard, terms, rules)
    return True


@rule
def _open_round(sitting: Sitting, job: Job, row: Row, rules: GameRules) -> None:
    open_round(sitting.plain, job, row.plain, rules.plain)
    table, extras = sitting.plain.state.table, sitting.extras
    begin_restrictions(extras.public, table.seat, rules.functions)
    sitting.may_yet_ban = table.seats_in
    for seat in range(SEATS):
        extras.functions[seat] = dealt_functions(sitting.plain.dealer, seat)
        sitting.lobes[seat].weights = sitting.weights[player_at(seat, job.seating)]
        log(sitting.plain.history, GIVEN, seat, NO_CARDS, extras.functions[seat], 0)


@rule
def _play_turns(sitting: Sitting, job: Job, row: Row, terms: Terms, rules: Rules) -> None:
    table, extras = sitting.plain.state.table, sitting.extras
    while not is_over(table) and table.turns < MAX_TURNS and not pauses(job, table.turns):
        if not extras.public.banned:
            sitting.asking = sitting.may_yet_ban
        bans_are_legal = not sitting.asking or _ask_for_bans(sitting, row, terms, rules)
        if not (bans_are_legal and _take_turn(sitting, job, row, terms, rules)):
            job.fault = ILLEGAL_MOVE
            return


@Kernel
def play_rounds(job: Job, sitting: Sitting, rules: GameRules, rows: Sequence[Row]) -> int:
    build_pack(sitting.plain.dealer, rules.functions)
    filled = 0
    while filled < len(rows) and is_running(job):
        row = rows[filled]
        if not resumes(job):
            _open_round(sitting, job, row, rules)
        _play_turns(sitting, job, row, terms_at(sitting.plain.state.table.level, rules.plain), rules.uno)
        if job.is_paused:
            break
        close_round(sitting.plain, job, row.plain, rules.plain)
        filled += 1
    return filled
