"""Asks whichever player sits in a seat."""

from collections.abc import Callable

from sim.compiled import hot_rule, rule
from sim.learning.policy import Learning
from sim.minds import GREEDY, LEARNED, PLANNER, Mind, any_bit
from variants.guandan.players.dispatch import SeatState, own_rules
from variants.guandan.rules.params import rules_in_force
from variants.uno_guandan.players import bans, greedy, planner, random
from variants.uno_guandan.players.learned import player as learned
from variants.uno_guandan.players.restrictions import allowed, made_legal
from variants.uno_guandan.players.weights import Weights
from variants.uno_guandan.rules.cards import CardTable
from variants.uno_guandan.rules.moves import NEVER, Hand, Move
from variants.uno_guandan.rules.params import UnoGameRules
from variants.uno_guandan.rules.round import early_cards
from variants.uno_guandan.rules.state import UnoPublicState


class UnoSeatState(SeatState):
    weights: Weights  # for function cards


def move_chooser(kind: int) -> Callable[[Hand, UnoPublicState, UnoGameRules, UnoSeatState, Learning], Move]:
    @hot_rule
    def choose(
        whole: Hand, table: UnoPublicState, game: UnoGameRules, own: UnoSeatState, learning: Learning
    ) -> Move:
        player, weights, uno = own.player, own.weights, game.uno
        hand, rules = allowed(whole, player.forbidden), own_rules(game.guandan, player)
        if kind == GREEDY:
            move = greedy.choose(hand, table, rules, uno, player.suit_order)
        elif kind == PLANNER:
            move = planner.choose(own.planner, hand, table, rules, uno, weights)
        elif kind == LEARNED:
            move = learned.choose(
                learning, own.summary, own.planner, hand, table, rules, uno, weights, player, own.shapes
            )
        else:
            move = random.choose(hand, table, rules, uno, player, own.shapes)
        return made_legal(move, whole, table, rules_in_force(game.guandan), uno)

    return choose


def early_chooser(
    kind: int,
) -> Callable[[int, Hand, UnoPublicState, UnoGameRules, UnoSeatState, Learning], int]:
    """Return a rule that gives the number of a card to play before this turn, `NO_CARD` or `NEVER`."""

    @hot_rule
    def choose(
        seat: int,
        whole: Hand,
        table: UnoPublicState,
        game: UnoGameRules,
        own: UnoSeatState,
        learning: Learning,
    ) -> int:
        player, weights, hand = own.player, own.weights, allowed(whole, own.player.forbidden)
        if not early_cards(hand, table.cards):
            return NEVER
        if kind == GREEDY:
            return greedy.choose_early(seat, hand, table, game.uno, player.suit_order)
        if kind == PLANNER:
            return bans.choose(seat, hand, table, game.uno, weights, player.suit_order)
        if kind == LEARNED:
            rules = own_rules(game.guandan, player)
            return learned.choose_early(
                learning, own.summary, own.planner, seat, hand, table, rules, game.uno, weights, player
            )
        return random.choose_early(early_cards(hand, table.cards), player)

    return choose


@rule
def choose_discard(hand: Hand, cards: CardTable, player: Mind) -> int:
    """The number of a function card to discard. It has no effect, so any will do."""
    return any_bit(player, hand.functions & cards.starts)
