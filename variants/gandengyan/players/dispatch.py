"""Passes each decision to the kind of player that sits in the seat."""

from collections.abc import Callable

from sim.cards import Cards
from sim.cards.plays import Play
from sim.compiled import hot_rule
from sim.compiled.records import Record
from sim.learning.policy import Learning
from sim.minds import GREEDY, LEARNED, PLANNER, PLANNING, Mind, PlayerConfig, init_player
from variants.gandengyan.players import greedy, planner, uniform
from variants.gandengyan.players.evaluation import PlayCounts
from variants.gandengyan.players.learned import player as learned
from variants.gandengyan.players.planner import Planner
from variants.gandengyan.players.restrictions import or_forced, own_rules
from variants.gandengyan.players.weights import Weights
from variants.gandengyan.rules.params import ALWAYS, Rules
from variants.gandengyan.rules.round import PublicState


class SeatState(Record):
    """All that one seat's player remembers, and its working memory."""

    player: Mind
    planner: Planner


@hot_rule
def init_seat(seat_state: SeatState, config: PlayerConfig, weights: Weights, key: int, kinds: int) -> None:
    init_player(seat_state.player, config, key)
    if kinds & PLANNING:
        seat_state.planner.weights = weights


def play_chooser(kind: int) -> Callable[[Cards, PublicState, Rules, SeatState, PlayCounts, Learning], Play]:
    @hot_rule
    def choose(
        hand: Cards, table: PublicState, game: Rules, own: SeatState, known: PlayCounts, learning: Learning
    ) -> Play:
        player, rules = own.player, own_rules(game, own.player.forbidden)
        if kind == GREEDY:
            play = greedy.take_turn(hand, table, rules)
        elif kind == PLANNER:
            play = planner.choose(own.planner, known, hand, table, rules)
        elif kind == LEARNED:
            play = learned.choose(learning, own.planner, known, hand, table, rules, player)
        else:
            play = uniform.choose(hand, table, rules, player, own.planner.shapes)
        may_be_wrong = player.forbidden != 0 or (
            kind == GREEDY and (game.must_beat or game.wild_single == ALWAYS)
        )
        return or_forced(play, hand, table, game) if may_be_wrong else play

    return choose
