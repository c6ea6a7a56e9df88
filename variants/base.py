"""What every game offers to the experiments and to users.

A new game needs only the abstract methods: see `variants/simple.py`. The rest add replays, deal odds,
given hands and play from Python, and until a game has them each is refused by name.
"""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from typing import Any, ClassVar, Generic, NoReturn, Self, TypeVar

from sim.analysis.schema import Schema
from sim.cards.notation import RANK_NAMES, read_cards, read_rank
from sim.cards.plays import NO_SHAPE, Shape
from sim.cards.suits import Typed, suit_up
from sim.compiled import Kernel
from sim.compiled.records import as_records, blank
from sim.engine.decision import ActionList
from sim.engine.history import LoggedEvent
from sim.engine.simulation import RowBatches, Simulation
from sim.errors import InputError
from sim.parsing import MAX_COUNT, MAX_SEED, match_name, whole_number
from sim.players.kinds import KINDS
from sim.players.spec import Player, check_restrictions
from sim.stats.counting import Figures
from variants.interactive.actions import Actions, Play
from variants.interactive.bot_runner import run_bots
from variants.interactive.game import Game
from variants.interactive.position import CheckedPosition, Position, check_position, named_parts, read_table
from variants.interactive.view import View
from variants.options import Options, option_text

Hand = str | Iterable[str]
ToBeat = tuple[str, str | int, int]
Event = dict[str, Any]
_O = TypeVar("_O", bound=Options)
_BOT_CHUNK = 400  # greedy's games in the time of one with a bot


def _with_changes(name: str, changes: Mapping[str, str]) -> str:
    return " ".join([name, *map("=".join, changes.items())])


