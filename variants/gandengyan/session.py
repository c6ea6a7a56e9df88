"""All that a run of Gandengyan does around the rules: it deals, asks the players, and keeps the records."""

from collections.abc import Callable
from typing import Annotated, Final

from sim.bits import has_bit
from sim.cards import cards_in, distinct
from sim.cards.attachments import NO_CHOICE
from sim.cards.dealer import MAX_SEATS, Dealer
from sim.cards.plays import NOTHING, shape_in
from sim.compiled import hot_rule, rule
from sim.compiled.records import Record
from sim.engine.dealt import keep_hand
from sim.engine.dynamics import DynamicsScratch, watch_end, watch_lead, watch_turn
from sim.engine.history import History, log, restart
from sim.engine.observation import ObservationBuffer, copy_events
from sim.job import Job, advance, choice_key, choice_keys, job_key
from sim.learning.inputs import Inputs
from sim.learning.policy import Learning
from sim.minds import LEARNED, Mind
from sim.players.decision import Action, Decision, Ruling, play_action
from sim.players.determinize import Sample
from sim.rng import DEAL
from variants.gandengyan.metrics import GameRow, count_match, count_play, count_result
from variants.gandengyan.players.determinize import deal_afresh
from variants.gandengyan.players.dispatch import SeatState, init_seat, play_chooser
from variants.gandengyan.players.evaluation import PlayCounts
from variants.gandengyan.players.learned.critic import describe_hands
from variants.gandengyan.players.weights import Weights
from variants.gandengyan.rules.decks import MOST_CARDS
from variants.gandengyan.rules.legal import list_shapes, may_pass, next_choice
from variants.gandengyan.rules.match import Match, begin_match
from variants.gandengyan.rules.params import Rules
from variants.gandengyan.rules.payments import winners_of
from variants.gandengyan.rules.round import (
    PublicState,
    State,
    arrange,
    begin,
    build_pack,
    deal,
    deal_as_given,
    hand_of,
    seat_after,
    side_of,
)

# Events, and their details: PLAYED (kind, rank), HOLDS (stock size). A hand is logged whole, when it is
# dealt and after any turn on which cards were drawn. SHOWED is for the dealer's extra cards.
HOLDS, PLAYED, PASSED, SHOWED = range(4)
CLUE_READERS: Final = 1 << LEARNED


class Session(Record):
    state: State
    match: Match
    weights: Annotated[list[Weights], MAX_SEATS]  # of the job's players
    seat_states: Annotated[list[SeatState], MAX_SEATS]
    play_counts: PlayCounts  # a function of the cards alone, so the players can share it
    dealer: Dealer
    dynamics_scratch: DynamicsScratch
    history: History
    stock_logged: int  # the size of the stock when the hands were last logged
    sample: Sample


@rule
def _log_hands(session: Session, seat: int, rules: Rules) -> None:
    state = session.state
    session.stock_logged = state.table.stock_size
    for _ in range(rules.seats):
        log(session.history, HOLDS, seat, hand_of(state, seat, rules), state.table.stock_size, 0)
        seat = seat_after(seat, rules)


@hot_rule
def prepare(session: Session, rules: Rules) -> None:
    build_pack(session.dealer, rules)


@rule
def open_round(session: Session, job: Job, row: GameRow, rules: Rules, kinds: int) -> None:
    state = session.state
    if job.round_number == 0:
        begin_match(session.match)
    if job.start_position.is_given:
        deal_as_given(state, session.dealer, job.start_position, job_key(job, DEAL), rules)
    else:
        deal(state, session.dealer, job_key(job, DEAL), session.match.dealer, rules)
    keys = choice_keys(job)
    for seat in range(rules.seats):
        player = job.seated[seat]
        config, weights = job.players[player], session.weights[player]
        init_seat(session.seat_states[seat], config, weights, choice_key(keys, seat), kinds)
        if job.watching:
            keep_hand(row.dealt[seat], hand_of(state, seat, rules), 0, state.table.wild)
    begin(state, rules)
    if not job.is_plain:
        restart(session.history, job.recording)
        _log_hands(session, 0, rules)
        if distinct(state.table.shown):
            log(session.history, SHOWED, state.table.dealer, cards_in(state.table.shown), 0, 0)
        if job.start_position.is_given:
            arrange(state, job.start_position, rules)


def player(kind: int) -> Callable[[Session, Decision, Rules, Learning], Action]:
    choose_play = play_chooser(kind)

    @hot_rule
    def choose(session: Session, decision: Decision, rules: Rules, learning: Learning) -> Action:
        state, own = session.state, session.seat_states[decision.seat]
        hand = hand_of(state, decision.seat, rules)
        return play_action(choose_play(hand, state.table, rules, own, session.play_counts, learning))

    return choose


