"""What a run of UNO-Guandan does around the rules, beyond what a run of Guandan does."""

from collections.abc import Callable, Sequence
from typing import Annotated, Final

from sim.cards import FUNCTION, NO_CARD, NO_CARDS, cards_in, distinct, put
from sim.cards.dealer import MAX_SEATS
from sim.cards.functions import remove_copy
from sim.cards.plays import PASS
from sim.compiled import hot_rule, rule
from sim.engine.history import log
from sim.engine.observation import ObservationBuffer
from sim.job import Job, job_key
from sim.learning.inputs import Inputs
from sim.learning.policy import Learning
from sim.minds import GREEDY, PLANNER, PLANNING, Mind
from sim.players.decision import (
    BAN_ACTION,
    BAN_PHASE,
    DISCARD_ACTION,
    GIVE_ACTION,
    PASS_ACTION,
    PLAY_ACTION,
    PLAY_PHASE,
    Action,
    Decision,
    card_action,
    play_action,
)
from sim.rng import SETUP, word_at
from variants.guandan import session as guandan
from variants.guandan.rules.params import TEAMS, rivals_of, rules_in_force, team_of
from variants.guandan.rules.round import build_pack, top_of
from variants.guandan.session import PASSED, PLAYED, Session
from variants.uno_guandan.metrics import UnoRoundRow, count_cards, count_decline, count_move
from variants.uno_guandan.players import bans, greedy
from variants.uno_guandan.players.determinize import deal_afresh
from variants.uno_guandan.players.dispatch import UnoSeatState, choose_discard, early_chooser, move_chooser
from variants.uno_guandan.players.learned.critic import describe_restrictions
from variants.uno_guandan.players.weights import Weights
from variants.uno_guandan.rules.legal import has_choice
from variants.uno_guandan.rules.moves import NEVER, early_action, is_limited, move_action
from variants.uno_guandan.rules.params import UnoGameRules
from variants.uno_guandan.rules.round import open_ban_window
from variants.uno_guandan.rules.state import (
    UnoState,
    begin_functions,
    limits_of,
    restrict_as_given,
    whole_hand,
)
from variants.uno_guandan.rules.step import UnoRuling

# Events, and their details: GIVEN (function cards), EARLY (a card's number), ATTACHED (cards, demand),
# PAINTED (card, colour), DISCARDED (a card's number, whether it yields).
GIVEN, EARLY, ATTACHED, PAINTED, YIELDED, DISCARDED, SKIPPED, DRAWN = range(
    guandan.EVENTS, guandan.EVENTS + 8
)
CLUE_READERS: Final = guandan.CLUE_READERS
_DRAWS: Final = 1000  # which word of a round's setup stream is the key for drawing cards


class UnoSession(Session):
    state: UnoState
    seat_states: Annotated[Sequence[UnoSeatState], MAX_SEATS]
    uno_weights: Annotated[list[Weights], MAX_SEATS]  # of the job's players
    early: Annotated[list[int], TEAMS]  # the cards that each team has played before this turn
    new_bans: int  # how many of them ban, or have no effect
    # Asking for such cards costs time, so a seat whose player is sure to pass is not asked. Each of these is
    # a set of seats, a bit each.
    might_ban: int
    eager: int  # those that may ban before their own side's turn, which greedy and the planner never do
    patient: int  # planners that never ban before the turn of a seat with many cards


@hot_rule
def prepare(session: UnoSession, game: UnoGameRules) -> None:
    build_pack(session.dealer, game.guandan.play.decks, game.functions)


@hot_rule
def skip_idle_seats(session: UnoSession, game: UnoGameRules, kinds: int) -> None:
    """Pass for each seat whose player is sure not to ban before this turn."""
    state, table = session.state, session.state.table
    seats = state.to_ask & session.might_ban
    if kinds == 1 << GREEDY and not game.uno.must_shed_all:
        state.to_ask = seats & greedy.ready_to_ban(table)
        return
    seats &= session.eager | rivals_of(table.seat)
    state.to_ask = seats & ~session.patient if seats and bans.is_far_from_out(table, game.uno) else seats


