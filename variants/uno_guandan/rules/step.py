"""UNO-Guandan, one decision at a time. `sim/engine/step.py` says what each function does.

Before each turn the seats are asked for the cards that may be played then, one after another. A seat is
asked again after each card, until it passes. A turn that is lost to a skip is a decision with one choice.
"""

from typing import NamedTuple

from sim.bits import bit_count, has_bit, lowest_bit
from sim.cards import FUNCTION, NO_CARD, SUITS, distinct
from sim.cards.functions import MAX_FUNCTIONS
from sim.cards.plays import MAX_KINDS, NOTHING, PASS
from sim.compiled.kernel import hot_rule, rule
from sim.engine.observation import NOBODY, Observation
from sim.players.decision import (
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
from variants.guandan.rules import step as guandan
from variants.guandan.rules.params import rules_in_force, team_of
from variants.guandan.rules.round import is_in, top_of
from variants.guandan.rules.tribute import give
from variants.uno_guandan.rules.cards import NO_COLOUR
from variants.uno_guandan.rules.legal import add_moves
from variants.uno_guandan.rules.moves import Move, check_move, move_action, move_in
from variants.uno_guandan.rules.params import UnoGameRules
from variants.uno_guandan.rules.round import (
    decline,
    early_cards,
    is_blocked,
    make_move,
    may_decline,
    next_to_ask,
    play_before_turn,
    would_yield,
)
from variants.uno_guandan.rules.state import UnoPublicState, UnoState, cards_held, limits_of, whole_hand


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
    if table.skips:
        return UnoRuling(
            LEGAL if action.what == PASS_ACTION and not action.attached else NOT_OFFERED, False, False
        )
    hand, top, limits = whole_hand(state, table.seat), top_of(table), limits_of(table)
    rules = rules_in_force(game.guandan)
    blocked = is_blocked(hand, top, limits, rules, game.uno)
    yields = would_yield(hand, top, limits, blocked, rules, game.uno)
    if not distinct(hand.cards):
        is_offered = action.what == DISCARD_ACTION and _is_among(
            action.card, hand.functions & table.cards.starts
        )
    elif action.attached:
        is_held = (
            bit_count(action.attached) == 1 and action.attached & hand.functions & table.cards.as_turn != 0
        )
        is_offered = is_held and action.what == PASS_ACTION and top.kind != NOTHING and not yields
    else:
        is_offered = action.what == PASS_ACTION
    reason = NOT_OFFERED if not is_offered else LEGAL if may_decline(hand, top, yields) else MUST_LEAD
    return UnoRuling(reason, blocked, yields)


@rule
def _is_among(card: int, cards: int) -> bool:
    return FUNCTION <= card < FUNCTION + MAX_FUNCTIONS and has_bit(cards, card - FUNCTION)


@hot_rule
def check(state: UnoState, decision: Decision, action: Action, game: UnoGameRules) -> UnoRuling:
    table, hand = state.table, whole_hand(state, decision.seat)
    if decision.phase == BAN_PHASE:
        is_card = action.what == BAN_ACTION and _is_among(action.card, early_cards(hand, table.cards))
        reason = LEGAL if is_card or (action.what == PASS_ACTION and not action.attached) else NOT_OFFERED
    elif decision.phase != PLAY_PHASE:
        reason = guandan.check_gift(state, decision, action, game.guandan)
    elif action.what == PLAY_ACTION and not table.skips:
        rules = rules_in_force(game.guandan)
        reason = check_move(
            move_in(action), hand, top_of(table), limits_of(table), table.cards, rules, game.uno
        )
    else:
        return _check_decline(state, action, game)
    return UnoRuling(reason, False, False)


@rule
def legal_actions(state: UnoState, decision: Decision, game: UnoGameRules, actions: ActionList) -> None:
    table, hand = state.table, whole_hand(state, decision.seat)
    if decision.phase != PLAY_PHASE and decision.phase != BAN_PHASE:
        guandan.add_gifts(state, decision, game.guandan, actions)
        return
    if decision.phase == PLAY_PHASE and distinct(hand.cards) and not table.skips:
        rules = rules_in_force(game.guandan)
        add_moves(actions, hand, top_of(table), limits_of(table), table.cards, rules, game.uno)
    for number in range(MAX_FUNCTIONS + 1):
        if number == MAX_FUNCTIONS:
            action = play_action(PASS)
        elif not has_bit(hand.functions & table.cards.starts, number):
            continue
        elif decision.phase == BAN_PHASE or not distinct(hand.cards):
            action = card_action(
                BAN_ACTION if decision.phase == BAN_PHASE else DISCARD_ACTION, FUNCTION + number
            )
        else:
            action = move_action(Move(PASS, 1 << number, NO_COLOUR, NO_CARD, NO_COLOUR))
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
            play_before_turn(state, decision.seat, action.card - FUNCTION, game.uno)
        else:
            state.to_ask &= ~(1 << decision.seat)
    elif decision.phase != PLAY_PHASE:
        give(state, action.card, game.guandan)
    elif action.what == PLAY_ACTION:
        make_move(state, move_in(action), rules, game.uno, with_clues)
    else:
        decline(state, action, ruling.yields, rules, game.uno, with_clues)


@rule
def _turns_banned(table: UnoPublicState, seat: int, colours: int, kinds: int) -> int:
    """Return for how many turns, this one included, a colour or a kind stays banned to a seat."""
    turns, running = 0, table.running
    while running:
        ban = table.bans[lowest_bit(running)]
        if ban.colours & colours | ban.kinds & kinds and has_bit(ban.teams, team_of(seat)):
            turns = max(turns, ban.last_turn + 1 - table.turns)
        running &= running - 1
    return turns


@rule
def observe(state: UnoState, seat: int, game: UnoGameRules, observation: Observation) -> None:
    table = state.table
    guandan.observe(state, seat, game.guandan, observation)
    observation.functions, observation.demanded = state.functions[seat], table.demanded
    observation.skips = table.skips
    for other in range(table.seats):
        observation.sizes[other] = cards_held(table, other, game.uno)
        observation.shown[other] = table.shown[other] if is_in(table, other) else 0
    for colour in range(SUITS):
        observation.ban_turns[colour] = _turns_banned(table, seat, 1 << colour, 0)
    for kind in range(MAX_KINDS):
        observation.kind_ban_turns[kind] = _turns_banned(table, seat, 0, 1 << kind)


@hot_rule
def is_over(state: UnoState) -> bool:
    return guandan.is_over(state)


@rule
def payoff(state: UnoState, seat: int, game: UnoGameRules) -> int:
    return guandan.payoff(state, seat, game.guandan)
