"""Passes each decision to the kind of player that sits in the seat."""

from collections.abc import Callable

from sim.cards import NO_CARDS, Cards, put
from sim.cards.plays import Play, Shapes
from sim.compiled import hot_rule, rule
from sim.compiled.records import Record
from sim.learning.policy import Learning
from sim.minds import (
    FORBID_BOMBS,
    GREEDY,
    LEARNED,
    PLANNER,
    PLANNING,
    RANDOM,
    Mind,
    PlayerConfig,
    any_bit,
    init_player,
)
from variants.guandan.players import greedy, planner, random
from variants.guandan.players.learned import player as learned
from variants.guandan.players.learned.summary import Outlook
from variants.guandan.players.planner import Planner
from variants.guandan.players.weights import Weights
from variants.guandan.rules.params import GameRules, RoundRules, barring, rules_in_force
from variants.guandan.rules.plays import BOMB_KINDS
from variants.guandan.rules.round import PublicState, top_of


class SeatState(Record):
    """All that one seat's player remembers, and its working memory."""

    player: Mind
    planner: Planner
    shapes: Shapes
    summary: Outlook  # for the learned player


@hot_rule
def forget_hand(seat_state: SeatState) -> None:
    planner.reset(seat_state.planner, seat_state.player.suit_order)
    put(seat_state.summary.hand, NO_CARDS)


@hot_rule
def init_seat(seat_state: SeatState, config: PlayerConfig, weights: Weights, key: int, kinds: int) -> None:
    init_player(seat_state.player, config, key)
    if kinds & PLANNING:
        seat_state.planner.weights = weights
        forget_hand(seat_state)


@hot_rule
def own_rules(game: GameRules, player: Mind) -> RoundRules:
    """Return the rules as this player is shown them: without bombs, if those are forbidden to it."""
    return barring(rules_in_force(game), BOMB_KINDS if player.forbidden & FORBID_BOMBS else 0)


def play_chooser(kind: int) -> Callable[[Cards, PublicState, GameRules, SeatState, Learning], Play]:
    """Return the rule by which a kind of player plays. The other kinds' branches are never compiled."""

    @hot_rule
    def choose(hand: Cards, table: PublicState, game: GameRules, own: SeatState, learning: Learning) -> Play:
        player, rules = own.player, own_rules(game, own.player)
        if kind == GREEDY:
            return greedy.choose(hand, greedy.EVERY_CARD, table, rules, player.suit_order)
        if kind == PLANNER:
            return planner.choose(own.planner, hand, table, rules)
        if kind == LEARNED:
            return learned.choose(learning, own.summary, own.planner, hand, table, rules, player, own.shapes)
        return random.choose(hand, top_of(table), rules, player, own.shapes)

    return choose


def gift_chooser(kind: int) -> Callable[[int, Cards, int, PublicState, GameRules, SeatState, Learning], int]:
    """Return the rule by which a kind of player picks the card to pay as tribute, or to give back."""

    @rule
    def choose(
        seat: int,
        hand: Cards,
        allowed: int,
        table: PublicState,
        game: GameRules,
        own: SeatState,
        learning: Learning,
    ) -> int:
        player, rules = own.player, own_rules(game, own.player)
        if kind == RANDOM:
            return any_bit(player, allowed)
        if kind == GREEDY:
            return greedy.card_to_give(hand, allowed, rules, player.suit_order)
        if kind == LEARNED:
            summary = own.summary
            return learned.card_to_give(
                learning, summary, own.planner, seat, hand, allowed, table, rules, player
            )
        return planner.card_to_give(own.planner, seat, hand, allowed, table, rules)

    return choose
