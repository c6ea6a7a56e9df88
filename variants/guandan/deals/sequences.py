"""Straights, tubes and plates together, for searches over the ways to split a hand.

A *run* is 4 * its top rank + its kind counted from the straight, so that a set of runs fits a word.
"""

from typing import Final

import numpy as np

from sim.bits import EVERY_RANK, at_least, bit_count, cards_of_ranks, cards_of_suits
from sim.cards import RANKS, rank_of, suit_of
from sim.compiled import hot_rule, rule
from variants.guandan.deals.usual import PLATE, STRAIGHT, TUBE, sequence_ranks, sequence_steps, sequences


@rule
def runs_in(counts: int, wilds: int) -> int:
    straights, tubes, plates = (
        sequences(counts, wilds, 5, 1),
        sequences(counts, wilds, 3, 2),
        sequences(counts, wilds, 2, 3),
    )
    return straights | tubes << TUBE - STRAIGHT | plates << PLATE - STRAIGHT


@hot_rule
def runs_allowed(barred: int) -> int:
    """Return the set of all runs that are not of these kinds."""
    return ~(EVERY_RANK * (barred >> STRAIGHT & 0b111))


@rule
def run_of(run: int) -> tuple[int, int]:
    """Return a run's kind and top rank."""
    return STRAIGHT + (run & 3), run >> 2


@hot_rule
def flush_cards(top_card: int) -> int:
    """Return the five cards of the straight flush with this top card."""
    return cards_of_ranks(sequence_ranks(rank_of(top_card), 5)) & cards_of_suits(1 << suit_of(top_card))


def _layers(run: int) -> list[int]:
    """Return the ranks of which a run needs a first card, a second and a third, and then its size."""
    kind, top = run_of(run)
    length, width = sequence_steps(kind)
    return [sequence_ranks(top, length) if width > layer else 0 for layer in range(3)] + [length * width]


_LAYERS: Final = np.array([_layers(run) for run in range(4 * RANKS)])


@hot_rule
def without_run(counts: int, run: int) -> tuple[int, int]:
    """Take a run's natural cards out of the counts. Return what is left, and the wilds that it needs."""
    first, second = at_least(counts, 1) & _LAYERS[run, 0], at_least(counts, 2) & _LAYERS[run, 1]
    third = at_least(counts, 3) & _LAYERS[run, 2]
    return counts - first - second - third, _LAYERS[run, 3] - bit_count(first | second << 1 | third << 2)
