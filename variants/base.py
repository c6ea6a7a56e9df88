"""What every game offers to the experiments and to users.

A new game defines the four abstract methods, as `variants/simple.py` does. The parts in
`variants/optional.py` then add deal odds, transcripts, given hands and play from Python.
"""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any, ClassVar, Generic, Self, TypeVar

from sim.analysis.schema import Schema
from sim.cards.functions import NO_FUNCTION_CARDS, FunctionCards
from sim.cards.notation import read_cards
from sim.cards.plays import Shape
from sim.compiled import Kernel
from sim.compiled.records import as_records, blank
from sim.engine.decision import ActionList
from sim.engine.simulation import RowBatches, Simulation
from sim.errors import InputError
from sim.learning.files import read_trained
from sim.parsing import MAX_COUNT, MAX_SEED, whole_number
from sim.players.kinds import KINDS, LEARNED
from sim.players.lineup import players_by_seat, with_seats
from sim.players.spec import Player, restricted
from variants.interactive.actions import Actions, Play
from variants.interactive.bot_runner import run_bots
from variants.interactive.game import Game
from variants.interactive.position import Position, check_hand_size, check_position, named_parts, read_table
from variants.interactive.protocol import Event, Hand, ToBeat
from variants.optional import DealOdds, GivenHands, HandAnalysis, Stepping, Transcripts
from variants.options import Options, change_text

_O = TypeVar("_O", bound=Options)
_BOT_COST = 400  # A game with a bot takes about as long as this many between compiled players.
_shipped = cache(read_trained)


def _with_changes(name: str, changes: Mapping[str, str]) -> str:
    return " ".join([name, *(change_text(*change) for change in changes.items())])


