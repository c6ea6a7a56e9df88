"""Finds suits for cards that were typed by rank alone."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import NamedTuple

from sim import cards as c
from sim.errors import InputError
from sim.notation import BARE, RANK_NAMES, card_name

_ATTEMPTS = 100
# What a hand gains from its suits, worst first: each should stay as the named cards alone have it.
Gain = Callable[[Sequence[int]], tuple[int, ...]]


class Typed(NamedTuple):
    cards: list[int]
    guessed: list[int]  # those of them whose suits were chosen here
    is_forced: bool = False  # whether every choice tried gained something


def suit_up(
    typed: Sequence[int], deck: Mapping[int, int], gain: Gain, source: str = "this game's deck"
) -> Typed:
    """Cards that a deck, given as copies by card, can supply, with suits that gain as little as they can."""
    named = [card for card in typed if card < BARE]
    ranks = [card - BARE for card in typed if card >= BARE]
    for card, copies in Counter(named).items():
        if copies > deck.get(card, 0):
            raise InputError(
                f"The cards include {copies} of {card_name(card)}, but {source} has {deck.get(card, 0)}."
            )
    for rank in set(ranks):
        suits = [c.card_of(rank, suit) for suit in range(c.SUITS)]
        wanted, there = (
            ranks.count(rank) + sum(card in suits for card in named),
            sum(deck.get(s, 0) for s in suits),
        )
        if wanted > there:
            raise InputError(
                f"The cards include {wanted} of rank {RANK_NAMES[rank]}, but {source} has {there}."
            )
    tried, chance = [], Random(0)
    for _ in range(_ATTEMPTS):
        cards = list(named)
        for rank in chance.sample(ranks, len(ranks)):
            suits = [c.card_of(rank, suit) for suit in chance.sample(range(c.SUITS), c.SUITS)]
            free = [card for card in suits if cards.count(card) < deck.get(card, 0)]
            cards.append(min(free, key=lambda card: (gain([*cards, card]), card not in cards)))
        if gain(cards) == gain(named):
            return Typed(cards, cards[len(named) :])
        tried.append(cards)
    best = min(tried, key=gain)
    return Typed(best, best[len(named) :], is_forced=True)
