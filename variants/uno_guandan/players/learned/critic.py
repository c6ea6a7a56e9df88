"""What the critic is shown, beyond Guandan's: everyone's function cards, and whom a ban binds."""

from sim.bits import bit_count, suits_among
from sim.cards import SUITS, distinct, size_of, within
from sim.compiled import rule
from sim.learning.inputs import Inputs, add_inputs, amount, count, flag
from variants.guandan.players.learned import critic as guandan
from variants.guandan.rules.params import RoundRules, team_of
from variants.guandan.rules.round import is_in, seat_at, top_of
from variants.uno_guandan.players.learned.inputs import describe_bans, describe_held, describe_running
from variants.uno_guandan.rules.moves import showing
from variants.uno_guandan.rules.params import UnoRules
from variants.uno_guandan.rules.round import is_blocked, would_yield
from variants.uno_guandan.rules.state import UnoState, limits_of, whole_hand

_RUNNING = 448  # the first row


@rule
def describe_restrictions(inputs: Inputs, state: UnoState, rules: RoundRules, uno: UnoRules) -> None:
    table, mover = state.table, whole_hand(state, state.table.seat)
    top, limits = top_of(table), limits_of(table)
    blocked = is_blocked(mover, top, limits, rules, uno)
    if table.running:
        describe_running(inputs, _RUNNING, table.seat, table)
    row = describe_bans(inputs, guandan.END, table.seat, table, uno)
    row = add_inputs(
        inputs, row, (flag(blocked), flag(blocked and would_yield(mover, top, limits, blocked, rules, uno)))
    )
    for steps in range(table.seats):
        seat = seat_at(table, table.seat, steps)
        hand, banned = whole_hand(state, seat), showing(table.banned_for[team_of(seat)], uno)
        row = describe_held(inputs, row, hand.functions if is_in(table, seat) else 0, table.cards)
        row = add_inputs(
            inputs,
            row,
            (
                amount(size_of(within(hand.cards, banned)) * 8 // max(1, size_of(hand.cards)), 4),
                count((SUITS - bit_count(suits_among(distinct(hand.cards)))) * is_in(table, seat)),
            ),
        )
