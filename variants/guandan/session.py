"""All that a run of Guandan does around the rules: it deals, asks the players, and keeps the records."""

from collections.abc import Callable, Sequence
from typing import Annotated, Final

from sim.cards import NO_CARDS, one_card, put, size_of
from sim.cards.dealer import MAX_SEATS, Dealer, dealt_cards, dealt_functions, dealt_size
from sim.cards.plays import NOTHING
from sim.compiled import hot_rule, rare_rule, rule
from sim.compiled.records import Record
from sim.engine.dealt import keep_hand
from sim.engine.dynamics import DynamicsScratch, watch_end, watch_lead, watch_turn
from sim.engine.history import History, log, restart
from sim.engine.observation import ObservationBuffer, copy_events
from sim.job import ENDLESS, Job, advance, choice_key, choice_keys, job_key
from sim.learning.inputs import Inputs
from sim.learning.policy import Learning
from sim.minds import LEARNED, PLANNING, Mind
from sim.players.decision import (
    GIVE_ACTION,
    PLAY_PHASE,
    RETURN_PHASE,
    Action,
    Decision,
    Ruling,
    card_action,
    play_action,
)
from sim.players.determinize import Sample, deal_unseen
from sim.players.position import deal_given
from sim.rng import DEAL, SETUP, below_at
from variants.guandan.metrics import RoundRow, count_play, count_result, count_standings
from variants.guandan.players.determinize import describe_hidden, hand_out
from variants.guandan.players.dispatch import SeatState, forget_hand, gift_chooser, init_seat, play_chooser
from variants.guandan.players.learned.critic import Critic, describe_hands, reset_critic
from variants.guandan.players.weights import Weights
from variants.guandan.rules.legal import has_choice
from variants.guandan.rules.match import MAX_ROUNDS, Match, begin_match, next_level, settle, single_level
from variants.guandan.rules.params import TEAMS, GameRules, round_rules, rules_in_force, team_of
from variants.guandan.rules.round import State, arrange, begin, build_pack, deal, hand_of, top_of, winner_of
from variants.guandan.rules.tribute import (
    allowed_gifts,
    call_for_tribute,
    cards_face_down,
    next_gift,
)

# Events, and their details: DEALT (level), PAID and RETURNED (to whom), PLAYED (kind, rank).
DEALT, NOT_PAID, PAID, RETURNED, STARTED, PLAYED, PASSED, EVENTS = range(8)
PRIVATE_EVENTS: Final = 1 << DEALT
CLUE_READERS: Final = PLANNING


class Session(Record):
    state: State
    match: Match
    weights: Annotated[list[Weights], MAX_SEATS]  # of the job's players
    seat_states: Annotated[Sequence[SeatState], MAX_SEATS]
    dealer: Dealer
    dynamics_scratch: DynamicsScratch
    history: History
    critic: Critic
    sample: Sample


@hot_rule
def prepare(session: Session, game: GameRules) -> None:
    build_pack(session.dealer, game.play.decks, 0)


@rule
def _deal(session: Session, job: Job, row: RoundRow, game: GameRules, kinds: int) -> None:
    state, dealer, level = session.state, session.dealer, session.state.table.level
    if job.start_position.is_given:
        deal_given(dealer, job.start_position, job_key(job, DEAL), game.play.seats)
    else:
        deal(dealer, job_key(job, DEAL), game)
        state.table.undealt = dealer.count - dealer.cuts[game.play.seats]
    keys = choice_keys(job)
    for seat in range(game.play.seats):
        put(state.hands[seat], dealt_cards(dealer, seat))
        state.table.sizes[seat] = dealt_size(dealer, seat)
        player = job.seated[seat]
        config, weights = job.players[player], session.weights[player]
        init_seat(session.seat_states[seat], config, weights, choice_key(keys, seat), kinds)
        if not job.is_plain:
            log(session.history, DEALT, seat, hand_of(state, seat), level, 0)
            if job.watching:
                keep_hand(row.dealt[seat], hand_of(state, seat), dealt_functions(dealer, seat), level)


@rule
def open_round(session: Session, job: Job, row: RoundRow, game: GameRules, kinds: int) -> None:
    """Deal, seat the players, call for tribute, and give the first leader the turn."""
    state, table, match = session.state, session.state.table, session.match
    if job.round_number == 0:
        begin_match(match, game)
    begin(table, next_level(match) if job.matches else single_level(job, game), game.play)
    state.tribute.due = 0
    restart(session.history, job.recording)
    _deal(session, job, row, game, kinds)
    if kinds & 1 << LEARNED:
        reset_critic(session.critic, session.weights[0], table.seats)
    if job.start_position.is_given:
        arrange(state, session.dealer, job.start_position)
    elif job.round_number > 0 and game.tribute:
        row.tribute = call_for_tribute(state, match, round_rules(table.level, game), game)
        row.tribute_due, row.tribute_refused = 1, state.tribute.due == 0
    elif job.matches:
        table.seat = match.first if job.round_number > 0 else below_at(job_key(job, SETUP), 0, table.seats)
    row.leader = table.seat
    if row.tribute_refused:
        log(session.history, NOT_PAID, match.last, NO_CARDS, 0, 0)
    if not state.tribute.due:
        log(session.history, STARTED, row.leader, NO_CARDS, 0, 0)


