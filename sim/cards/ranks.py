"""The order of ranks, in which one rank is lifted above the ace: Guandan's level, or Gandengyan's 2."""

from sim.bits import highest_rank, lowest_rank, only, ranks_above
from sim.cards.core import ACE, JOKER_RANKS, PLAIN_RANKS, SMALL_JOKER
from sim.compiled import rule


@rule
def stronger_ranks(rank: int, level: int) -> int:
    """Return the ranks that beat this one."""
    if rank == level:
        return JOKER_RANKS
    return ranks_above(rank) | only(level) if rank < SMALL_JOKER else ranks_above(rank)


@rule
def weakest(ranks: int, level: int) -> int:
    below_level = ranks & PLAIN_RANKS & ~only(level)
    return lowest_rank(below_level if below_level else ranks)


@rule
def strongest(ranks: int, level: int) -> int:
    return level if ranks & only(level) and not ranks & JOKER_RANKS else highest_rank(ranks)


@rule
def strength(rank: int, level: int) -> int:
    """Return a rank's place in the order."""
    return rank if rank >= SMALL_JOKER else ACE if rank == level else rank - (rank > level)
