"""Exact odds of the opening hand of a uniformly chosen Gandengyan seat.

Suits never matter, so a hand is its natural cards by rank, its jokers and its wilds. There are few
enough of those (about a million for the largest hands) to list them all with their chances, and to
apply each rule to the whole list at once.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from math import comb
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.stats.counting import Figures, Ways, chance, compositions, distribution

RANKS = 13
SUITS = 4
JOKERS = 2  # in each deck
THREE, ACE, TWO = 0, 11, 12
SHORTEST_STRAIGHT = 3
BOMB = 3

Counts = NDArray[np.int8]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Deal:
    """The options that decide the odds of a deal."""

    seats: int
    hand_size: int
    dealer_extra: int
    turned_rank: bool
    """A card is turned, and the next rank is wild along with the jokers."""
    ace_two_three: bool
    pair_of_twos: bool
    pair_runs: bool
    bombs: bool
    wild_as_two: bool = False
    decks: int = 1

    def __post_init__(self) -> None:
        if min(self.seats, self.hand_size) < 1 or self.dealer_extra < 0:
            raise ValueError("seats and hand_size must be positive, and dealer_extra not negative")
        if self.seats * self.hand_size + self.dealer_extra >= RANKS * SUITS * self.decks:
            raise ValueError("the stock must keep a card that is not a joker")


class _Hands(NamedTuple):
    """A list of hands: the last axis of each array runs over them."""

    naturals: Counts
    """One row a rank, from 3 to A and then 2. The wild rank's row is zero."""
    wilds: Counts
    joker_bombs: Counts
    odds: Ways

    def weights(self, values: NDArray[Any]) -> dict[int, float]:
        """Return the chance of each value, given the value of every hand."""
        return {value: float(self.odds[values == value].sum()) for value in range(int(values.max()) + 1)}


def _hands_of_size(size: int, share: float, deal: Deal) -> Iterator[_Hands]:
    """List every hand of `size` cards, by its number of jokers, with chances that add up to `share`.

    The turned card is any non-joker outside the hand. The wild rank need not be listed: it can be
    any rank with no natural card, and each is weighted by the cards of the rank below left to turn.
    """
    copies, all_jokers, turned_rank = SUITS * deal.decks, JOKERS * deal.decks, deal.turned_rank
    naturals = compositions(RANKS, copies, size)
    suit_choices = np.array([comb(copies, held) for held in range(max(size, copies) + 1)], float)
    wilds = size - naturals.sum(axis=0, dtype=np.int8)
    ways = np.ones(len(wilds))
    for held in naturals:
        ways *= suit_choices[held]
    if turned_rank:
        ways *= ((copies - naturals) * (np.roll(naturals, -1, axis=0) == 0)).sum(axis=0)
    for jokers in range(min(all_jokers, size) + 1):
        of_wild_rank = wilds - jokers
        fits = (of_wild_rank >= 0) & (of_wild_rank <= (copies if turned_rank else 0))
        turnable = RANKS * copies - (size - jokers) if turned_rank else 1
        scale = share * comb(all_jokers, jokers) / (comb(RANKS * copies + all_jokers, size) * turnable)
        odds = scale * ways[fits] * suit_choices[of_wild_rank[fits]]
        yield _Hands(
            naturals.compress(fits, axis=1), wilds[fits], np.full(len(odds), jokers // 2, np.int8), odds
        )


@lru_cache(maxsize=1)  # The list can take 25 MB, and a sweep meets many.
def _hands(deal: Deal) -> _Hands:
    shares = {deal.hand_size: 1.0}
    if deal.dealer_extra:
        shares = {deal.hand_size: 1 - 1 / deal.seats, deal.hand_size + deal.dealer_extra: 1 / deal.seats}
    lists = [part for size, share in shares.items() for part in _hands_of_size(size, share, deal)]
    return _Hands(*(np.concatenate(field, axis=-1) for field in zip(*lists, strict=True)))


def _without_wilds(hands: _Hands) -> _Hands:
    return hands._replace(wilds=np.zeros_like(hands.wilds))


def _ranks_with(deal: Deal, hands: _Hands, cards: int, twos: bool) -> Counts:
    """Count the ranks that can supply this many cards, at least one natural."""
    needed = np.maximum(cards - hands.wilds, 1)
    ranks: Counts = (hands.naturals[:TWO] >= needed).sum(axis=0, dtype=np.int8)
    return ranks + (hands.naturals[TWO] >= (needed if deal.wild_as_two else cards)) if twos else ranks


def _has_run(hands: _Hands, length: int, width: int) -> Flags:
    """Say whether `length` ranks in a row, within 3 to A, can have `width` cards each, one being natural."""
    usable = np.minimum(hands.naturals[:TWO], width)
    needed = np.maximum(length * width - hands.wilds, 1)
    found = np.zeros(len(needed), bool)
    for low in range(len(usable) - length + 1):
        found |= usable[low : low + length].sum(axis=0, dtype=np.int8) >= needed
    return found


def _longest_straight(deal: Deal, hands: _Hands) -> Counts:
    longest = np.zeros_like(hands.wilds)
    if deal.ace_two_three:
        held = (hands.naturals[[ACE, TWO, THREE]] > 0).sum(axis=0)
        has_two = (hands.naturals[TWO] > 0) | deal.wild_as_two
        longest[has_two & (held >= np.maximum(SHORTEST_STRAIGHT - hands.wilds, 1))] = SHORTEST_STRAIGHT
    for length in range(SHORTEST_STRAIGHT, deal.hand_size + deal.dealer_extra + 1):
        longest[_has_run(hands, length, width=1)] = length
    return longest


def _pairs(deal: Deal, hands: _Hands) -> Counts:
    return _ranks_with(deal, hands, 2, twos=deal.pair_of_twos)


def _bombs(deal: Deal, hands: _Hands) -> Counts:
    return _ranks_with(deal, hands, BOMB, twos=True)


def _can_form(deal: Deal, hands: _Hands) -> Figures:
    kinds = {"pair": _pairs(deal, hands) > 0, "straight": _longest_straight(deal, hands) > 0}
    if deal.pair_runs:
        kinds["pair_run"] = _has_run(hands, length=2, width=2)  # Any longer one contains such a run.
    if deal.bombs:
        kinds["bomb"] = _bombs(deal, hands) > 0
        kinds["joker_bomb"] = hands.joker_bombs > 0
    return {kind: chance(hands.weights(formed)) for kind, formed in kinds.items()}


def _distribution_of(value: Callable[[Deal, _Hands], Counts]) -> Callable[[Deal], Figures]:
    return lambda deal: distribution(_hands(deal).weights(value(deal, _hands(deal))))


METRICS: dict[str, Callable[[Deal], Figures]] = {
    "wilds": _distribution_of(lambda _, hands: hands.wilds),
    "twos": _distribution_of(lambda _, hands: hands.naturals[TWO]),
    "pairs": _distribution_of(lambda deal, hands: _pairs(deal, _without_wilds(hands))),
    "longest_straight": _distribution_of(lambda deal, hands: _longest_straight(deal, _without_wilds(hands))),
    "longest_straight_with_wilds": _distribution_of(_longest_straight),
    "bombs": _distribution_of(lambda deal, hands: _bombs(deal, _without_wilds(hands)) + hands.joker_bombs),
    "can_form_natural": lambda deal: _can_form(deal, _without_wilds(_hands(deal))),
    "can_form_with_wilds": lambda deal: _can_form(deal, _hands(deal)),
}
