"""The actions that a seat can take, as Python objects and as the integers that kernels use."""

import struct
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple, overload

import numpy as np

from sim import cards as c
from sim.cards.functions import COLOUR_NAMES, FunctionCards
from sim.cards.notation import RANK_NAMES, base_cards, card_name, read_cards
from sim.cards.plays import NOTHING
from sim.compiled import Kernel
from sim.compiled.memory import room_for
from sim.compiled.records import as_records, width_of
from sim.players import decision

SLOT = struct.Struct(f"{width_of(decision.ActionSlot)}q")
ACTION_BYTES = SLOT.size
PALETTE = "PALETTE"
_NAMES = {1 << card: card_name(card) for card in c.card_numbers(c.Cards(c.ONE_DECK, 0))}


@dataclass(frozen=True, slots=True)
class Play:
    """An action: a play with the cards that make it, or a `pass`, `ban`, `give` or `discard`.

    `PASS` is the action that passes.

    Attributes:
        kind: The kind of play, such as "pair", or the name of another action.
        rank: The rank by which the play is compared, such as "9".
        cards: The names of its cards.
        reverse: In UNO-Guandan, the reverse card that is attached.
        demand: The colour that the attached cards demand.
        palette: In UNO-Guandan, the card that is painted, and its new colour. `PALETTE` is then attached,
            unless another attached card paints.
        attached: Any other function cards that are attached. One that is played in place of a pass is the
            only one of that pass's `cards`.

    Example:
        >>> import cardlab
        >>> play = cardlab.Play("pair", "9", ("S9", "D9"))
        >>> print(play, "/", play.size, "/", cardlab.PASS)
        pair 9: S9 D9 / 2 / pass
    """

    kind: str
    rank: str = ""
    cards: tuple[str, ...] = ()
    # In UNO-Guandan:
    reverse: str | None = None  # the reverse attached
    demand: str | None = None  # the colour that it demands
    palette: tuple[str, str] | None = None  # the card painted, and its new colour
    attached: tuple[str, ...] = ()
    _functions: FunctionCards | None = field(default=None, init=False, repr=False, compare=False)
    _code: bytes = field(default=b"", init=False, repr=False, compare=False)  # for those cards

    @property
    def size(self) -> int:
        """The number of cards, without any that are attached."""
        return len(self.cards)

    def __str__(self) -> str:
        attached = list(filter(None, [self.reverse, *self.attached]))
        if self.demand:
            attached[-1:] = [" ".join([*attached[-1:], "demanding", self.demand])]
        if self.palette:
            attached.append(f"{'painting' if self.attached else 'PALETTE on'} {' as '.join(self.palette)}")
        declared = f"{self.kind} {self.rank}:" if self.rank else self.kind
        return " + ".join([" ".join([declared, *self.cards]), *attached])


PASS = Play("pass")


def with_attached(play: Play, cards: Iterable[int], functions: FunctionCards) -> Play:
    """Attach function cards. A reverse has a field of its own, and `PALETTE` goes without saying."""
    attached = [functions.by_number[card] for card in sorted(cards)]
    reverse = next((card.name for card in attached if card.row == "reverse"), None)
    named = (card.name for card in attached if not (card.name == PALETTE and card.has("paint")))
    return replace(play, reverse=reverse, attached=tuple(name for name in named if name != reverse))


def attached_to(play: Play, functions: FunctionCards) -> list[str]:
    """Return the name of every function card that is attached to a play."""
    names = [*filter(None, [play.reverse]), *play.attached]
    is_implied = play.palette and not any(functions[name].has("paint") for name in names)
    return [*names, PALETTE] if is_implied else names


def play_in(event: Mapping[str, Any]) -> Play:
    """Return the cards and the declaration of a transcript's event. Any but a play has the event's name."""
    palette = event.get("palette")
    return Play(
        event.get("kind") or event["event"],
        event.get("rank", ""),
        tuple(event.get("cards") or filter(None, [event.get("card")])),
        event.get("reverse"),
        event.get("demand"),
        palette and (palette["card"], palette["colour"]),
        tuple(event.get("attached", ())),
    )


