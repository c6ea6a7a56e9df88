"""The kernel that solves an endgame of UNO-Guandan."""

from sim.bits import lowest_bit
from sim.compiled import Kernel, rule
from sim.engine.solver import mixed, solver
from variants.guandan import endgame as guandan
from variants.uno_guandan.rules import step
from variants.uno_guandan.rules.state import UnoState


@rule
def key_of(state: UnoState) -> int:
    table, key, held = state.table, guandan.key_of(state), 0
    for seat in range(table.seats):
        key, held = mixed(key, state.functions[seat]), held | state.functions[seat]
    running = table.running
    while running:
        ban = table.bans[lowest_bit(running)]
        key = mixed(key, ban.kinds << 24 | ban.colours << 16 | ban.teams << 8 | ban.last_turn - table.turns)
        running &= running - 1
    if held & table.cards.before_turn:
        key = mixed(key, state.to_ask << 16 | state.asked << 8 | table.last_mover)
    return mixed(key, table.skips << 16 | table.demanded << 8 | table.direction + 1)


solve = Kernel(solver(step, key_of), f"{__name__}.solve")
