"""One deck or two.

Hands are `Cards`, whose second word is empty with one deck. Rules read stored cards through `stored`, so
a kernel that is specialised for one deck does no work on that word.
"""

from typing import Final

from sim.cards import Cards, Pile, copies_of, distinct, plus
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
    return Cards(cards.ones, cards.twos if decks_of(rules) > 1 else 0)


@hot_rule
def all_cards(rules: Rules) -> Cards:
    return copies_of(rules.deck, decks_of(rules))


@hot_rule
def stored(pile: Pile, rules: Rules) -> Cards:
    return within_decks(Cards(pile.ones, pile.twos), rules)


@hot_rule
def store(pile: Pile, cards: Cards, rules: Rules) -> None:
    pile.ones = cards.ones
    if decks_of(rules) > 1:
        pile.twos = cards.twos


@hot_rule
def add_to(pile: Pile, cards: Cards, rules: Rules) -> None:
    store(pile, plus(stored(pile, rules), cards), rules)


@hot_rule
def without(cards: Cards, part: Cards) -> Cards:
    """Take away cards that are all there. With no third copy, that is less work than `minus`."""
    return Cards(cards.ones ^ part.ones, cards.twos & ~distinct(part))


@hot_rule
def remove_from(pile: Pile, cards: Cards, rules: Rules) -> None:
    store(pile, without(stored(pile, rules), cards), rules)
