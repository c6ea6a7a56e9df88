"""Straights, tubes and plates together, for searches over the ways to split a hand.

A *run* is 4 * its top rank + its kind counted from the straight, so that a set of runs fits a word.
"""

from sim.bits import at_least, bit_count
from sim.compiled import hot_rule, rule
from variants.guandan.plays import PLATE, STRAIGHT, TUBE, sequence_ranks, sequence_steps, sequences


@rule
def runs_in(counts: int, wilds: int) -> int:
    straights, tubes, plates = (
        sequences(counts, wilds, 5, 1),
        sequences(counts, wilds, 3, 2),
        sequences(counts, wilds, 2, 3),
    )
    return straights | tubes << TUBE - STRAIGHT | plates << PLATE - STRAIGHT


@rule
def run_of(run: int) -> tuple[int, int]:
    """A run's kind and top rank."""
    return STRAIGHT + (run & 3), run >> 2


@hot_rule
def without_run(counts: int, kind: int, top: int) -> tuple[int, int]:
    """The counts after a sequence has taken all the natural cards that it can, and the wilds it needs."""
    length, width = sequence_steps(kind)
    ranks = sequence_ranks(top, length)
    first, second, third = (
        at_least(counts, 1),
        (width > 1) * at_least(counts, 2),
        (width > 2) * at_least(counts, 3),
    )
    taken = (first & ranks) + (second & ranks) + (third & ranks)
    return counts - taken, length * width - bit_count(
        (first & ranks) | (second & ranks) << 1 | (third & ranks) << 2
    )
