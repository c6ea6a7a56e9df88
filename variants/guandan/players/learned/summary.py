"""What the planner makes of a whole hand, kept until the hand changes."""

from sim.cards import Cards, Pile, cards_in, put
from sim.compiled import hot_rule, rule
from sim.compiled.records import Record
from variants.guandan.players.planner import Planner, value_now
from variants.guandan.rules.params import RoundRules
from variants.guandan.rules.round import PublicState


class Summary(Record):
    """As in the planner's `HandValue`."""

    hand: Pile
    worth: int
    plays: int
    loose: int
    bombs: int
    doubt: int
    flushes: int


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
