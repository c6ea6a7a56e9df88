"""One deck or two.

Hands are `Cards`, whose second word is empty with one deck. Rules read stored cards through `stored`, so
a kernel that is specialised for one deck does no work on that word.
"""

from typing import Final

from sim.cards import ONE_DECK, Cards, Pile, minus, plus, within
from sim.compiled import hot_rule
from variants.gandengyan.rules.params import Rules

DECK_SIZE: Final = 54
MOST_DECKS: Final = 2
MOST_CARDS: Final = MOST_DECKS * DECK_SIZE


@hot_rule
def decks_of(rules: Rules) -> int:
    return 2 if rules.two_decks else 1


@hot_rule
def within_decks(cards: Cards, rules: Rules) -> Cards:
    return Cards(cards.once, cards.twice if decks_of(rules) > 1 else 0)


@hot_rule
def all_cards(rules: Rules) -> Cards:
    return within_decks(Cards(ONE_DECK, ONE_DECK), rules)


@hot_rule
def stored(pile: Pile, rules: Rules) -> Cards:
    return within_decks(Cards(pile.once, pile.twice), rules)


@hot_rule
def store(pile: Pile, cards: Cards, rules: Rules) -> None:
    pile.once = cards.once
    if decks_of(rules) > 1:
        pile.twice = cards.twice


@hot_rule
def add_to(pile: Pile, cards: Cards, rules: Rules) -> None:
    store(pile, plus(stored(pile, rules), cards), rules)


@hot_rule
def remove_from(pile: Pile, cards: Cards, rules: Rules) -> None:
    store(pile, minus(stored(pile, rules), cards), rules)


@hot_rule
def lowest_cards(cards: Cards, among: int, n: int) -> Cards:
    """Return the n lowest cards that are in `among`, or all of those if there are fewer."""
    once, twice = choices = within(cards, among)
    for _ in range(n):
        once, twice = once & (once - 1) | twice, twice & once & (once - 1)
    return minus(choices, Cards(once, twice))


@hot_rule
def joined(cards: Cards, others: Cards) -> Cards:
    """Add cards that are all different from the first ones, which is less work than `plus`."""
    return Cards(cards.once | others.once, cards.twice | others.twice)