@rule
def _note_who_may_ban(session: UnoSession, game: UnoGameRules) -> None:
    state, cards = session.state, session.state.table.cards
    session.might_ban = session.eager = session.patient = 0
    for seat in range(state.table.seats):
        seat_state = session.seat_states[seat]
        session.might_ban |= (state.functions[seat] & cards.before_turn != 0) << seat
        kind = seat_state.player.kind
        if seat_state.player.in_python or (kind != GREEDY and kind != PLANNER):
            session.eager |= 1 << seat
        elif kind == PLANNER and bans.is_patient(seat_state.weights, cards, game.uno):
            session.patient |= 1 << seat


@rule
def open_round(session: UnoSession, job: Job, row: UnoRoundRow, game: UnoGameRules, kinds: int) -> None:
    guandan.open_round(session, job, row, game.guandan, kinds)
    state = session.state
    begin_functions(state, session.dealer, word_at(job_key(job, SETUP), _DRAWS), game.uno)
    session.new_bans = session.early[0] = session.early[1] = 0
    for seat in range(state.table.seats):
        if kinds & PLANNING:
            session.seat_states[seat].weights = session.uno_weights[job.seated[seat]]
        log(session.history, GIVEN, seat, NO_CARDS, state.functions[seat], 0)
    _note_who_may_ban(session, game)
    open_ban_window(state, game.uno)
    if job.start_position.is_given:
        restrict_as_given(state, job.start_position)
        if job.start_position.skips_bans:
            state.to_ask = 0
    skip_idle_seats(session, game, kinds)


@hot_rule
def may_be_random(session: UnoSession, decision: Decision) -> bool:
    return decision.phase == PLAY_PHASE and not session.state.table.skips


@hot_rule
def amend_answer(session: UnoSession, decision: Decision, action: Action) -> Action:
    """Turn the pass of a seat that has only function cards into a discard."""
    hand = whole_hand(session.state, decision.seat)
    if action.what == PASS_ACTION and not (
        distinct(hand.cards) or action.attached or session.state.table.skips
    ):
        discard = choose_discard(hand, session.state.table.cards, session.seat_states[decision.seat].player)
        return card_action(DISCARD_ACTION, FUNCTION + discard)
    return action


def player(kind: int) -> Callable[[UnoSession, Decision, UnoGameRules, Learning], Action]:
    choose_move, choose_early, ask_for_gift = move_chooser(kind), early_chooser(kind), guandan.giver(kind)

    @rule
    def ask_before_turn(session: UnoSession, seat: int, game: UnoGameRules, learning: Learning) -> Action:
        hand, table, own = whole_hand(session.state, seat), session.state.table, session.seat_states[seat]
        number = choose_early(seat, hand, table, game, own, learning)
        left = remove_copy(hand.functions, 1 << number, table.cards.starts) if number >= 0 else hand.functions
        if (number == NEVER or not left & table.cards.before_turn) and not own.player.in_python:
            session.might_ban &= ~(1 << seat)
        return early_action(number)

    @hot_rule
    def choose(session: UnoSession, decision: Decision, game: UnoGameRules, learning: Learning) -> Action:
        state, seat = session.state, decision.seat
        if decision.phase == BAN_PHASE:
            return ask_before_turn(session, seat, game, learning)
        if decision.phase != PLAY_PHASE:
            return ask_for_gift(session, decision, game.guandan, learning)
        if state.table.skips:
            return play_action(PASS)
        move = choose_move(whole_hand(state, seat), state.table, game, session.seat_states[seat], learning)
        return amend_answer(session, decision, move_action(move))

    return choose


@hot_rule
def redeal(session: UnoSession, decision: Decision, game: UnoGameRules, player: Mind) -> bool:
    return deal_afresh(session.sample, session.state, decision, game, player)


@rule
def forget_hands(session: UnoSession, game: UnoGameRules) -> None:
    guandan.forget_hands(session, game.guandan)
    _note_who_may_ban(session, game)


