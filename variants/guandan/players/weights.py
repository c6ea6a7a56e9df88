"""The Guandan planner's weights, in points. A low single that must still be shed costs about 100.

`python -m cardlab.tools.tuning guandan` sets their values, in weights.json.
"""

from typing import Annotated

from sim.compiled.records import Record
from sim.players.weights import Weight


class Weights(Record):
    # What a play is worth while it is in hand.
    single_cost: Annotated[int, Weight(110, 12)]
    set_cost: Annotated[int, Weight(100, 12)]  # a pair or a triple
    sequence_cost: Annotated[int, Weight(80, 15)]
    height: Annotated[int, Weight(80, 15)]  # for outranking the unseen cards, so as to follow cheaply
    control: Annotated[int, Weight(90, 15)]  # for being unanswerable
    bomb: Annotated[int, Weight(130, 20)]
    bomb_step: Annotated[int, Weight(20, 8)]  # for each card beyond four; a straight flush counts two
    # Judging whether a play will be answered, in 64ths.
    caution: Annotated[int, Weight(48, 8, 4)]  # how readily opponents answer when they can
    after_a_pass: Annotated[int, Weight(32, 10, 1)]  # and of that, once they have passed on the kind
    # The way out.
    way_out: Annotated[int, Weight(300, 50)]  # for keeping the lead to the end
    bomb_cover: Annotated[int, Weight(160, 30)]  # in 256ths, how far a bomb makes up for a lost lead
    # Leading.
    lead_length: Annotated[int, Weight(5, 4)]  # a card
    lead_low: Annotated[int, Weight(30, 20)]
    retake: Annotated[int, Weight(40, 15)]  # for holding the control of the kind led
    partner_passed: Annotated[int, Weight(15, 15)]  # against a kind that the partner has passed on
    feed: Annotated[int, Weight(200, 50)]  # for a low play of as many cards as the partner holds
    starve_single: Annotated[int, Weight(300, 60)]  # against letting an opponent's last card go
    starve_other: Annotated[int, Weight(120, 40)]  # the same for longer plays
    # Following an opponent.
    follow: Annotated[int, Weight(30, 15)]
    lead: Annotated[int, Weight(70, 20)]  # for winning the trick
    threat: Annotated[int, Weight(120, 30)]  # more for that, if the opponent is nearly out
    last_word: Annotated[int, Weight(20, 15)]  # if the partner can no longer answer
    bomb_now: Annotated[int, Weight(20, 25)]
    bomb_threat: Annotated[int, Weight(150, 30)]
    bomb_height: Annotated[int, Weight(50, 25)]  # for bombing a play that nothing else would answer
    bomb_patience: Annotated[int, Weight(8, 5)]  # against it, for each play still in hand
    bomb_plenty: Annotated[int, Weight(40, 0)]  # for it, for each bomb in hand, with a third deck
    # Following the partner.
    overtake: Annotated[int, Weight(20, 20)]
    overtake_control: Annotated[int, Weight(150, 40)]  # more against it, if that play would hold
    overtake_runner: Annotated[int, Weight(120, 40)]  # or if the partner is nearly out
