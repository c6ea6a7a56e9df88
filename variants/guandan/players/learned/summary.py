"""What the planner makes of a whole hand, kept until the hand changes."""

from typing import Annotated, Final

from sim.cards import Cards, Pile, cards_in, put
from sim.compiled import hot_rule, rule
from sim.compiled.records import Record
from sim.players.candidates import MAX_CANDIDATES
from variants.guandan.players.planner import Planner, value_now
from variants.guandan.rules.params import RoundRules
from variants.guandan.rules.round import PublicState

ROLES: Final = 4  # the seat itself, the next rival, a partner, and another rival


class Summary(Record):
    """As in the planner's `HandValue`."""

    hand: Pile
    worth: int
    plays: int
    loose: int
    bombs: int
    doubt: int
    flushes: int


class Left(Record):
    """The `HandValue` of what a candidate leaves."""

    hold: int  # and the candidate's own chance to hold
    worth: int
    plays: int
    way_out: int
    loose: int
    bombs: int
    doubt: int


class Outlook(Summary):
    """What else the learned player works out once for a decision."""

    roles: Annotated[list[int], ROLES]  # the seat in each
    unseen: int  # the counts of the cards that it has not seen, without the wilds
    sure_sets: int  # that none of them beats, marked as in `by_size`
    left: Annotated[list[Left], MAX_CANDIDATES]


@rule
def summarize(
    summary: Summary, planner: Planner, seat: int, hand: Cards, table: PublicState, rules: RoundRules
) -> None:
    now = value_now(planner, seat, hand, table, rules)
    put(summary.hand, hand)
    summary.worth, summary.plays, summary.loose = now.worth, now.plays, now.loose
    summary.bombs, summary.doubt, summary.flushes = now.bombs, now.doubt, planner.plan.flushes


@hot_rule
def keep_up(
    summary: Summary, planner: Planner, seat: int, hand: Cards, table: PublicState, rules: RoundRules
) -> None:
    """Summarize the hand, unless it is the same as last time."""
    if cards_in(summary.hand) != hand:
        summarize(summary, planner, seat, hand, table, rules)
