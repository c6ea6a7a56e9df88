"""What a game supplies so that people can ask about hands, play it and replay it."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate, chain
from typing import Any, ClassVar, NamedTuple, Protocol

from sim.analysis.schema import Schema
from sim.cards import put
from sim.cards.functions import FunctionCards
from sim.cards.notation import base_cards
from sim.cards.plays import NO_SHAPE, Shape, put_shape
from sim.cards.suits import Typed
from sim.compiled import Kernel
from sim.compiled.records import Integers, as_records
from sim.engine.history import LoggedEvent, logged
from sim.engine.simulation import RowBatches, Simulation
from sim.players.lineup import players_by_seat
from sim.players.spec import Player
from variants.interactive.actions import ActionCodec, Play
from variants.kinds import Kinds
from variants.messages import Message, message

Hand = str | Iterable[str]  # cards as people type them
ToBeat = tuple[str, str | int, int]  # a play's kind, rank and size
Bans = str | Iterable[str] | Mapping[str, int]  # colours or kinds of play, perhaps with their turns left
Event = dict[str, Any]  # one line of a transcript


@dataclass(frozen=True)
class Position:
    """A position as it was given. `docs/hands.md` describes the fields. Some games lack the last five."""

    hands: Sequence[Hand | int | None]
    to_beat: ToBeat | Hand | None = None
    turn: int | str = 0
    maker: int | str | None = None
    played: Hand = ()
    direction: int = 1
    banned: Bans = ()
    demand: str | None = None
    wild_rank: str | int | None = None
    stock: int | str | None = None


@dataclass(frozen=True)
class CheckedPosition:
    """A position that has been read, and found possible."""

    given: Position
    start_position: Integers  # the memory of a kernel's `StartPosition`
    hands: Sequence[Typed]  # the known cards
    sizes: Sequence[int]
    gone: Sequence[int]
    top: Shape
    turn: int
    maker: int
    on_table: Sequence[int]  # the cards of the play to beat, if they were given
    notes: list[str] = field(default_factory=list)  # what the user should know about how it was understood


class GivenDeal(NamedTuple):
    """A round's cards, from a transcript or a record. Any that it lacks count as played."""

    hands: Sequence[Sequence[int]]
    leader: int
    rank: str | None  # the level, or the wild rank
    stock: Sequence[int]  # the cards that are not dealt, in drawing order
    turned: Sequence[int] = ()
    shown: Sequence[int] = ()  # the dealer's extra cards
    draws: Sequence[Sequence[int]] = ()  # what each function card made a seat draw


