"""The planner's weights for function cards, in the points of its Guandan weights.

`python -m experiments.tuning uno-guandan` sets their values, in weights.json.
"""

from typing import Annotated

from sim.records import Record
from sim.weights import Weight


class Weights(Record):
    yield_cost: Annotated[int, Weight(50, 25)]  # beyond a pass, when the lead goes to an opponent
    palette_keep: Annotated[int, Weight(20, 8)]  # against spending it, for each play still in hand
    reverse_keep: Annotated[int, Weight(10, 6)]  # the same for a reverse
    reverse_gain: Annotated[int, Weight(120, 40)]  # for forcing a yield on a play that would be answered
    reverse_runner: Annotated[int, Weight(80, 50)]  # for handing the lead to a partner that is nearly out
    ban_keep: Annotated[int, Weight(4, 2)]  # against a ban, for each card still in hand
    ban_block: Annotated[int, Weight(400, 120)]  # for the chance of blocking a single or a lead
    ban_long: Annotated[int, Weight(8, 8)]  # for each card of a longer play on the table
    ban_guard: Annotated[int, Weight(20, 20)]  # if that play is its own side's
    ban_threat: Annotated[int, Weight(40, 25)]  # if the opponent to move is nearly out
    ban_self: Annotated[int, Weight(80, 40)]  # against it, for the share of its own hand in that colour
    revealed: Annotated[int, Weight(20, 20)]  # for a colour that has made this opponent yield before
