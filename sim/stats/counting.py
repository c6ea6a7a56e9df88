"""Exact odds of a deal, by counting the hands instead of drawing them.

One hand is counted with generating functions. A `Pile` is a set of cards together with what its
subsets can look like; `fold` joins piles while remembering only what a question needs; a `Draw`
turns the counts into chances. `table_total` counts all the hands of a deal at once.

Counts are floats. They are added and multiplied but never subtracted, so a tail of 1e-30 is as
accurate as the bulk, and an impossible outcome is exactly zero.

The number of aces in a poker hand:

>>> round(distribution(Draw.dealt(deck=52, cards=5).odds(pile(4)))["2"], 4)
0.0399
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import comb, fsum
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

Outcome = TypeVar("Outcome", bound=Hashable)
State = TypeVar("State", bound=Hashable)

Figures = dict[str | None, float]
"""Key None is a plain figure or a distribution's mean; a string is one value, or one of a family."""

Ways = NDArray[np.float64]

Pile = Mapping[Outcome, Ways]
"""`pile[outcome][k]` is the number of ways to take k of the pile's cards and get that outcome."""


def pile(cards: int, cap: int | None = None) -> Pile[int]:
    """Cards that are all alike. The outcome is how many are held, counting no higher than `cap`."""
    ways = np.diag([float(comb(cards, held)) for held in range(cards + 1)])
    return _merged((held if cap is None else min(held, cap), ways[held]) for held in range(cards + 1))


def join(first: Pile[State], second: Pile[Outcome]) -> Pile[tuple[State, Outcome]]:
    """Two piles with no card in common as one, whose outcome is the pair of theirs."""
    return {(a, b): np.convolve(x, y) for a, x in first.items() for b, y in second.items()}


def regroup(counts: Pile[State], outcome: Callable[[State], Outcome]) -> Pile[Outcome]:
    """The same cards, with `outcome` applied to each of the pile's outcomes."""
    return _merged((outcome(state), ways) for state, ways in counts.items())


def fold(
    piles: Iterable[Pile[Outcome]], start: State, step: Callable[[State, Outcome], State]
) -> Pile[State]:
    """Run `state = step(state, outcome)` over the piles, for every hand at once.

    Hands that reach the same state are merged, so the cost grows with the states, not the hands.
    """
    counts: Pile[State] = {start: np.ones(1)}
    for cards in piles:
        counts = regroup(join(counts, cards), lambda pair: step(*pair))
    return counts


def mixture(piles: Sequence[Pile[Outcome]]) -> Pile[Outcome]:
    """One of several equally likely piles of the same size."""
    return _merged((outcome, ways / len(piles)) for one in piles for outcome, ways in one.items())


def _merged(counts: Iterable[tuple[Outcome, Ways]]) -> Pile[Outcome]:
    merged: dict[Outcome, Ways] = {}
    for outcome, ways in counts:
        merged[outcome] = merged[outcome] + ways if outcome in merged else ways
    return merged


@dataclass(frozen=True)
class Draw:
    """Cards taken at random from a deck. `sizes` gives the chance of each number of cards."""

    deck: int
    sizes: Mapping[int, float]

    @classmethod
    def dealt(cls, deck: int, cards: int) -> Self:
        """A fixed number of cards."""
        return cls(deck, {cards: 1.0})

    @classmethod
    def share(cls, deck: int, seats: int, holders: int = 1) -> Self:
        """What `holders` seats get when all is dealt, the odd cards to distinct seats at random."""
        each, odd = divmod(deck, seats)
        extras = cls.dealt(seats, odd).odds(pile(holders))
        return cls(deck, {holders * each + extra: odds for extra, odds in extras.items()})

    def odds(self, counts: Pile[Outcome]) -> dict[Outcome, float]:
        """The chance of each possible outcome of a pile; the deck's other cards fill the draw."""
        cards = len(next(iter(counts.values()))) - 1
        subset_odds = np.zeros(cards + 1)
        for size, size_odds in self.sizes.items():
            for held in range(min(size, cards) + 1):
                fillings = comb(self.deck - cards, size - held)
                subset_odds[held] += size_odds * (fillings / comb(self.deck, size))
        odds = {outcome: float(ways @ subset_odds) for outcome, ways in counts.items()}
        return {outcome: value for outcome, value in odds.items() if value > 0}


