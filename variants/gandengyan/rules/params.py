"""Gandengyan's options as compiled code reads them, at run time."""

from typing import NamedTuple

REFILL, TRICK_WINNER, EVERYONE = range(3)  # who draws
TABLE_SPRING, EACH_LOSER, NO_SPRING = range(3)


class Rules(NamedTuple):
    two_decks: bool
    seats: int
    hand_size: int
    dealer_extra: int
    turns_a_card: bool
    draw: int
    wild_single: bool
    wild_in_last_play: bool
    ace_two_three: bool
    pair_of_twos: bool
    pair_runs: bool
    pass_is_final: bool
    held_doubles: bool
    spring: int
    match_games: int
    wild_as_two: bool
    bombs_double: bool
    last_card_free: bool
    payment_cap: int  # 0 if there is none
    dealer_rotates: bool
    bombs: bool  # last, where `own_rules` replaces it
