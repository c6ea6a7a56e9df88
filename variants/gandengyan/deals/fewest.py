"""A small hand as the fewest plays that shed it, by trying every way."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations

from variants.interactive.actions import Play

_MOST_CARDS = 11


def besides_bombs(plays: Sequence[Play]) -> int:
    return sum(play.kind not in ("bomb", "joker_bomb") for play in plays)


def split(
    cards: Sequence[str],
    never_last: Sequence[str],
    readings: Callable[[Sequence[str]], list[Play]],
    count: Callable[[Sequence[Play]], int] = len,
) -> list[Play] | None:
    """Return the best split, or None if the hand is too large to try or cannot be shed by leading alone."""
    if len(cards) > _MOST_CARDS:
        return None
    places = range(len(cards))  # Two decks have cards with the same name, so a card is known by its place.
    groups = (group for size in range(len(cards), 0, -1) for group in combinations(places, size))
    plays = {frozenset(g): found[-1] for g in groups if (found := readings([cards[place] for place in g]))}
    not_last = {place for place in places if cards[place] in never_last}

    @cache
    def best(left: frozenset[int]) -> tuple[Play, ...] | None:
        at_once = [(plays[left],)] if left in plays and left.isdisjoint(not_last) else []
        ways = (
            (play, *rest) for group, play in plays.items() if group < left and (rest := best(left - group))
        )
        return min([*at_once, *ways], key=count, default=None)

    found_way = best(frozenset(places))
    return list(found_way) if found_way else None
