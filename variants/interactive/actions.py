"""The actions that a seat can take, as Python objects and as the integers that kernels use."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import overload

import numpy as np

from sim import cards as c
from sim.cards.notation import COLOUR_NAMES, RANK_NAMES, base_cards, card_name, card_names, read_cards
from sim.cards.plays import NOTHING
from sim.compiled.records import as_records, width_of
from sim.engine import decision

_INTEGERS = struct.Struct(f"{width_of(decision.ActionSlot)}q")
ACTION_BYTES = _INTEGERS.size


@dataclass(frozen=True, slots=True)
class Play:
    """An action: a play with the cards that make it, or a `pass`, `ban`, `give` or `discard`.

    `PASS` is the action that passes.

    Attributes:
        kind: The kind of play, such as "pair", or the name of another action.
        rank: The rank by which the play is compared, such as "9".
        cards: The names of its cards.
        reverse: In UNO-Guandan, the reverse card that is attached.
        demand: The colour that the reverse demands.
        palette: In UNO-Guandan, the card that the palette paints, and its new colour.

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
    _code: bytes = field(default=b"", init=False, repr=False, compare=False)  # if a kernel made it

    @property
    def size(self) -> int:
        """The number of cards, without any that are attached."""
        return len(self.cards)

    def __str__(self) -> str:
        painted = self.palette and f"PALETTE on {' as '.join(self.palette)}"
        attached = filter(None, [self.reverse and f"{self.reverse} demanding {self.demand}", painted])
        declared = f"{self.kind} {self.rank}:" if self.rank else self.kind
        return " + ".join([" ".join([declared, *self.cards]), *attached])


PASS = Play("pass")


@lru_cache(maxsize=1 << 16)
def decode(code: bytes, kinds: Sequence[str]) -> Play:
    """Turn a kernel's integers into an action."""
    what, kind, rank, _, once, twice, card, reverse, demand, painted, paint = _INTEGERS.unpack(code)
    if what == decision.PLAY_ACTION:
        play = Play(
            kinds[kind],
            RANK_NAMES[rank],
            tuple(card_names(c.Cards(once, twice))),
            card_name(c.FUNCTION + c.REVERSE + reverse) if reverse else None,
            COLOUR_NAMES[demand] if reverse else None,
            (card_name(painted), COLOUR_NAMES[paint]) if painted != c.NO_CARD else None,
        )
    else:
        play = Play(
            decision.ACTION_NAMES[what], "", () if what == decision.PASS_ACTION else (card_name(card),)
        )
    object.__setattr__(play, "_code", code)
    return play


def encode(play: Play, kinds: Sequence[str]) -> bytes:
    """Turn an action into a kernel's integers. Its names must all be in their printed form."""
    cards, none = read_cards(play.cards), c.NO_CARD
    if play.kind not in kinds:
        what = decision.ACTION_NAMES.index(play.kind)
        return _INTEGERS.pack(what, NOTHING, 0, 0, 0, 0, *(cards or [none]), 0, none, none, none)
    shape = kinds.index(play.kind), RANK_NAMES.index(play.rank), play.size
    reverse = read_cards(play.reverse)[0] - c.FUNCTION - c.REVERSE if play.reverse else 0
    demand = COLOUR_NAMES.index(play.demand) if play.demand else none
    painted = (
        (read_cards(play.palette[0])[0], COLOUR_NAMES.index(play.palette[1]))
        if play.palette
        else (none, none)
    )
    return _INTEGERS.pack(decision.PLAY_ACTION, *shape, *base_cards(cards), none, reverse, demand, *painted)


def action_of(play: Play, kinds: Sequence[str]) -> decision.ActionSlot:
    action: decision.ActionSlot = as_records(
        np.frombuffer(encode(play, kinds), np.int64), decision.ActionSlot
    )[0]
    return action


class Actions(Sequence[Play]):
    """A list of actions, each of which is decoded only when it is read."""

    __slots__ = ("_codes", "_kinds")

    def __init__(self, codes: bytes, kinds: Sequence[str]) -> None:
        self._codes, self._kinds = codes, kinds

    def __len__(self) -> int:
        return len(self._codes) // ACTION_BYTES

    @overload
    def __getitem__(self, place: int) -> Play: ...
    @overload
    def __getitem__(self, place: slice) -> list[Play]: ...
    def __getitem__(self, place: int | slice) -> Play | list[Play]:
        start = range(0, len(self._codes), ACTION_BYTES)[place]
        if isinstance(start, range):
            return [decode(self._codes[each : each + ACTION_BYTES], self._kinds) for each in start]
        return decode(self._codes[start : start + ACTION_BYTES], self._kinds)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))
