"""The Gandengyan planner's weights, in points. One more play to make costs about 100.

`python -m cardlab.tools.tuning gandengyan` sets their values, in weights.json. *Early* is while hands
are refilled from a deep stock, and gives way to the other weights as the stock runs out.
"""

from typing import Annotated

from sim.compiled.records import Record
from sim.players.weights import Weight


class Weights(Record):
    # What a hand is worth.
    play_cost: Annotated[int, Weight(100, 20)]  # each play that it still needs
    early_play_cost: Annotated[int, Weight(20, 15)]
    two: Annotated[int, Weight(90, 25)]
    early_two: Annotated[int, Weight(70, 25)]
    wild: Annotated[int, Weight(30, 20)]
    early_wild: Annotated[int, Weight(60, 25)]
    bomb: Annotated[int, Weight(100, 30)]
    lone_wilds: Annotated[int, Weight(200, 60)]  # against wilds that could only leave in the last play
    answers: Annotated[int, Weight(5, 4)]  # each unseen card that it could answer as a single
    penalty: Annotated[int, Weight(12, 6)]  # each point that it would pay, if an opponent is nearly out
    # What a play does.
    follow: Annotated[int, Weight(10, 20)]
    lead: Annotated[int, Weight(70, 25)]  # for winning the trick
    early_lead: Annotated[int, Weight(20, 15)]
    way_out: Annotated[int, Weight(250, 60)]  # more for that, if one play would then empty the hand
    way_out_drawing: Annotated[int, Weight(40, 40)]  # the same where the trick's winner must draw
    starve: Annotated[int, Weight(100, 50)]  # against a play that an opponent could go out on
    stakes: Annotated[int, Weight(30, 20)]  # for doubling the payments, by each play that it is ahead
    first_play: Annotated[int, Weight(20, 25)]  # for escaping a spring
