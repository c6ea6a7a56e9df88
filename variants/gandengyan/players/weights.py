"""The Gandengyan planner's weights, in points. One more play to make costs about 100.

`python -m cardlab.tools.tuning gandengyan` sets their values, in weights.json. *Early* is while hands
are refilled from a deep stock, and gives way to the other weights as the stock runs out. The weights for
partners and for any higher play have no part in that tuning, and stay as they are written here.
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
    # With partners.
    overtake: Annotated[int, Weight(30, 0)]  # against beating a partner's play
    feed: Annotated[int, Weight(500, 0)]  # for a play that a partner would go out on
    # Where any higher play answers, these take the place of the first two groups. What a hand is worth:
    control: Annotated[int, Weight(110, 0)]  # a single or pair that cannot be beaten
    height: Annotated[int, Weight(45, 0)]  # more for one that is above all the unseen cards
    long_control: Annotated[int, Weight(90, 0)]  # any other play that cannot be beaten
    race_bomb: Annotated[int, Weight(230, 0)]
    race_wild: Annotated[int, Weight(60, 0)]
    stranded: Annotated[int, Weight(250, 0)]  # against wilds that could only leave in the last play
    card: Annotated[int, Weight(10, 0)]  # against each card, where a loser pays by the card
    # What a move does:
    tempo: Annotated[int, Weight(10, 0)]  # for playing at all
    race_lead: Annotated[int, Weight(30, 0)]  # for winning the trick
    run_out: Annotated[int, Weight(400, 0)]  # for then keeping the lead to the end
    nearly_out: Annotated[int, Weight(600, 0)]  # for the lead of a seat with no cards, and less with more
    peril: Annotated[int, Weight(500, 0)]  # against a play that an opponent would go out on
