"""The kernel that plays Guandan."""

from collections.abc import Sequence

from sim.cards.plays import NOTHING
from sim.compiled import Kernel, hot_rule, rule
from sim.engine.decision import PLAY_PHASE, play_in, put_action
from sim.engine.history import MAX_TURNS, log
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
from variants.guandan.metrics import RoundRow, count_play
from variants.guandan.players import greedy, planner
from variants.guandan.players.dispatch import choose_play
from variants.guandan.rules.legal import has_choice
from variants.guandan.rules.params import GameRules, RoundRules, round_rules, with_bombs
from variants.guandan.rules.plays import is_legal
from variants.guandan.rules.round import hand_of, is_over, make_play, top_of
from variants.guandan.session import (
    PASSED,
    PLAYED,
    Session,
    build_pack,
    close_round,
    exchange_tribute,
    open_round,
    watch,
)


@rule
def _play_turns(session: Session, job: Job, row: RoundRow, rules: RoundRules) -> None:
    state = session.state
    table = state.table
    while not is_over(table) and table.turns < MAX_TURNS and not pauses(job, table.turns):
        seat = table.seat
        hand, seat_state = hand_of(state, seat), session.seat_states[seat]
        if waits(job, seat_state.player, PLAY_PHASE, seat):
            return
        play = (
            play_in(job.decision.answer) if takes_answer(job) else choose_play(hand, table, rules, seat_state)
        )
        if advises(job):
            put_action(job.decision.answer, play)
            return
        if not is_legal(play, hand, top_of(table), rules):
            job.fault = ILLEGAL_MOVE
            return
        shape = play.shape
        if job.watching:
            watch(session, row, shape.kind != NOTHING, has_choice(hand, top_of(table), rules))
        if shape.kind != NOTHING:
            count_play(row, shape, table)
        what = PASSED if shape.kind == NOTHING else PLAYED
        log(session.history, what, seat, play.cards, shape.kind, shape.rank)
        make_play(state, play, rules, True)


@hot_rule
def _play_plain_turns(session: Session, job: Job, row: RoundRow, rules: RoundRules, level: int) -> None:
    """The same, without all that a plain run of greedy players, or of planners, never uses."""
    state, table, rules = session.state, session.state.table, with_bombs(rules, True)
    while not is_over(table) and table.turns < MAX_TURNS:
        hand, seat_state = hand_of(state, table.seat), session.seat_states[table.seat]
        if level == GREEDY:
            play = greedy.choose(hand, greedy.EVERY_CARD, table, rules, seat_state.player.suit_order)
        else:
            play = planner.choose(seat_state.planner, hand, table, rules)
        if not is_legal(play, hand, top_of(table), rules):
            job.fault = ILLEGAL_MOVE
            return
        if play.shape.kind != NOTHING:
            count_play(row, play.shape, table)
        make_play(state, play, rules, level == PLANNER)


@Kernel
def play_rounds(job: Job, session: Session, game: GameRules, rows: Sequence[RoundRow]) -> int:
    build_pack(session.dealer, 0)
    filled = 0
    while filled < len(rows) and is_running(job):
        row = rows[filled]
        if not resumes(job):
            open_round(session, job, row, game)
        rules = round_rules(session.state.table.level, game)
        if exchange_tribute(session, job, rules, game):
            if plain_level(job) == GREEDY:
                _play_plain_turns(session, job, row, rules, GREEDY)
            elif plain_level(job) == PLANNER:
                _play_plain_turns(session, job, row, rules, PLANNER)
            else:
                _play_turns(session, job, row, rules)
        if job.is_paused:
            break
        close_round(session, job, row, game)
        filled += 1
    return filled
