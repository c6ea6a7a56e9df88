"""Gandengyan's options."""

from collections.abc import Iterable
from functools import lru_cache
from math import comb
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from sim.bits import EVERY_RANK
from sim.cards import ONE_DECK, RANKS, SUITS, Cards, card_numbers, distinct, size_of
from sim.cards.kinds import MOST_ALIKE, Pattern, has_attachments, size_at
from sim.cards.notation import base_cards, card_name, read_cards
from sim.cards.plays import MAX_SHAPES
from sim.cards.suits import name_cards, suit_up
from sim.errors import InputError
from sim.parsing import find_name
from sim.players.decision import MAX_ACTIONS
from variants.gandengyan.rules import params
from variants.gandengyan.rules.decks import MOST_CARDS, MOST_DECKS, all_cards
from variants.gandengyan.rules.plays import BOTH_JOKERS, LARGEST_BOMB, formable_row, holding_of, tops_of
from variants.kinds import KindOptions, KindRow, KindRows
from variants.messages import refusal
from variants.options import UNLIMITED
from variants.values import Translate, Values, words_in

_DRAWS = ("refill", "trick_winner", "everyone", "none")
_SPRINGS = ("table", "each_loser", "none")
_WILD_SINGLES = ("never", "when_lacking", "always")
_ROWS = {
    "single": KindRow(),
    "pair": KindRow(each=2),
    "straight": KindRow(ranks=(3, 12)),
    "pair_run": KindRow(each=2, ranks=(2, 12)),
}
_SMALL_HAND = 9  # cards, at most
_MOST_MULTIPLIED = 10**10  # Factors above 2 could otherwise make payments too large to add up.


class SomeCards(Values):
    """Different cards of one deck. A rank that is given without a suit gets one."""

    def allowed(self, translate: Translate = str) -> str:
        return translate("none, or cards such as JOKER_S,JOKER_B,S2")

    def every(self) -> Iterable[object]:
        return ()

    def _read(self, option: str, given: object) -> tuple[str, ...]:
        words = [word for word in words_in(given) if not find_name(word, ("none", "false", "无"))]
        deck = dict.fromkeys(card_numbers(Cards(ONE_DECK, 0)), 1)
        try:
            cards = suit_up(name_cards(read_cards(words), deck, []), deck, lambda _: (), "a deck").cards
        except InputError as error:
            raise refusal("Option {option}: {why}", option=option, why=error.args[0]) from None
        return tuple(map(card_name, sorted(cards)))


