"""The usual table and kinds, for the parts that do not yet read them from the options."""

from sim.bits import count_at, only
from sim.cards import JOKER_CARDS, JOKER_RANKS
from sim.cards.kinds import body_ranks, sequences
from sim.cards.ranks import stronger_ranks
from sim.compiled import rule

__all__ = ["sequences", "stronger_ranks"]
SEATS, KINDS = 4, 10
STRAIGHT, TUBE, PLATE = 4, 5, 6
KIND_NAMES = (
    "single",
    "pair",
    "triple",
    "full_house",
    "straight",
    "tube",
    "plate",
    "bomb",
    "straight_flush",
    "joker_bomb",
)
SIZES = (1, 2, 3, 5, 5, 6, 6, 4, 5, 4)
_SIZE_COUNTS = sum(size * only(kind) for kind, size in enumerate(SIZES))
sequence_ranks = body_ranks


@rule
def usual_size(kind: int) -> int:
    return count_at(_SIZE_COUNTS, kind)


@rule
def partner_of(seat: int) -> int:
    return seat ^ 2


@rule
def has_four_jokers(counts: int) -> bool:
    return counts & JOKER_CARDS == 2 * JOKER_RANKS


@rule
def sequence_steps(kind: int) -> tuple[int, int]:
    return (3, 2) if kind == TUBE else (2, 3) if kind == PLATE else (5, 1)
