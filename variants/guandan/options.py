"""Guandan's options."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field

from sim.bits import EVERY_RANK
from sim.cards import BIG_JOKER, MAX_DECKS, ONE_DECK, copies_of, counts_of
from sim.cards.kinds import Pattern, formable, has_attachments, size_at
from sim.cards.notation import RANK_NAMES
from variants.guandan.rules import params
from variants.guandan.rules.match import MAX_ROUNDS
from variants.guandan.rules.plays import FULL_HOUSE, THREE_JOKERS, allowance_of
from variants.guandan.rules.round import finish_names
from variants.kinds import KindOptions, KindRow, KindRows
from variants.messages import refusal
from variants.options import UNLIMITED
from variants.tables import Row
from variants.values import Number, Translate

_Step = Annotated[int, Field(ge=0, le=UNLIMITED)]
_Rank = Literal["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
_MOST_CARDS = 62  # in a play that players look for, to go out at once
_ANTI_TRIBUTE = {"payers": params.PAYERS, "team": params.TEAM, "none": params.NOBODY}
_ROWS = {
    "single": KindRow(),
    "pair": KindRow(each=2),
    "triple": KindRow(each=3),
    "full_house": KindRow(each=3, pairs=1),
    "straight": KindRow(ranks=5),
    "tube": KindRow(each=2, ranks=3),
    "plate": KindRow(each=3, ranks=2),
}


class Seats(Number):
    def allowed(self, translate: Translate = str) -> str:
        return translate("{some} or {last}").format(some=4, last=6)

    def every(self) -> Iterable[object]:
        return 4, 6

    def _read(self, option: str, given: object) -> object:
        if (seats := super()._read(option, given)) not in self.every():
            raise ValueError
        return seats


class GuandanOptions(KindOptions):
    built_in: ClassVar[Mapping[str, Mapping[str, Row]]] = {"kinds": _ROWS}
    bombs_named, fixed_shapes = ("bomb", "straight_flush", "joker_bomb"), 4
    own_values = {"seats": Seats}  # noqa: RUF012
    of_single_games = ("level",)
    of_matches = (
        *("tribute", "return_level_card", "return_limit", "tribute_leader", "anti_tribute"),
        *("level_steps", "ace_attempts", "pass_ace", "start_level", "match_rounds"),
    )

    seats: int = Field(default=4, ge=4, le=6, description="Seats at the table, in two teams that alternate")
    decks: int = Field(default=2, ge=2, le=MAX_DECKS, description="Decks of 54 cards, shuffled together")
    hand_size: Literal["all"] | Annotated[int, Field(ge=5, le=52)] = Field(
        default="all", description="Cards dealt to each seat. Any others are out of play, unseen"
    )
    level: Literal[_Rank, "random"] = Field(
        default="2", description="Level of a single round. Matches begin at start_level"
    )
    wilds: bool = Field(default=True, description="The heart level cards are wild (逢人配)")
    straight_flush_beats: int = Field(
        default=5, ge=4, le=10, description="Largest bomb that a straight flush beats"
    )
    three_jokers_beat: Literal["none"] | Annotated[int, Field(ge=4, le=15)] = Field(
        default=6,
        description="With three decks, the largest bomb that three like jokers beat, if they are one",
    )
    plate_beats_full_house_and_tube: bool = Field(
        default=False, description="A plate beats any full house or tube, and the trick goes on as a plate"
    )
    partner_leads: bool = Field(
        default=True,
        description="A seat that goes out leaves its lead to its next partner (接风), not to the next seat",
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
        description="Who must hold all the big jokers to refuse tribute (抗贡); team: the last seat's",
    )
    level_steps: tuple[_Step, ...] = Field(
        default=(3, 2, 1),
        min_length=3,
        max_length=4,
        description="Levels gained for each finish, best first: 1-2 to 1-4, or with six seats 1-3 to 1-6",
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
    without_kinds: tuple[str, ...] = Field(
        default=(),
        description="Kinds that may not be played. Without straight_flush, such cards are a straight",
    )
    kinds: KindRows = ()

    @property
    def usual_steps(self) -> tuple[int, ...]:
        return tuple(range(self.seats // 2 + 1, 0, -1))

    @property
    def finishes(self) -> list[str]:
        return finish_names(self.seats)

    def deck_size(self) -> int:
        return self.decks * ONE_DECK.bit_count()

    def can_form(self, pattern: Pattern, length: int) -> int:
        counts = counts_of(copies_of(ONE_DECK, self.decks))
        return formable(counts, 0, pattern, length, EVERY_RANK, allowance_of(self.play_rules()))

    def changes_since(self, before: Self) -> dict[str, str]:
        """The usual `level_steps` follow the seats."""
        if before.level_steps == before.usual_steps:
            before = before.model_copy(update={"level_steps": self.usual_steps})
        return super().changes_since(before)

    def _with_plain(self, found: Mapping[str, object]) -> Self:
        options = super()._with_plain(found)
        follows = self.level_steps == self.usual_steps and "level_steps" not in found
        return options.model_copy(update={"level_steps": options.usual_steps}) if follows else options

    def check(self) -> None:
        if len(self.level_steps) != len(self.usual_steps) or not self.level_steps[0]:
            raise refusal(
                "With {seats} seats, level_steps needs a number for each finish ({finishes}), "
                "and the first must be at least 1.",
                seats=self.seats,
                finishes=", ".join(self.finishes),
            )
        if self.hand_size != "all" and self.hand_size * self.seats > self.deck_size():
            raise refusal(
                "Option hand_size may be at most {most}, since {seats} seats share {cards} cards.",
                most=self.deck_size() // self.seats,
                seats=self.seats,
                cards=self.deck_size(),
            )
        super().check()

    def play_rules(self) -> params.PlayRules:
        kinds = self.numbered_kinds()
        rows = {name: row.pattern for name, row in kinds.in_play().items()}
        sequences = {name: row for name, row in rows.items() if row.most > 1}
        runs = {name: row for name, row in sequences.items() if not has_attachments(row)}
        longer = [row for name, row in rows.items() if kinds.names.index(name) >= FULL_HOUSE]
        sizes = [size_at(row, length) for row in longer for length in range(row.least, row.most + 1)]
        has_three_jokers = self.decks == THREE_JOKERS and self.three_jokers_beat != "none"
        return params.PlayRules(
            seats=self.seats,
            decks=self.decks,
            straight_flush_beats=self.straight_flush_beats,
            three_jokers_beat=int(self.three_jokers_beat) if has_three_jokers else 0,
            plate=kinds.names.index("plate"),
            plate_beats=kinds.bits(["full_house", "tube"]) * self.plate_beats_full_house_and_tube,
            partner_leads=self.partner_leads,
            kinds=kinds.table,
            in_play=kinds.bits(set(kinds.names) - kinds.absent),
            sequences=kinds.bits([*sequences, "straight_flush"]),
            straights=kinds.bits(name for name, row in sequences.items() if row.each == 1),
            carriers=kinds.bits(rows.keys() - runs.keys()) & -(2 << FULL_HOUSE),
            run_lengths=sum(
                (2 << row.most) - (1 << row.least) << 16 * (row.each - 1) for row in runs.values()
            ),
            sizes=sum({1 << size for size in sizes if size <= _MOST_CARDS}),
        )

    @lru_cache(maxsize=256)  # noqa: B019
    def guandan_rules(self) -> params.GameRules:
        best, second, third, *worst = self.level_steps
        return params.GameRules(
            level=params.RANDOM_LEVEL if self.level == "random" else RANK_NAMES.index(self.level),
            wilds=self.wilds,
            play=self.play_rules(),
            hand_size=0 if self.hand_size == "all" else self.hand_size,
            tribute=self.tribute,
            return_level_card=self.return_level_card,
            payer_leads=self.tribute_leader == "payer",
            anti_tribute=_ANTI_TRIBUTE[self.anti_tribute],
            level_steps=(best, second, third, sum(worst)),
            ace_attempts=self.ace_attempts,
            passing_finish=params.SWEEP if self.pass_ace == "partner_second" else len(self.level_steps) - 2,
            start_level=RANK_NAMES.index(self.start_level),
            match_rounds=self.match_rounds,
            return_limit=BIG_JOKER if self.return_limit == "any" else RANK_NAMES.index(self.return_limit),
        )