@dataclass(frozen=True)
class Variant(DealOdds, Transcripts, Stepping, GivenHands, HandAnalysis, ABC, Generic[_O]):
    """A game with all its options settled. Make one with `load`.

    Its public members are `name`, `options`, `with_options`, `legal_plays` and `new_game`. The rest are
    for those who add a game or an experiment.

    Attributes:
        preset: The name of the built-in variant that it derives from.
        options: The value of each option, as an attribute.

    Example:
        >>> import cardlab
        >>> variant = cardlab.load("guandan", level="7")
        >>> variant.preset, variant.options.level
        ('guandan', '7')
    """

    preset: str
    options: _O
    _: KW_ONLY
    title: str = ""  # the name that its file gives it
    file_changes: tuple[tuple[str, str], ...] = ()  # the options that its file changed, as they are typed
    changes: tuple[tuple[str, str], ...] = ()  # the options that were changed after it was loaded

    # One of these is raised whenever the same options, players and seed would give other games.
    rules_version: ClassVar[int] = 1
    players_version: ClassVar[int] = 1
    kind_names: ClassVar[Sequence[str]] = ()  # the kinds of play, in the order of their numbers
    payoff_column: ClassVar[str | None] = None  # the column that holds what a seat wins in a round
    has_matches: ClassVar[bool] = True
    weights: ClassVar[Any] = None  # the record that declares its planner's weights
    game: ClassVar[str] = ""  # the name by which a trained network says what it can play
    networks: ClassVar[Path | None] = None  # the folder with a trained network for each preset
    training_games: ClassVar[int] = 1_000_000  # the default size of a training

    # For users.

    @property
    def name(self) -> str:
        """The name that results show: that of the preset or file, and then any options changed since."""
        return _with_changes(self.title or self.preset, dict(self.changes))

    def with_options(self, /, **changes: object) -> Self:
        """Make the same game with other options.

        Args:
            changes: The new value of each option. `cardlab variants NAME` lists the options. UNO-Guandan's
                `cards` takes the keys to change in each row, as in `{"ban": {"binds": "opponents"}}`.

        Returns:
            A new variant, whose name lists the changes.

        Raises:
            InputError: An option is unknown, or a value is not allowed.

        Example:
            >>> import cardlab
            >>> cardlab.load("guandan").with_options(wilds=False).name
            'guandan wilds=false'
        """
        options = self.options.changed(changes)
        made = options.changes_since(self.options)
        return replace(self, options=options, changes=tuple((dict(self.changes) | made).items()))

    def legal_plays(self, hand: Hand, to_beat: ToBeat | Hand | None = None) -> list[Play]:
        """List the plays that a hand may make.

        UNO-Guandan also takes `banned` colours and a `demand`, and Gandengyan takes a `wild_rank`.

        Args:
            hand: The cards, as one text such as "S9 H9 D9" or as a list of names.
            to_beat: The play on the table, as its cards or as a kind, a rank and a size such as
                ("pair", "8", 2). Without it, the hand leads.

        Returns:
            One play for each kind, rank and size. Passing is not listed.

        Raises:
            InputError: The cards cannot be read or are not in the deck, or `to_beat` is not a play.

        Example:
            >>> import cardlab
            >>> plays = cardlab.load("guandan").legal_plays("S3 D3 S9 D9", to_beat="S8 D8")
            >>> [(play.kind, play.rank) for play in plays]
            [('pair', '9')]
        """
        self._refuse("list of legal plays")

    def new_game(
        self,
        seed: int = 1,
        *,
        game: int = 0,
        match: bool = False,
        hands: Sequence[Hand | int | None] | None = None,
        **position: Any,
    ) -> Game:
        """Start a game that is played from Python, one decision at a time.

        Args:
            seed: The seed of the run whose deals are used.
            game: The number of the game or match in that run, from 0.
            match: Whether to play a whole match, and not a single round.
            hands: The hands to start from, by seat. Each is cards, a number of unknown cards, or None.
            position: With `hands`, the rest of the position, such as `to_beat` and `turn`.
                `docs/hands.md` describes each part.

        Returns:
            The game, waiting for its first decision.

        Raises:
            InputError: An argument is wrong, or the position is impossible.

        Example:
            >>> import cardlab
            >>> game = cardlab.load("guandan").new_game(hands=["S3 S9 D9", 5, 4, 6], to_beat="S8 D8")
            >>> game.seat, game.view().sizes
            (0, (3, 5, 4, 6))
        """
        seed = whole_number("The seed", seed, 0, MAX_SEED)
        game = whole_number("The game", game, 0, MAX_COUNT - 1)
        position = named_parts(position)
        if hands is None:
            if position:
                raise InputError(f"Give hands too, if you give {', '.join(position)}.")
            return Game(self, seed, game, match, None)
        if match:
            raise InputError("Hands can be given for a single round, not for a match.")
        return Game(self, seed, game, match, check_position(self, Position(hands, **position)).start_position)

    # What every game defines.

    @abstractmethod
    def sides(self) -> Sequence[int]:
        """Return each seat's side, which is named by its lowest seat."""

    @abstractmethod
    def deck(self) -> dict[int, int]:
        """Return the number of copies of each card, by the card's number."""

    @abstractmethod
    def build_simulation(self, players: Sequence[Player], matches: bool) -> Simulation:
        """Describe the kernel that plays games or matches. Each deal is played in every seating."""

    @abstractmethod
    def schema(self) -> Schema:
        """Describe the columns of that kernel's rows, and what can be counted in a dealt hand."""

    # What a game may override, besides the optional parts.

    @property
    def function_cards(self) -> FunctionCards:
        """The cards that form no plays, and their names."""
        return NO_FUNCTION_CARDS

    def restrictions(self) -> dict[str, int]:
        """Return what each restriction forbids a player, as `PlayerConfig.forbidden` has it, if anything."""
        return {}

    def for_matches(self) -> Self:
        """Return the same game without any option that only single games take."""
        return self

    def max_hand_size(self) -> int:
        """Return the most cards that a hand can hold."""
        return sum(self.deck().values())

    def possible_leads(self, cards: Sequence[str], wilds: Sequence[str]) -> list[Play]:
        """Return each play that some of these base cards can form."""
        return self.legal_plays(cards)

    # What is built on those.

    @property
    def spec(self) -> str:
        """The text that gives these rules to `load` or the command line, without any file they came from."""
        return _with_changes(self.preset, dict(self.file_changes + self.changes))

    def prepared(self, player: Player) -> Player:
        """Return a player as it plays these rules: with what is forbidden to it, and with its network."""
        player = restricted(player, self.restrictions(), self.name)
        if player.kind.number != LEARNED:
            return player
        if self.networks is None:
            self._refuse("learned player")
        trained = player.trained or _shipped(self.shipped_network)
        if trained.origin.game != self.game:
            raise InputError(
                f"{player.name} was trained for {trained.origin.game}, and cannot play {self.game}."
            )
        return replace(player, trained=trained)

    @property
    def shipped_network(self) -> Path:
        """The file that `learned` plays with, under this preset and any changes to it."""
        if self.networks is None:
            self._refuse("learned player")
        return self.networks / f"{self.preset}.npz"

    def play_simulation(self, players: Sequence[Player], matches: bool) -> Simulation:
        """Check that these players can play, and return their simulation, ready for any bots among them."""
        players = [self.prepared(player) for player in players]
        if matches and not self.has_matches:
            self._refuse("matches")
        players = with_seats(players, self.sides())
        simulation = self.build_simulation(players, matches)
        if not any(player.bot for player in players):
            return simulation
        compiled = self.build_simulation(
            [Player("", KINDS["random"], seats=p.seats) for p in players], matches
        )
        chunk = min(simulation.chunk, max(1, compiled.chunk // _BOT_COST))
        return replace(
            simulation, bot_runner=partial(run_bots, self), look=self.observation_kernel(), chunk=chunk
        )

    def events(self, players: Sequence[Player], seed: int, game: int, matches: bool) -> Iterator[Event]:
        """Replay one game of a run on the kernel that plays the run, and yield all that happens."""
        simulation = self.play_simulation(players, matches)
        batches = RowBatches(simulation, seed, range(game, game + 1), recording=True)
        seating, round_number = 0, 0
        for rows in batches:
            events = self.round_events(batches.workspace)
            if round_number == 0:
                names = [player.name for player in players_by_seat(simulation.players, seating)]
                yield {"event": "seating", "players": names}
            yield from events
            yield from self.closing_events(batches.workspace, as_records(rows, simulation.row)[0], matches)
            seating, round_number = int(batches.job.seating), int(batches.job.round_number)

    def plays_made_of(self, cards: Sequence[str], wilds: Sequence[str]) -> list[Play]:
        """Return each play that uses exactly these cards."""
        return [play for play in self.possible_leads(cards, wilds) if play.size == len(cards)]

    def is_dealt_size(self, size: int) -> bool:
        """Say whether a whole dealt hand may have this many cards."""
        return size in self.fill_hand_sizes([None] * len(self.sides()), 0, 0)

    def _read_hand_and_top(
        self, hand: Hand, to_beat: ToBeat | Hand | None, wild_rank: str | int | None = None
    ) -> tuple[list[int], Shape]:
        """Return a typed hand's cards, and the shape of the play that it must beat."""
        cards = read_cards(hand, self.function_cards)
        check_hand_size(self, len(cards))
        (typed, *_), top = read_table(self, [cards], to_beat, self.wilds(wild_rank))
        if note := self.note_on_suits(typed):
            warnings.warn(note, stacklevel=3)
        return typed.cards, top

    def _list_actions(self, kernel: Kernel, *arguments: object) -> list[Play]:
        """Return the actions that `kernel(*arguments, actions)` lists."""
        actions: Any = blank(ActionList)
        found = kernel(*arguments, actions)
        return list(Actions(actions.slots[:found].tobytes(), self.kind_names, self.function_cards))
