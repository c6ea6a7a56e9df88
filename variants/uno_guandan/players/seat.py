"""Asks whichever player sits in a seat."""

from sim.bits import lowest_rank, ranks_among
from sim.compiled import hot_rule, rule
from sim.minds import GREEDY, RANDOM, Mind, any_bit
from sim.shapes import Shapes
from variants.guandan.round import Table, top_of
from variants.guandan.rules import Terms
from variants.uno_guandan.moves import NO_MOVE, Hand, Move
from variants.uno_guandan.players import greedy, random
from variants.uno_guandan.round import Restrictions, limits_of
from variants.uno_guandan.rules import Rules


@hot_rule
def choose_move(
    hand: Hand, table: Table, public: Restrictions, terms: Terms, rules: Rules, mind: Mind, shapes: Shapes
) -> Move:
    if mind.level == GREEDY:
        return greedy.choose(hand, table, limits_of(public), terms, rules, mind.suit_order)
    if mind.level == RANDOM:
        return random.choose(hand, top_of(table), limits_of(public), terms, rules, mind, shapes)
    return NO_MOVE


@hot_rule
def choose_ban(
    seat: int, hand: Hand, table: Table, public: Restrictions, terms: Terms, rules: Rules, mind: Mind
) -> int:
    """The colour of a ban to play now, if any. The seat is asked again after each."""
    if mind.level == RANDOM:
        return random.choose_ban(hand, mind)
    return greedy.choose_ban(seat, hand, table, public, rules, mind.suit_order)


@rule
def choose_discard(hand: Hand, mind: Mind) -> int:
    """The number of a function card to discard. It has no effect, so any will do."""
    return lowest_rank(1 << any_bit(mind, ranks_among(hand.functions)))
