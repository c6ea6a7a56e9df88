"""Asks whichever player sits in a seat."""

from sim.cards import Cards
from sim.compiled import hot_rule, rule
from sim.minds import (
    BOMBS,
    GREEDY,
    PLANNER,
    RANDOM,
    SEARCH,
    Mind,
    Strategy,
    any_bit,
    can_search,
    level_this_turn,
    wake,
)
from sim.records import Record
from sim.shapes import PASS, Play, Shapes
from variants.guandan.players import greedy, planner, random, search
from variants.guandan.players.planner import Planner
from variants.guandan.players.search import Search
from variants.guandan.players.weights import Weights
from variants.guandan.round import Table, top_of
from variants.guandan.rules import Terms, with_bombs


class Brain(Record):
    """All that one seat's player keeps, and its scratch."""

    mind: Mind
    planner: Planner
    shapes: Shapes
    search: Search


@rule
def sit_down(brain: Brain, strategy: Strategy, weights: Weights, key: int) -> None:
    wake(brain.mind, strategy, key)
    if strategy.level >= PLANNER:
        brain.planner.weights, brain.planner.looks_wide = weights, False
        planner.forget(brain.planner, brain.mind.suit_order)


@rule
def own_terms(terms: Terms, mind: Mind) -> Terms:
    return with_bombs(terms, not mind.forbidden & BOMBS)


@hot_rule
def choose_play(hand: Cards, table: Table, terms: Terms, brain: Brain) -> Play:
    mind = brain.mind
    terms = own_terms(terms, mind)
    level = level_this_turn(mind)
    if level == GREEDY:
        return greedy.choose(hand, greedy.EVERY_CARD, table, terms, mind.suit_order)
    if level == PLANNER:
        return planner.choose(brain.planner, hand, table, terms)
    if level == SEARCH and can_search():
        return search.choose(brain.search, brain.planner, hand, table, terms, mind)
    return random.choose(hand, top_of(table), terms, mind, brain.shapes) if level == RANDOM else PASS


@rule
def choose_gift(seat: int, hand: Cards, allowed: int, table: Table, terms: Terms, brain: Brain) -> int:
    """The card to pay as tribute, or to return."""
    mind = brain.mind
    if mind.level == RANDOM:
        return any_bit(mind, allowed)
    if mind.level == GREEDY:
        return greedy.card_to_give(hand, allowed, own_terms(terms, mind), mind.suit_order)
    return planner.card_to_give(brain.planner, seat, hand, allowed, table, own_terms(terms, mind))
