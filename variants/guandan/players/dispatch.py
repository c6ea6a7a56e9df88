"""Passes each decision to the kind of player that sits in the seat."""

from sim.cards import NO_CARD, NO_CARDS, Cards, put
from sim.cards.plays import PASS, Play, Shapes
from sim.compiled import hot_rule, rule
from sim.compiled.features import Features
from sim.compiled.records import Record
from sim.learning.policy import Learning
from sim.players.kinds import GREEDY, LEARNED, PLANNER, RANDOM, SEARCH
from sim.players.state import (
    FORBID_BOMBS,
    PlayerConfig,
    PlayerState,
    acting_kind,
    any_bit,
    built_kind,
    forbidden_to,
    init_player,
)
from variants.guandan.players import greedy, planner, random, search
from variants.guandan.players.learned import player as learned
from variants.guandan.players.learned.summary import Summary
from variants.guandan.players.planner import Planner
from variants.guandan.players.search import Search
from variants.guandan.players.weights import Weights
from variants.guandan.rules.params import GameRules, RoundRules, rules_in_force, with_kinds
from variants.guandan.rules.plays import BOMB_KINDS
from variants.guandan.rules.round import PublicState, top_of


class SeatState(Record):
    """All that one seat's player remembers, and its working memory."""

    player: PlayerState
    planner: Planner
    shapes: Shapes
    search: Search
    summary: Summary  # for the learned player


@rule
def init_seat(
    seat_state: SeatState, config: PlayerConfig, weights: Weights, key: int, features: Features
) -> None:
    init_player(seat_state.player, config, key)
    if features.general or features.planner:  # A planner may be asked to advise any seat.
        seat_state.planner.weights, seat_state.planner.looks_wide = weights, False
        planner.reset(seat_state.planner, seat_state.player.suit_order)
    if features.learned:
        put(seat_state.summary.hand, NO_CARDS)


@hot_rule
def own_rules(game: GameRules, player: PlayerState, features: Features) -> RoundRules:
    """Return the rules as this player is shown them: without bombs, if those are forbidden to it.

    A game that lacks any kind of play uses the general build, so that the others need not look.
    """
    barred = BOMB_KINDS if forbidden_to(player, features) & FORBID_BOMBS else 0
    return with_kinds(rules_in_force(game), game.without_kinds if features.general else 0, barred)


@hot_rule
def choose_play(
    hand: Cards,
    table: PublicState,
    game: GameRules,
    seat_state: SeatState,
    learning: Learning,
    features: Features,
) -> Play:
    player = seat_state.player
    rules, kind = own_rules(game, player, features), acting_kind(player, features)
    if features.greedy and kind == GREEDY:
        return greedy.choose(hand, greedy.EVERY_CARD, table, rules, player.suit_order)
    if features.planner and kind == PLANNER:
        return planner.choose(seat_state.planner, hand, table, rules)
    if features.search and kind == SEARCH:
        return search.choose(seat_state.search, seat_state.planner, hand, table, game, player)
    if features.learned and kind == LEARNED:
        return learned.choose(
            learning, seat_state.summary, seat_state.planner, hand, table, rules, player, seat_state.shapes
        )
    if features.general and kind == RANDOM:
        return random.choose(hand, top_of(table), rules, player, seat_state.shapes)
    return PASS


@rule
def choose_gift(
    seat: int,
    hand: Cards,
    allowed: int,
    table: PublicState,
    game: GameRules,
    seat_state: SeatState,
    learning: Learning,
    features: Features,
) -> int:
    """Return the card to pay as tribute, or to give back."""
    player = seat_state.player
    rules, kind = own_rules(game, player, features), built_kind(player, features)
    if features.general and kind == RANDOM:
        return any_bit(player, allowed)
    if features.greedy and kind == GREEDY:
        return greedy.card_to_give(hand, allowed, rules, player.suit_order)
    if features.learned and kind == LEARNED:
        own, its_planner = seat_state.summary, seat_state.planner
        return learned.card_to_give(learning, own, its_planner, seat, hand, allowed, table, rules, player)
    if features.planner:
        return planner.card_to_give(seat_state.planner, seat, hand, allowed, table, rules)
    return NO_CARD