@hot_rule
def describe_position(session: UnoSession, game: UnoGameRules, inputs: Inputs) -> int:
    describe_restrictions(inputs, session.state, rules_in_force(game.guandan), game.uno)
    return guandan.describe_position(session, game.guandan, inputs)


@rule
def _log_action(session: UnoSession, decision: Decision, action: Action, yields: bool) -> None:
    history, seat, play = session.history, decision.seat, action.play
    if action.what == GIVE_ACTION:
        guandan.log_gift(session, decision, action.card)
    elif action.what == BAN_ACTION:
        log(history, EARLY, seat, NO_CARDS, action.card - FUNCTION, 0)
    elif action.what == DISCARD_ACTION:
        log(history, DISCARDED, seat, NO_CARDS, action.card - FUNCTION, int(yields))
    elif action.what == PLAY_ACTION:
        log(history, PLAYED, seat, play.cards, play.shape.kind, play.shape.rank)
    elif decision.phase == PLAY_PHASE:
        log(
            history,
            SKIPPED if session.state.table.skips else YIELDED if yields else PASSED,
            seat,
            NO_CARDS,
            0,
            0,
        )
    if action.attached:
        log(history, ATTACHED, seat, NO_CARDS, action.attached, action.demand)
    if action.painted != NO_CARD:
        log(history, PAINTED, seat, NO_CARDS, action.painted, action.paint)


@hot_rule
def after_action(session: UnoSession, game: UnoGameRules, kinds: int) -> None:
    state = session.state
    if distinct(state.drawn):
        log(session.history, DRAWN, state.table.seat, cards_in(state.drawn), 0, 0)
        put(state.drawn, NO_CARDS)
    skip_idle_seats(session, game, kinds)


@hot_rule
def _cards_used(action: Action) -> int:
    return 1 << action.card - FUNCTION if action.what == BAN_ACTION else action.attached


@hot_rule
def watch(
    session: UnoSession,
    job: Job,
    row: UnoRoundRow,
    decision: Decision,
    action: Action,
    ruling: UnoRuling,
    game: UnoGameRules,
) -> None:
    table, used = session.state.table, _cards_used(action)
    if session.history.recording:
        _log_action(session, decision, action, ruling.yields)
    if decision.phase != PLAY_PHASE:
        session.new_bans += used & (table.cards.colour_bans | table.cards.kind_bans | table.cards.blanks) != 0
        session.early[team_of(decision.seat)] |= used
        return
    session.new_bans = session.early[0] = session.early[1] = 0
    if job.watching:
        hand, shapes = whole_hand(session.state, decision.seat), session.seat_states[decision.seat].shapes
        is_decision = not table.skips and has_choice(
            hand, top_of(table), limits_of(table), table.cards, rules_in_force(game.guandan), game.uno, shapes
        )
        guandan.watch_dynamics(session, row, action.what == PLAY_ACTION, is_decision)


@hot_rule
def count(
    session: UnoSession,
    row: UnoRoundRow,
    decision: Decision,
    action: Action,
    ruling: UnoRuling,
    game: UnoGameRules,
) -> None:
    table, top = session.state.table, top_of(session.state.table)
    if _cards_used(action):
        count_cards(row, _cards_used(action), table.cards)
    if action.what == PLAY_ACTION:
        count_move(row, action.play.shape, top, table)
    elif decision.phase == PLAY_PHASE and is_limited(limits_of(table)) and not table.skips:
        hand, rules = whole_hand(session.state, decision.seat), rules_in_force(game.guandan)
        count_decline(row, hand, top, ruling.is_blocked, ruling.yields, table, rules, game.uno)


@hot_rule
def close_round(session: UnoSession, job: Job, row: UnoRoundRow, game: UnoGameRules) -> None:
    guandan.close_round(session, job, row, game.guandan)


@rule
def observe_session(session: UnoSession, game: UnoGameRules, buffer: ObservationBuffer) -> None:
    guandan.show_records(session, guandan.PRIVATE_EVENTS | 1 << GIVEN, buffer)
