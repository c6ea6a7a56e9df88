"""What Guandan's screen is shown: the little that tells most candidates from the best."""

from typing import Final

from sim.bits import has_bit
from sim.cards import distinct
from sim.cards.plays import NOTHING, Play
from sim.compiled import hot_rule
from sim.learning.inputs import Inputs, add_inputs, amount, category, flag
from sim.learning.policy import FIRST_ROW
from variants.guandan.players.learned.inputs import (
    chance,
    kind_input,
    rank_input,
    role_of,
    seat_in_role,
    size_input,
)
from variants.guandan.players.learned.summary import ROLES, Left, Summary
from variants.guandan.rules.params import RoundRules
from variants.guandan.rules.round import PublicState, top_of

_PLAY, END = 120, 180  # the first row of each part
_PARTNER: Final = 2  # its role


@hot_rule
def sketch_table(inputs: Inputs, seat: int, table: PublicState, rules: RoundRules) -> int:
    top, partner = top_of(table), seat_in_role(table, seat, _PARTNER)
    return add_inputs(
        inputs,
        FIRST_ROW,
        (
            kind_input(top.kind, True, rules),
            rank_input(top, rules),
            category(role_of(table, seat, table.maker) if top.kind != NOTHING else ROLES, ROLES + 1),
            category((top.kind != NOTHING) & has_bit(table.done, partner), 2),
            size_input(table.sizes[seat]),
            size_input(table.sizes[seat_in_role(table, seat, 1)]),
            size_input(table.sizes[partner]),
            size_input(table.sizes[seat_in_role(table, seat, 3)]),
        ),
    )


@hot_rule
def sketch_turn(inputs: Inputs, own: Summary, table: PublicState, rules: RoundRules) -> None:
    row = sketch_table(inputs, table.seat, table, rules)
    add_inputs(inputs, row, (category(own.plays - own.bombs, 9), category(own.bombs, 5)))


@hot_rule
def sketch_pass(inputs: Inputs) -> None:
    add_inputs(inputs, _PLAY, (flag(True),))


@hot_rule
def sketch_play(inputs: Inputs, play: Play, after: Left, own: Summary, rules: RoundRules) -> None:
    add_inputs(
        inputs,
        _PLAY + 1,
        (
            kind_input(play.shape.kind, False, rules),
            rank_input(play.shape, rules),
            category(after.plays - own.plays + 1, 4),
            category(distinct(play.cards) & rules.wild != 0, 2),
            chance(after.hold),
            chance(after.way_out),
            amount(after.worth - own.worth, 128),
        ),
    )
