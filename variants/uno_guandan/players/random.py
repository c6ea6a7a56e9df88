"""The random player: each distinct legal move, and not playing where that is allowed, is as likely."""

from sim.bits import bit_count, nth_bit
from sim.cards import BLACK
from sim.compiled import rule
from sim.minds import Mind, any_bit
from sim.shapes import NOTHING, Shape, Shapes, shape_in
from sim.streams import below
from variants.guandan.rules import Terms
from variants.uno_guandan.listing import attach, attachments_of, list_candidates
from variants.uno_guandan.moves import NO_COLOUR, NO_MOVE, Hand, Limits, Move, bans_held, is_play
from variants.uno_guandan.round import is_blocked, may_decline, would_yield
from variants.uno_guandan.rules import Rules


@rule
def choose(
    hand: Hand, top: Shape, limits: Limits, terms: Terms, rules: Rules, mind: Mind, shapes: Shapes
) -> Move:
    """Draw among all shapes and attachments until one is legal, which is uniform over those that are."""
    list_candidates(shapes, hand, top, terms, rules)
    attachments = attachments_of(hand, rules)
    candidates = shapes.length * bit_count(attachments)
    yields_lead = False
    if top.kind == NOTHING:
        yields_lead = would_yield(
            hand, top, limits, is_blocked(hand, top, limits, terms, rules), terms, rules
        )
    choices = candidates + may_decline(hand, top, yields_lead)
    while True:
        choice = below(mind.stream, choices)
        if choice == candidates:
            return NO_MOVE
        shape, attachment = shape_in(shapes.slots[choice % shapes.length]), choice // shapes.length
        move = attach(hand, shape, nth_bit(attachments, attachment), limits, mind.suit_order, terms, rules)
        if is_play(move):
            return move


@rule
def choose_ban(hand: Hand, mind: Mind) -> int:
    """Each colour of ban that it holds, or none (for which black stands in)."""
    colour = any_bit(mind, bans_held(hand) | 1 << BLACK)
    return NO_COLOUR if colour == BLACK else colour
