"""What a seat of UNO-Guandan may see and do."""

from typing import Final

from sim.bits import count_at, has_bit, lowest_bit
from sim.cards import BAN, FUNCTION, GREEN, PALETTE, SUITS
from sim.cards.plays import PASS, Shape, shape_in
from sim.compiled import Kernel, rule
from sim.engine.decision import BAN_ACTION, BAN_PHASE, DISCARD_ACTION, PLAY_PHASE, put_action, put_card
from sim.engine.job import Job
from sim.engine.observation import ObservationBuffer, next_action
from sim.players.state import PLAIN_SUIT_ORDER
from variants.guandan import observation as guandan
from variants.guandan.rules.params import RoundRules, round_rules
from variants.guandan.rules.round import top_of
from variants.uno_guandan.engine import GIVEN, UnoSession
from variants.uno_guandan.rules.legal import attach, attachments_of, list_candidates
from variants.uno_guandan.rules.moves import Hand, Limits, bans_held, is_play, put_move
from variants.uno_guandan.rules.params import UnoGameRules, UnoRules
from variants.uno_guandan.rules.round import is_blocked, limits_of, may_decline, whole_hand, would_yield

_PRIVATE: Final = guandan.PRIVATE | 1 << GIVEN


@rule
def _add_moves(
    buffer: ObservationBuffer, hand: Hand, top: Shape, limits: Limits, rules: RoundRules, uno: UnoRules
) -> None:
    list_candidates(buffer.shapes, hand, top, rules, uno)
    for i in range(buffer.shapes.length):
        shape, attachments = shape_in(buffer.shapes.slots[i]), attachments_of(hand, uno)
        while attachments:
            move = attach(hand, shape, lowest_bit(attachments), limits, PLAIN_SUIT_ORDER, rules, uno)
            if is_play(move):
                put_move(next_action(buffer), move)
            attachments &= attachments - 1


@Kernel
def list_moves(
    hand: Hand, top: Shape, limits: Limits, rules: RoundRules, uno: UnoRules, buffer: ObservationBuffer
) -> int:
    _add_moves(buffer, hand, top, limits, rules, uno)
    return buffer.observation.actions


@rule
def _add_turn(
    buffer: ObservationBuffer, hand: Hand, top: Shape, limits: Limits, rules: RoundRules, uno: UnoRules
) -> None:
    if hand.cards.once:
        _add_moves(buffer, hand, top, limits, rules, uno)
        blocked = is_blocked(hand, top, limits, rules, uno)
        if may_decline(hand, top, would_yield(hand, top, limits, blocked, rules, uno)):
            put_action(next_action(buffer), PASS)
    else:
        for number in range(PALETTE + 1):
            if count_at(hand.functions, number):
                put_card(next_action(buffer), DISCARD_ACTION, FUNCTION + number)


@Kernel
def look(job: Job, session: UnoSession, game: UnoGameRules, buffer: ObservationBuffer) -> int:
    state, public, observation = session.plain.state, session.extras.public, buffer.observation
    rules, hand = (
        round_rules(state.table.level, game.plain),
        whole_hand(state, session.extras, observation.seat),
    )
    decides = guandan.observe_table(job, session.plain, rules, _PRIVATE, buffer)
    observation.functions, observation.demanded = hand.functions, public.demanded
    for colour in range(SUITS):
        observation.ban_turns[colour] = 0
    for ban in range(public.oldest, public.played):
        observation.ban_turns[public.bans[ban].colour] = public.bans[ban].last_turn + 1 - state.table.turns
    if decides and observation.phase == PLAY_PHASE:
        _add_turn(buffer, hand, top_of(state.table), limits_of(public), rules, game.uno)
    elif decides and observation.phase == BAN_PHASE:
        for colour in range(GREEN + 1):
            if has_bit(bans_held(hand), colour):
                put_card(next_action(buffer), BAN_ACTION, FUNCTION + BAN + colour)
        put_action(next_action(buffer), PASS)
    return observation.actions