@hot_rule
def may_be_random(session: Session, decision: Decision) -> bool:
    return True


@hot_rule
def amend_answer(session: Session, decision: Decision, action: Action) -> Action:
    return action


@hot_rule
def redeal(session: Session, decision: Decision, rules: Rules, player: Mind) -> bool:
    deal_afresh(session.sample, session.state, rules, player)
    return True


@hot_rule
def forget_hands(session: Session, rules: Rules) -> None:
    """No player here remembers one."""


@hot_rule
def describe_position(session: Session, rules: Rules, inputs: Inputs) -> int:
    describe_hands(inputs, session.state, session.play_counts, rules)
    return 1


@rule
def _trailing_sides(table: PublicState, rules: Rules) -> int:
    fewest, in_all, trailing = MOST_CARDS, 0, 0
    for seat in range(rules.seats):
        fewest, in_all = min(fewest, table.sizes[seat]), in_all + table.sizes[seat]
    if rules.dealer_alone:
        behind = table.sizes[table.dealer] * rules.seats - in_all
        return (behind > 0) | (behind < 0) << 1
    for seat in range(rules.seats):
        trailing |= (table.sizes[seat] > fewest) << seat
    return trailing


@rule
def _watch_dynamics(session: Session, row: GameRow, is_play: bool, rules: Rules) -> None:
    """Note a turn that is about to be taken."""
    table, shapes = session.state.table, session.seat_states[0].planner.shapes
    hand, top = hand_of(session.state, table.seat, rules), shape_in(table.top)
    list_shapes(shapes, hand, table.wild, top, rules)
    choices = shapes.length + may_pass(top, shapes.length > 0, rules)
    if choices == shapes.length == 1:
        shape = shape_in(shapes.slots[0])
        first = next_choice(NO_CHOICE, hand, table.wild, shape, rules)
        choices += next_choice(first, hand, table.wild, shape, rules) != NO_CHOICE
    watch_turn(row.dynamics, session.dynamics_scratch, row.plays, _trailing_sides(table, rules), choices > 1)
    if is_play and top.kind == NOTHING:
        watch_lead(row.dynamics, session.dynamics_scratch, row.plays, side_of(table, table.seat, rules))


@hot_rule
def watch(
    session: Session, job: Job, row: GameRow, decision: Decision, action: Action, ruling: Ruling, rules: Rules
) -> None:
    shape = action.play.shape
    if job.watching:
        _watch_dynamics(session, row, shape.kind != NOTHING, rules)
    what = PASSED if shape.kind == NOTHING else PLAYED
    log(session.history, what, decision.seat, action.play.cards, shape.kind, shape.rank)


@hot_rule
def count(
    session: Session, row: GameRow, decision: Decision, action: Action, ruling: Ruling, rules: Rules
) -> None:
    if action.play.shape.kind != NOTHING:
        count_play(row, action.play.shape, session.state.table)


@hot_rule
def after_action(session: Session, rules: Rules, kinds: int) -> None:
    table = session.state.table
    if session.history.recording and table.stock_size != session.stock_logged:
        _log_hands(session, table.maker, rules)


@rule
def close_round(session: Session, job: Job, row: GameRow, rules: Rules) -> None:
    match, table = session.match, session.state.table
    count_result(row, session.state, job, rules)
    if job.watching and row.decided:
        watch_end(row.dynamics, session.dynamics_scratch, row.plays, row.winning_side)
    goes_on = job.matches != 0 and job.round_number + 1 < rules.match_games
    if job.matches:
        match.turns += table.turns
        for seat in range(rules.seats):
            match.totals[seat] += row.by_seat[seat].points
        row.rematch = row.decided and match.last_winner >= 0
        row.repeated = row.rematch and has_bit(winners_of(table, rules), match.last_winner)
        match.last_winner = table.winner
        if rules.dealer_rotates:
            match.dealer = seat_after(match.dealer, rules)
        elif row.decided:
            match.dealer = table.winner
        if not goes_on:
            count_match(row, match, job, rules)
    advance(job, row.header, goes_on)


@rule
def observe_session(session: Session, rules: Rules, buffer: ObservationBuffer) -> None:
    copy_events(buffer, session.history, session.history.length, 1 << HOLDS)
    for seat in range(rules.seats):
        buffer.observation.standings[seat] = session.match.totals[seat]