class Playable(Protocol):
    """What this package uses of a `Variant`."""

    @property
    def kinds(self) -> Kinds: ...
    @property
    def kind_names(self) -> Sequence[str]: ...
    @property
    def preset(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def options(self) -> Any: ...
    @property
    def function_cards(self) -> FunctionCards: ...
    @property
    def codec(self) -> ActionCodec: ...
    @property
    def hands(self) -> "HandRules": ...
    @property
    def stepping(self) -> "Stepping": ...
    def __hash__(self) -> int: ...
    def sides(self) -> Sequence[int]: ...
    def deck(self) -> dict[int, int]: ...
    def schema(self) -> Schema: ...
    def prepared(self, player: Player) -> Player: ...
    def play_simulation(self, players: Sequence[Player], matches: bool) -> Simulation: ...


class HandRules(ABC):
    """The plays that a game's cards make, and the positions that it can start from.

    `wilds` are the names of the cards that are wild in the round.
    """

    own_fields: ClassVar[Sequence[str]] = ()  # those of the last five of a `Position` that the game has

    def __init__(self, variant: Playable) -> None:
        self.variant, self.options = variant, variant.options

    @abstractmethod
    def wilds(self, wild_rank: str | int | None = None) -> list[str]:
        """Return the wild cards. `wild_rank` settles them in a game that leaves them to the deal."""

    @abstractmethod
    def ranks_in_order(self, level: str | None) -> list[str]:
        """Return the ranks from the weakest single to the strongest, in a round at this level."""

    @abstractmethod
    def legal_plays(self, cards: Sequence[int], top: Shape, given: Position) -> list[Play]:
        """Return what a hand may play on `top`, under any bans or the like that the position has."""

    @abstractmethod
    def possible_leads(self, cards: Sequence[str], wilds: Sequence[str]) -> list[Play]:
        """Return each play that some of these base cards can form."""

    @abstractmethod
    def has_shape(self, shape: Shape) -> bool:
        """Say whether the game has a play of this kind, rank and size."""

    @abstractmethod
    def fewest_split(self, cards: Sequence[str], wilds: Sequence[str]) -> list[Play] | None:
        """Split base cards into the fewest plays, or return None if no split can be found."""

    @abstractmethod
    def fewest_plays_bombs_free(self, cards: Sequence[str], wilds: Sequence[str]) -> int | None:
        """Count the fewest plays besides bombs that shed base cards, or return None if that is unknown."""

    @abstractmethod
    def fill_sizes(self, stated: Sequence[int | None], maker: int, on_table: int) -> list[int]:
        """Return each hand's size, with a likely one in place of each None.

        The seat `maker` has just played the `on_table` cards that are to be beaten.
        """

    @abstractmethod
    def complete_position(self, start_position: Any, checked: CheckedPosition) -> None:
        """Check what only this game knows of a position, write it into `start_position`, and add notes."""

    def max_size(self) -> int:
        """Return the most cards that a hand can hold."""
        return sum(self.variant.deck().values())

    def suit_advantages(self, cards: Sequence[int]) -> tuple[int, ...]:
        """Count what a hand gains from its suits. Cards typed without suits get those that gain least."""
        return ()

    def note_on_suits(self, typed: Typed) -> str | None:
        """Return what to tell somebody who typed cards without suits."""
        return None

    def dealt_sizes(self) -> list[int]:
        return self.fill_sizes([None] * len(self.variant.sides()), 0, 0)

    def plays_made_of(self, cards: Sequence[str], wilds: Sequence[str]) -> list[Play]:
        """Return each play that uses exactly these cards."""
        return [play for play in self.possible_leads(cards, wilds) if play.size == len(cards)]


@dataclass(frozen=True)
class Stepping(ABC):
    """Shows a game that is paused or over. `workspace` is the memory of the kernel that plays it."""

    variant: Playable
    # `observe(job, workspace, rules, buffer)` fills in an `ObservationBuffer` and counts its legal actions.
    observe: Kernel
    # `redeal(job, workspace, rules)` deals afresh, from the job's seed, all that the deciding seat cannot
    # see. It seats the job's adviser everywhere, and says whether it found a deal.
    redeal: Kernel
    keep_legal: ClassVar[Kernel]  # made by `card_choices.legal_filter`
    solve: ClassVar[Kernel]  # the game's `sim.engine.solver.solver`

    @abstractmethod
    def public_events(self, history: Sequence[LoggedEvent]) -> list[Event]:
        """Turn the events that a seat has observed into those of a transcript."""

    @abstractmethod
    def closing_events(self, workspace: Any, row: Any, matches: bool) -> Iterator[Event]:
        """Yield the result of a finished round, and that of the match if the round ended it."""

    @abstractmethod
    def arrangement(self, workspace: Any, seat: int) -> list[Play]:
        """Return a seat's base cards as the planner groups them. This may change the players' state."""

    @abstractmethod
    def known_cards(self, workspace: Any, seat: int) -> Any:
        """Return the `Pile` of the cards that everyone knows a seat to hold."""

    @contextmanager
    def dealing(self, deal: GivenDeal, job: Any, workspace: Any) -> Iterator[None]:
        """Give these cards to the round that is opened within the block."""
        start, cards = job.start_position, [*chain(*deal.hands), *reversed(deal.stock)]
        cards += (Counter(self.variant.deck()) - Counter(cards)).elements()
        start.slots[: len(cards)] = cards
        start.cuts[1 : len(deal.hands) + 1] = list(accumulate(map(len, deal.hands)))
        start.is_given, start.direction, start.stock_size = True, 1, len(deal.stock)
        start.seat = start.maker = deal.leader
        put_shape(start.top, NO_SHAPE)
        yield
        start.is_given = False

    def draw_as_given(self, deal: GivenDeal, workspace: Any) -> None:  # noqa: B027
        """Put the deal's own cards in place of any that the last move drew by chance."""

    def keeping(self, known: Mapping[int, Sequence[int]], workspace: Any) -> Callable[[], None]:
        """Make `redeal` leave these cards with their seats. Return what hides them again after a redeal."""
        table = workspace.state.table.copy()
        for seat, cards in known.items():
            put(self.known_cards(workspace, seat), base_cards(cards))
        return partial(setattr, workspace.state, "table", table)

    def round_events(self, workspace: Any) -> list[Event]:
        """Return the events of the round so far, hidden ones included."""
        return self.public_events(logged(workspace.history))

    def why_illegal(self, reason: int, view: Any, play: Play) -> str:
        """Put into words a reason why a play is illegal, in a game that has reasons of its own."""
        raise NotImplementedError

    def answers_to(self, top: tuple[str, str, int]) -> list[Message]:
        """Name the plays but bombs that can follow a kind, rank and size that is no bomb."""
        return [message("a higher {kind}", kind=top[0])]

    def gift_rule(self, view: Any) -> Message:
        """Say which card may be paid or returned, in a game with tribute."""
        raise NotImplementedError

    def payment_factors(
        self, hand: Sequence[str], wilds: Sequence[str], plays: Sequence[Play]
    ) -> tuple[int, dict[str, int]]:
        """Return what a loser's hand costs at first, and each factor of its payment but a spring."""
        raise NotImplementedError

    def replay(self, players: Sequence[Player], seed: int, game: int, matches: bool) -> Iterator[Event]:
        """Play one game of a run again, on the kernel that plays the run, and yield all that happens."""
        simulation = self.variant.play_simulation(players, matches)
        batches = RowBatches(simulation, seed, range(game, game + 1), recording=True)
        seating, round_number = 0, 0
        for rows in batches:
            if round_number == 0:
                names = [player.name for player in players_by_seat(simulation.players, seating)]
                yield {"event": "seating", "players": names}
            yield from self.round_events(batches.workspace)
            yield from self.closing_events(batches.workspace, as_records(rows, simulation.row)[0], matches)
            seating, round_number = int(batches.job.seating), int(batches.job.round_number)
