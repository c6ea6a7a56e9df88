"""The parts of a `Variant` that a game may leave out, one class for each job.

A game gains a part by overriding its methods. Until then, whatever needs that part is refused by name.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NoReturn

from sim.cards.notation import RANK_NAMES
from sim.cards.plays import Shape
from sim.cards.suits import Typed
from sim.compiled import Kernel
from sim.engine.history import LoggedEvent
from sim.engine.simulation import Simulation
from sim.errors import InputError
from sim.stats.counting import Figures
from variants.interactive.actions import Play
from variants.interactive.position import CheckedPosition, Position
from variants.interactive.protocol import Event
from variants.interactive.view import View


class _OptionalPart:
    preset: str

    def _refuse(self, what: str) -> NoReturn:
        raise InputError(f"{self.preset} has no {what}.")


class DealOdds(_OptionalPart):
    """What `cardlab odds` needs."""

    def deal_simulations(self) -> list[Simulation]:
        """Return the simulations that measure dealt hands. Deal i is the deal of game i."""
        self._refuse("deal odds")

    def exact_odds(self, metric: str) -> Figures:
        """Count a deal metric's figures exactly, or return none where that is not practical."""
        return {}

    def hands_simulation(self) -> Simulation:
        """Return a simulation that only deals, and writes a `sim.engine.dealt.Opening` for each deal."""
        self._refuse("deal odds")


class Transcripts(_OptionalPart):
    """What `cardlab replay` needs. `workspace` is the kernel's memory, which holds the round's history."""

    def round_events(self, workspace: Any) -> list[Event]:
        """Return the events of the round so far, hidden ones included."""
        self._refuse("transcripts")

    def closing_events(self, workspace: Any, row: Any, matches: bool) -> Iterator[Event]:
        """Yield the result of a finished round, and that of the match if the round ended it."""
        self._refuse("transcripts")

    def public_events(self, logged: Sequence[LoggedEvent]) -> list[Event]:
        """Turn the events that a seat has observed into those of a transcript."""
        self._refuse("transcripts")


class Stepping(_OptionalPart):
    """What `Game` and players written in Python need, besides transcripts."""

    def observation_kernel(self) -> Kernel:
        """Return the kernel that fills in an `ObservationBuffer` and counts its legal actions.

        It is called as `kernel(job, workspace, rules, buffer)`.
        """
        self._refuse("play from Python")

    def redeal_kernel(self) -> Kernel:
        """Return the kernel that deals afresh all that the deciding seat of a paused game cannot see.

        It is called as `kernel(job, workspace, rules)`, draws from the job's seed, seats the job's adviser
        everywhere, and says whether it found a deal.
        """
        self._refuse("review")

    def why_illegal(self, reason: int, view: View, play: Play) -> str:
        """Put into words one of this game's own reasons why a play is illegal."""
        self._refuse("reasons of its own")

    def rank_patterns(self, shape: Shape) -> list[int]:
        """Return each way in which a play may be made of ranks, as a word with a count for each rank."""
        self._refuse("choices of cards")


class GivenHands(_OptionalPart):
    """What is needed to read hands and positions as people type them."""

    def wilds(self, wild_rank: str | int | None = None) -> list[str]:
        """Return the wild cards. `wild_rank` settles them in a game that leaves them to the deal."""
        return []

    def has_shape(self, shape: Shape) -> bool:
        """Say whether this game has a play of this kind, rank and size."""
        return False

    def suit_advantages(self, cards: Sequence[int]) -> tuple[int, ...]:
        """Count what a hand gains from its suits. Cards typed without suits get those that gain least."""
        return ()

    def note_on_suits(self, typed: Typed) -> str | None:
        """Return what to tell somebody who typed cards without suits."""
        return None

    def fill_hand_sizes(self, stated: Sequence[int | None], maker: int, on_table: int) -> list[int]:
        """Return each hand's size, with a likely one in place of each None.

        The seat `maker` has just played the `on_table` cards that are to be beaten.
        """
        self._refuse("given hands")

    def complete_position(self, start_position: Any, position: Position, checked: CheckedPosition) -> None:
        """Check the parts of a position that only this game knows, and write them into `start_position`."""
        self._refuse("given hands")

    def position_notes(self, position: Position, checked: CheckedPosition) -> list[str]:
        """Return what the user should know about how a position was understood."""
        return []


class HandAnalysis:
    """The ways of grouping a hand that `cardlab hand` shows."""

    def ranks_in_order(self, level: str | None) -> list[str]:
        """Return the ranks from the weakest single to the strongest, in a round at this level."""
        return list(RANK_NAMES)

    def fewest_split(self, cards: Sequence[str], wilds: Sequence[str]) -> list[Play] | None:
        """Split base cards into the fewest plays, or return None if no split can be found."""
        return None

    def fewest_plays_bombs_free(self, cards: Sequence[str], wilds: Sequence[str]) -> int | None:
        """Count the fewest plays besides bombs that shed base cards, or return None if that is unknown."""
        return None

    def arrangement(self, workspace: Any, seat: int) -> list[Play]:
        """Return a seat's base cards as the planner groups them. This may change the players' state."""
        return []
