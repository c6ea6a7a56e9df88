"""How bombs are forbidden to a player: it is shown rules without them."""

from sim.cards import BIG_JOKER, Cards, distinct
from sim.cards.plays import NOTHING, Play, Shape
from sim.compiled import hot_rule
from sim.minds import FORBID_BOMBS
from variants.gandengyan.rules.params import Rules
from variants.gandengyan.rules.plays import JOKER_BOMB, take
from variants.gandengyan.rules.round import PublicState


@hot_rule
def own_rules(rules: Rules, forbidden: int) -> Rules:
    values = rules[:-1] + (rules.bombs and not forbidden & FORBID_BOMBS,)  # noqa: RUF005 (numba cannot unpack here)
    return Rules(*values)


@hot_rule
def or_forced_lead(play: Play, hand: Cards, table: PublicState) -> Play:
    """Replace a pass on lead with two jokers, which are then the only lead that the seat has."""
    if play.shape.kind == NOTHING and table.top.kind == NOTHING and not distinct(hand) & ~table.wild:
        return take(hand, table.wild, Shape(JOKER_BOMB, BIG_JOKER, 2))
    return play