class GandengyanOptions(KindOptions):
    built_in = {"kinds": _ROWS}  # noqa: RUF012
    bombs_named, fixed_shapes = ("bomb", "joker_bomb"), 2
    own_values = {"leave_out": SomeCards}  # noqa: RUF012
    of_matches = ("match_games", "dealer")

    seats: int = Field(default=4, ge=2, le=6, description="Seats at the table")
    hand_size: int = Field(default=5, ge=3, le=MOST_CARDS // 2, description="Cards dealt to each seat")
    dealer_extra: int = Field(default=0, ge=0, le=3, description="Extra cards for the dealer")
    wilds: Literal["jokers_and_turned_rank", "jokers", "none"] = Field(
        default="jokers_and_turned_rank",
        description="What is wild: the jokers and perhaps the rank after a turned card, or nothing",
    )
    draw: Literal["refill", "trick_winner", "everyone", "none"] = Field(
        default="refill",
        description="Refill after each play, or one card at a trick's end for its winner or for all, or none",
    )
    wild_single: Literal["when_lacking", "never", "always"] = Field(
        default="when_lacking",
        description="When a wild may be a single: to answer with a rank that is lacking, never, or always",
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
    leave_out: tuple[str, ...] = Field(default=(), description="Cards that are taken out of each deck")
    extra_shown: bool = Field(default=False, description="Everyone sees the dealer's extra cards")
    sides: Literal["each", "dealer_alone"] = Field(
        default="each",
        description="Each seat plays for itself, or the others are partners against the dealer",
    )
    follow: Literal["next_rank", "any_higher"] = Field(
        default="next_rank",
        description="What answers a play of the same kind and size: the next rank, or any higher",
    )
    must_beat: bool = Field(default=False, description="A seat that can beat the table may not pass")
    short_last_play: bool = Field(
        default=False, description="A lead that empties the hand may have too few attached cards"
    )
    smallest_bomb: int = Field(
        default=3, ge=3, le=4, description="The fewest cards of a rank that are a bomb"
    )
    long_bombs: bool = Field(
        default=False, description="Wilds may make a bomb larger than the deck's copies of a rank"
    )
    joker_bomb_beats: Literal["any"] | Annotated[int, Field(ge=3, le=LARGEST_BOMB)] = Field(
        default="any", description="The largest bomb that two jokers beat. Larger ones beat them"
    )
    payment: Literal["cards", "stake"] = Field(
        default="cards",
        description="What a loser pays each winner before doubling: a point a card, or one point",
    )
    bomb_factors: tuple[Annotated[int, Field(ge=1, le=100)], ...] = Field(
        default=(2,),
        min_length=1,
        max_length=params.FACTORS,
        description="What a played bomb multiplies by, smallest first. The last serves all others too",
    )
    held_bombs_double: bool = Field(
        default=False, description="Each natural bomb that a loser holds doubles its payment"
    )
    first_lead_counts: bool = Field(
        default=True, description="For a spring, a dealer who made only the first lead has played"
    )
    without_kinds: tuple[str, ...] = Field(default=(), description="Kinds that may not be played")
    kinds: KindRows = ()

    @property
    def deck(self) -> int:
        """The cards of each deck."""
        return ONE_DECK & ~distinct(base_cards(read_cards(self.leave_out)))

    @property
    def deck_size(self) -> int:
        return self.decks * self.deck.bit_count()

    @property
    def jokers(self) -> int:
        return self.decks * (self.deck & BOTH_JOKERS).bit_count()

    @property
    def most_wilds(self) -> int:
        if self.wilds == "none":
            return 0
        return self.jokers + SUITS * self.decks * (self.wilds == "jokers_and_turned_rank")

    def absent_kinds(self) -> set[str]:
        is_absent = {
            "pair_run": not self.pair_runs,
            "bomb": not self.bombs,
            "joker_bomb": not self.bombs or self.jokers < 2,
        }
        return super().absent_kinds() | {name for name in is_absent if is_absent[name]}

    def can_form(self, pattern: Pattern, length: int) -> int:
        rules = self.game_rules()
        deck = holding_of(all_cards(rules), BOTH_JOKERS * rules.wild_jokers, MOST_CARDS + 1)
        return formable_row(deck, pattern, length, EVERY_RANK, rules)

    def most_shapes(self) -> int:
        rules, rows = self.game_rules(), self.numbered_kinds().in_play().values()
        tops = sum(tops_of(row.pattern, length, rules).bit_count() for row in rows for length in row.lengths)
        short = EVERY_RANK.bit_count() * rules.carriers.bit_count() * self.short_last_play
        return tops + short + RANKS * (rules.largest_bomb - rules.smallest_bomb + 1) + 1

    def check(self) -> None:
        kept = self.dealer_extra + (self.jokers + 1) * (self.wilds == "jokers_and_turned_rank")
        most = (self.deck_size - kept) // self.seats
        if most < 3:
            raise refusal("Option leave_out leaves too few cards for {seats} seats.", seats=self.seats)
        if self.hand_size > most:
            raise refusal(
                "Option hand_size may be at most {most}, since {seats} seats share {cards} cards.",
                most=most,
                seats=self.seats,
                cards=self.deck_size - kept,
            )
        super().check()
        stock = self.deck_size - self.seats * self.hand_size - self.dealer_extra
        self.check_hand(self.hand_size + self.dealer_extra, stock)

    def check_hand(self, size: int, stock: int = 0) -> None:
        """Refuse a hand that might have more plays than can be listed, now or after drawing from a stock."""
        size += -(-stock // self.seats) * (self.draw == "everyone")
        rows = self.numbered_kinds().in_play().items()
        plays = {
            name: self._most_choices(row.pattern, size) for name, row in rows if row.singles or row.pairs
        }
        if sum(plays.values()) >= MAX_ACTIONS - MAX_SHAPES:
            raise refusal(
                "A hand of {size} cards could have too many ways to attach cards. "
                "Lower hand_size, or narrow kinds.{name}.ranks.",
                size=size,
                name=max(plays, key=plays.__getitem__),
            )

    def _most_choices(self, pattern: Pattern, size: int) -> int:
        """Return a bound on the plays of one row that a hand of this size has."""
        of_rank = [1] * (MOST_ALIKE + 1) if pattern.singles else [1, self.most_wilds > 0, 1]
        total, wilds = 0, self.most_wilds
        for length in range(pattern.least, min(pattern.most, RANKS - 1) + 1):
            places, rest = size_at(pattern, length) - pattern.each * length, size - pattern.each * length
            ways = np.polynomial.polynomial.polypow(of_rank, RANKS - length + (length == 1))
            for _ in range(2 * (self.wilds == "none")):
                ways = np.convolve(ways, of_rank[: self.decks + 1])
            choices = int(ways[max(0, places - wilds) : places + 1].sum())
            total += (RANKS + 3 - length) * min(choices, comb(rest, places)) if rest >= places else 0
        return total

    @lru_cache(maxsize=256)  # noqa: B019
    def game_rules(self) -> params.Rules:
        kinds = self.numbered_kinds()
        rows = {name: row.pattern for name, row in kinds.in_play().items()}
        factors = [*self.bomb_factors, *self.bomb_factors[-1:] * params.FACTORS][: params.FACTORS]
        most_payment = params.MOST_PAYMENT if max(factors) <= 2 else _MOST_MULTIPLIED
        translated: dict[str, Any] = {
            "two_decks": self.decks == 2,
            "deck": self.deck,
            "wild_jokers": self.wilds != "none",
            "turns_a_card": self.wilds == "jokers_and_turned_rank",
            "kinds": kinds.table,
            "runs": kinds.bits(name for name in rows if rows[name].most > 1),
            "carriers": kinds.bits(name for name in rows if has_attachments(rows[name])),
            "threes": kinds.bits(name for name in rows if rows[name].each >= 3),
            "fours": kinds.bits(name for name in rows if rows[name].each == 4),
            "loose_jokers": size_of(Cards(0, BOTH_JOKERS)) if "joker_bomb" in kinds.absent else 1,
            "largest_bomb": SUITS * self.decks + self.most_wilds * self.long_bombs,
            "joker_bomb_beats": LARGEST_BOMB if self.joker_bomb_beats == "any" else self.joker_bomb_beats,
            "wild_single": _WILD_SINGLES.index(self.wild_single),
            "any_higher": self.follow == "any_higher",
            "draw": _DRAWS.index(self.draw),
            "dealer_alone": self.sides == "dealer_alone",
            "pays_stake": self.payment == "stake",
            "bomb_factors": self.bombs_double
            * sum(f << params.FACTOR_BITS * i for i, f in enumerate(factors)),
            "spring": _SPRINGS.index(self.spring),
            "payment_cap": self.payment_cap or most_payment,
            "dealer_rotates": self.dealer == "rotates",
            "is_usual": self._is_usual(),
            "in_play": kinds.bits(set(kinds.names) - kinds.absent),
        }
        return params.Rules(
            **{name: value for name, value in self if name in params.Rules._fields} | translated
        )

    def _is_usual(self) -> bool:
        kinds, usual = self.numbered_kinds(), params.USUAL_ROWS
        rows = {kinds.names.index(name): row.pattern for name, row in kinds.in_play().items()}
        has_own_kinds = rows in (dict(enumerate(usual)), dict(enumerate(usual[:-1])))
        has_own_tricks = (self.follow, self.sides, self.must_beat) == ("next_rank", "each", False)
        is_small = self.hand_size + self.dealer_extra <= _SMALL_HAND
        return has_own_kinds and has_own_tricks and is_small and self.wilds != "none"
