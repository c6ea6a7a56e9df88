"""The kernel that plays Gandengyan."""

from collections.abc import Sequence
from typing import Annotated

from sim.cards import Cards
from sim.cards.dealer import MAX_SEATS, Dealer
from sim.cards.plays import NOTHING, shape_in
from sim.compiled import Kernel, hot_rule, rule
from sim.compiled.records import Record
from sim.engine.dealt import keep_hand
from sim.engine.decision import PLAY_PHASE, play_in, put_action
from sim.engine.dynamics import DynamicsScratch, watch_end, watch_lead, watch_turn
from sim.engine.history import MAX_TURNS, History, log, restart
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
    is_running,
    job_key,
    pauses,
    plain_level,
    player_at,
    resumes,
    takes_answer,
    waits,
)
from sim.players.kinds import GREEDY, PLANNER
from sim.rng import DEAL
from variants.gandengyan.metrics import GameRow, count_match, count_play, count_result
from variants.gandengyan.players import greedy, planner
from variants.gandengyan.players.dispatch import SeatState, choose_play, init_seat
from variants.gandengyan.players.weights import Weights
from variants.gandengyan.rules.legal import list_shapes
from variants.gandengyan.rules.match import Match, begin_match
from variants.gandengyan.rules.params import Rules
from variants.gandengyan.rules.plays import is_legal
from variants.gandengyan.rules.round import (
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

# Events, and their details: PLAYED (kind, rank), HOLDS (stock size). A hand is logged whole, when it is
# dealt and after any turn on which cards were drawn.
HOLDS, PLAYED, PASSED = range(3)


class Session(Record):
    state: State
    match: Match
    weights: Annotated[list[Weights], 2]  # of the job's two players
    seat_states: Annotated[list[SeatState], MAX_SEATS]
    dealer: Dealer
    dynamics_scratch: DynamicsScratch
    history: History


@rule
def _log_hands(session: Session, seat: int, rules: Rules) -> None:
    for _ in range(rules.seats):
        log(
            session.history,
            HOLDS,
            seat,
            Cards(session.state.hands[seat], 0),
            session.state.table.stock_size,
            0,
        )
        seat = seat_after(seat, rules)


@rule
def _open_game(session: Session, job: Job, row: GameRow, rules: Rules) -> None:
    if job.round_number == 0:
        begin_match(session.match)
    restart(session.history, job.recording)
    if job.start_position.is_given:
        deal_as_given(session.state, session.dealer, job.start_position, job_key(job, DEAL), rules)
    else:
        deal(session.state, session.dealer, job_key(job, DEAL), session.match.dealer, rules)
    keys = choice_keys(job)
    for seat in range(rules.seats):
        player = player_at(seat, job.seating)
        init_seat(
            session.seat_states[seat], job.players[player], session.weights[player], choice_key(keys, seat)
        )
        if job.watching:
            keep_hand(row.dealt[seat], Cards(session.state.hands[seat], 0), 0, session.state.table.wild)
    _log_hands(session, 0, rules)
    begin(session.state, rules)
    if job.start_position.is_given:
        arrange(session.state, job.start_position, rules)
        force_first(job)


@rule
def _watch(session: Session, row: GameRow, is_play: bool, rules: Rules) -> None:
    """Note a turn that is about to be taken."""
    table, shapes = session.state.table, session.seat_states[0].planner.shapes
    fewest, trailing = DECK_SIZE, 0
    for seat in range(rules.seats):
        fewest = min(fewest, table.sizes[seat])
    for seat in range(rules.seats):
        trailing |= (table.sizes[seat] > fewest) << seat
    list_shapes(shapes, session.state.hands[table.seat], table.wild, shape_in(table.top), rules)
    watch_turn(
        row.dynamics,
        session.dynamics_scratch,
        row.plays,
        trailing,
        shapes.length + (table.top.kind != NOTHING) > 1,
    )
    if is_play and table.top.kind == NOTHING:
        watch_lead(row.dynamics, session.dynamics_scratch, row.plays, table.seat)


@rule
def _play_turns(session: Session, job: Job, row: GameRow, rules: Rules) -> int:
    """Play a game out, and return its fault."""
    state = session.state
    table = state.table
    while table.winner == PLAYING and not pauses(job, table.turns):
        if table.turns == MAX_TURNS:
            return ENDLESS
        seat, stock_size = table.seat, table.stock_size
        hand, seat_state = state.hands[seat], session.seat_states[seat]
        if waits(job, seat_state.player, PLAY_PHASE, seat):
            break
        play = (
            play_in(job.decision.answer) if takes_answer(job) else choose_play(hand, table, rules, seat_state)
        )
        if advises(job):
            put_action(job.decision.answer, play)
            break
        if not is_legal(play, hand, table.wild, shape_in(table.top), rules):
            return ILLEGAL_MOVE
        shape = play.shape
        if job.watching:
            _watch(session, row, shape.kind != NOTHING, rules)
        if shape.kind != NOTHING:
            count_play(row, shape, table)
        log(
            session.history,
            PASSED if shape.kind == NOTHING else PLAYED,
            seat,
            play.cards,
            shape.kind,
            shape.rank,
        )
        make_play(state, play, rules, True)
        if session.history.recording and table.stock_size != stock_size:
            _log_hands(session, table.maker, rules)
    return NO_FAULT


@hot_rule
def _play_plain_turns(session: Session, row: GameRow, rules: Rules, level: int) -> int:
    """The same, without all that a plain run of greedy players, or of planners, never uses."""
    state, table = session.state, session.state.table
    while table.winner == PLAYING and table.turns < MAX_TURNS:
        hand, top = state.hands[table.seat], shape_in(table.top)
        if level == GREEDY:
            play = greedy.choose(hand, table.wild, top, rules)
        else:
            play = planner.choose(session.seat_states[table.seat].planner, hand, table, rules)
        if not is_legal(play, hand, table.wild, top, rules):
            return ILLEGAL_MOVE
        if play.shape.kind != NOTHING:
            count_play(row, play.shape, table)
        make_play(state, play, rules, False)
    return ENDLESS if table.winner == PLAYING else NO_FAULT


@rule
def _close_game(session: Session, job: Job, row: GameRow, rules: Rules) -> None:
    match, table = session.match, session.state.table
    count_result(row, session.state, job.seating, rules)
    if job.watching and row.decided:
        watch_end(row.dynamics, session.dynamics_scratch, row.plays, table.winner)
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
    advance(job, row.header, goes_on)


@Kernel
def play_games(job: Job, session: Session, rules: Rules, rows: Sequence[GameRow]) -> int:
    build_pack(session.dealer)
    filled = 0
    while filled < len(rows) and is_running(job):
        if not resumes(job):
            _open_game(session, job, rows[filled], rules)
        if plain_level(job) == GREEDY:
            job.fault = _play_plain_turns(session, rows[filled], rules, GREEDY)
        elif plain_level(job) == PLANNER:
            job.fault = _play_plain_turns(session, rows[filled], rules, PLANNER)
        else:
            job.fault = _play_turns(session, job, rows[filled], rules)
        if job.is_paused:
            break
        if job.fault == NO_FAULT:
            _close_game(session, job, rows[filled], rules)
            filled += 1
    return filled
