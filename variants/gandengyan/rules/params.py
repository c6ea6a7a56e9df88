"""Gandengyan's options as compiled code reads them, at run time."""

from typing import Any, Final, NamedTuple

from sim.cards.kinds import KindTable, Pattern, kind_table
from sim.compiled import hot_rule

REFILL, TRICK_WINNER, EVERYONE, NOBODY = range(4)  # who draws
TABLE_SPRING, EACH_LOSER, NO_SPRING = range(3)
NEVER, WHEN_LACKING, ALWAYS = range(3)  # when a wild may be played alone
FACTOR_BITS, FACTORS = 7, 9
MOST_PAYMENT: Final = 1 << 55
USUAL_ROWS: Final = (
    Pattern(1, 1, 1, 0, 0),
    Pattern(2, 1, 1, 0, 0),
    Pattern(1, 3, 12, 0, 0),
    Pattern(2, 2, 12, 0, 0),
)
STRAIGHT, PAIR_RUN = 2, 3  # their numbers among those


class Rules(NamedTuple):
    """Sets of kinds have a bit for each."""

    # Whether hands are small and the rest of this group is Gandengyan's own. Players then have quicker ways.
    is_usual: bool
    kinds: KindTable
    runs: int  # the kinds with several ranks in a row
    carriers: int  # those with cards attached
    threes: int  # those with at least three cards of each rank
    fours: int
    short_last_play: bool
    wild_jokers: bool
    any_higher: bool
    must_beat: bool
    dealer_alone: bool
    # The deal.
    two_decks: bool
    deck: int  # the cards of each
    seats: int
    hand_size: int
    dealer_extra: int
    extra_shown: bool
    turns_a_card: bool
    # Plays and tricks.
    loose_jokers: int  # the most that may be attached
    smallest_bomb: int
    largest_bomb: int
    joker_bomb_beats: int
    wild_single: int
    wild_as_two: bool
    wild_in_last_play: bool
    ace_two_three: bool
    pair_of_twos: bool
    pass_is_final: bool
    draw: int
    # Payments.
    pays_stake: bool
    bomb_factors: int  # `FACTORS` of them, packed from the smallest bomb up, or 0 if bombs multiply nothing
    held_doubles: bool
    held_bombs_double: bool
    spring: int
    first_lead_counts: bool
    last_card_free: bool
    payment_cap: int
    # Matches.
    match_games: int
    dealer_rotates: bool
    in_play: int  # the kinds. It comes last, where `own_rules` replaces it.


_RUNS: Final = 1 << STRAIGHT | 1 << PAIR_RUN
_COMMON: Final = (True, kind_table(list(USUAL_ROWS)), _RUNS, 0, 0, 0, False, True, False, False, False, False)
_SETTLED: Final = len(_COMMON)


@hot_rule
def is_common(rules: Rules) -> bool:
    return rules.is_usual and not rules.two_decks


@hot_rule
def as_common(rules: Rules) -> Rules:
    """Return such rules with their first fields as constants, so that the compiler drops all other cases."""
    values: Any = _COMMON + rules[_SETTLED:]
    return Rules(*values)
