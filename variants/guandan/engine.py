"""The kernel that plays Guandan."""

from collections.abc import Sequence

from sim.compiled import Kernel, hot_rule, rule
from sim.desk import TURN, play_in, put_action
from sim.history import MAX_TURNS, log
from sim.job import ILLEGAL_MOVE, Job, advises, is_running, pauses, plain_level, resumes, takes_answer, waits
from sim.minds import GREEDY, PLANNER
from sim.shapes import NOTHING
from variants.guandan.listing import has_choice
from variants.guandan.players import greedy, planner
from variants.guandan.players.seat import choose_play
from variants.guandan.plays import is_legal
from variants.guandan.round import hand_of, is_over, make_play, top_of
from variants.guandan.rows import Row, count_play
from variants.guandan.rules import Rules, Terms, terms_at, with_bombs
from variants.guandan.sitting import (
    PASSED,
    PLAYED,
    Sitting,
    build_pack,
    close_round,
    exchange_tribute,
    open_round,
    watch,
)


@rule
def _play_turns(sitting: Sitting, job: Job, row: Row, terms: Terms) -> None:
    state = sitting.state
    table = state.table
    while not is_over(table) and table.turns < MAX_TURNS and not pauses(job, table.turns):
        seat = table.seat
        hand, brain = hand_of(state, seat), sitting.brains[seat]
        if waits(job, brain.mind, TURN, seat):
            return
        play = play_in(job.desk.answer) if takes_answer(job) else choose_play(hand, table, terms, brain)
        if advises(job):
            put_action(job.desk.answer, play)
            return
        if not is_legal(play, hand, top_of(table), terms):
            job.fault = ILLEGAL_MOVE
            return
        shape = play.shape
        if job.watching:
            watch(sitting, row, shape.kind != NOTHING, has_choice(hand, top_of(table), terms))
        if shape.kind != NOTHING:
            count_play(row, shape, table)
        what = PASSED if shape.kind == NOTHING else PLAYED
        log(sitting.history, what, seat, play.cards, shape.kind, shape.rank)
        make_play(state, play, terms, True)


@hot_rule
def _play_plain_turns(sitting: Sitting, job: Job, row: Row, terms: Terms, level: int) -> None:
    """The same, without all that a plain run of greedy players, or of planners, never uses."""
    state, table, terms = sitting.state, sitting.state.table, with_bombs(terms, True)
    while not is_over(table) and table.turns < MAX_TURNS:
        hand, brain = hand_of(state, table.seat), sitting.brains[table.seat]
        if level == GREEDY:
            play = greedy.choose(hand, greedy.EVERY_CARD, table, terms, brain.mind.suit_order)
        else:
            play = planner.choose(brain.planner, hand, table, terms)
        if not is_legal(play, hand, top_of(table), terms):
            job.fault = ILLEGAL_MOVE
            return
        if play.shape.kind != NOTHING:
            count_play(row, play.shape, table)
        make_play(state, play, terms, level == PLANNER)


@Kernel
def play_rounds(job: Job, sitting: Sitting, rules: Rules, rows: Sequence[Row]) -> int:
    build_pack(sitting.dealer, 0)
    filled = 0
    while filled < len(rows) and is_running(job):
        row = rows[filled]
        if not resumes(job):
            open_round(sitting, job, row, rules)
        terms = terms_at(sitting.state.table.level, rules)
        if exchange_tribute(sitting, job, terms, rules):
            if plain_level(job) == GREEDY:
                _play_plain_turns(sitting, job, row, terms, GREEDY)
            elif plain_level(job) == PLANNER:
                _play_plain_turns(sitting, job, row, terms, PLANNER)
            else:
                _play_turns(sitting, job, row, terms)
        if job.is_paused:
            break
        close_round(sitting, job, row, rules)
        filled += 1
    return filled
