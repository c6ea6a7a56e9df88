"""The random player: each listed play, and passing where that is legal, has the same chance."""

from typing import Final

from sim.bits import has_bit
from sim.cards import Cards, size_of
from sim.cards.attachments import count_attached, nth_attached
from sim.cards.kinds import length_at, pattern_of
from sim.cards.plays import NOTHING, PASS, Play, Shape, Shapes, shape_in
from sim.compiled import hot_rule, rule
from sim.minds import Mind, any_shape
from sim.rng import Stream, below
from variants.gandengyan.rules.legal import has_choice_of_ranks, list_shapes, may_pass
from variants.gandengyan.rules.params import Rules, as_common, is_common
from variants.gandengyan.rules.plays import (
    PAIR,
    Holding,
    allowance_of,
    holding_of,
    take,
    take_attached,
)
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


@hot_rule
def _ways(shape: Shape, holding: Holding, rules: Rules) -> int:
    if not has_bit(rules.carriers, shape.kind) or shape.size == holding.hand_size:
        return 1
    pattern = pattern_of(rules.kinds, shape.kind)
    length = length_at(pattern, shape.size)
    return count_attached(holding.counts, holding.wilds, pattern, length, shape.rank, allowance_of(rules))


@rule
def _with_attachments(
    shapes: Shapes, hand: Cards, wild: int, can_pass: bool, rules: Rules, stream: Stream
) -> Play:
    """Draw among shapes of which some can be played in several ways."""
    holding, choices = holding_of(hand, wild, size_of(hand)), int(can_pass)
    plain = shapes.length  # The shapes before this place have nothing attached.
    while plain and shapes.slots[plain - 1].kind > PAIR:
        plain -= 1
        choices += _ways(shape_in(shapes.slots[plain]), holding, rules)
    number = _below_any(stream, plain + choices)
    start = min(number, plain)
    number -= start
    for place in range(start, shapes.length):
        shape = shape_in(shapes.slots[place])
        ways = _ways(shape, holding, rules)
        if number < ways and not has_choice_of_ranks(shape, hand, rules):
            return take(hand, wild, shape, rules)
        if number < ways:
            pattern = pattern_of(rules.kinds, shape.kind)
            length, allowance = length_at(pattern, shape.size), allowance_of(rules)
            attached = nth_attached(
                number, holding.counts, holding.wilds, pattern, length, shape.rank, allowance
            )
            return take_attached(hand, wild, shape, attached, rules)
        number -= ways
    return PASS


@hot_rule
def _choose(hand: Cards, table: PublicState, rules: Rules, player: Mind, shapes: Shapes) -> Play:
    top = shape_in(table.top)
    list_shapes(shapes, hand, table.wild, top, rules)
    can_pass = may_pass(top, shapes.length > 0, rules)
    if not shapes.length and not rules.is_usual:  # Under the usual rules, even this takes a draw.
        return PASS
    if rules.carriers and shapes.slots[shapes.length - 1].kind > PAIR:
        return _with_attachments(shapes, hand, table.wild, can_pass, rules, player.stream)
    shape = any_shape(player, shapes, can_pass)
    return PASS if shape.kind == NOTHING else take(hand, table.wild, shape, rules)


@hot_rule
def choose(hand: Cards, table: PublicState, rules: Rules, player: Mind, shapes: Shapes) -> Play:
    if is_common(rules):
        return _choose(Cards(hand.ones, 0), table, as_common(rules), player, shapes)
    if not rules.two_decks:  # The compiler can then drop the work on a hand's second word.
        return _choose(Cards(hand.ones, 0), table, rules, player, shapes)
    return _choose(hand, table, rules, player, shapes)
