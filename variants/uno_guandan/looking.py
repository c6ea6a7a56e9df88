"""What a seat of UNO-Guandan may see and do."""

from typing import Final

from sim.bits import count_at, has_bit, lowest_bit
from sim.cards import BAN, FUNCTION, GREEN, PALETTE, SUITS
from sim.compiled import Kernel, rule
from sim.desk import BANNING, BANS, DISCARDS, TURN, put_action, put_card
from sim.job import Job
from sim.minds import PLAIN_SUIT_ORDER
from sim.shapes import PASS, Shape, shape_in
from sim.sight import Sight, next_action
from variants.guandan import looking as guandan
from variants.guandan.round import top_of
from variants.guandan.rules import Terms, terms_at
from variants.uno_guandan.engine import GIVEN, Sitting
from variants.uno_guandan.listing import attach, attachments_of, list_candidates
from variants.uno_guandan.moves import Hand, Limits, bans_held, is_play, put_move
from variants.uno_guandan.round import is_blocked, limits_of, may_decline, whole_hand, would_yield
from variants.uno_guandan.rules import GameRules, Rules

_PRIVATE: Final = guandan.PRIVATE | 1 << GIVEN


@rule
def _add_moves(sight: Sight, hand: Hand, top: Shape, limits: Limits, terms: Terms, rules: Rules) -> None:
    list_candidates(sight.shapes, hand, top, terms, rules)
    for i in range(sight.shapes.length):
        shape, attachments = shape_in(sight.shapes.slots[i]), attachments_of(hand, rules)
        while attachments:
            move = attach(hand, shape, lowest_bit(attachments), limits, PLAIN_SUIT_ORDER, terms, rules)
            if is_play(move):
                put_move(next_action(sight), move)
            attachments &= attachments - 1


@Kernel
def list_moves(hand: Hand, top: Shape, limits: Limits, terms: Terms, rules: Rules, sight: Sight) -> int:
    _add_moves(sight, hand, top, limits, terms, rules)
    return sight.scene.actions


@rule
def _add_turn(sight: Sight, hand: Hand, top: Shape, limits: Limits, terms: Terms, rules: Rules) -> None:
    if hand.cards.once:
        _add_moves(sight, hand, top, limits, terms, rules)
        blocked = is_blocked(hand, top, limits, terms, rules)
        if may_decline(hand, top, would_yield(hand, top, limits, blocked, terms, rules)):
            put_action(next_action(sight), PASS)
    else:
        for number in range(PALETTE + 1):
            if count_at(hand.functions, number):
                put_card(next_action(sight), DISCARDS, FUNCTION + number)


@Kernel
def look(job: Job, sitting: Sitting, rules: GameRules, sight: Sight) -> int:
    state, public, scene = sitting.plain.state, sitting.extras.public, sight.scene
    terms, hand = terms_at(state.table.level, rules.plain), whole_hand(state, sitting.extras, scene.seat)
    decides = guandan.look_around(job, sitting.plain, terms, _PRIVATE, sight)
    scene.functions, scene.demanded = hand.functions, public.demanded
    for colour in range(SUITS):
        scene.ban_turns[colour] = 0
    for ban in range(public.oldest, public.played):
        scene.ban_turns[public.bans[ban].colour] = public.bans[ban].last_turn + 1 - state.table.turns
    if decides and scene.phase == TURN:
        _add_turn(sight, hand, top_of(state.table), limits_of(public), terms, rules.uno)
    elif decides and scene.phase == BANNING:
        for colour in range(GREEN + 1):
            if has_bit(bans_held(hand), colour):
                put_card(next_action(sight), BANS, FUNCTION + BAN + colour)
        put_action(next_action(sight), PASS)
    return scene.actions
