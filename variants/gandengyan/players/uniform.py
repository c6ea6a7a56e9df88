"""The random player: each listed play, and passing where that is legal, has the same chance."""

from typing import Final

from sim.cards import Cards
from sim.cards.attachments import NO_CHOICE
from sim.cards.plays import NOTHING, PASS, Play, Shapes, shape_in
from sim.compiled import hot_rule, rare_rule, rule
from sim.minds import Mind, any_shape
from sim.rng import Stream, below
from variants.gandengyan.rules.legal import chosen_play, list_shapes, may_pass, next_choice
from variants.gandengyan.rules.params import Rules, as_common, is_common
from variants.gandengyan.rules.plays import take
from variants.gandengyan.rules.round import PublicState

_MOST_DRAWN: Final = 1 << 15  # by `below`


@rule
def _below_any(stream: Stream, n: int) -> int:
    if n <= _MOST_DRAWN:
        return below(stream, n)
    drawn = n
    while drawn >= n:
        drawn = below(stream, n // _MOST_DRAWN + 1) * _MOST_DRAWN + below(stream, _MOST_DRAWN)
    return drawn


@rare_rule
def _find(shapes: Shapes, hand: Cards, wild: int, wanted: int, rules: Rules) -> tuple[Play, int]:
    """Return the listed play with this number, or else a pass and how many there are."""
    number = 0
    for place in range(shapes.length):
        shape = shape_in(shapes.slots[place])
        attached = next_choice(NO_CHOICE, hand, wild, shape, rules)
        while attached != NO_CHOICE:
            if number == wanted:
                return chosen_play(hand, wild, shape, attached, rules), number
            attached, number = next_choice(attached, hand, wild, shape, rules), number + 1
    return PASS, number


@hot_rule
def _choose(hand: Cards, table: PublicState, rules: Rules, player: Mind, shapes: Shapes) -> Play:
    top = shape_in(table.top)
    list_shapes(shapes, hand, table.wild, top, rules)
    can_pass = may_pass(top, shapes.length > 0, rules)
    if rules.carriers and shapes.length:
        choices = _find(shapes, hand, table.wild, -1, rules)[1] + can_pass
        return _find(shapes, hand, table.wild, _below_any(player.stream, choices), rules)[0]
    shape = any_shape(player, shapes, can_pass)
    return PASS if shape.kind == NOTHING else take(hand, table.wild, shape, rules)


@hot_rule
def choose(hand: Cards, table: PublicState, rules: Rules, player: Mind, shapes: Shapes) -> Play:
    if is_common(rules):
        return _choose(Cards(hand.ones, 0), table, as_common(rules), player, shapes)
    return _choose(hand, table, rules, player, shapes)
