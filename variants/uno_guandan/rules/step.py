"""UNO-Guandan, one decision at a time. `sim/engine/step.py` says what each function does.

Before each turn the seats are asked for bans, one after another. A seat is asked again after each ban,
until it passes.
"""

from typing import NamedTuple

from sim.bits import count_at
from sim.cards import BAN, FUNCTION, FUNCTION_NUMBERS, NO_CARD
from sim.cards.plays import PASS
from sim.compiled.kernel import hot_rule, rule
from sim.engine.decision import (
    BAN_ACTION,
    BAN_PHASE,
    DISCARD_ACTION,
    LEGAL,
    MUST_LEAD,
    NOT_OFFERED,
    PASS_ACTION,
    PLAY_ACTION,
    PLAY_PHASE,
    Action,
    ActionList,
    Decision,
    add_action,
    card_action,
    play_action,
)
from sim.engine.observation import NOBODY, Observation
from variants.guandan.deals.exact_hands import SUITS
from variants.guandan.rules import step as guandan
from variants.guandan.rules.params import rules_in_force
from variants.guandan.rules.round import top_of
from variants.guandan.rules.tribute import give
from variants.uno_guandan.rules.legal import add_moves
from variants.uno_guandan.rules.moves import BAN_COUNTS, Hand, check_move, move_in
from variants.uno_guandan.rules.params import UnoGameRules
from variants.uno_guandan.rules.round import (
    UnoState,
    decline,
    is_blocked,
    limits_of,
    make_move,
    may_decline,
    next_to_ask,
    play_ban,
    whole_hand,
    would_yield,
)


class UnoRuling(NamedTuple):
    reason: int
    # Of a turn without a play:
    is_blocked: bool
    yields: bool


@hot_rule
def settle_options(state: UnoState, game: UnoGameRules) -> UnoGameRules:
    return UnoGameRules(guandan.settle_options(state, game.guandan), game.functions, game.uno)


@hot_rule
def next_decision(state: UnoState) -> Decision:
    if state.to_ask and not state.tribute.due:
        seat = next_to_ask(state)
        if seat != NOBODY:
            return Decision(seat, BAN_PHASE)
    return guandan.next_decision(state)


@hot_rule
def _check_decline(state: UnoState, action: Action, game: UnoGameRules) -> UnoRuling:
    """Check a pass or a discard, and find whether it is a yield."""
    table = state.table
    hand, top, limits = whole_hand(state, table.seat), top_of(table), limits_of(table)
    rules = rules_in_force(game.guandan)
    blocked = is_blocked(hand, top, limits, rules, game.uno)
    yields = would_yield(hand, top, limits, blocked, rules, game.uno)
    if hand.cards.once:
        is_offered = action.what == PASS_ACTION
    else:
        is_offered = action.what == DISCARD_ACTION and _holds_function(hand, action.card)
    reason = NOT_OFFERED if not is_offered else LEGAL if may_decline(hand, top, yields) else MUST_LEAD
    return UnoRuling(reason, blocked, yields)


@rule
def _holds_function(hand: Hand, card: int) -> bool:
    return card >= FUNCTION and count_at(hand.functions, card - FUNCTION) > 0


@rule
def _check_ban(hand: Hand, action: Action) -> int:
    bans = Hand(hand.cards, hand.functions & BAN_COUNTS)
    is_ban = action.what == BAN_ACTION and _holds_function(bans, action.card)
    return LEGAL if is_ban or action.what == PASS_ACTION else NOT_OFFERED


@hot_rule
def check(state: UnoState, decision: Decision, action: Action, game: UnoGameRules) -> UnoRuling:
    table, hand = state.table, whole_hand(state, decision.seat)
    if decision.phase == BAN_PHASE:
        reason = _check_ban(hand, action)
    elif decision.phase != PLAY_PHASE:
        reason = guandan.check_gift(state, decision, action, game.guandan)
    elif action.what == PLAY_ACTION:
        rules = rules_in_force(game.guandan)
        reason = check_move(move_in(action), hand, top_of(table), limits_of(table), rules, game.uno)
    else:
        return _check_decline(state, action, game)
    return UnoRuling(reason, False, False)


@rule
def legal_actions(state: UnoState, decision: Decision, game: UnoGameRules, actions: ActionList) -> None:
    table, hand = state.table, whole_hand(state, decision.seat)
    if decision.phase != PLAY_PHASE and decision.phase != BAN_PHASE:
        guandan.add_gifts(state, decision, game.guandan, actions)
        return
    if decision.phase == PLAY_PHASE and hand.cards.once:
        rules = rules_in_force(game.guandan)
        add_moves(actions, hand, top_of(table), limits_of(table), rules, game.uno)
    what = BAN_ACTION if decision.phase == BAN_PHASE else DISCARD_ACTION
    for choice in range(FUNCTION_NUMBERS + 1):
        action = card_action(what, FUNCTION + choice) if choice < FUNCTION_NUMBERS else play_action(PASS)
        if check(state, decision, action, game).reason == LEGAL:
            add_action(actions, action)


@hot_rule
def apply(
    state: UnoState,
    decision: Decision,
    action: Action,
    ruling: UnoRuling,
    game: UnoGameRules,
    with_clues: bool,
) -> None:
    rules = rules_in_force(game.guandan)
    if decision.phase == BAN_PHASE:
        if action.what == BAN_ACTION:
            play_ban(state, decision.seat, action.card - FUNCTION - BAN, game.uno)
        else:
            state.to_ask &= ~(1 << decision.seat)
    elif decision.phase != PLAY_PHASE:
        give(state, action.card, game.guandan)
    elif action.what == PLAY_ACTION:
        make_move(state, move_in(action), rules, game.uno, with_clues)
    else:
        discard = action.card - FUNCTION if action.what == DISCARD_ACTION else NO_CARD
        decline(state, ruling.yields, discard, rules, game.uno, with_clues)


@rule
def observe(state: UnoState, seat: int, game: UnoGameRules, observation: Observation) -> None:
    table = state.table
    guandan.observe(state, seat, game.guandan, observation)
    observation.functions, observation.demanded = state.functions[seat], table.demanded
    for colour in range(SUITS):
        observation.ban_turns[colour] = 0
    for ban in range(table.oldest_ban, table.bans_played):
        observation.ban_turns[table.bans[ban].colour] = table.bans[ban].last_turn + 1 - table.turns


@hot_rule
def is_over(state: UnoState) -> bool:
    return guandan.is_over(state)


@rule
def payoff(state: UnoState, seat: int, game: UnoGameRules) -> int:
    return guandan.payoff(state, seat, game.guandan)
