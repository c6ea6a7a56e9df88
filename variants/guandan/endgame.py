"""The kernel that solves an endgame of Guandan."""

from sim.cards.plays import NOTHING
from sim.compiled import Kernel, rule
from sim.engine.solver import mixed, solver
from variants.guandan.rules import step
from variants.guandan.rules.round import State


@rule
def key_of(state: State) -> int:
    table = state.table
    key = mixed(table.seat, table.order[0] + 1 << 8 if table.outs else 0)
    for seat in range(table.seats):
        key = mixed(mixed(key, state.hands[seat].ones), state.hands[seat].twos)
    if table.top.kind == NOTHING:
        return key
    top = table.top.kind << 16 | table.top.rank << 8 | table.top.card_count
    return mixed(key, top << 16 | table.maker << 8 | table.done)


solve = Kernel(solver(step, key_of), f"{__name__}.solve")