class ActionCodec(NamedTuple):
    """Turns a game's actions into a kernel's integers, and back."""

    kinds: Sequence[str]
    functions: FunctionCards

    def encode(self, play: Play) -> bytes:
        """The names in the action must all be in their printed form."""
        functions, none = self.functions, c.NO_CARD
        cards = read_cards(play.cards, functions)
        if play.kind not in self.kinds:
            what = decision.ACTION_NAMES.index(play.kind)
            card, attached = (none, functions.packed(cards)) if play.kind == PASS.kind else (cards[0], 0)
            return SLOT.pack(what, NOTHING, 0, 0, 0, 0, card, attached, none, none, none)
        shape = self.kinds.index(play.kind), RANK_NAMES.index(play.rank), play.size
        attached = functions.packed(
            functions.numbers.get(name, none) for name in attached_to(play, functions)
        )
        demand = COLOUR_NAMES.index(play.demand) if play.demand else none
        painted, paint = none, none
        if play.palette:
            painted, paint = read_cards(play.palette[0])[0], COLOUR_NAMES.index(play.palette[1])
        return SLOT.pack(
            decision.PLAY_ACTION, *shape, *base_cards(cards), none, attached, demand, painted, paint
        )

    def decode(self, code: bytes) -> Play:
        return _decode(code, *self)

    def known_code(self, move: object) -> bytes | None:
        """Return the integers of a move that was decoded for this game's cards."""
        return move._code if type(move) is Play and move._functions is self.functions else None

    def slot(self, play: Play) -> Any:
        """Return an action as the `ActionSlot` that a kernel reads."""
        return as_records(np.frombuffer(self.encode(play), np.int64), decision.ActionSlot)[0]

    def listed(self, kernel: Kernel, *arguments: object) -> list[Play]:
        """Return the actions that `kernel(*arguments, actions)` lists."""
        actions = as_records(room_for(decision.ActionList), decision.ActionList)[0]
        found = kernel(*arguments, actions)
        return list(Actions(actions.slots[:found].tobytes(), self))


def _names(ones: int, twos: int) -> tuple[str, ...]:
    """Do as `card_names` does, several times as fast, since a hand may have thousands of plays."""
    names, left = [], ones | twos
    while card := left & -left:
        names += [_NAMES[card]] * (bool(ones & card) + 2 * bool(twos & card))
        left ^= card
    return tuple(names)


@lru_cache(maxsize=1 << 16)
def _decode(code: bytes, kinds: Sequence[str], functions: FunctionCards) -> Play:
    what, kind, rank, _, ones, twos, card, attached, demand, painted, paint = SLOT.unpack(code)
    if what == decision.PLAY_ACTION:
        play = Play(
            kinds[kind],
            RANK_NAMES[rank],
            _names(ones, twos),
            demand=COLOUR_NAMES[demand] if demand != c.NO_CARD else None,
            palette=(card_name(painted), COLOUR_NAMES[paint]) if painted != c.NO_CARD else None,
        )
        if attached:
            play = with_attached(play, functions.unpacked(attached), functions)
    else:
        names = functions.names(attached) if what == decision.PASS_ACTION else [card_name(card, functions)]
        play = Play(decision.ACTION_NAMES[what], "", tuple(names))
    object.__setattr__(play, "_code", code)
    object.__setattr__(play, "_functions", functions)
    return play


class Actions(Sequence[Play]):
    """A list of actions, each of which is decoded only when it is read."""

    __slots__ = ("_codec", "codes")

    def __init__(self, codes: bytes, codec: ActionCodec) -> None:
        self.codes, self._codec = codes, codec

    def __len__(self) -> int:
        return len(self.codes) // ACTION_BYTES

    @overload
    def __getitem__(self, place: int) -> Play: ...
    @overload
    def __getitem__(self, place: slice) -> list[Play]: ...
    def __getitem__(self, place: int | slice) -> Play | list[Play]:
        number = range(len(self))[place]
        if isinstance(number, range):
            return [self[each] for each in number]
        return _decode(self.codes[number * ACTION_BYTES : (number + 1) * ACTION_BYTES], *self._codec)

    def __iter__(self) -> Iterator[Play]:
        codes, (kinds, functions) = self.codes, self._codec
        starts = range(0, len(codes), ACTION_BYTES)
        return (_decode(codes[start : start + ACTION_BYTES], kinds, functions) for start in starts)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))
