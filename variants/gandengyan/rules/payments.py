"""Who wins a finished game of Gandengyan, and what the losers pay."""

from sim.bits import at_least, bit_count, cards_of_ranks, has_bit, highest_bit
from sim.cards import Cards, size_of
from sim.compiled import hot_rule, rule
from variants.gandengyan.rules.params import EACH_LOSER, MOST_PAYMENT, NO_SPRING, Rules
from variants.gandengyan.rules.plays import (
    BOMB,
    JOKER_BOMB,
    TWOS,
    allows,
    count_among,
    has_two_jokers,
    natural_counts,
)
from variants.gandengyan.rules.round import BLOCKED, PublicState, State, every_seat, hand_of, team_of


@hot_rule
def winners_of(table: PublicState, rules: Rules) -> int:
    """Return the seats that won, a bit each."""
    return 0 if table.winner == BLOCKED else team_of(table, table.winner, rules)


@rule
def silent_losers(table: PublicState, rules: Rules) -> int:
    """Return the losers that never played, a bit each, if that is a spring (春天).

    Unless the rules count a spring for each loser, it is one only if no loser played.
    """
    losers = every_seat(rules) & ~winners_of(table, rules)
    silent = losers & ~table.have_played
    return silent if rules.spring == EACH_LOSER or silent == losers else 0


@hot_rule
def penalty(hand: Cards, wild: int, rules: Rules) -> int:
    """Return what a hand costs its holder, before played bombs, a spring and the cap."""
    if rules.last_card_free and size_of(hand) == 1:
        return 0
    doublings = count_among(hand, wild | cards_of_ranks(TWOS)) if rules.held_doubles else 0
    if rules.held_bombs_double:
        doublings += bit_count(at_least(natural_counts(hand, wild), rules.smallest_bomb)) * allows(
            rules, BOMB
        )
        doublings += has_two_jokers(hand) and allows(rules, JOKER_BOMB)
    return (min(size_of(hand), 1) if rules.pays_stake else size_of(hand)) << doublings


@rule
def payment(state: State, seat: int, rules: Rules) -> int:
    """Return what a loser pays each winner."""
    table = state.table
    sprung = rules.spring != NO_SPRING and has_bit(silent_losers(table, rules), seat)
    points, cap = penalty(hand_of(state, seat, rules), table.wild, rules) << sprung, rules.payment_cap
    if rules.dealer_alone:
        cap //= bit_count(winners_of(table, rules))
    is_too_large = highest_bit(points | 1) + highest_bit(table.stakes) > highest_bit(MOST_PAYMENT)
    return cap if points and is_too_large else min(points * table.stakes, cap)
