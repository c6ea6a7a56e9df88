"""Gandengyan's options."""

from typing import Any, Literal

from pydantic import Field

from variants.gandengyan.rules import params
from variants.gandengyan.rules.decks import MOST_DECKS
from variants.options import UNLIMITED, Options

_DRAWS = {"refill": params.REFILL, "trick_winner": params.TRICK_WINNER, "everyone": params.EVERYONE}
_SPRINGS = {"table": params.TABLE_SPRING, "each_loser": params.EACH_LOSER, "none": params.NO_SPRING}


class GandengyanOptions(Options):
    of_matches = ("match_games", "dealer")

    seats: int = Field(default=4, ge=2, le=6, description="Seats at the table")
    hand_size: int = Field(default=5, ge=3, le=8, description="Cards dealt to each seat")
    dealer_extra: int = Field(default=0, ge=0, le=1, description="Extra cards for the dealer")
    wilds: Literal["jokers_and_turned_rank", "jokers"] = Field(
        default="jokers_and_turned_rank",
        description="What is wild: the jokers, and perhaps the rank after a turned card",
    )
    draw: Literal["refill", "trick_winner", "everyone"] = Field(
        default="refill",
        description="Refill after each play, or one card at a trick's end for its winner or for all",
    )
    wild_single: Literal["when_lacking", "never"] = Field(
        default="when_lacking",
        description="When a wild may answer a single: if the hand lacks that rank, or never",
    )
    wild_in_last_play: bool = Field(
        default=False, description="The play that empties a hand may contain a wild"
    )
    ace_two_three: bool = Field(
        default=False, description="A-2-3, with a natural 2, is a straight that 3-4-5 answers"
    )
    pair_of_twos: bool = Field(default=False, description="Two natural 2s are a pair that beats any other")
    pair_runs: bool = Field(default=False, description="Two or more consecutive pairs are a play")
    bombs: bool = Field(default=False, description="Three or more of a rank, and two jokers, are bombs")
    pass_is_final: bool = Field(default=True, description="A seat that passes is out of the trick")
    held_doubles: bool = Field(
        default=True, description="Each 2 and each wild that a loser holds doubles its payment"
    )
    spring: Literal["table", "each_loser", "none"] = Field(
        default="table",
        description="春天: all pay double if no loser played, or each loser that did not, or nobody",
    )
    match_games: int = Field(
        default=10, ge=1, le=UNLIMITED, description="Games in a match, blocked ones included"
    )
    wild_as_two: bool = Field(
        default=False, description="A wild may stand for a 2, wherever a natural 2 may be played"
    )
    bombs_double: bool = Field(default=True, description="Each bomb that is played doubles the payments")
    last_card_free: bool = Field(default=False, description="A loser with one card left pays nothing")
    payment_cap: int = Field(
        default=0,
        ge=0,
        le=UNLIMITED,
        description="The most that one loser pays for a game, after all doubling; 0 is unlimited",
    )
    dealer: Literal["winner", "rotates"] = Field(
        default="winner", description="Who deals the next game of a match: the winner, or the next seat"
    )
    decks: int = Field(default=1, ge=1, le=MOST_DECKS, description="Decks of 54 cards, shuffled together")

    def game_rules(self) -> params.Rules:
        translated: dict[str, Any] = {
            "two_decks": self.decks == 2,
            "turns_a_card": self.wilds == "jokers_and_turned_rank",
            "draw": _DRAWS[self.draw],
            "wild_single": self.wild_single == "when_lacking",
            "spring": _SPRINGS[self.spring],
            "dealer_rotates": self.dealer == "rotates",
        }
        return params.Rules(**self.model_dump(exclude={"wilds", "dealer", "decks"}) | translated)
