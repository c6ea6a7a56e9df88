"""A play, as any climbing game declares it. Each game numbers its own kinds."""

from typing import Annotated, Final, NamedTuple

from sim.bits import lowest_rank
from sim.cards.core import NO_CARDS, Cards, Pile, put
from sim.compiled import rule
from sim.compiled.records import Record

NOTHING: Final = -1  # the kind of a pass, and of an empty table
MAX_KINDS: Final = 20
MAX_SHAPES: Final = 640  # Rules under which the deck could form more are refused.


class Shape(NamedTuple):
    kind: int
    rank: int
    size: int


class Play(NamedTuple):
    shape: Shape
    cards: Cards


NO_SHAPE: Final = Shape(NOTHING, 0, 0)
PASS: Final = Play(NO_SHAPE, NO_CARDS)


class ShapeSlot(Record):
    """The form of a `Shape` that can be stored in a record."""

    kind: int
    rank: int
    card_count: int


class PlaySlot(Record):
    """The form of a `Play` that can be stored in a record."""

    declared: ShapeSlot
    cards: Pile


class Shapes(Record):
    length: int
    slots: Annotated[list[ShapeSlot], MAX_SHAPES]


@rule
def shape_in(slot: ShapeSlot) -> Shape:
    return Shape(slot.kind, slot.rank, slot.card_count)


@rule
def put_shape(slot: ShapeSlot, shape: Shape) -> None:
    slot.kind, slot.rank, slot.card_count = shape


@rule
def put_play(slot: PlaySlot, play: Play) -> None:
    put_shape(slot.declared, play.shape)
    put(slot.cards, play.cards)


@rule
def add_shapes(shapes: Shapes, kind: int, ranks: int, size: int) -> None:
    """Append one shape for each of the ranks."""
    while ranks:
        put_shape(shapes.slots[shapes.length], Shape(kind, lowest_rank(ranks), size))
        shapes.length += 1
        ranks &= ranks - 1
