"""Gandengyan's options as compiled code reads them, at run time."""

from typing import Final, NamedTuple

from sim.cards.kinds import KindTable

REFILL, TRICK_WINNER, EVERYONE, NOBODY = range(4)  # who draws
TABLE_SPRING, EACH_LOSER, NO_SPRING = range(3)
NEVER, WHEN_LACKING, ALWAYS = range(3)  # when a wild may be played alone
FACTOR_BITS, FACTORS = 7, 9
MOST_PAYMENT: Final = 1 << 55


class Rules(NamedTuple):
    # The deal.
    two_decks: bool
    deck: int  # the cards of each
    seats: int
    hand_size: int
    dealer_extra: int
    extra_shown: bool
    wild_jokers: bool
    turns_a_card: bool
    # Plays. Sets of kinds have a bit for each.
    kinds: KindTable
    runs: int  # the kinds with several ranks in a row
    carriers: int  # those with cards attached
    loose_jokers: int  # the most that may be attached
    smallest_bomb: int
    largest_bomb: int
    joker_bomb_beats: int
    wild_single: int
    wild_as_two: bool
    wild_in_last_play: bool
    short_last_play: bool
    ace_two_three: bool
    pair_of_twos: bool
    # Tricks.
    any_higher: bool
    must_beat: bool
    pass_is_final: bool
    draw: int
    dealer_alone: bool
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
    # Whether hands are small and kinds and tricks are Gandengyan's own, for which players have quicker ways.
    is_usual: bool
    in_play: int  # the kinds. It comes last, where `own_rules` replaces it.
