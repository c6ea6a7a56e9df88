"""Exact odds of a Guandan or UNO-Guandan deal.

`exact_hands` counts the base cards' shapes for every hand size at once. The table and the function cards only
change how likely each size is. A "natural" figure is the figure with wilds, for the same deal with no card
wild. A figure that would take too long to count is left out.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations

from sim.analysis.exact import Dealing, Setting
from sim.cards import ONE_DECK
from sim.cards.kinds import has_attachments
from sim.cards.notation import RANK_NAMES
from sim.stats.counting import Draw, Figures, Pile, chance, distribution, pile, table_total
from variants.guandan.deals import exact_hands as hands
from variants.guandan.deals.exact_hands import BOMB, RANKS, SUITS, Pack
from variants.guandan.options import GuandanOptions
from variants.guandan.rules.params import TEAMS, round_rules

_NONE = {0: 1.0}  # the odds of a count that is always zero
_MOST_HANDS = 4  # that can be counted all at once


@dataclass(frozen=True)
class Deal:
    options: GuandanOptions

    @property
    def deck(self) -> int:
        return self.options.deck_size()

    @property
    def function_cards(self) -> int:
        return self.deck - self.options.decks * ONE_DECK.bit_count()

    def cards_of(self, holders: int) -> Draw:
        if self.options.hand_size == "all":
            return Draw.share(self.deck, self.options.seats, holders)
        return Draw.dealt(self.deck, holders * self.options.hand_size)

    @property
    def hand(self) -> Draw:
        return self.cards_of(1)

    @property
    def pack(self) -> Pack:
        return Pack(self.options.decks, self.options.decks if self.options.wilds else 0)

    @property
    def levels(self) -> Sequence[int]:
        return range(RANKS) if self.options.level == "random" else [RANK_NAMES.index(self.options.level)]

    @property
    def dealing(self) -> Dealing:
        options, seats = self.options, range(self.options.seats)
        each, odd = divmod(self.deck, len(seats)) if options.hand_size == "all" else (options.hand_size, 0)
        sizes = [[each + (seat in longer) for seat in seats] for longer in combinations(seats, odd)]
        rules = options.guandan_rules()
        return Dealing(sizes, [Setting(round_rules(level, rules).wild, level) for level in self.levels])

    def has(self, kind: str) -> bool:
        return kind not in self.options.without_kinds


def _at_least(draw: Draw, counts: Pile[int], least: int) -> float:
    return chance(draw.odds(counts), lambda value: value >= least)


def _holds_all(draw: Draw, cards: int) -> Figures:
    return {None: _at_least(draw, pile(cards), cards)}


def _bomb(deal: Deal, size: int) -> float:
    return _at_least(deal.hand, hands.longest(deal.pack), size) if deal.has("bomb") else 0.0


def _straight_flush(deal: Deal) -> Figures:
    if not deal.has("straight_flush"):
        return {None: 0.0}
    return {None: chance(deal.hand.odds(hands.straight_flush(deal.pack, deal.levels)))}


def _joker_bomb(deal: Deal) -> float:
    is_bomb = max if deal.options.play_rules().three_jokers_beat else min
    return chance(deal.hand.odds(deal.pack.jokers()), lambda held: is_bomb(held) == deal.options.decks)


def _longest(deal: Deal) -> Figures:
    return distribution(deal.hand.odds(hands.longest(deal.pack)))


def _rank_bombs(deal: Deal) -> Figures:
    return distribution(deal.hand.odds(hands.rank_bombs(deal.pack)) if deal.has("bomb") else _NONE)


def _natural_bombs_by_size(deal: Deal) -> Figures:
    """Return the mean number of natural bombs of each size, which is a sum over the ranks."""
    copies = SUITS * deal.options.decks
    one_rank = deal.hand.odds(pile(copies)) if deal.has("bomb") else _NONE
    return {str(size): RANKS * one_rank.get(size, 0.0) for size in range(BOMB, copies + 1)}


def _bomb_of_size(deal: Deal) -> Figures:
    return {str(size): _bomb(deal, size) for size in range(BOMB, (SUITS + 1) * deal.options.decks + 1)}


@cache
def _bombs_in_all_hands(deck: int, seats: int, copies: int) -> dict[int, float]:
    """It does not matter which seats get the odd cards."""
    each, odd = divmod(deck, seats)
    sizes = [each + (seat < odd) for seat in range(seats)]
    return table_total(sizes, RANKS, [int(held >= BOMB) for held in range(copies + 1)])


def _table_bombs(deal: Deal) -> Figures:
    """With more hands, or with cards that are not dealt, there is only the mean."""
    options = deal.options
    if not deal.has("bomb"):
        return distribution(_NONE)
    if options.seats > _MOST_HANDS or options.hand_size != "all":
        return {None: options.seats * sum(_natural_bombs_by_size(deal).values())}
    return distribution(_bombs_in_all_hands(deal.deck, options.seats, SUITS * options.decks))


def _can_form(deal: Deal) -> Figures:
    """A hand that can form a row at any length can form it at the least."""
    chances: Figures = {
        "bomb": _bomb(deal, BOMB),
        "straight_flush": _straight_flush(deal)[None],
        "joker_bomb": _joker_bomb(deal),
    }
    for kind, row in deal.options.numbered_kinds().in_play().items():
        if row.pattern.most == 1:
            chances[kind] = chance(deal.hand.odds(hands.one_rank(row.pattern, deal.pack)))
        elif not has_attachments(row.pattern):
            chances[kind] = chance(deal.hand.odds(hands.sequence(row.pattern, deal.pack, deal.levels)))
    return chances | dict.fromkeys(deal.options.without_kinds, 0.0)


def _natural(metric: Callable[[Deal], Figures]) -> Callable[[Deal], Figures]:
    """Turn a metric into the same one with wilds taken at face value."""
    return lambda deal: metric(replace(deal, options=deal.options.model_copy(update={"wilds": False})))


METRICS: dict[str, Callable[[Deal], Figures]] = {
    "natural_bombs": _natural(_rank_bombs),
    "longest_natural": _natural(_longest),
    "longest_with_wilds": _longest,
    "rank_bombs_with_wilds": _rank_bombs,
    "wilds": lambda deal: distribution(deal.hand.odds(pile(deal.pack.wilds))),
    "four_jokers": lambda deal: _holds_all(deal.hand, 2 * deal.options.decks),
    "both_big_jokers_one_hand": lambda deal: _holds_all(deal.hand, deal.options.decks),
    "both_big_jokers_one_team": lambda deal: _holds_all(
        deal.cards_of(deal.options.seats // TEAMS), deal.options.decks
    ),
    "straight_flush_natural": _natural(_straight_flush),
    "straight_flush_with_wilds": _straight_flush,
    "function_cards": lambda deal: distribution(deal.hand.odds(pile(deal.function_cards))),
    "natural_bombs_by_size": _natural_bombs_by_size,
    "bomb_of_size": _bomb_of_size,
    "table_bombs": _table_bombs,
    "can_form_natural": _natural(_can_form),
    "can_form_with_wilds": _can_form,
}