@dataclass(frozen=True)
class Variant(ABC, Generic[_O]):
    """A game with all its options settled. Make one with `variants.load`."""

    preset: str
    options: _O
    _: KW_ONLY
    title: str = ""  # the name that its file gives it
    file_changes: tuple[tuple[str, str], ...] = ()  # which that file made to the preset
    changes: tuple[tuple[str, str], ...] = ()  # made since it was loaded, as they are typed

    # Raised whenever the same options and seed would give other games.
    rules_version: ClassVar[int] = 1
    players_version: ClassVar[int] = 1
    kind_names: ClassVar[Sequence[str]] = ()
    payoff_column: ClassVar[str | None] = None  # the column that holds what a seat wins in a round
    has_matches: ClassVar[bool] = True
    weights: ClassVar[Any] = None  # the record that declares its planner's weights

    # For users.

    @property
    def name(self) -> str:
        return _with_changes(self.title or self.preset, dict(self.changes))

    def with_options(self, /, **changes: object) -> Self:
        """The same game with other options, which its name then lists."""
        options, before = self.options.changed(changes), self.options.model_dump()
        made = {k: option_text(v) for k, v in options.model_dump().items() if v != before[k]}
        return replace(self, options=options, changes=tuple((dict(self.changes) | made).items()))

    def legal_plays(self, hand: Hand, to_beat: ToBeat | Hand | None = None) -> list[Play]:
        """One play for each kind, rank and size that the hand may lead, or play on `to_beat`."""
        self._lacks("list of legal plays")

    def new_game(
        self,
        seed: int = 1,
        *,
        game: int = 0,
        match: bool = False,
        hands: Sequence[Hand | int | None] | None = None,
        **position: Any,
    ) -> Game:
        """Game or match number `game` of the run with this seed, or a round from given hands."""
        numbers = (
            whole_number("The seed", seed, 0, MAX_SEED),
            whole_number("The game", game, 0, MAX_COUNT - 1),
        )
        position = named_parts(position)
        if match and hands is not None:
            raise InputError("Hands can be given for a single round, not for a match.")
        if position and hands is None:
            raise InputError(f"Give hands too, if you give {', '.join(position)}.")
        return Game(
            self,
            *numbers,
            match,
            None if hands is None else check_position(self, Position(hands, **position)).start_position,
        )

    # What every game defines.

    @abstractmethod
    def sides(self) -> Sequence[int]:
        """Each seat's side, named by its lowest seat."""

    @abstractmethod
    def deck(self) -> dict[int, int]:
        """The copies of each card."""

    @abstractmethod
    def playing(self, players: Sequence[Player], matches: bool) -> Simulation:
        """The kernel that plays. Two players play each deal in every seating."""

    @abstractmethod
    def seated(self, seating: int) -> list[int]:
        """For each seat, which of two players sits there."""

    @abstractmethod
    def schema(self) -> Schema:
        """Where that kernel's rows keep each thing, and what can be counted in a hand."""

    # What a game may define.

    def forbiddable(self) -> int:
        """What there is to forbid a player, as flags of `sim.players.state`."""
        return 0

    def for_matches(self) -> Self:
        """The same game without any option that only single games take."""
        return self

    def deal_simulations(self) -> list[Simulation]:
        """The kernels that measure deals. Deal i is the deal of game i."""
        self._lacks("deal odds")

    def exact_odds(self, metric: str) -> Figures:
        """A deal metric's figures by counting, or none where that is not practical."""
        return {}

    def hands_simulation(self) -> Simulation:
        """A kernel that only deals: a row for each deal, laid out as `sim.engine.dealt.Opening`."""
        self._lacks("deal odds")

    def round_events(self, workspace: Any) -> list[Event]:
        """The round so far, from its history."""
        self._lacks("transcripts")

    def closing_events(self, workspace: Any, row: Any, matches: bool) -> Iterator[Event]:
        self._lacks("transcripts")

    def public_events(self, logged: Sequence[LoggedEvent]) -> list[Event]:
        self._lacks("transcripts")

    def look_kernel(self) -> Kernel:
        """`kernel(job, workspace, rules, buffer)` fills in an `ObservationBuffer` and counts its actions."""
        self._lacks("play from Python")

    def wilds(self, wild_rank: str | int | None = None) -> list[str]:
        """The wild cards, where the options do not leave them to the deal."""
        return []

    def leads(self, cards: Sequence[str], wilds: Sequence[str]) -> list[Play]:
        """Each play that these base cards can form."""
        return self.legal_plays(cards)

    def fewest_split(self, cards: Sequence[str], wilds: Sequence[str]) -> list[Play] | None:
        """Base cards as the fewest plays that shed them, if that can be done and found."""
        return None

    def fewest_plays_bombs_free(self, cards: Sequence[str], wilds: Sequence[str]) -> int | None:
        """The fewest plays besides bombs that shed base cards, if there are bombs and that can be found."""
        return None

    def arrangement(self, workspace: Any, seat: int) -> list[Play]:
        """A seat's base cards as the planner groups them. It may change the players' memory."""
        return []

    def reason_text(self, reason: int, view: View, play: Play) -> str:
        """Put into words one of this game's own reasons why a play is illegal."""
        self._lacks("reasons of its own")

    def likely_sizes(self, stated: Sequence[int | None], maker: int, on_table: int) -> list[int]:
        """The hands' sizes in a position, where only some were stated."""
        self._lacks("given hands")

    def complete_position(self, start_position: Any, position: Position, checked: CheckedPosition) -> None:
        """Check what only this game knows about a position, and put that in its setup."""
        self._lacks("given hands")

    def position_notes(self, position: Position, checked: CheckedPosition) -> list[str]:
        """What somebody should know about how a position was understood."""
        return []

    def _most_cards(self) -> int:
        """In a hand."""
        return sum(self.deck().values())

    def _suit_gain(self, cards: Sequence[int]) -> tuple[int, ...]:
        """See `sim.cards.suits.Gain`."""
        return ()

    def suit_note(self, typed: Typed) -> str | None:
        """What to tell somebody who left out suits."""
        return None

    def _is_shape(self, shape: Shape) -> bool:
        """Whether this game has such a play."""
        return False

    # What is built on those.

    @property
    def spec(self) -> str:
        """What `load` and the command line take for these rules. It needs no file that they came from."""
        return _with_changes(self.preset, dict(self.file_changes + self.changes))

    def _lacks(self, what: str) -> NoReturn:
        raise InputError(f"{self.preset} has no {what}.")

    def play_simulation(self, players: Sequence[Player], matches: bool) -> Simulation:
        check_restrictions(players, self.forbiddable(), self.name)
        if matches and not self.has_matches:
            self._lacks("matches")
        simulation = self.playing(players, matches)
        if not any(player.bot for player in players):
            return simulation
        chunk = min(
            simulation.chunk,
            max(1, self.playing([Player("", KINDS["random"])] * len(players), matches).chunk // _BOT_CHUNK),
        )
        return replace(simulation, bot_runner=partial(run_bots, self), look=self.look_kernel(), chunk=chunk)

    def events(self, players: Sequence[Player], seed: int, game: int, matches: bool) -> Iterator[Event]:
        """All that happens in one game of a run, from the kernel that plays the run."""
        simulation = self.play_simulation(players, matches)
        batches = RowBatches(simulation, seed, range(game, game + 1), recording=True)
        seating, round_number = 0, 0
        for rows in batches:
            events = self.round_events(batches.workspace)
            if round_number == 0:
                names = [players[slot % len(players)].name for slot in self.seated(seating)]
                yield {"event": "seating", "players": names}
            yield from events
            yield from self.closing_events(batches.workspace, as_records(rows, simulation.row)[0], matches)
            seating, round_number = int(batches.job.seating), int(batches.job.round_number)

    def suited(
        self, cards: Sequence[int], deck: Mapping[int, int], source: str = "this game's deck"
    ) -> Typed:
        return suit_up(cards, deck, self._suit_gain, source)

    def readings(self, cards: Sequence[str], wilds: Sequence[str]) -> list[Play]:
        """Each play that is made of exactly these cards."""
        return [play for play in self.leads(cards, wilds) if play.size == len(cards)]

    def is_dealt_size(self, size: int) -> bool:
        """Whether a whole dealt hand may have so many cards."""
        return size in self.likely_sizes([None] * len(self.sides()), 0, 0)

    def check_size(self, size: int) -> None:
        if size > self._most_cards():
            raise InputError(
                f"A hand has {size} cards, but one in this game has at most {self._most_cards()}."
            )

    def _read_turn(
        self, hand: Hand, to_beat: ToBeat | Hand | None, wild_rank: str | int | None = None
    ) -> tuple[list[int], Shape]:
        """A hand's cards, and the play that it must beat."""
        cards = read_cards(hand)
        self.check_size(len(cards))
        (typed, *_), top = read_table(self, [cards], to_beat, self.wilds(wild_rank))
        if note := self.suit_note(typed):
            warnings.warn(note, stacklevel=3)
        return typed.cards, top

    def read_top(self, to_beat: object) -> Shape:
        if to_beat is None:
            return NO_SHAPE
        if (
            not isinstance(to_beat, Sequence)
            or isinstance(to_beat, str)
            or len(to_beat) != len(Shape._fields)
        ):
            raise InputError(
                f"to_beat must be cards, or a kind, a rank and a size, as ('pair', '8', 2), not {to_beat!r}."
            )
        kind, rank, size = to_beat
        kind = match_name("kind of play", kind, self.kind_names)
        top = Shape(self.kind_names.index(kind), read_rank(rank), whole_number("A play's size", size, 1, 54))
        if not self._is_shape(top):
            raise InputError(f"{self.name} has no {kind} of rank {RANK_NAMES[top.rank]} and size {top.size}.")
        return top

    def _listed(self, kernel: Kernel, *arguments: object) -> list[Play]:
        """Return the actions that `kernel(*arguments, actions)` lists."""
        actions: Any = blank(ActionList)
        found = kernel(*arguments, actions)
        return list(Actions(actions.slots[:found].tobytes(), self.kind_names))
