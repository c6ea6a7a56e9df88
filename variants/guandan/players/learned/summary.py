"""What the planner makes of a whole hand, kept until the hand changes."""

from sim.cards import Cards, Pile, cards_in, put
from sim.compiled import hot_rule, rule
from sim.compiled.records import Record
from variants.guandan.players.evaluation import unseen_cards
from variants.guandan.players.planner import Planner, value_now
from variants.guandan.rules.params import RoundRules
from variants.guandan.rules.plays import holding_of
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
    unseen: int  # the counts of the cards that its seat had not seen, without the wilds


@rule
def summarize(
    summary: Summary, planner: Planner, seat: int, hand: Cards, table: PublicState, rules: RoundRules
) -> None:
    now = value_now(planner, seat, hand, table, rules)
    put(summary.hand, hand)
    summary.worth, summary.plays, summary.loose = now.worth, now.plays, now.loose
    summary.bombs, summary.doubt, summary.flushes = now.bombs, now.doubt, planner.plan.flushes
    summary.unseen = holding_of(unseen_cards(hand, table), rules.wild).counts


@hot_rule
def keep_up(
    summary: Summary, planner: Planner, seat: int, hand: Cards, table: PublicState, rules: RoundRules
) -> None:
    """Summarize the hand, unless it is the same as last time."""
    if cards_in(summary.hand) != hand:
        summarize(summary, planner, seat, hand, table, rules)