def player(kind: int) -> Callable[[Session, Decision, GameRules, Learning], Action]:
    choose_play, ask_for_gift = play_chooser(kind), giver(kind)

    @hot_rule
    def choose(session: Session, decision: Decision, game: GameRules, learning: Learning) -> Action:
        if decision.phase != PLAY_PHASE:
            return ask_for_gift(session, decision, game, learning)
        state, seat = session.state, decision.seat
        return play_action(
            choose_play(hand_of(state, seat), state.table, game, session.seat_states[seat], learning)
        )

    return choose


def giver(kind: int) -> Callable[[Session, Decision, GameRules, Learning], Action]:
    choose_gift = gift_chooser(kind)

    @rare_rule
    def give(session: Session, decision: Decision, game: GameRules, learning: Learning) -> Action:
        state, seat = session.state, decision.seat
        hand, allowed = hand_of(state, seat), allowed_gifts(state, decision, game)
        card = choose_gift(seat, hand, allowed, state.table, game, session.seat_states[seat], learning)
        return card_action(GIVE_ACTION, card)

    return give


@hot_rule
def may_be_random(session: Session, decision: Decision) -> bool:
    return decision.phase == PLAY_PHASE


@hot_rule
def amend_answer(session: Session, decision: Decision, action: Action) -> Action:
    return action


@rule
def redeal(session: Session, decision: Decision, game: GameRules, player: Mind) -> bool:
    state, seat, rules = session.state, decision.seat, rules_in_force(game)
    unseen = describe_hidden(session.sample, seat, hand_of(state, seat), state.table, rules.wild)
    deal_unseen(session.sample, unseen, player.stream)
    hand_out(session.sample, seat, state, rules, player)
    return True


@rule
def forget_hands(session: Session, game: GameRules) -> None:
    for seat in range(game.play.seats):
        forget_hand(session.seat_states[seat])
    reset_critic(session.critic, session.weights[0], game.play.seats)


@hot_rule
def describe_position(session: Session, game: GameRules, inputs: Inputs) -> int:
    describe_hands(inputs, session.critic, session.state, rules_in_force(game))
    return session.state.table.direction


@rule
def watch_dynamics(session: Session, row: RoundRow, is_play: bool, is_decision: bool) -> None:
    """Note a turn that is about to be taken."""
    state, gap = session.state, 0
    for seat in range(session.state.table.seats):
        gap += size_of(hand_of(state, seat)) * (1 - 2 * team_of(seat))
    watch_turn(row.dynamics, session.dynamics_scratch, row.plays, (gap > 0) | (gap < 0) << 1, is_decision)
    if is_play and state.table.top.kind == NOTHING:
        watch_lead(row.dynamics, session.dynamics_scratch, row.plays, team_of(state.table.seat))


@rule
def log_gift(session: Session, decision: Decision, card: int) -> None:
    tribute = session.state.tribute
    what = RETURNED if decision.phase == RETURN_PHASE else PAID
    log(session.history, what, decision.seat, one_card(card), next_gift(tribute)[1], 0)
    if tribute.due == 1:
        log(session.history, STARTED, session.state.table.seat, NO_CARDS, 0, 0)


@hot_rule
def watch(
    session: Session,
    job: Job,
    row: RoundRow,
    decision: Decision,
    action: Action,
    ruling: Ruling,
    game: GameRules,
) -> None:
    if decision.phase != PLAY_PHASE:
        log_gift(session, decision, action.card)
        return
    shape = action.play.shape
    if job.watching:
        hand, top = hand_of(session.state, decision.seat), top_of(session.state.table)
        watch_dynamics(session, row, shape.kind != NOTHING, has_choice(hand, top, rules_in_force(game)))
    what = PASSED if shape.kind == NOTHING else PLAYED
    log(session.history, what, decision.seat, action.play.cards, shape.kind, shape.rank)


@hot_rule
def count(
    session: Session, row: RoundRow, decision: Decision, action: Action, ruling: Ruling, game: GameRules
) -> None:
    if action.play.shape.kind != NOTHING:
        count_play(row, action.play.shape, session.state.table)


@hot_rule
def after_action(session: Session, game: GameRules, kinds: int) -> None:
    pass


@rule
def close_round(session: Session, job: Job, row: RoundRow, game: GameRules) -> None:
    table, match = session.state.table, session.match
    if job.round_number >= MAX_ROUNDS:
        job.fault = ENDLESS
    if job.matches:
        row.rematch = job.round_number > 0
        row.repeated = row.rematch and winner_of(table) == team_of(match.first)
        for team in range(TEAMS):
            row.levels_before[team] = match.levels[team]
        settle(match, session.state, game)
        count_standings(row, match, job)
    count_result(row, session.state, job, game)
    if job.watching:
        watch_end(row.dynamics, session.dynamics_scratch, row.plays, row.winner)
    advance(job, row.header, job.matches != 0 and match.is_over == 0)


@rule
def show_records(session: Session, private: int, buffer: ObservationBuffer) -> None:
    """Show the teams' levels, and the events that are public. A card that lies face down is not."""
    face_down = cards_face_down(session.state.tribute)
    copy_events(buffer, session.history, session.history.length - face_down, private)
    for seat in range(session.state.table.seats):
        buffer.observation.standings[seat] = session.match.levels[team_of(seat)]


@rule
def observe_session(session: Session, game: GameRules, buffer: ObservationBuffer) -> None:
    show_records(session, PRIVATE_EVENTS, buffer)
