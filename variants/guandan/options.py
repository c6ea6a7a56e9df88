"""Guandan's options."""

from typing import Annotated, Literal

from pydantic import Field

from sim.cards import BIG_JOKER
from sim.cards.notation import RANK_NAMES
from variants.guandan.rules import params
from variants.guandan.rules.match import MAX_ROUNDS
from variants.guandan.rules.plays import KIND_NAMES
from variants.guandan.rules.round import PARTNER_SECOND, PARTNER_THIRD
from variants.options import UNLIMITED, Options

_Step = Annotated[int, Field(ge=1, le=UNLIMITED)]
_Rank = Literal["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
_Kind = Literal[
    "pair", "triple", "full_house", "straight", "tube", "plate", "bomb", "straight_flush", "joker_bomb"
]
_ANTI_TRIBUTE = {"payers": params.PAYERS, "team": params.TEAM, "none": params.NOBODY}


class GuandanOptions(Options):
    of_single_games = ("level",)
    of_matches = (
        *("tribute", "return_level_card", "return_limit", "tribute_leader", "anti_tribute"),
        *("level_steps", "ace_attempts", "pass_ace", "start_level", "match_rounds"),
    )

    level: Literal[_Rank, "random"] = Field(
        default="2", description="Level of a single round. Matches begin at start_level"
    )
    wilds: bool = Field(default=True, description="The two heart level cards are wild (逢人配)")
    straight_flush_beats: int = Field(
        default=5, ge=4, le=10, description="Largest bomb that a straight flush beats"
    )
    plate_beats_full_house_and_tube: bool = Field(
        default=False, description="A plate beats any full house or tube, and the trick goes on as a plate"
    )
    partner_leads: bool = Field(
        default=True,
        description="A seat that goes out leaves its lead to its partner (接风), not to the next seat",
    )
    tribute: bool = Field(
        default=True, description="Losers pay tribute in a match. Without it the first seat leads"
    )
    return_level_card: bool = Field(
        default=False, description="A level card may be returned, if it is within return_limit"
    )
    tribute_leader: Literal["payer", "receiver"] = Field(
        default="payer", description="Who leads after tribute: whoever paid the first seat, or the first seat"
    )
    anti_tribute: Literal["payers", "team", "none"] = Field(
        default="payers",
        description="Who must hold both big jokers to refuse tribute (抗贡); team: the last seat's",
    )
    level_steps: tuple[_Step, _Step, _Step] = Field(
        default=(3, 2, 1), description="Levels gained for finishing 1-2, 1-3 and 1-4"
    )
    ace_attempts: int = Field(
        default=0,
        ge=0,
        le=UNLIMITED,
        description="Failures at its own A that drop a team to 2; 0 is unlimited",
    )
    pass_ace: Literal["partner_not_last", "partner_second"] = Field(
        default="partner_not_last",
        description="The finish that passes A. Any other at its own A is a failure",
    )
    start_level: _Rank = Field(default="2", description="The level at which both teams start a match")
    match_rounds: int = Field(
        default=0,
        ge=0,
        le=MAX_ROUNDS,
        description="Rounds after which the higher level wins a match, or equal levels draw; 0 is unlimited",
    )
    return_limit: Literal[_Rank, "any"] = Field(
        default="10", description="The highest card that may be returned for tribute; any allows jokers too"
    )
    without_kinds: tuple[_Kind, ...] = Field(
        default=(),
        description="Kinds that may not be played. Without straight_flush, such cards are a straight",
    )

    def guandan_rules(self) -> params.GameRules:
        return params.GameRules(
            level=params.RANDOM_LEVEL if self.level == "random" else RANK_NAMES.index(self.level),
            wilds=self.wilds,
            straight_flush_beats=self.straight_flush_beats,
            plate_beats_more=self.plate_beats_full_house_and_tube,
            partner_leads=self.partner_leads,
            tribute=self.tribute,
            return_level_card=self.return_level_card,
            payer_leads=self.tribute_leader == "payer",
            anti_tribute=_ANTI_TRIBUTE[self.anti_tribute],
            level_steps=self.level_steps,
            ace_attempts=self.ace_attempts,
            passing_finish=PARTNER_SECOND if self.pass_ace == "partner_second" else PARTNER_THIRD,
            start_level=RANK_NAMES.index(self.start_level),
            match_rounds=self.match_rounds,
            return_limit=BIG_JOKER if self.return_limit == "any" else RANK_NAMES.index(self.return_limit),
            without_kinds=sum(1 << KIND_NAMES.index(kind) for kind in self.without_kinds),
        )
