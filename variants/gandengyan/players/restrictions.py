"""How bombs are forbidden to a player: it is shown rules without them."""

from sim.cards import Cards
from sim.cards.plays import NOTHING, PASS, Play, Shape, shape_in
from sim.compiled import hot_rule, rule
from sim.minds import FORBID_BOMBS
from variants.gandengyan.rules.legal import first_shape
from variants.gandengyan.rules.params import Rules
from variants.gandengyan.rules.plays import BOMB_KINDS, take
from variants.gandengyan.rules.round import PublicState


@hot_rule
def own_rules(rules: Rules, forbidden: int) -> Rules:
    in_play = rules.in_play & ~BOMB_KINDS if forbidden & FORBID_BOMBS else rules.in_play
    values = rules[:-1] + (in_play,)  # noqa: RUF005 (numba cannot unpack here)
    return Rules(*values)


@rule
def _first_play(hand: Cards, wild: int, top: Shape, rules: Rules) -> Play:
    shape = first_shape(hand, wild, top, rules)
    return PASS if shape.kind == NOTHING else take(hand, wild, shape, rules)


@hot_rule
def or_forced(play: Play, hand: Cards, table: PublicState, rules: Rules) -> Play:
    """Replace a pass that the game's own rules do not allow, with a bomb if need be."""
    if play.shape.kind == NOTHING and (table.top.kind == NOTHING or rules.must_beat):
        return _first_play(hand, table.wild, shape_in(table.top), rules)
    return play
