"""One game or match, a step at a time, on the kernel that plays runs."""

import copy
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

from sim.compiled.records import Integers, as_records
from sim.engine.simulation import RowBatches
from sim.errors import IllegalMove, InputError
from sim.parsing import whole_number
from sim.players.kinds import BOT, KINDS
from sim.players.spec import Player, check_restrictions, read_players
from variants.interactive.actions import Play
from variants.interactive.move_parser import Move
from variants.interactive.stepper import Stepper
from variants.interactive.view import View

if TYPE_CHECKING:
    from variants.base import Event, Variant

_CALLER = Player("you", replace(BOT, features=KINDS["planner"].features + BOT.features))  # to suggest moves


class Game:
    """Make one with `Variant.new_game`."""

    def __init__(
        self, variant: "Variant[Any]", seed: int, number: int, is_match: bool, start_position: Integers | None
    ) -> None:
        self.variant = variant
        self._start = (
            replace(variant.playing([_CALLER], is_match), start_position=start_position),
            seed,
            range(number, number + 1),
        )
        self._stepper = self._new_stepper()
        self._past: list[Event] = []  # the rounds that are over
        self._advised: tuple[Play, list[Any]] | None = None
        self._stepper.open_round()
        self._go_on()

    def _new_stepper(self) -> Stepper:
        return Stepper(self.variant, RowBatches(*self._start, recording=True))

    def _go_on(self) -> None:
        """Close any round that is over, and open the next."""
        batches = self._stepper.batches
        while self._stepper.seat is None:
            row = as_records(batches.rows, batches.simulation.row)[0]
            self._past += self.variant.round_events(batches.workspace)
            self._past += self.variant.closing_events(batches.workspace, row, batches.simulation.matches)
            if batches.job.unit == batches.job.stop:
                return
            self._stepper.open_round()

    @property
    def seat(self) -> int | None:
        """The seat that is to decide, or None when it is all over."""
        return self._stepper.seat

    @property
    def is_over(self) -> bool:
        return self.seat is None

    @property
    def history(self) -> "list[Event]":
        """Everything so far, the deal included, as in a transcript. A view has only what is public."""
        current = [] if self.is_over else self.variant.round_events(self._stepper.batches.workspace)
        return copy.deepcopy(self._past) + current

    @property
    def result(self) -> "Event | None":
        """The last event, once it is over."""
        return copy.deepcopy(self._past[-1]) if self.is_over else None

    def view(self, seat: int | None = None) -> View:
        """What a seat sees: by default, the one that is to decide."""
        last = len(self.variant.sides()) - 1
        return self._stepper.view(self.seat or 0 if seat is None else whole_number("The seat", seat, 0, last))

    def legal_actions(self) -> list[Play]:
        """One for each kind, rank, size and attachment, then any pass. `apply` takes other cards too."""
        return list(self.view().legal_actions)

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
        """Make a move: an action, any cards of the hand, or "pass". An illegal one raises `IllegalMove`."""
        if self.is_over:
            raise IllegalMove("The game is over.")
        given = {"kind": kind, "rank": rank, "reverse": reverse, "demand": demand, "palette": palette}
        declared = {name: value for name, value in given.items() if value is not None}
        if self._advised and move is self._advised[0] and not declared:
            # The adviser's plan and random stream carry on, as they would in a run.
            self._stepper.restore(self._advised[1])
        self._stepper.answer(move, **declared)
        self._advised = None
        self._go_on()

    def suggest(self, player: str = "planner") -> Play:
        """What a scripted player would do here, seeing only this seat's view. It changes nothing."""
        if self.is_over:
            raise InputError("The game is over.")
        players = read_players(player)
        if len(players) > 1 or players[0].bot:
            raise InputError(f"Ask one scripted player, such as planner or search:64, not '{player}'.")
        check_restrictions(players, self.variant.forbiddable(), self.variant.name)
        before = self._stepper.saved()
        self._advised = self._stepper.advice(players[0]), self._stepper.saved()
        self._stepper.restore(before)
        return self._advised[0]

    def arrangement(self, seat: int | None = None) -> list[Play]:
        """How the planner groups a seat's base cards: by default, those of the seat that is to decide."""
        return self._stepper.arrangement(self.view(seat).seat)

    def copy(self) -> Self:
        """A game that goes its own way from here."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _past=list(self._past), _stepper=self._new_stepper())
        twin._stepper.restore(self._stepper.memory())
        return twin

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, _: object) -> Self:
        return self.copy()

    def __repr__(self) -> str:
        return f"Game({self.variant.name}, {'over' if self.is_over else self.view()})"
