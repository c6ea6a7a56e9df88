"""A match of Gandengyan: a fixed number of games, in which the highest total wins."""

from typing import Annotated

from sim.cards.dealer import MAX_SEATS
from sim.compiled import rule
from sim.compiled.records import Record
from variants.gandengyan.rules.params import Rules


class Match(Record):
    dealer: int
    last_winner: int  # negative before the first game, and after a blocked one
    turns: int
    totals: Annotated[list[int], MAX_SEATS]


@rule
def begin_match(match: Match) -> None:
    match.dealer, match.last_winner, match.turns = 0, -1, 0
    for seat in range(MAX_SEATS):
        match.totals[seat] = 0


@rule
def match_winners(match: Match, rules: Rules) -> int:
    """Return the seats that share the highest total, a bit each."""
    best, winners = 0, 0  # Totals add up to zero, so the highest is never below it.
    for seat in range(rules.seats):
        if match.totals[seat] > best:
            best, winners = match.totals[seat], 0
        winners |= (match.totals[seat] == best) << seat
    return winners
