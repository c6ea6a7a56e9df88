"""Every distinct move of a hand: one for each shape and attachment.

An *attachment* is at most one card that paints, at most one other card, and what they demand. A play may
carry more cards, but to list every combination of them would take too long.
"""

from sim.bits import bit_count, ranks_among
from sim.cards import SUITS, distinct
from sim.cards.plays import NOTHING, Shape, Shapes, add_shapes, shape_in
from sim.compiled import rule
from sim.compiled.kernel import Kernel
from sim.minds import PLAIN_SUIT_ORDER
from sim.players.decision import ActionList, add_action
from variants.guandan.rules.legal import list_shapes
from variants.guandan.rules.params import RoundRules
from variants.guandan.rules.plays import FLUSH_SIZE, STRAIGHT_FLUSH, holding_of, playable
from variants.uno_guandan.rules.cards import CardTable
from variants.uno_guandan.rules.moves import (
    NO_MOVE,
    Hand,
    Limits,
    Move,
    attaching,
    can_paint,
    demanding,
    is_limited,
    is_play,
    may_carry,
    move_action,
    showing,
)
from variants.uno_guandan.rules.params import UnoRules
from variants.uno_guandan.rules.selection import Constraint, fit, has_move, ranks_to_try


@rule
def _named_demands(cards: int, table: CardTable, uno: UnoRules) -> int:
    """Return how many colours there are to choose from, for the demand of these cards."""
    return SUITS if uno.carrier_demands and cards & table.demands else 1


@rule
def _count_with(painter: int, others: int, table: CardTable, uno: UnoRules) -> int:
    count = _named_demands(painter, table, uno)
    while others:
        count += _named_demands(painter | others & -others, table, uno)
        others &= others - 1
    return count


@rule
def count_attachments(hand: Hand, table: CardTable, uno: UnoRules) -> int:
    held = hand.functions & table.with_play
    painters, others = held & table.paints, held & ~table.paints
    count = _count_with(0, others, table, uno)
    while painters:
        count += _count_with(painters & -painters, others, table, uno)
        painters &= painters - 1
    return count


@rule
def _attachment(place: int, hand: Hand, table: CardTable, uno: UnoRules) -> tuple[int, int]:
    """Return the cards of the attachment at this place, and which of their demands it makes."""
    held = hand.functions & table.with_play
    painter, painters, others = 0, held & table.paints, held & ~table.paints
    while place >= _count_with(painter, others, table, uno):
        place -= _count_with(painter, others, table, uno)
        painter, painters = painters & -painters, painters & (painters - 1)
    cards = painter
    while place >= _named_demands(cards, table, uno):
        place -= _named_demands(cards, table, uno)
        cards, others = painter | others & -others, others & (others - 1)
    return cards, place


@rule
def list_candidates(shapes: Shapes, hand: Hand, top: Shape, rules: RoundRules, uno: UnoRules) -> None:
    """Guandan's shapes, then the straight flushes that the palette might make."""
    holding, size = holding_of(hand.cards, rules.wild), FLUSH_SIZE
    list_shapes(shapes, holding, top, rules)
    if can_paint(hand, uno) and uno.palette_makes_flush:
        ranks = ranks_to_try(holding, STRAIGHT_FLUSH, size, top, True, rules)
        add_shapes(shapes, STRAIGHT_FLUSH, ranks & ~playable(holding, STRAIGHT_FLUSH, size, top, rules), size)


@rule
def attach(
    hand: Hand,
    shape: Shape,
    attachment: int,
    limits: Limits,
    suit_order: int,
    table: CardTable,
    rules: RoundRules,
    uno: UnoRules,
) -> Move:
    """Return the move with this shape and the attachment at this place, if it is legal."""
    cards, demand = _attachment(attachment, hand, table, uno)
    if cards and not may_carry(shape.kind, uno):
        return NO_MOVE
    is_named = _named_demands(cards, table, uno) > 1
    wanted = limits.demanded | is_named << demand
    constraint = Constraint(limits.banned, wanted, limits.kinds, cards & table.paints != 0, suit_order)
    move = fit(hand.cards, shape, constraint, rules, uno)
    if not (is_play(move) and cards):
        return move
    move = attaching(move, cards, table, uno, suit_order)
    return demanding(move, demand) if is_named else move


@rule
def has_choice(
    hand: Hand, top: Shape, limits: Limits, table: CardTable, rules: RoundRules, uno: UnoRules, shapes: Shapes
) -> bool:
    """Say whether there is more than one thing to do on this turn."""
    if top.kind != NOTHING or limits.demanded or (is_limited(limits) and uno.any_pass_yields):
        return has_move(hand, top, limits, rules, uno)
    if not limits.kinds and bit_count(ranks_among(distinct(hand.cards) & ~showing(limits.banned, uno))) > 1:
        return True
    list_candidates(shapes, hand, top, rules, uno)
    found = 0
    for i in range(shapes.length):
        shape = shape_in(shapes.slots[i])
        for attachment in range(count_attachments(hand, table, uno)):
            found += is_play(attach(hand, shape, attachment, limits, PLAIN_SUIT_ORDER, table, rules, uno))
            if found > 1:
                return True
    return False


@rule
def add_moves(
    actions: ActionList,
    hand: Hand,
    top: Shape,
    limits: Limits,
    table: CardTable,
    rules: RoundRules,
    uno: UnoRules,
) -> None:
    shapes = actions.shapes
    list_candidates(shapes, hand, top, rules, uno)
    for i in range(shapes.length):
        shape = shape_in(shapes.slots[i])
        for attachment in range(count_attachments(hand, table, uno)):
            move = attach(hand, shape, attachment, limits, PLAIN_SUIT_ORDER, table, rules, uno)
            if is_play(move):
                add_action(actions, move_action(move))


@Kernel
def list_moves(
    hand: Hand,
    top: Shape,
    limits: Limits,
    table: CardTable,
    rules: RoundRules,
    uno: UnoRules,
    actions: ActionList,
) -> int:
    add_moves(actions, hand, top, limits, table, rules, uno)
    return actions.length
