"""The kernel that plays Gandengyan."""

from collections.abc import Sequence
from typing import Annotated

from sim.cards import Cards
from sim.compiled import Kernel, hot_rule, rule
from sim.course import Trail, watch_end, watch_lead, watch_turn
from sim.dealer import MAX_SEATS, Dealer
from sim.desk import TURN, play_in, put_action
from sim.hands import keep_hand
from sim.history import MAX_TURNS, History, log, restart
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
    is_running,
    job_key,
    pauses,
    plain_level,
    player_at,
    resumes,
    takes_answer,
    waits,
)
from sim.minds import GREEDY, PLANNER
from sim.records import Record
from sim.shapes import NOTHING, shape_in
from sim.streams import DEAL
from variants.gandengyan.listing import list_shapes
from variants.gandengyan.match import Match, begin_match
from variants.gandengyan.players import greedy, planner
from variants.gandengyan.players.seat import Brain, choose_play, sit_down
from variants.gandengyan.players.weights import Weights
from variants.gandengyan.plays import is_legal
from variants.gandengyan.round import (
    DECK_SIZE,
    PLAYING,
    State,
    arrange,
    begin,
    build_pack,
    deal,
    deal_as_given,
    make_play,
    seat_after,
)
from variants.gandengyan.rows import Row, count_match, count_play, count_result
from variants.gandengyan.rules import Rules

# Events, and their details: PLAYED (kind, rank), HOLDS (stock size). A hand is logged whole, when it is
# dealt and after any turn on which cards were drawn.
HOLDS, PLAYED, PASSED = range(3)


class Sitting(Record):
    state: State
    match: Match
    weights: Annotated[list[Weights], 2]  # of the job's two players
    brains: Annotated[list[Brain], MAX_SEATS]
    dealer: Dealer
    trail: Trail
    history: History


@rule
def _log_hands(sitting: Sitting, seat: int, rules: Rules) -> None:
    for _ in range(rules.seats):
        log(
            sitting.history,
            HOLDS,
            seat,
            Cards(sitting.state.hands[seat], 0),
            sitting.state.table.stock_size,
            0,
        )
        seat = seat_after(seat, rules)


@rule
def _open_game(sitting: Sitting, job: Job, row: Row, rules: Rules) -> None:
    if job.round_number == 0:
        begin_match(sitting.match)
    restart(sitting.history, job.recording)
    if job.setup.is_given:
        deal_as_given(sitting.state, sitting.dealer, job.setup, job_key(job, DEAL), rules)
    else:
        deal(sitting.state, sitting.dealer, job_key(job, DEAL), sitting.match.dealer, rules)
    keys = choice_keys(job)
    for seat in range(rules.seats):
        player = player_at(seat, job.seating)
        sit_down(sitting.brains[seat], job.players[player], sitting.weights[player], choice_key(keys, seat))
        if job.watching:
            keep_hand(row.dealt[seat], Cards(sitting.state.hands[seat], 0), 0, sitting.state.table.wild)
    _log_hands(sitting, 0, rules)
    begin(sitting.state, rules)
    if job.setup.is_given:
        arrange(sitting.state, job.setup, rules)
        force_first(job)


@rule
def _watch(sitting: Sitting, row: Row, is_play: bool, rules: Rules) -> None:
    """Note a turn that is about to be taken."""
    table, shapes = sitting.state.table, sitting.brains[0].planner.shapes
    fewest, trailing = DECK_SIZE, 0
    for seat in range(rules.seats):
        fewest = min(fewest, table.sizes[seat])
    for seat in range(rules.seats):
        trailing |= (table.sizes[seat] > fewest) << seat
    list_shapes(shapes, sitting.state.hands[table.seat], table.wild, shape_in(table.top), rules)
    watch_turn(
        row.course, sitting.trail, row.plays, trailing, shapes.length + (table.top.kind != NOTHING) > 1
    )
    if is_play and table.top.kind == NOTHING:
        watch_lead(row.course, sitting.trail, row.plays, table.seat)


