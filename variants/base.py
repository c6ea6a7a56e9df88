"""`Variant`: what a game must supply, and what users and experiments get from it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields, replace
from functools import cached_property, partial
from typing import Any, ClassVar, Generic, NamedTuple, NoReturn, Self, TypeVar

from sim.analysis.exact import Dealing
from sim.analysis.schema import Schema, warmups_of
from sim.cards.functions import NO_FUNCTION_CARDS, FunctionCards
from sim.engine.simulation import Simulation, Warmups
from sim.errors import InputError
from sim.learning.files import Trained, shipped
from sim.learning.policy import NETWORKS
from sim.parsing import MAX_COUNT, MAX_SEED, whole_number
from sim.players.kinds import KINDS
from sim.players.lineup import with_seats
from sim.players.spec import Player, restricted
from sim.stats.counting import Figures
from variants.interactive.actions import ActionCodec, Play
from variants.interactive.bot_runner import run_bots
from variants.interactive.game import Game
from variants.interactive.position import check_position, legal_plays, named_parts
from variants.interactive.protocol import Bans, Hand, HandRules, Position, Stepping, ToBeat
from variants.kinds import Kinds
from variants.options import Options, change_text

_O = TypeVar("_O", bound=Options)
_BOT_COST = 400  # A game with a bot takes about as long as this many between compiled players.


def _with_changes(name: str, changes: Mapping[str, str]) -> str:
    return " ".join([name, *(change_text(*change) for change in changes.items())])


class DealOdds(NamedTuple):
    """What `cardlab odds` needs. In each simulation, deal i is the deal of game i."""

    simulations: list[Simulation]  # those that measure dealt hands
    hands: Simulation  # one that only deals, and writes a `sim.engine.dealt.Opening` for each deal
    exact: Callable[[str], Figures]  # counts a metric's figures, or gives none where that is not practical
    dealing: Dealing | None = None  # With it, users' events are counted too.


@dataclass(frozen=True)
class Variant(ABC, Generic[_O]):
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

    # What a game supplies. It must define the four abstract methods, and may leave the rest as it is.

    # One of these is raised whenever the same options, players and seed would give other games.
    rules_version: ClassVar[int] = 1
    players_version: ClassVar[int] = 1
    payoff_column: ClassVar[str | None] = None  # the column that holds what a seat wins in a round
    has_matches: ClassVar[bool] = True
    weights: ClassVar[Any] = None  # the record that declares its planner's weights
    game: ClassVar[str] = ""  # the name by which a trained network says what it can play
    networks: ClassVar[str] = ""  # the package that holds the networks of `learned`
    training_games: ClassVar[int] = 1_000_000  # the default size of a training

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

    @cached_property
    def kinds(self) -> Kinds:
        """The kinds of play, in the order of their numbers."""
        return Kinds((), (), frozenset())

    @property
    def function_cards(self) -> FunctionCards:
        """The cards that form no plays, and their names."""
        return NO_FUNCTION_CARDS

    def restrictions(self) -> dict[str, int]:
        """Return what each restriction forbids a player, as `PlayerConfig.forbidden` has it, if anything."""
        return {}

    def rule_inputs(self) -> Sequence[float]:
        """Describe the rules to a network, in numbers of about size 1 that are 0 under the default rules.

        Stored networks depend on their order, so a new one goes last.
        """
        return ()

    def usual_payoff(self) -> int:
        """Return roughly what a seat wins or loses in a round, by which a network's rewards are scaled."""
        return 1

    @cached_property
    def odds(self) -> DealOdds:
        self._lacks("deal odds")

    @cached_property
    def hands(self) -> HandRules:
        self._lacks("rules for given hands")

    @cached_property
    def stepping(self) -> Stepping:
        self._lacks("transcripts or play from Python")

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
        if not changes:
            return self
        options = self.options.changed(changes)
        made = options.changes_since(self.options)
        return replace(self, options=options, changes=tuple((dict(self.changes) | made).items()))

    def legal_plays(
        self,
        hand: Hand,
        to_beat: ToBeat | Hand | None = None,
        *,
        banned: Bans = (),
        demand: str | None = None,
        wild_rank: str | int | None = None,
    ) -> list[Play]:
        """List the plays that a hand may make.

        Args:
            hand: The cards, as one text such as "S9 H9 D9" or as a list of names.
            to_beat: The play on the table, as its cards or as a kind, a rank and a size such as
                ("pair", "8", 2). Without it, the hand leads.
            banned: In UNO-Guandan, the colours or kinds of play that are banned.
            demand: In UNO-Guandan, the colour that the play must show.
            wild_rank: In Gandengyan, the rank that is wild. Without it, only the jokers are.

        Returns:
            One play for each kind, rank, size and attachment. Passing is not listed.

        Raises:
            InputError: The cards cannot be read or are not in the deck, or `to_beat` is not a play.

        Example:
            >>> import cardlab
            >>> plays = cardlab.load("guandan").legal_plays("S3 D3 S9 D9", to_beat="S8 D8")
            >>> [(play.kind, play.rank) for play in plays]
            [('pair', '9')]
        """
        return legal_plays(
            self, hand, Position([], to_beat, banned=banned, demand=demand, wild_rank=wild_rank)
        )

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

    # For experiments.

    @property
    def spec(self) -> str:
        """The text that gives these rules to `load` or the command line, without any file they came from."""
        return _with_changes(self.preset, dict(self.file_changes + self.changes))

    def for_matches(self) -> Self:
        """Return the same game without any option that only single games take."""
        usual = type(self.options)()
        return self.with_options(**{name: getattr(usual, name) for name in usual.of_single_games})

    @property
    def kind_names(self) -> Sequence[str]:
        return self.kinds.names

    @cached_property
    def codec(self) -> ActionCodec:
        return ActionCodec(self.kind_names, self.function_cards)

    @property
    def default_player(self) -> str:
        return "learned" if self.networks else "planner"

    def shipped_networks(self) -> tuple[Trained, ...]:
        """Return the networks that `learned` plays with."""
        if not self.networks:
            self._lacks("learned player")
        return tuple(shipped(self.networks, f"{number + 1}.npz") for number in range(NETWORKS))

    def prepared(self, player: Player) -> Player:
        """Return a player as it plays these rules: with what is forbidden to it, and with its networks."""
        player = restricted(player, self.restrictions(), self.name)
        if player.kind.has_networks and not (player.networks and self.networks):
            return replace(player, networks=self.shipped_networks())
        for game in {trained.origin.game for trained in player.networks} - {self.game}:
            raise InputError(f"{player.name} was trained for {game}, and cannot play {self.game}.")
        return player

    def play_simulation(self, players: Sequence[Player], matches: bool) -> Simulation:
        """Check that these players can play, and return their simulation, ready for any bots among them."""
        players = [self.prepared(player) for player in players]
        if matches and not self.has_matches:
            self._lacks("matches")
        players = with_seats(players, self.sides(), matches)
        simulation = replace(
            self.build_simulation(players, matches),
            other_kernels=self._hand_kernels,
            rule_inputs=self.rule_inputs(),
            usual_payoff=self.usual_payoff(),
        )
        if not any(player.bot for player in players):
            return simulation
        compiled = self.build_simulation(
            [Player("", KINDS["random"], seats=p.seats, swaps=p.swaps) for p in players], matches
        )
        chunk = min(simulation.chunk, max(1, compiled.chunk // _BOT_COST))
        return replace(simulation, bot_runner=partial(run_bots, self), chunk=chunk)

    def _hand_kernels(self) -> Warmups:
        return warmups_of(self.schema().hand_columns)

    def _lacks(self, what: str) -> NoReturn:
        raise InputError(f"{self.preset} has no {what}.")

    def __getstate__(self) -> dict[str, Any]:
        """Leave the cached parts out of a pickle."""
        return {field.name: getattr(self, field.name) for field in fields(self)}
