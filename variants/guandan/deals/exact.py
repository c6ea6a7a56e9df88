"""Exact odds of a Guandan or UNO-Guandan deal.

`exact_hands` counts the base cards' shapes for every hand size at once. Function cards only change how
likely each size is, so those counts serve every deck. A "natural" figure is the figure with wilds,
for the same deal with no card wild.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from sim.stats.counting import Draw, Figures, Pile, chance, distribution, pile, table_total
from variants.guandan.deals import exact_hands as hands
from variants.guandan.deals.exact_hands import BOMB, DECKS, JOKERS, RANK_CARDS, RANKS, WILDS

SEATS = 4
TEAM_SEATS = 2
BASE_CARDS = RANKS * RANK_CARDS + JOKERS
_NONE = {0: 1.0}  # the odds of a count that is always zero


@dataclass(frozen=True)
class Deal:
    """The options that decide the odds of a deal."""

    level: int | None
    """0 to 12 for 2 to A, or None for a uniformly random level."""
    wilds: bool
    function_cards: int
    """Extra cards that form no plays. Odd cards go to distinct seats chosen at random."""
    without_kinds: frozenset[str] = frozenset()
    """No hand can form a play of these kinds."""

    def __post_init__(self) -> None:
        if self.level is not None and self.level not in range(RANKS):
            raise ValueError(f"level must be 0 to {RANKS - 1} or None, not {self.level}")
        if self.function_cards < 0:
            raise ValueError(f"function_cards must not be negative, not {self.function_cards}")

    @property
    def deck(self) -> int:
        return BASE_CARDS + self.function_cards

    @property
    def hand(self) -> Draw:
        return Draw.share(self.deck, SEATS)

    @property
    def team(self) -> Draw:
        return Draw.share(self.deck, SEATS, TEAM_SEATS)

    @property
    def wild_cards(self) -> int:
        return WILDS if self.wilds else 0

    @property
    def has_bombs(self) -> bool:
        return "bomb" not in self.without_kinds

    @property
    def levels(self) -> Sequence[int]:
        return range(RANKS) if self.level is None else [self.level]


def _at_least(draw: Draw, counts: Pile[int], least: int) -> float:
    return chance(draw.odds(counts), lambda value: value >= least)


def _holds_all(draw: Draw, cards: int) -> float:
    return _at_least(draw, pile(cards), cards)


def _of_a_rank(deal: Deal, cards: int) -> float:
    """Return the chance that a hand can play this many cards of one rank."""
    return _at_least(deal.hand, hands.longest(deal.wild_cards), cards)


def _straight_flush(deal: Deal) -> Figures:
    if "straight_flush" in deal.without_kinds:
        return {None: 0.0}
    return {None: chance(deal.hand.odds(hands.straight_flush(deal.wild_cards, deal.levels)))}


def _longest(deal: Deal) -> Figures:
    return distribution(deal.hand.odds(hands.longest(deal.wild_cards)))


def _rank_bombs(deal: Deal) -> Figures:
    return distribution(deal.hand.odds(hands.rank_bombs(deal.wild_cards)) if deal.has_bombs else _NONE)


def _natural_bombs_by_size(deal: Deal) -> Figures:
    """Return the mean number of natural bombs of each size, which is a sum over the ranks."""
    one_rank = deal.hand.odds(pile(RANK_CARDS))
    return {
        str(size): RANKS * one_rank[size] if deal.has_bombs else 0.0 for size in range(BOMB, RANK_CARDS + 1)
    }


def _bomb_of_size(deal: Deal) -> Figures:
    sizes = range(BOMB, RANK_CARDS + WILDS + 1)
    return {str(size): _of_a_rank(deal, size) if deal.has_bombs else 0.0 for size in sizes}


@cache
def _table_bombs(deck: int) -> dict[int, float]:
    """Count the bombs in all four hands. It does not matter which seats get the odd cards."""
    each, odd = divmod(deck, SEATS)
    sizes = [each + (seat < odd) for seat in range(SEATS)]
    return table_total(sizes, RANKS, [int(held >= BOMB) for held in range(RANK_CARDS + 1)])


def _can_form(deal: Deal) -> Figures:
    hand, wilds, levels = deal.hand, deal.wild_cards, deal.levels
    chances: Figures = {
        "single": _at_least(hand, pile(BASE_CARDS, 1), 1),
        "pair": chance(hand.odds(hands.pair(wilds))),
        "triple": _of_a_rank(deal, 3),
        "full_house": chance(hand.odds(hands.full_house(wilds))),
        "straight": chance(hand.odds(hands.sequence(hands.STRAIGHT, wilds, levels))),
        "tube": chance(hand.odds(hands.sequence(hands.TUBE, wilds, levels))),
        "plate": chance(hand.odds(hands.sequence(hands.PLATE, wilds, levels))),
        "bomb": _of_a_rank(deal, BOMB),
        "straight_flush": _straight_flush(deal)[None],
        "joker_bomb": _holds_all(hand, JOKERS),
    }
    return {kind: 0.0 if kind in deal.without_kinds else found for kind, found in chances.items()}


def _natural(metric: Callable[[Deal], Figures]) -> Callable[[Deal], Figures]:
    """Turn a metric into the same one with wilds taken at face value."""
    return lambda deal: metric(replace(deal, wilds=False))


METRICS: dict[str, Callable[[Deal], Figures]] = {
    "natural_bombs": _natural(_rank_bombs),
    "longest_natural": _natural(_longest),
    "longest_with_wilds": _longest,
    "rank_bombs_with_wilds": _rank_bombs,
    "wilds": lambda deal: distribution(deal.hand.odds(pile(deal.wild_cards))),
    "four_jokers": lambda deal: {None: _holds_all(deal.hand, JOKERS)},
    "both_big_jokers_one_hand": lambda deal: {None: _holds_all(deal.hand, DECKS)},
    "both_big_jokers_one_team": lambda deal: {None: _holds_all(deal.team, DECKS)},
    "straight_flush_natural": _natural(_straight_flush),
    "straight_flush_with_wilds": _straight_flush,
    "function_cards": lambda deal: distribution(deal.hand.odds(pile(deal.function_cards))),
    "natural_bombs_by_size": _natural_bombs_by_size,
    "bomb_of_size": _bomb_of_size,
    "table_bombs": lambda deal: distribution(_table_bombs(deal.deck) if deal.has_bombs else _NONE),
    "can_form_natural": _natural(_can_form),
    "can_form_with_wilds": _can_form,
}
