"""Splits a hand into the fewest plays, by taking any play after which the exact count is one less."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, groupby

from sim.cards import SUITS, rank_of, suit_of
from sim.cards.notation import read_cards
from variants.guandan.deals.usual import KIND_NAMES
from variants.guandan.rules.plays import is_bomb
from variants.interactive.actions import Play

Lister = Callable[[Sequence[str]], list[Play]]


def _without(cards: Sequence[str], play: Play) -> list[str]:
    return list((Counter(cards) - Counter(play.cards)).elements())


def _plays_to_try(cards: Sequence[str], wilds: Sequence[str], plays_of: Lister) -> Iterator[Play]:
    """List the plays of these cards, with a full house for every triple and pair, not one a triple."""
    held, naturals = [card for card in cards if card in wilds], [card for card in cards if card not in wilds]
    ranks = [list(group) for _, group in groupby(naturals, lambda card: rank_of(read_cards(card)[0]))]
    yield from sorted(plays_of(cards), key=lambda p: (not is_bomb(KIND_NAMES.index(p.kind)), -p.size))
    for first, second in combinations([[], *ranks], 2):
        for count in range(len(held) + 1):
            yield from plays_of([*first, *second, *held[:count]])
    yield from plays_of(held)
    for suit in range(SUITS):  # Without straights, a straight flush's suit may matter.
        yield from plays_of([*(card for card in naturals if suit_of(read_cards(card)[0]) == suit), *held])


def split(
    cards: Sequence[str], wilds: Sequence[str], plays_of: Lister, fewest: Callable[[Sequence[str]], int]
) -> list[Play]:
    """Return a split into the fewest plays, with bombs taken first where there is a choice."""
    plays = []
    while cards:
        wanted = fewest(cards) - 1
        plays.append(
            next(p for p in _plays_to_try(cards, wilds, plays_of) if fewest(_without(cards, p)) == wanted)
        )
        cards = _without(cards, plays[-1])
    return plays
