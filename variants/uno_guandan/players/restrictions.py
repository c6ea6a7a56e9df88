"""How function cards are forbidden to a player: it is not shown them."""

from sim.cards import distinct
from sim.cards.plays import NO_SHAPE, NOTHING
from sim.compiled import hot_rule, rare_rule
from sim.compiled.kernel import rule
from sim.minds import PLAIN_SUIT_ORDER
from variants.guandan.rules.legal import PLAIN_KINDS
from variants.guandan.rules.params import RoundRules
from variants.guandan.rules.round import top_of
from variants.uno_guandan.rules.moves import NO_MOVE, Hand, Move, can_paint, is_play, with_painter
from variants.uno_guandan.rules.params import UnoRules
from variants.uno_guandan.rules.round import is_blocked, would_yield
from variants.uno_guandan.rules.selection import EVERY_KIND, cheapest_fit, constraint_of
from variants.uno_guandan.rules.state import UnoPublicState, limits_of


@hot_rule
def allowed(hand: Hand, forbidden: int) -> Hand:
    return Hand(hand.cards, hand.functions & ~(forbidden >> 1))


@rule
def _forced_lead(hand: Hand, table: UnoPublicState, rules: RoundRules, uno: UnoRules) -> Move:
    # Without a ban of kinds, a player leads whenever it can do so unpainted.
    kinds = EVERY_KIND if table.banned_kinds else PLAIN_KINDS
    for palette in range(0 if table.banned_kinds else 1, 1 + can_paint(hand, uno)):
        constraint = constraint_of(limits_of(table), palette == 1, PLAIN_SUIT_ORDER)
        move = cheapest_fit(hand.cards, kinds, NO_SHAPE, constraint, rules, uno)
        if is_play(move):
            return with_painter(move, hand, table.cards, uno)
    return NO_MOVE


@rare_rule
def _made_legal(move: Move, hand: Hand, table: UnoPublicState, rules: RoundRules, uno: UnoRules) -> Move:
    top, limits = top_of(table), limits_of(table)
    if top.kind == NOTHING:
        return NO_MOVE if uno.any_pass_yields or limits.demanded else _forced_lead(hand, table, rules, uno)
    yields = would_yield(hand, top, limits, is_blocked(hand, top, limits, rules, uno), rules, uno)
    return NO_MOVE if yields or not distinct(hand.cards) else move


@hot_rule
def made_legal(move: Move, hand: Hand, table: UnoPublicState, rules: RoundRules, uno: UnoRules) -> Move:
    """Mend a player's pass by what the whole hand can do.

    A leader that has a play must make one, even out of a bomb or with a card that is forbidden to it.
    And no card can take the place of a yield.
    """
    if is_play(move) or not (move.attached or table.top.kind == NOTHING):
        return move
    return _made_legal(move, hand, table, rules, uno)
