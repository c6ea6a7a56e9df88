"""What every game offers to the experiments and to users."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, ClassVar, Generic, Self, TypeVar

from sim.cards import cards_in
from sim.counting import Figures
from sim.errors import InputError
from sim.ledger import Ledger
from sim.notation import RANK_NAMES, card_names, read_rank
from sim.players import Player
from sim.records import as_records
from sim.shapes import NO_SHAPE, PlaySlot, Shape
from sim.survey import Blocks, Survey
from sim.typed import match_name, whole_number
from variants.options import Options, option_text

Hand = str | Iterable[str]
ToBeat = tuple[str, str | int, int]
Event = dict[str, Any]
_O = TypeVar("_O", bound=Options)


@dataclass(frozen=True)
class Play:
    """A legal play, with one choice of cards that makes it. The last three fields are UNO-Guandan's."""

    kind: str
    rank: str
    cards: tuple[str, ...]
    reverse: str | None = None  # the reverse attached
    demand: str | None = None  # the colour that it demands
    palette: tuple[str, str] | None = None  # the card painted, and its new colour

    @property
    def size(self) -> int:
        return len(self.cards)


@dataclass(frozen=True)
class Variant(ABC, Generic[_O]):
    """A game with all its options settled. Make one with `variants.load`."""

    preset: str
    options: _O
    _: KW_ONLY
    source: str = ""  # the file that it came from
    title: str = ""  # that file's name for it
    changes: tuple[tuple[str, str], ...] = ()  # made since it was loaded, as they are typed

    # Raised whenever the same options and seed would give other games.
    rules_version: ClassVar[int]
    players_version: ClassVar[int]
    kind_names: ClassVar[Sequence[str]]
    weights: ClassVar[Any]  # the record that declares its planner's weights

    @property
    def name(self) -> str:
        return self._with_changes(self.title or self.preset)

    @property
    def recipe(self) -> str:
        """What `load` and the command line take for this variant."""
        return self._with_changes(self.source or self.preset)

    def _with_changes(self, text: str) -> str:
        return " ".join([text, *map("=".join, self.changes)])

    def with_options(self, /, **changes: object) -> Self:
        """The same game with other options, which its name then lists."""
        options, before = self.options.changed(changes), self.options.model_dump()
        made = {k: option_text(v) for k, v in options.model_dump().items() if v != before[k]}
        return replace(self, options=options, changes=tuple((dict(self.changes) | made).items()))

    def for_matches(self) -> Self:
        """The same game without any option that only single games take."""
        return self

    @abstractmethod
    def legal_plays(self, hand: Hand, to_beat: ToBeat | None = None) -> list[Play]:
        """One play for each kind, rank and size that the hand may lead, or play on `to_beat`."""

    @abstractmethod
    def deal_surveys(self) -> list[Survey]:
        """The kernels that measure deals. Deal i is the deal of game i."""

    @abstractmethod
    def exact_odds(self, metric: str) -> Figures:
        """A deal metric's figures by counting, or none where that is not practical."""

    @abstractmethod
    def play_survey(self, players: Sequence[Player], matches: bool) -> Survey:
        """The kernel that plays. Two players play each deal in every seating."""

    @abstractmethod
    def ledger(self) -> Ledger:
        """Where the rows of `play_survey` keep each thing, and what can be counted in a hand."""

    @abstractmethod
    def hands_survey(self) -> Survey:
        """A kernel that only deals: a row for each deal, laid out as `sim.ledger.Opening`."""

    @abstractmethod
    def deck(self) -> dict[int, int]:
        """The copies of each card."""

    @abstractmethod
    def forbiddable(self) -> int:
        """What there is to forbid a player, as flags of `sim.minds`."""

    @abstractmethod
    def _round_events(self, workspace: Any, row: Any, matches: bool) -> Iterator[Event]:
        """The round just played, from its history."""

    @abstractmethod
    def _seated(self, seating: int) -> list[int]:
        """For each seat, which of two players sits there."""

    @abstractmethod
    def _is_shape(self, shape: Shape) -> bool:
        """Whether this game has such a play."""

    def events(self, players: Sequence[Player], seed: int, game: int, matches: bool) -> Iterator[Event]:
        """All that happens in one game of a run, from the kernel that plays the run."""
        survey = self.play_survey(players, matches)
        blocks = Blocks(survey, seed, range(game, game + 1), recording=True)
        seating, round_number = 0, 0
        for rows in blocks:
            if round_number == 0:
                names = [players[slot % len(players)].name for slot in self._seated(seating)]
                yield {"event": "seating", "players": names}
            yield from self._round_events(blocks.workspace, as_records(rows, survey.row)[0], matches)
            seating, round_number = int(blocks.job.seating), int(blocks.job.round_number)

    def _read_top(self, to_beat: ToBeat | None) -> Shape:
        if to_beat is None:
            return NO_SHAPE
        if (
            not isinstance(to_beat, Sequence)
            or isinstance(to_beat, str)
            or len(to_beat) != len(Shape._fields)
        ):
            raise InputError(
                f"to_beat must be a kind, a rank and a size, as ('pair', '8', 2), not {to_beat!r}."
            )
        kind, rank, size = to_beat
        kind = match_name("kind of play", kind, self.kind_names)
        top = Shape(self.kind_names.index(kind), read_rank(rank), whole_number("A play's size", size, 1, 54))
        if not self._is_shape(top):
            raise InputError(f"{self.name} has no {kind} of rank {RANK_NAMES[top.rank]} and size {top.size}.")
        return top

    def _play_in(self, slot: PlaySlot) -> Play:
        kind, rank = self.kind_names[slot.declared.kind], RANK_NAMES[slot.declared.rank]
        return Play(kind, rank, tuple(card_names(cards_in(slot.cards))))
