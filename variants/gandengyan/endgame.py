"""The kernel that solves an endgame of Gandengyan, once no card is left to draw."""

from sim.cards.dealer import MAX_SEATS
from sim.cards.plays import NOTHING
from sim.compiled import Kernel, rule
from sim.engine.solver import mixed, solver
from variants.gandengyan.rules import step
from variants.gandengyan.rules.round import State


@rule
def key_of(state: State) -> int:
    table = state.table
    key = mixed(mixed(table.seat << 8 | table.have_played, 0), table.stakes)
    for seat in range(MAX_SEATS):
        if table.sizes[seat]:
            key = mixed(mixed(key, state.hands[seat].ones), state.hands[seat].twos)
    if table.top.kind == NOTHING:
        return key
    top = table.top.kind << 16 | table.top.rank << 8 | table.top.card_count
    return mixed(key, top << 16 | table.maker << 8 | table.passed)


solve = Kernel(solver(step, key_of), f"{__name__}.solve")
