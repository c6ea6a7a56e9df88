"""The planner's plan for the base cards of a hand of UNO-Guandan."""

from sim.compiled.kernel import Kernel
from sim.players.decision import ActionList
from variants.guandan.players.arrangement import add_plan
from variants.guandan.players.planner import Planner
from variants.uno_guandan.players.effects import padding_of
from variants.uno_guandan.rules.params import UnoGameRules
from variants.uno_guandan.rules.state import UnoState, whole_hand


@Kernel
def list_plan(planner: Planner, seat: int, state: UnoState, game: UnoGameRules, actions: ActionList) -> int:
    planner.evaluation.padding = padding_of(whole_hand(state, seat), state.table, game.uno)
    return add_plan(actions, planner, seat, state, game.guandan)
