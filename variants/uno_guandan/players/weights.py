"""The planner's weights for function cards, in the points of its Guandan weights.

`python -m cardlab.tools.tuning uno-guandan` sets their values, in weights.json.
"""

from typing import Annotated

from sim.compiled.records import Record
from sim.players.weights import Weight


class Weights(Record):
    yield_cost: Annotated[int, Weight(150, 30)]  # beyond a pass, when the lead goes to an opponent
    palette_keep: Annotated[int, Weight(20, 8)]  # against spending it, for each play still in hand
    reverse_keep: Annotated[int, Weight(10, 6)]  # the same for a reverse
    reverse_gain: Annotated[int, Weight(80, 40, 0)]  # for forcing a yield on a play that would be answered
    reverse_runner: Annotated[int, Weight(280, 50)]  # for handing the lead to a partner that is nearly out
    ban_keep: Annotated[int, Weight(80, 30)]  # against any ban
    ban_block: Annotated[int, Weight(200, 120, 0)]  # for the chance of blocking a short hand's lead or single
    ban_wasted: Annotated[int, Weight(250, 60)]  # against it, if the seat to move has no answer to block
    ban_spoils: Annotated[int, Weight(150, 60)]  # more, if its own side's play would hold anyway
    ban_threat: Annotated[int, Weight(280, 50)]  # for it, if the opponent to move is nearly out
    ban_runner: Annotated[int, Weight(80, 40)]  # or the one whose play is on the table
    ban_self: Annotated[int, Weight(250, 60)]  # against it, for the share of its own hand in that colour
    revealed: Annotated[int, Weight(25, 20)]  # for a colour that has made this opponent yield before
    # For the effects that none of the paper's cards has alone. A step of 0 leaves them out of that tuning.
    effect_keep: Annotated[int, Weight(25, 0)]  # against spending such a card, for each play still in hand
    lead_taken: Annotated[int, Weight(150, 0)]  # for taking a lead from the opponents
    hinder_guard: Annotated[int, Weight(40, 0)]  # for stopping an answer to its own side's play
    hinder_threat: Annotated[int, Weight(300, 0)]  # for stopping an opponent that is nearly out
    draw_card: Annotated[int, Weight(16, 0)]  # for each card that an opponent draws
    draw_threat: Annotated[int, Weight(330, 0)]  # more, if it is nearly out
    turn_order: Annotated[int, Weight(120, 0)]  # for letting the right seat move first
