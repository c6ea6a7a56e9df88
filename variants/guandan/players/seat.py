"""Asks whichever player sits in a seat."""

from sim.cards import Cards
from sim.compiled import hot_rule, rule
from sim.minds import GREEDY, RANDOM, Mind, any_bit
from sim.shapes import (
    PASS,
    Play,
    Shapes,
)
from variants.guandan.players import greedy, random
from variants.guandan.round import Table, top_of
from variants.guandan.rules import Terms


@hot_rule
def choose_play(hand: Cards, table: Table, terms: Terms, mind: Mind, shapes: Shapes) -> Play:
    if mind.level == GREEDY:
        return greedy.choose(hand, greedy.EVERY_CARD, table, terms, mind.suit_order)
    if mind.level == RANDOM:
        return random.choose(hand, top_of(table), terms, mind, shapes)
    return PASS


@rule
def choose_gift(hand: Cards, allowed: int, terms: Terms, mind: Mind) -> int:
    """The card to pay as tribute, or to return."""
    if mind.level == RANDOM:
        return any_bit(mind, allowed)
    return greedy.card_to_give(hand, allowed, terms, mind.suit_order)
