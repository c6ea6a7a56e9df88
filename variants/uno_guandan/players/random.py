"""The random player: each distinct legal move, and not playing where that is allowed, is as likely."""

from sim.bits import bit_count, lowest_bit, nth_bit
from sim.cards import distinct
from sim.cards.plays import NOTHING, Shapes, shape_in
from sim.compiled import rule
from sim.minds import Mind, any_bit
from sim.rng import below
from variants.guandan.rules.params import RoundRules
from variants.guandan.rules.round import top_of
from variants.uno_guandan.rules.cards import CardTable
from variants.uno_guandan.rules.legal import attach, count_attachments, list_candidates
from variants.uno_guandan.rules.moves import NO_MOVE, Hand, Move, attaching, is_play
from variants.uno_guandan.rules.params import UnoRules
from variants.uno_guandan.rules.round import is_blocked, may_decline, would_yield
from variants.uno_guandan.rules.state import UnoPublicState, limits_of


@rule
def _with_any_others(move: Move, hand: Hand, cards: CardTable, uno: UnoRules, player: Mind) -> Move:
    """To a play that carries a card that does not paint, add each other such card with an even chance."""
    first = move.attached & ~cards.paints
    others = hand.functions & cards.with_play & ~cards.paints & ~cards.details[lowest_bit(first)].of_row
    while others:
        number = any_bit(player, others)
        others &= ~cards.details[number].of_row
        if below(player.stream, 2):
            move = attaching(move, 1 << number, cards, uno, player.suit_order)
    return move


@rule
def choose(
    hand: Hand, table: UnoPublicState, rules: RoundRules, uno: UnoRules, player: Mind, shapes: Shapes
) -> Move:
    """Draw among all shapes and attachments until one is legal, which is uniform over those that are."""
    top, limits, cards = top_of(table), limits_of(table), table.cards
    list_candidates(shapes, hand, top, rules, uno)
    candidates = shapes.length * count_attachments(hand, cards, uno)
    instead, yields = hand.functions & cards.as_turn if distinct(hand.cards) else 0, False
    if top.kind == NOTHING or instead:
        yields = would_yield(hand, top, limits, is_blocked(hand, top, limits, rules, uno), rules, uno)
    if top.kind == NOTHING or yields:
        instead = 0
    choices = candidates + may_decline(hand, top, yields) + bit_count(instead)
    while True:
        choice = below(player.stream, choices)
        if choice > candidates:
            return attaching(
                NO_MOVE, 1 << nth_bit(instead, choice - candidates - 1), cards, uno, player.suit_order
            )
        if choice == candidates:
            return NO_MOVE
        shape, attachment = shape_in(shapes.slots[choice % shapes.length]), choice // shapes.length
        move = attach(hand, shape, attachment, limits, player.suit_order, cards, rules, uno)
        if is_play(move):
            return _with_any_others(move, hand, cards, uno, player) if move.attached & ~cards.paints else move


@rule
def choose_early(held: int, player: Mind) -> int:
    """Each of these cards, or none, is as likely to be played before a turn."""
    return any_bit(player, held << 1 | 1) - 1
