"""Every distinct move of a hand: one for each shape and attachment.

An *attachment* says whether the palette is spent, which reverse is, and what that demands. It is
one small number, so that a set of attachments fits a word.
"""

from typing import Final

from sim.bits import NIBBLE, has_bit, lowest_bit
from sim.cards import RED, SUITS, size_of, within
from sim.cards.plays import NOTHING, Shape, Shapes, add_shapes, shape_in
from sim.compiled import rule
from sim.compiled.kernel import Kernel
from sim.engine.decision import ActionList, add_action
from sim.players.state import PLAIN_SUIT_ORDER
from variants.guandan.rules.legal import list_shapes
from variants.guandan.rules.params import RoundRules
from variants.guandan.rules.plays import STRAIGHT_FLUSH, holding_of, playable, usual_size
from variants.uno_guandan.rules.moves import (
    NO_MOVE,
    NO_REVERSE,
    Hand,
    Limits,
    Move,
    has_palette,
    is_play,
    may_carry,
    move_action,
    reverses_held,
    reversing,
    showing,
)
from variants.uno_guandan.rules.params import UnoRules
from variants.uno_guandan.rules.selection import ColourConstraint, fit, has_move, ranks_to_try

_WITH_PALETTE: Final = SUITS * SUITS  # an attachment is this or 0, + SUITS * reverse + demand


@rule
def attachments_of(hand: Hand, uno: UnoRules) -> int:
    attachments, reverses = 1, reverses_held(hand)
    for reverse in range(RED, SUITS):
        if has_bit(reverses, reverse):
            attachments |= (NIBBLE if uno.carrier_demands else 1 << reverse) << SUITS * reverse
    return attachments | attachments << _WITH_PALETTE if has_palette(hand) else attachments


@rule
def list_candidates(shapes: Shapes, hand: Hand, top: Shape, rules: RoundRules, uno: UnoRules) -> None:
    """Guandan's shapes, then the straight flushes that the palette might make."""
    holding, size = holding_of(hand.cards, rules.wild), usual_size(STRAIGHT_FLUSH)
    list_shapes(shapes, holding, top, rules)
    if has_palette(hand) and uno.palette_makes_flush:
        ranks = ranks_to_try(holding, STRAIGHT_FLUSH, size, top, True, rules)
        add_shapes(shapes, STRAIGHT_FLUSH, ranks & ~playable(holding, STRAIGHT_FLUSH, size, top, rules), size)


@rule
def attach(
    hand: Hand,
    shape: Shape,
    attachment: int,
    limits: Limits,
    suit_order: int,
    rules: RoundRules,
    uno: UnoRules,
) -> Move:
    """The move with this shape and attachment, if it is legal."""
    reverse, demand = divmod(attachment % _WITH_PALETTE, SUITS)
    wanted = limits.demanded
    if reverse != NO_REVERSE:
        if not may_carry(shape.kind, uno):
            return NO_MOVE
        wanted |= uno.carrier_demands << demand
    constraint = ColourConstraint(limits.banned, wanted, attachment >= _WITH_PALETTE, suit_order)
    move = fit(hand.cards, shape, constraint, rules, uno)
    return reversing(move, reverse, demand) if is_play(move) and reverse != NO_REVERSE else move


@rule
def has_choice(
    hand: Hand, top: Shape, limits: Limits, rules: RoundRules, uno: UnoRules, shapes: Shapes
) -> bool:
    """Whether there is more than one thing to do on this turn."""
    if top.kind != NOTHING or (limits.banned and uno.any_pass_yields):
        return has_move(hand, top, limits, rules, uno)
    if size_of(within(hand.cards, ~showing(limits.banned, uno))) > 1:
        return True
    list_candidates(shapes, hand, top, rules, uno)
    found = 0
    for i in range(shapes.length):
        attachments = attachments_of(hand, uno)
        while attachments and found < 2:
            shape = shape_in(shapes.slots[i])
            found += is_play(
                attach(hand, shape, lowest_bit(attachments), limits, PLAIN_SUIT_ORDER, rules, uno)
            )
            attachments &= attachments - 1
    return found > 1


@rule
def add_moves(
    actions: ActionList, hand: Hand, top: Shape, limits: Limits, rules: RoundRules, uno: UnoRules
) -> None:
    list_candidates(actions.shapes, hand, top, rules, uno)
    for i in range(actions.shapes.length):
        shape, attachments = shape_in(actions.shapes.slots[i]), attachments_of(hand, uno)
        while attachments:
            move = attach(hand, shape, lowest_bit(attachments), limits, PLAIN_SUIT_ORDER, rules, uno)
            if is_play(move):
                add_action(actions, move_action(move))
            attachments &= attachments - 1


@Kernel
def list_moves(
    hand: Hand, top: Shape, limits: Limits, rules: RoundRules, uno: UnoRules, actions: ActionList
) -> int:
    add_moves(actions, hand, top, limits, rules, uno)
    return actions.length
