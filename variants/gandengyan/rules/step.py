"""Gandengyan, one decision at a time. `sim/engine/step.py` says what each function does."""

from sim.bits import bit_count, has_bit
from sim.cards import put
from sim.cards.plays import PASS, shape_in
from sim.compiled.kernel import hot_rule, rule
from sim.engine.observation import Observation
from sim.players.decision import (
    NOT_OFFERED,
    PASS_ACTION,
    PLAY_ACTION,
    PLAY_PHASE,
    Action,
    ActionList,
    Decision,
    Ruling,
    add_action,
    play_action,
)
from variants.gandengyan.rules.decks import stored
from variants.gandengyan.rules.legal import add_plays, check_play, may_pass
from variants.gandengyan.rules.params import Rules
from variants.gandengyan.rules.payments import payment, winners_of
from variants.gandengyan.rules.round import PLAYING, State, hand_of, make_play


@hot_rule
def settle_options(state: State, rules: Rules) -> Rules:
    return rules


@hot_rule
def next_decision(state: State) -> Decision:
    return Decision(state.table.seat, PLAY_PHASE)


@rule
def legal_actions(state: State, decision: Decision, rules: Rules, actions: ActionList) -> None:
    table = state.table
    add_plays(actions, hand_of(state, decision.seat, rules), table.wild, shape_in(table.top), rules)
    if may_pass(shape_in(table.top), actions.length > 0, rules):
        add_action(actions, play_action(PASS))


@hot_rule
def check(state: State, decision: Decision, action: Action, rules: Rules) -> Ruling:
    table = state.table
    if action.what != PLAY_ACTION and action.what != PASS_ACTION:
        return Ruling(NOT_OFFERED)
    hand = hand_of(state, decision.seat, rules)
    return Ruling(check_play(action.play, hand, table.wild, shape_in(table.top), rules))


@hot_rule
def apply(
    state: State, decision: Decision, action: Action, ruling: Ruling, rules: Rules, with_clues: bool
) -> None:
    make_play(state, action.play, rules, with_clues)


@rule
def observe(state: State, seat: int, rules: Rules, observation: Observation) -> None:
    table = state.table
    put(observation.hand, hand_of(state, seat, rules))
    put(observation.played, stored(table.played, rules))
    observation.wild, observation.level, observation.direction = table.wild, -1, 1
    observation.top, observation.maker, observation.stock_size = table.top, table.maker, table.stock_size
    observation.first_seat = table.dealer * rules.dealer_alone
    for other in range(rules.seats):
        observation.sizes[other] = table.sizes[other]


@hot_rule
def is_over(state: State) -> bool:
    return state.table.winner != PLAYING


@rule
def payoff(state: State, seat: int, rules: Rules) -> int:
    winners, points = winners_of(state.table, rules), 0
    if not has_bit(winners, seat):
        return -payment(state, seat, rules) * bit_count(winners) if winners else 0
    for other in range(rules.seats):
        points += 0 if has_bit(winners, other) else payment(state, other, rules)
    return points
