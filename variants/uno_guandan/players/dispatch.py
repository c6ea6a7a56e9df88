"""Asks whichever player sits in a seat."""

from sim.compiled import hot_rule, rule
from sim.compiled.features import Features
from sim.learning.policy import Learning
from sim.players.kinds import GREEDY, LEARNED, PLANNER, RANDOM, SEARCH
from sim.players.state import PlayerState, acting_kind, any_bit, built_kind, forbidden_to
from variants.guandan.players.dispatch import SeatState, own_rules
from variants.guandan.rules.params import rules_in_force
from variants.uno_guandan.players import bans, greedy, planner, random, search
from variants.uno_guandan.players.learned import player as learned
from variants.uno_guandan.players.restrictions import allowed, made_legal
from variants.uno_guandan.players.search import UnoSearch
from variants.uno_guandan.players.weights import Weights
from variants.uno_guandan.rules.cards import CardTable
from variants.uno_guandan.rules.moves import NEVER, NO_MOVE, Hand, Move
from variants.uno_guandan.rules.params import UnoGameRules
from variants.uno_guandan.rules.round import early_cards
from variants.uno_guandan.rules.state import UnoPublicState


class UnoSeatState(SeatState):
    search: UnoSearch
    weights: Weights  # for function cards


@hot_rule
def choose_move(
    whole: Hand,
    table: UnoPublicState,
    game: UnoGameRules,
    seat_state: UnoSeatState,
    learning: Learning,
    features: Features,
) -> Move:
    player, uno, move = seat_state.player, game.uno, NO_MOVE
    hand, own = (
        allowed(whole, forbidden_to(player, features)),
        own_rules(game.guandan, player, features),
    )
    kind = acting_kind(player, features)
    if features.greedy and kind == GREEDY:
        move = greedy.choose(hand, table, own, uno, player.suit_order)
    elif features.planner and kind == PLANNER:
        move = planner.choose(seat_state.planner, hand, table, own, uno, seat_state.weights)
    elif features.search and kind == SEARCH:
        move = search.choose(
            seat_state.search, seat_state.planner, whole, table, game, seat_state.weights, player
        )
    elif features.learned and kind == LEARNED:
        move = learned.choose(
            learning,
            seat_state.summary,
            seat_state.planner,
            hand,
            table,
            own,
            uno,
            seat_state.weights,
            player,
            seat_state.shapes,
        )
    elif features.general and kind == RANDOM:
        move = random.choose(hand, table, own, uno, player, seat_state.shapes)
    return made_legal(move, whole, table, rules_in_force(game.guandan), uno)


@hot_rule
def choose_early(
    seat: int,
    whole: Hand,
    table: UnoPublicState,
    game: UnoGameRules,
    seat_state: UnoSeatState,
    learning: Learning,
    features: Features,
) -> int:
    """Return the number of a card to play before this turn, `NO_CARD` or `NEVER`."""
    player, weights = seat_state.player, seat_state.weights
    hand, kind = allowed(whole, forbidden_to(player, features)), built_kind(player, features)
    if not early_cards(hand, table.cards):
        return NEVER
    if features.greedy and kind == GREEDY:
        return greedy.choose_early(seat, hand, table, game.uno, player.suit_order)
    if features.planner and kind == PLANNER:
        return bans.choose(seat, hand, table, game.uno, weights, player.suit_order)
    if features.search and kind == SEARCH:
        return search.choose_early(
            seat_state.search, seat_state.planner, seat, whole, table, game, weights, player
        )
    if features.learned and kind == LEARNED:
        own = own_rules(game.guandan, player, features)
        return learned.choose_early(
            learning,
            seat_state.summary,
            seat_state.planner,
            seat,
            hand,
            table,
            own,
            game.uno,
            weights,
            player,
        )
    if features.general and kind == RANDOM:
        return random.choose_early(early_cards(hand, table.cards), player)
    return NEVER


@rule
def choose_discard(hand: Hand, cards: CardTable, player: PlayerState) -> int:
    """The number of a function card to discard. It has no effect, so any will do."""
    return any_bit(player, hand.functions & cards.starts)
