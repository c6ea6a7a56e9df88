"""What one seat sees."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Protocol

from sim import cards as c
from sim.bits import lowest_bit
from sim.cards.functions import COLOUR_NAMES
from sim.cards.notation import RANK_NAMES, card_names
from sim.cards.plays import NOTHING
from sim.compiled.records import column_numbers, width_of
from sim.engine.history import unpacked
from sim.engine.observation import NOBODY, Observation
from sim.errors import InputError
from sim.players.decision import PHASE_NAMES
from variants.interactive.actions import Actions, Play
from variants.interactive.protocol import Event, Playable

_AT = column_numbers(Observation)
_PLACES = {name: _AT[name].tolist() for name in Observation.__annotations__}  # type: ignore[index]
OBSERVATION_BYTES = 8 * width_of(Observation)


class PausedGame(Protocol):
    """What a game will tell the seat that is to decide, beyond what that seat's view holds."""

    def suggest(self, player: str) -> Play: ...
    def card_choices(self, move: Play | str) -> list[Play]: ...
    def with_other_cards(self, codes: bytes) -> Sequence[Play]: ...


class OpenDecision:
    """Links views to their game until the move is made, so that a stored view does not keep the game."""

    __slots__ = ("__weakref__", "game")

    def __init__(self, game: PausedGame) -> None:
        self.game: PausedGame | None = game


class PublicHistory:
    """Decodes the events of one seat's views. A view adds to those of the last, so each is decoded once."""

    def __init__(self) -> None:
        self._codes = b""
        self._events: list[Event] = []

    def read(self, variant: Playable, codes: bytes) -> list[Event]:
        if not codes.startswith(self._codes):
            self._codes, self._events = b"", []
        if len(codes) > len(self._codes):
            self._events += variant.stepping.public_events(unpacked(codes[len(self._codes) :]))
            self._codes = codes
        return self._events.copy()


