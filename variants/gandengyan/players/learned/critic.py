"""What the critic is shown: every hand, and the next cards of the stock. In search they are guessed."""

from sim.bits import has_bit
from sim.cards import TWO, rank_of, size_of
from sim.cards.plays import NOTHING, shape_in
from sim.compiled import rule
from sim.learning.inputs import Inputs, add_inputs, flag
from variants.gandengyan.players.evaluation import PlayCounts, plays_needed
from variants.gandengyan.players.learned.inputs import (
    describe_hand,
    describe_long_hand,
    describe_shape,
    describe_top,
)
from variants.gandengyan.rules.params import NOBODY, Rules
from variants.gandengyan.rules.plays import holding_of, playable
from variants.gandengyan.rules.round import State, hand_of, seat_after, team_of

_DRAWS_SHOWN = 4
_ANY_RULES = 320  # the first row after those of six seats


@rule
def describe_hands(inputs: Inputs, state: State, known: PlayCounts, rules: Rules) -> None:
    table, seat = state.table, state.table.seat
    top, row = shape_in(table.top), describe_top(inputs, 0, table, rules)
    for depth in range(1, _DRAWS_SHOWN + 1):
        is_there, card = (
            depth <= table.stock_size and rules.draw != NOBODY,
            state.stock[max(0, table.stock_size - depth)],
        )
        is_wild = is_there and has_bit(table.wild, card)
        row = add_inputs(
            inputs, row, (flag(is_wild), flag(is_there and not is_wild and rank_of(card) == TWO))
        )
    later = 0 if rules.is_usual else describe_shape(inputs, _ANY_RULES, top, rules)
    for _ in range(rules.seats):
        hand = hand_of(state, seat, rules)
        holding, has_top = holding_of(hand, table.wild, size_of(hand)), top.kind != NOTHING
        plays = plays_needed(holding.counts, holding.wilds, known, rules)
        row = describe_hand(inputs, row, hand, plays, table.wild)
        row = add_inputs(
            inputs,
            row,
            (
                flag(has_top and table.maker == seat),
                flag(has_bit(table.passed, seat)),
                flag(not has_bit(table.have_played, seat)),
                flag(has_top and playable(holding, top.kind, top.size, top, rules) != 0),
                flag(has_top and size_of(hand) == top.size),
            ),
        )
        if not rules.is_usual:
            later = describe_long_hand(inputs, later, hand, plays)
            is_ours = has_bit(team_of(table, table.seat, rules), seat)
            later = add_inputs(inputs, later, (flag(is_ours), flag(seat == table.dealer)))
        seat = seat_after(seat, rules)