def chance(weights: Mapping[Outcome, float], event: Callable[[Outcome], bool] = bool) -> float:
    """The share of the weight on outcomes in `event`: never above 1, and exactly 1 if certain."""
    return fsum(weight for outcome, weight in weights.items() if event(outcome)) / fsum(weights.values())


def distribution(weights: Mapping[int, float]) -> Figures:
    """The mean, then the chance of each possible value in ascending order."""
    total = fsum(weights.values())
    figures: Figures = {None: fsum(value * weight for value, weight in weights.items()) / total}
    for value, weight in sorted(weights.items()):
        if weight > 0:
            figures[str(value)] = weight / total
    return figures


def table_total(hands: Sequence[int], piles: int, scores: Sequence[int]) -> dict[int, float]:
    """The number of deals for each total score over all hands, when a whole deck is dealt.

    The deck has `piles` piles of `len(scores) - 1` cards, and a hand scores `scores[k]` for each pile
    of which it holds k. Other cards, which score nothing, bring the hands to the sizes in `hands`.

    Piles are dealt one at a time into an array indexed by the score so far and by the cards that each
    seat but the last holds. The array grows with every pile, so two halves of the deck are dealt
    apart and meet in the middle: each seat must get from one what it lacks from the other.
    """
    others = sum(hands) - piles * (len(scores) - 1)
    in_first = (piles - 1) // 2
    first = _deal_piles([[0] * (others + 1)] + [scores] * in_first, hands)
    second = _deal_piles([scores] * (piles - in_first), hands)
    seat_axes = tuple(range(1, len(hands)))
    deals = np.tensordot(first, np.flip(second, seat_axes), (seat_axes, seat_axes))
    totals: dict[int, float] = defaultdict(float)
    for first_score, second_score in np.argwhere(deals).tolist():
        totals[first_score + second_score] += float(deals[first_score, second_score])
    return dict(totals)


def _deal_piles(piles: Iterable[Sequence[int]], hands: Sequence[int]) -> Ways:
    """Ways to deal piles, each given by its scores, by total score and cards held by all seats but one."""
    limits = np.array(hands[:-1]) + 1
    ways = np.ones((1,) * len(hands))
    for scores in piles:
        shifts_by_count = defaultdict(list)
        for split, count in _splits(len(scores) - 1, hands):
            shifts_by_count[count].append((sum(scores[held] for held in split), *split[:-1]))
        shape = ways.shape + np.concatenate(list(shifts_by_count.values())).max(axis=0)
        shape[1:] = np.minimum(shape[1:], limits)
        grown = np.zeros(shape)
        for count, shifts in shifts_by_count.items():
            scaled = float(count) * ways
            for shift in shifts:
                _add_at(grown, shift, scaled)
        ways = grown
    return np.pad(ways, [(0, 0), *((0, short) for short in limits - ways.shape[1:])])


def _add_at(target: Ways, corner: Sequence[int], block: Ways) -> None:
    """Add a block into an array, dropping what falls beyond its far edges."""
    window = target[tuple(slice(at, at + size) for at, size in zip(corner, block.shape, strict=True))]
    window += block[tuple(map(slice, window.shape))]


def _splits(cards: int, hands: Sequence[int]) -> Iterator[tuple[tuple[int, ...], int]]:
    """Each division of some cards that fits the hands, with the number of ways to make it."""
    if len(hands) == 1:
        if cards <= hands[0]:
            yield (cards,), 1
        return
    for held in range(min(cards, hands[0]) + 1):
        for rest, count in _splits(cards - held, hands[1:]):
            yield (held, *rest), comb(cards, held) * count