@rule
def _play_turns(sitting: Sitting, job: Job, row: Row, rules: Rules) -> int:
    """Play a game out, and return its fault."""
    state = sitting.state
    table = state.table
    while table.winner == PLAYING and not pauses(job, table.turns):
        if table.turns == MAX_TURNS:
            return ENDLESS
        seat, stock_size = table.seat, table.stock_size
        hand, brain = state.hands[seat], sitting.brains[seat]
        if waits(job, brain.mind, TURN, seat):
            break
        play = play_in(job.desk.answer) if takes_answer(job) else choose_play(hand, table, rules, brain)
        if advises(job):
            put_action(job.desk.answer, play)
            break
        if not is_legal(play, hand, table.wild, shape_in(table.top), rules):
            return ILLEGAL_MOVE
        shape = play.shape
        if job.watching:
            _watch(sitting, row, shape.kind != NOTHING, rules)
        if shape.kind != NOTHING:
            count_play(row, shape, table)
        log(
            sitting.history,
            PASSED if shape.kind == NOTHING else PLAYED,
            seat,
            play.cards,
            shape.kind,
            shape.rank,
        )
        make_play(state, play, rules, True)
        if sitting.history.recording and table.stock_size != stock_size:
            _log_hands(sitting, table.maker, rules)
    return NO_FAULT


@hot_rule
def _play_plain_turns(sitting: Sitting, row: Row, rules: Rules, level: int) -> int:
    """The same, without all that a plain run of greedy players, or of planners, never uses."""
    state, table = sitting.state, sitting.state.table
    while table.winner == PLAYING and table.turns < MAX_TURNS:
        hand, top = state.hands[table.seat], shape_in(table.top)
        if level == GREEDY:
            play = greedy.choose(hand, table.wild, top, rules)
        else:
            play = planner.choose(sitting.brains[table.seat].planner, hand, table, rules)
        if not is_legal(play, hand, table.wild, top, rules):
            return ILLEGAL_MOVE
        if play.shape.kind != NOTHING:
            count_play(row, play.shape, table)
        make_play(state, play, rules, False)
    return ENDLESS if table.winner == PLAYING else NO_FAULT


@rule
def _close_game(sitting: Sitting, job: Job, row: Row, rules: Rules) -> None:
    match, table = sitting.match, sitting.state.table
    count_result(row, sitting.state, job.seating, rules)
    if job.watching and row.decided:
        watch_end(row.course, sitting.trail, row.plays, table.winner)
    goes_on = job.matches != 0 and job.round_number + 1 < rules.match_games
    if job.matches:
        match.turns += table.turns
        for seat in range(rules.seats):
            match.totals[seat] += row.by_seat[seat].points
        row.rematch, row.repeated = match.dealer_won & row.decided, match.dealer_won & row.leader_won
        match.dealer_won = row.decided
        if row.decided:
            match.dealer = table.winner
        if not goes_on:
            count_match(row, match, job.seating, rules)
    advance(job, row.start, goes_on)


@Kernel
def play_games(job: Job, sitting: Sitting, rules: Rules, rows: Sequence[Row]) -> int:
    build_pack(sitting.dealer)
    filled = 0
    while filled < len(rows) and is_running(job):
        if not resumes(job):
            _open_game(sitting, job, rows[filled], rules)
        if plain_level(job) == GREEDY:
            job.fault = _play_plain_turns(sitting, rows[filled], rules, GREEDY)
        elif plain_level(job) == PLANNER:
            job.fault = _play_plain_turns(sitting, rows[filled], rules, PLANNER)
        else:
            job.fault = _play_turns(sitting, job, rows[filled], rules)
        if job.is_paused:
            break
        if job.fault == NO_FAULT:
            _close_game(sitting, job, rows[filled], rules)
            filled += 1
    return filled
