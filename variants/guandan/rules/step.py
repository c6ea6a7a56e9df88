"""Guandan, one decision at a time. `sim/engine/step.py` says what each function does."""

from sim.bits import has_bit, lowest_bit
from sim.cards import FUNCTION, put
from sim.cards.plays import NOTHING, PASS
from sim.compiled import rare_rule
from sim.compiled.kernel import hot_rule, rule
from sim.engine.observation import Observation
from sim.players.decision import (
    GIVE_ACTION,
    LEGAL,
    NOT_OFFERED,
    PASS_ACTION,
    PLAY_ACTION,
    PLAY_PHASE,
    Action,
    ActionList,
    Decision,
    Ruling,
    add_action,
    card_action,
    play_action,
)
from variants.guandan.rules.legal import add_plays
from variants.guandan.rules.params import GameRules, at_level, rules_in_force
from variants.guandan.rules.plays import check_play
from variants.guandan.rules.round import (
    State,
    end_turn,
    hand_of,
    has_ended,
    lay,
    levels_won,
    note_turn,
    top_of,
)
from variants.guandan.rules.tribute import allowed_gifts, give, next_gift


@hot_rule
def settle_options(state: State, game: GameRules) -> GameRules:
    return at_level(game, state.table.level)


@hot_rule
def next_decision(state: State) -> Decision:
    if state.tribute.due:
        return next_gift(state.tribute)[0]
    return Decision(state.table.seat, PLAY_PHASE)


@rule
def add_gifts(state: State, decision: Decision, game: GameRules, actions: ActionList) -> None:
    cards = allowed_gifts(state, decision, game)
    while cards:
        add_action(actions, card_action(GIVE_ACTION, lowest_bit(cards)))
        cards &= cards - 1


@rule
def legal_actions(state: State, decision: Decision, game: GameRules, actions: ActionList) -> None:
    table = state.table
    if decision.phase != PLAY_PHASE:
        add_gifts(state, decision, game, actions)
        return
    add_plays(actions, hand_of(state, decision.seat), top_of(table), rules_in_force(game))
    if table.top.kind != NOTHING:
        add_action(actions, play_action(PASS))


@rare_rule
def check_gift(state: State, decision: Decision, action: Action, game: GameRules) -> int:
    is_card = action.what == GIVE_ACTION and 0 <= action.card < FUNCTION
    return LEGAL if is_card and has_bit(allowed_gifts(state, decision, game), action.card) else NOT_OFFERED


@hot_rule
def check(state: State, decision: Decision, action: Action, game: GameRules) -> Ruling:
    table = state.table
    if decision.phase != PLAY_PHASE:
        return Ruling(check_gift(state, decision, action, game))
    if action.what != PLAY_ACTION and action.what != PASS_ACTION:
        return Ruling(NOT_OFFERED)
    hand, rules = hand_of(state, decision.seat), rules_in_force(game)
    return Ruling(check_play(action.play, hand, top_of(table), rules))


@hot_rule
def apply(
    state: State, decision: Decision, action: Action, ruling: Ruling, game: GameRules, with_clues: bool
) -> None:
    if decision.phase != PLAY_PHASE:
        give(state, action.card, game)
        return
    if with_clues:
        note_turn(state.table, action.play)
    if action.play.shape.kind != NOTHING:
        lay(state, action.play)
    end_turn(state.table, rules_in_force(game))


@rule
def observe(state: State, seat: int, game: GameRules, observation: Observation) -> None:
    table = state.table
    put(observation.hand, hand_of(state, seat))
    observation.wild, observation.level = rules_in_force(game).wild, table.level
    observation.top, observation.maker = table.top, table.maker
    observation.played, observation.direction = table.played, table.direction
    for other in range(table.seats):
        observation.sizes[other] = table.sizes[other]


@hot_rule
def is_over(state: State) -> bool:
    return has_ended(state.table)


@rule
def payoff(state: State, seat: int, game: GameRules) -> int:
    return levels_won(state.table, seat, game.level_steps)