class View:
    """What one seat sees at one moment. `Game.view` returns one, and a bot's `choose` is given one.

    It is a copy with nothing hidden in it, and stays as it is when the game goes on. Only `suggest`,
    `card_choices` and `all_actions` ask the game, so they work only until this seat has moved.

    Attributes:
        variant: The rules of the game.
        legal_actions: One action for each kind, rank, size and attachment, then any pass. It is empty unless
            this seat is to decide.

    Example:
        >>> import cardlab
        >>> view = cardlab.load("guandan").new_game(hands=["S3 S9", 5, 4, 6], to_beat="D8").view()
        >>> view.hand, view.to_beat, view.maker, view.partner
        (('S3', 'S9'), ('single', '8', 1), 3, 2)
        >>> [str(action) for action in view.legal_actions]
        ['single 9: S9', 'pass']
    """

    __slots__ = ("_decision", "_events", "_history", "_observation", "legal_actions", "variant")

    def __init__(
        self,
        variant: Playable,
        observation: bytes,
        actions: bytes,
        events: bytes,
        history: PublicHistory | None = None,
        decision: OpenDecision | None = None,
    ) -> None:
        self.variant, self._observation, self._events = variant, observation, events
        self._history, self._decision = history or PublicHistory(), decision
        #: One action for each kind, rank, size and attachment, then any pass. Empty if it is not to decide.
        self.legal_actions = Actions(actions, variant.codec)

    def __reduce__(self) -> tuple[Any, ...]:
        """Leave the game, with its hidden cards, out of a view that is pickled or copied."""
        return View, (self.variant, self._observation, self.legal_actions.codes, self._events)

    def _read(self, name: str) -> Any:
        integers, place = memoryview(self._observation).cast("q"), _PLACES[name]
        return integers[place] if isinstance(place, int) else [integers[each] for each in place]

    def _by_seat(self, name: str) -> tuple[int, ...]:
        return tuple(self._read(name)[: len(self.variant.sides())])

    @property
    def seat(self) -> int:
        """The seat whose view this is."""
        return int(self._read("seat"))

    @property
    def sides(self) -> tuple[int, ...]:
        """Each seat's side in this round. Seats with the same number are partners."""
        sides, first = self.variant.sides(), self._read("first_seat")
        return tuple(sides[seat - first] for seat in range(len(sides)))

    @property
    def partner(self) -> int | None:
        """The next seat of its side, counting upward, or None if it plays alone."""
        sides, own = self.sides, self.seat
        others = (*range(own + 1, len(sides)), *range(own))
        return next((seat for seat in others if sides[seat] == sides[own]), None)

    @property
    def to_move(self) -> int | None:
        """The seat that is to decide. It is None when the game is over, and in a bot's `after_turn`."""
        return None if self._read("mover") == NOBODY else int(self._read("mover"))

    @property
    def next_to_play(self) -> int | None:
        """The seat whose turn it is, or comes next during a ban. It is None in tribute and at the end."""
        return int(self._read("next_to_play")) if self.phase in ("play", "ban") else None

    @property
    def phase(self) -> str | None:
        """What is to be decided: `play`, `ban`, `tribute` or `return`."""
        return None if self.to_move is None else str(PHASE_NAMES[self._read("phase")])

    @property
    def hand(self) -> tuple[str, ...]:
        """The names of this seat's cards, with any function cards last."""
        functions = self.variant.function_cards.names(self._read("functions"))
        return (*card_names(c.Cards(*self._read("hand"))), *functions)

    @property
    def to_beat(self) -> tuple[str, str, int] | None:
        """The kind, rank and size of the play on the table, or None at a lead."""
        kind, rank, size = self._read("top")
        return None if kind == NOTHING else (self.variant.kind_names[kind], RANK_NAMES[rank], size)

    @property
    def maker(self) -> int | None:
        """The seat that made the play on the table, or None at a lead."""
        return int(self._read("maker")) if self.to_beat else None

    @property
    def sizes(self) -> tuple[int, ...]:
        """How many cards each seat holds."""
        return self._by_seat("sizes")

    @property
    def out(self) -> tuple[int, ...]:
        """The seats that have gone out, in that order."""
        moves = (event for event in self.history if event["event"] in ("play", "discard"))
        last = {event["seat"]: number for number, event in enumerate(moves)}
        empty = (seat for seat, size in enumerate(self.sizes) if not size)
        return tuple(sorted(empty, key=lambda seat: last.get(seat, -1)))

    @property
    def played(self) -> tuple[str, ...]:
        """The base cards that have been played in this round."""
        return tuple(card_names(c.Cards(*self._read("played"))))

    @property
    def wilds(self) -> tuple[str, ...]:
        """The names of the cards that are wild in this round."""
        return tuple(card_names(c.Cards(self._read("wild"), 0)))

    @property
    def level(self) -> str | None:
        """The rank at which this round is played, or None in a game without levels."""
        return None if self._read("level") < 0 else str(RANK_NAMES[self._read("level")])

    @property
    def direction(self) -> int:
        """The direction of play, which is 1, or -1 after a reverse."""
        return int(self._read("direction"))

    @property
    def banned(self) -> dict[str, int]:
        """The turns, this one included, for which each banned colour stays so."""
        return {COLOUR_NAMES[colour]: turns for colour, turns in enumerate(self._read("ban_turns")) if turns}

    @property
    def banned_kinds(self) -> dict[str, int]:
        """For each kind of play that is banned to this seat, the turns that are left, this one included."""
        left = zip(self.variant.kind_names, self._read("kind_ban_turns"), strict=False)
        return {kind: turns for kind, turns in left if turns}

    @property
    def skips(self) -> int:
        """How many turns will be lost to skips, starting with the next. Such a turn can only be passed."""
        return int(self._read("skips"))

    @property
    def shown(self) -> tuple[tuple[str, ...], ...]:
        """The cards that each seat holds in view: any function cards face up, or a dealer's extra cards."""
        held = [Counter(self.variant.function_cards.names(cards)) for cards in self._by_seat("shown")]
        for event in self.history:
            if event["event"] == "show":
                held[event["seat"]].update(event["cards"])
            elif event["event"] == "play" and held[event["seat"]]:
                held[event["seat"]] -= Counter(event["cards"])
        return tuple(tuple(cards.elements()) for cards in held)

    @property
    def demand(self) -> str | None:
        """The colour that a reverse demands of the next play, or None."""
        return COLOUR_NAMES[lowest_bit(self._read("demanded"))] if self._read("demanded") else None

    @property
    def stock_size(self) -> int:
        """The number of cards that are left to draw."""
        return int(self._read("stock_size"))

    @property
    def round_number(self) -> int:
        """The number of this round in its match, from 0."""
        return int(self._read("round_number"))

    @property
    def standings(self) -> tuple[str | int, ...]:
        """Each seat's standing in a match: its team's level, or its total of points."""
        return tuple(RANK_NAMES[value] if self.level else value for value in self._by_seat("standings"))

    @property
    def history(self) -> list[Event]:
        """This round's public events, as in a transcript. This seat's views share them: change none."""
        return self._history.read(self.variant, self._events)

    def _game(self) -> PausedGame:
        if self._decision is None or self._decision.game is None:
            raise InputError(
                "Only the view of the seat that is to decide can be asked that, before it moves."
            )
        return self._decision.game

    def suggest(self, player: str = "learned") -> Play:
        """Ask what a built-in player would do here, seeing only what this seat may see. Nothing changes.

        Args:
            player: The player, such as "learned", "planner" or "search:64".

        Returns:
            Its action. A bot that always returns it plays the very games of that player.

        Raises:
            InputError: This seat is not to decide or has since moved, or `player` is not one built-in player.

        Example:
            >>> import cardlab
            >>> view = cardlab.load("guandan").new_game(hands=["S3 S9 SK", 5, 5, 5], to_beat="D8").view()
            >>> print(view.suggest("greedy"))
            single 9: S9
        """
        return self._game().suggest(player)

    def card_choices(self, move: Play | str) -> list[Play]:
        """List every distinct choice of cards for a play, of which `legal_actions` holds only one.

        Args:
            move: A legal action, or cards that make one.

        Returns:
            The legal plays of that kind, rank and size, with the same attachments, and those with the fewest
                wilds first. With a palette, each card and colour to paint is a choice too. An action that is
                not a play is its own only choice.

        Raises:
            IllegalMove: The move is illegal.
            InputError: This seat is not to decide, or has since moved.

        Example:
            >>> import cardlab
            >>> view = cardlab.load("guandan").new_game(hands=["S9 C9 D9", 5, 5, 5], to_beat="88").view()
            >>> sorted(sorted(play.cards) for play in view.card_choices(view.legal_actions[0]))
            [['C9', 'D9'], ['C9', 'S9'], ['D9', 'S9']]
        """
        return self._game().card_choices(move)

    def all_actions(self) -> Sequence[Play]:
        """List every legal action with every distinct choice of cards, which can be thousands.

        Returns:
            The `card_choices` of all the legal actions, in their order and each only once.

        Raises:
            InputError: This seat is not to decide, or has since moved.

        Example:
            >>> import cardlab
            >>> view = cardlab.load("guandan").new_game(hands=["S9 D9 SK", 5, 5, 5], to_beat="8").view()
            >>> [str(action) for action in view.all_actions()]
            ['single 9: S9', 'single 9: D9', 'single K: SK', 'pass']
        """
        return self._game().with_other_cards(self.legal_actions.codes)

    def __repr__(self) -> str:
        hand = " ".join(self.hand)
        return f"View(seat={self.seat}, phase={self.phase!r}, to_beat={self.to_beat}, hand={hand!r})"
