"""A game or match with every decision so far, so that it can be seen again or taken up at any point."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Self

from experiments.core.marks import N_
from sim.cards.notation import card_name
from variants import PASS, Game, Play, Variant
from variants.interactive.protocol import GivenDeal

PERSON = N_("person")  # the name of a player that is no program


@lru_cache(16)
def deck_of(variant: Variant[Any]) -> Counter[str]:
    """Count the deck's cards by name. Callers share the result, so change none."""
    return Counter({card_name(card, variant.function_cards): n for card, n in variant.deck().items()})


class RecordedDecision(NamedTuple):
    seat: int
    phase: str
    action: Play
    round_number: int
    is_lead: bool  # whether there was no play to beat
    is_forced: bool  # whether the seat could only pass
    ends_round: bool

    @property
    def is_silent(self) -> bool:
        """Whether the seat only declined to play a card before a turn, which no other seat sees."""
        return self.phase == "ban" and self.action.kind == "pass"


class TakeOver(NamedTuple):
    """Other players sit down in a game that has begun."""

    taken: int  # the number of decisions before it
    players: list[str]


class GameRecord:
    """`game` is the game after all the `decisions`. `players` are the names of those who began, by seat.

    The first rounds have the cards of `deals`, and any others are dealt from the seed. `guessed` has each
    seat's cards that a written record never showed, and that were dealt at random.
    """

    def __init__(
        self,
        variant: Variant[Any],
        seed: int | None,
        number: int,
        is_match: bool,
        players: Sequence[str],
        deals: Sequence[GivenDeal] = (),
        guessed: Sequence[Sequence[str]] = (),
    ) -> None:
        self.variant, self.seed, self.number, self.is_match = variant, seed, number, is_match
        self.players, self.deals, self.guessed = list(players), deals, guessed or [()] * len(players)
        self.take_overs: list[TakeOver] = []
        self.decisions: list[RecordedDecision] = []
        self.game = Game(variant, seed or 0, number, is_match, None, deals)
        # The game at its start, and at the start of the round that was last looked at, with their counts.
        self._start = self._recent = 0, self.game.copy()

    def take(self, action: Play) -> None:
        """Make a move, whose names are in their printed form. An illegal one raises and changes nothing."""
        view, codec = self.game.view(), self.variant.codec
        self.game.apply(None if action == PASS else action)  # That needs no reading.
        self.decisions.append(
            RecordedDecision(
                view.seat,
                str(view.phase),
                codec.decode(codec.encode(action)),  # This form is quick to apply.
                view.round_number,
                is_lead=view.to_beat is None,
                is_forced=len(view.legal_actions) == 1 and view.legal_actions[0].kind == "pass",
                ends_round=self.game.is_over or self.game.view().round_number != view.round_number,
            )
        )

    def players_at(self, count: int) -> list[str]:
        """Return who is seated once so many decisions have been taken."""
        return next((each.players for each in self.take_overs[::-1] if each.taken <= count), self.players)

    @property
    def seated(self) -> list[str]:
        return self.players_at(len(self.decisions))

    def seat_players(self, players: Sequence[str]) -> None:
        """Have these players take all further decisions."""
        taken = len(self.decisions)
        self.take_overs = [each for each in self.take_overs if each.taken < taken]
        if not taken:
            self.players = list(players)
        elif list(players) != self.seated:
            self.take_overs.append(TakeOver(taken, list(players)))

    def game_at(self, count: int) -> Game:
        """Return a game in which only so many of the decisions have been taken."""
        done, earlier = self._recent if self._recent[0] <= count else self._start
        game = earlier.copy()
        for taken, decision in enumerate(self.decisions[done:count], done + 1):
            game.apply(decision.action)
            if decision.ends_round and not game.is_over:
                self._recent = taken, game.copy()
        return game

    def up_to(self, count: int) -> Self:
        """Return an independent record of the first so many decisions."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin.game = self.game.copy() if count == len(self.decisions) else self.game_at(count)
        twin.decisions, twin.players = self.decisions[:count], list(self.players)
        twin.take_overs = [each for each in self.take_overs if each.taken <= count]
        twin._recent = self._recent if self._recent[0] <= count else self._start
        # Other moves may lead to another dealer, for whom the later deals would not be right.
        twin.deals = self.deals[: 1 + sum(decision.ends_round for decision in twin.decisions)]
        if len(twin.deals) < len(self.deals):
            twin._start = twin._recent = 0, self._start[1].copy()
            twin.game._deals = twin._start[1]._deals = twin.deals
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        """A game cannot be pickled, so a worker makes the decisions again."""
        start = self.variant, self.seed, self.number, self.is_match, self.players, self.deals, self.guessed
        return type(self), start, ([decision.action for decision in self.decisions], self.take_overs)

    def __setstate__(self, state: tuple[Sequence[Play], list[TakeOver]]) -> None:
        actions, self.take_overs = state
        for action in actions:
            self.take(action)

    def finished_rounds(self) -> int:
        """Count the decisions of the rounds that are over."""
        return max((count for count, each in enumerate(self.decisions, 1) if each.ends_round), default=0)
