"""Asks whichever player sits in a seat."""

from sim.bits import lowest_rank, ranks_among
from sim.compiled import hot_rule, rule
from sim.minds import GREEDY, PLANNER, RANDOM, SEARCH, Mind, any_bit, can_search, level_this_turn
from sim.records import Record
from variants.guandan.players.seat import Brain, own_terms
from variants.guandan.round import Table, top_of
from variants.guandan.rules import Terms
from variants.uno_guandan.moves import NEVER, NO_MOVE, Hand, Move, may_ban
from variants.uno_guandan.players import bans, greedy, planner, random, search
from variants.uno_guandan.players.forbidding import allowed, or_forced_lead
from variants.uno_guandan.players.weights import Weights
from variants.uno_guandan.round import Extras, Restrictions, limits_of
from variants.uno_guandan.rules import Rules


class Lobe(Record):
    """What a seat's player keeps beside its Guandan brain."""

    weights: Weights
    imagined: Extras


@hot_rule
def choose_move(
    whole: Hand, table: Table, public: Restrictions, terms: Terms, rules: Rules, brain: Brain, lobe: Lobe
) -> Move:
    mind, limits, move = brain.mind, limits_of(public), NO_MOVE
    hand, own = allowed(whole, mind.forbidden), own_terms(terms, mind)
    level = level_this_turn(mind)
    if level == GREEDY:
        move = greedy.choose(hand, table, limits, own, rules, mind.suit_order)
    elif level == PLANNER:
        move = planner.choose(brain.planner, hand, table, public, own, rules, lobe.weights)
    elif level == SEARCH and can_search():
        move = search.choose(
            brain.search, lobe.imagined, brain.planner, whole, table, public, terms, rules, lobe.weights, mind
        )
    elif level == RANDOM:
        move = random.choose(hand, top_of(table), limits, own, rules, mind, brain.shapes)
    return or_forced_lead(move, whole, table, public, terms, rules)


@hot_rule
def choose_ban(
    seat: int,
    whole: Hand,
    table: Table,
    public: Restrictions,
    terms: Terms,
    rules: Rules,
    brain: Brain,
    lobe: Lobe,
) -> int:
    """The colour of a ban to play now, if any. The seat is asked again after each."""
    mind = brain.mind
    hand = allowed(whole, mind.forbidden)
    if not may_ban(hand):
        return NEVER
    if mind.level == GREEDY:
        return greedy.choose_ban(seat, hand, table, public, rules, mind.suit_order)
    if mind.level == RANDOM:
        return random.choose_ban(hand, mind)
    if mind.level == SEARCH and can_search():
        return search.choose_ban(
            brain.search,
            lobe.imagined,
            brain.planner,
            seat,
            whole,
            table,
            public,
            terms,
            rules,
            lobe.weights,
            mind,
        )
    return bans.choose(seat, hand, table, public, rules, lobe.weights, mind.suit_order)


@rule
def choose_discard(hand: Hand, mind: Mind) -> int:
    """The number of a function card to discard. It has no effect, so any will do."""
    return lowest_rank(1 << any_bit(mind, ranks_among(hand.functions)))
