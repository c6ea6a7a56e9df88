"""One game or match, a step at a time, on the kernel that plays runs."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Self

from sim.compiled.records import Integers
from sim.engine.simulation import RowBatches, Simulation
from sim.errors import IllegalMove, InputError
from sim.parsing import whole_number
from sim.players.kinds import BOT
from sim.players.spec import Player
from variants.interactive.actions import Play
from variants.interactive.move_parser import Declared, Move
from variants.interactive.protocol import Event, GivenDeal, Playable
from variants.interactive.stepper import Stepper
from variants.interactive.view import View

_CALLER = Player("you", BOT)


@lru_cache(maxsize=16)
def _simulation(variant: Playable, is_match: bool) -> Simulation:
    """Describing a variant's metrics takes longer than playing a game of it."""
    return variant.play_simulation([_CALLER], is_match)


class Game:
    """A game or match that is played one decision at a time. Make one with `Variant.new_game`.

    Attributes:
        variant: The rules of the game.

    Example:
        >>> import cardlab
        >>> game = cardlab.load("guandan").new_game(seed=1)
        >>> while not game.is_over:
        ...     game.apply(game.suggest("greedy"))
        >>> game.result["event"]
        'result'
    """

    def __init__(
        self,
        variant: Playable,
        seed: int,
        number: int,
        is_match: bool,
        start_position: Integers | None,
        deals: Sequence[GivenDeal] = (),
    ) -> None:
        self.variant, self._deals = variant, deals  # Any later rounds are dealt from the seed.
        simulation = replace(_simulation(variant, is_match), start_position=start_position)
        self._start = simulation, seed, range(number, number + 1)
        self._stepper = self._new_stepper()
        self._past_events: list[Event] = []  # the rounds that are over
        self._open_round()
        self._advance()

    def _new_stepper(self) -> Stepper:
        return Stepper(self.variant, RowBatches(*self._start, recording=True))

    @property
    def _deal(self) -> GivenDeal | None:
        """The hands that were given for the round in play."""
        number = self._stepper.batches.job.round_number if self._deals else 0
        return self._deals[number] if number < len(self._deals) else None

    def _open_round(self) -> None:
        batches = self._stepper.batches
        if deal := self._deal:
            with self.variant.stepping.dealing(deal, batches.job, batches.workspace):
                self._stepper.open_round()
        if not (deal and self.is_over):  # After a given deal, this only asks again who is to decide.
            self._stepper.open_round()

    def _advance(self) -> None:
        """Close any round that is over, and open the next."""
        batches = self._stepper.batches
        while self._stepper.seat is None:
            self._past_events += self.variant.stepping.round_events(batches.workspace)
            self._past_events += self._stepper.closing_events()
            if batches.job.unit == batches.job.stop:
                return
            self._open_round()

    @property
    def seat(self) -> int | None:
        """The seat that is to decide, or None when it is all over."""
        return self._stepper.seat

    @property
    def is_over(self) -> bool:
        """Whether the game, or the whole match, has ended."""
        return self.seat is None

    @property
    def history(self) -> list[Event]:
        """Every event so far, as in a transcript, the deal included. A view has only the public ones."""
        return copy.deepcopy(self._past_events) + round_events(self)

    @property
    def result(self) -> Event | None:
        """The last event, which says who won, or None until the game is over."""
        return copy.deepcopy(self._past_events[-1]) if self.is_over else None

    def view(self, seat: int | None = None) -> View:
        """Show what a seat sees.

        Args:
            seat: The seat, by default the one that is to decide.

        Returns:
            That seat's hand and all that is public.

        Raises:
            InputError: There is no such seat.

        Example:
            >>> import cardlab
            >>> cardlab.load("guandan").new_game(hands=["S3", "DK SA", 5, 5]).view(1).hand
            ('DK', 'SA')
        """
        last = len(self.variant.sides()) - 1
        return self._stepper.view(self.seat or 0 if seat is None else whole_number("The seat", seat, 0, last))

    def legal_actions(self) -> list[Play]:
        """List what the seat that is to decide may do.

        Returns:
            One action for each kind, rank, size and attachment, then any pass. `apply` also takes other cards
                that make the same play.

        Example:
            >>> import cardlab
            >>> game = cardlab.load("guandan").new_game(hands=["S3 S9", 5, 5, 5], to_beat="D8")
            >>> [str(action) for action in game.legal_actions()]
            ['single 9: S9', 'pass']
        """
        return list(self.view().legal_actions)

    def readings(self, cards: Sequence[str]) -> list[Play]:
        """List the ways in which the seat that is to decide may use exactly these cards. Nothing changes.

        Args:
            cards: The names of the cards, as the hand lists them, with any function cards among them.

        Returns:
            An action for each kind and rank, and for each demand and painting, that the rules allow.

        Raises:
            IllegalMove: The rules allow none. The message says why.

        Example:
            >>> import cardlab
            >>> game = cardlab.load("guandan").new_game(hands=["S7 D7 S8 D8 H2 H2", 9, 9, 9])
            >>> sorted((play.kind, play.rank) for play in game.readings(game.view().hand))
            [('plate', '8'), ('tube', '8'), ('tube', '9')]
        """
        if self.is_over:
            raise IllegalMove("The game is over.")
        return self._stepper.readings(cards)

    def apply(
        self,
        move: Move,
        *,
        kind: str | None = None,
        rank: str | int | None = None,
        reverse: str | None = None,
        demand: str | None = None,
        palette: tuple[str, str] | None = None,
    ) -> None:
        """Make a move for the seat that is to decide.

        Args:
            move: One of the legal actions, any cards of the hand that make a legal play, or "pass".
            kind: The kind of play that is meant, where the cards could make several.
            rank: The rank that is meant, where the cards could make several.
            reverse: In UNO-Guandan, a reverse card to attach, such as "REVERSE_RED".
            demand: The colour that the reverse demands, by default its own.
            palette: In UNO-Guandan, a card of the play and the colour to paint it, such as ("S9", "red").

        Raises:
            IllegalMove: The move is illegal or ambiguous, or the game is over. Nothing has changed.

        Example:
            >>> import cardlab
            >>> game = cardlab.load("guandan").new_game(hands=["S3 S9 D9", 5, 5, 5])
            >>> game.apply("S9 D9")
            >>> game.seat, game.view().to_beat
            (1, ('pair', '9', 2))
        """
        if self.is_over:
            raise IllegalMove("The game is over.")
        deal = self._deal
        self._stepper.answer(move, Declared(kind, rank, reverse, demand, palette))
        if deal and deal.draws:
            self.variant.stepping.draw_as_given(deal, self._stepper.batches.workspace)
        self._advance()

    def suggest(self, player: str = "learned") -> Play:
        """Ask what a built-in player would do here, seeing only this seat's view. Nothing changes.

        Args:
            player: The player, such as "learned", "planner" or "search:64".

        Returns:
            Its action, which `apply` takes.

        Raises:
            InputError: The game is over, or `player` is not one built-in player.

        Example:
            >>> import cardlab
            >>> game = cardlab.load("guandan").new_game(hands=["S3 S9 SK", 5, 5, 5], to_beat="D8")
            >>> print(game.suggest("greedy"))
            single 9: S9
        """
        if self.is_over:
            raise InputError("The game is over.")
        return self._stepper.suggest(player)

    def arrangement(self, seat: int | None = None) -> list[Play]:
        """Show how the planner groups a seat's base cards. Nothing changes.

        Args:
            seat: The seat, by default the one that is to decide.

        Returns:
            Plays that together use each of those cards once.

        Raises:
            InputError: There is no such seat.

        Example:
            >>> import cardlab
            >>> game = cardlab.load("guandan").new_game(hands=["S3 D4 S5 C6 S7 SK DK", 9, 9, 9])
            >>> sorted(play.kind for play in game.arrangement())
            ['pair', 'straight']
        """
        return self._stepper.arrangement(self.view(seat).seat)

    def copy(self) -> Self:
        """Copy the game, for example to try a move.

        Returns:
            A game in the same state, which goes on independently of this one.

        Example:
            >>> import cardlab
            >>> game = cardlab.load("guandan").new_game(hands=["S3 S9", 5, 5, 5])
            >>> trial = game.copy()
            >>> trial.apply("S3")
            >>> game.seat, trial.seat
            (0, 1)
        """
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _past_events=list(self._past_events), _stepper=self._new_stepper())
        twin._stepper.take_state_of(self._stepper)
        return twin

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, _: object) -> Self:
        return self.copy()

    def __repr__(self) -> str:
        return f"Game({self.variant.name}, {'over' if self.is_over else self.view()})"


def past_events(game: Game) -> Sequence[Event]:
    """Return the events of the rounds that are over. Unlike `history` it copies none, so change none."""
    return game._past_events


def round_events(game: Game) -> list[Event]:
    """Return the events of the round in play, hidden ones included."""
    return [] if game.is_over else game.variant.stepping.round_events(game._stepper.batches.workspace)
