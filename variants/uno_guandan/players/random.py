"""The random player: each distinct legal move, and not playing where that is allowed, is as likely."""

from sim.bits import bit_count, nth_bit
from sim.cards import BLACK
from sim.cards.plays import NOTHING, Shape, Shapes, shape_in
from sim.compiled import rule
from sim.players.state import PlayerState, any_bit
from sim.rng import below
from variants.guandan.rules.params import RoundRules
from variants.uno_guandan.rules.legal import attach, attachments_of, list_candidates
from variants.uno_guandan.rules.moves import NO_COLOUR, NO_MOVE, Hand, Limits, Move, bans_held, is_play
from variants.uno_guandan.rules.params import UnoRules
from variants.uno_guandan.rules.round import is_blocked, may_decline, would_yield


@rule
def choose(
    hand: Hand,
    top: Shape,
    limits: Limits,
    rules: RoundRules,
    uno: UnoRules,
    player: PlayerState,
    shapes: Shapes,
) -> Move:
    """Draw among all shapes and attachments until one is legal, which is uniform over those that are."""
    list_candidates(shapes, hand, top, rules, uno)
    attachments = attachments_of(hand, uno)
    candidates = shapes.length * bit_count(attachments)
    yields_lead = False
    if top.kind == NOTHING:
        yields_lead = would_yield(hand, top, limits, is_blocked(hand, top, limits, rules, uno), rules, uno)
    choices = candidates + may_decline(hand, top, yields_lead)
    while True:
        choice = below(player.stream, choices)
        if choice == candidates:
            return NO_MOVE
        shape, attachment = shape_in(shapes.slots[choice % shapes.length]), choice // shapes.length
        move = attach(hand, shape, nth_bit(attachments, attachment), limits, player.suit_order, rules, uno)
        if is_play(move):
            return move


@rule
def choose_ban(hand: Hand, player: PlayerState) -> int:
    """Each colour of ban that it holds, or none (for which black stands in)."""
    colour = any_bit(player, bans_held(hand) | 1 << BLACK)
    return NO_COLOUR if colour == BLACK else colour
