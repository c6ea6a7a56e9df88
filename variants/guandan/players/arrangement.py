"""The planner's plan for a hand, spelt out as the plays that it stands for."""

from sim.bits import count_at, exactly, lowest_rank, ranks_among
from sim.cards import BIG_JOKER, Cards, cards_in, minus
from sim.cards.plays import Play, Shape
from sim.compiled import Kernel, rule
from sim.engine.decision import ActionList, add_action, play_action
from variants.guandan.players.plan import by_rank, sequence_at, with_wilds
from variants.guandan.players.planner import Planner, update_plan
from variants.guandan.rules.params import GameRules, RoundRules, round_rules
from variants.guandan.rules.plays import (
    BOMB,
    FULL_HOUSE,
    JOKER_BOMB,
    SINGLE,
    SMALLEST_BOMB,
    has_four_jokers,
    holding_of,
    usual_size,
    weakest,
)
from variants.guandan.rules.round import State, hand_of
from variants.guandan.rules.selection import gather, needs_of


@rule
def _next_shape(counts: int, carried: int, level: int) -> tuple[Shape, int]:
    """Choose a play from these counts. Return its shape and, for a full house, a pair from `carried`."""
    if has_four_jokers(counts):
        return Shape(JOKER_BOMB, BIG_JOKER, usual_size(JOKER_BOMB)), 0
    if carried:
        triple = weakest(exactly(counts, 3), level)
        return Shape(FULL_HOUSE, triple, usual_size(FULL_HOUSE)), weakest(carried, level)
    rank = lowest_rank(ranks_among(counts))
    size = count_at(counts, rank)
    return Shape(BOMB if size >= SMALLEST_BOMB else SINGLE + size - 1, rank, size), 0


@rule
def _add_by_rank(actions: ActionList, rest: Cards, planner: Planner, rules: RoundRules) -> None:
    holding, evaluation = holding_of(rest, rules.wild), planner.evaluation
    counts = with_wilds(holding.counts, holding.wilds, evaluation, rules)
    loose = by_rank(holding.counts, holding.wilds, evaluation, rules, planner.weights).loose
    while counts:
        shape, pair = _next_shape(counts, exactly(counts, 2) & ~exactly(loose, 2), rules.level)
        cards = gather(rest, needs_of(shape, pair), rules.wild, planner.suit_order)
        add_action(actions, play_action(Play(shape, cards)))
        rest, counts = minus(rest, cards), counts - needs_of(shape, pair)


@rule
def add_plan(actions: ActionList, planner: Planner, seat: int, state: State, game: GameRules) -> int:
    rules, plan = round_rules(state.table.level, game), planner.plan
    update_plan(planner, seat, hand_of(state, seat), state.table, rules)
    for place in range(plan.length):
        add_action(actions, play_action(sequence_at(plan, place)))
    _add_by_rank(actions, cards_in(plan.rest), planner, rules)
    return actions.length


@Kernel
def list_plan(planner: Planner, seat: int, state: State, game: GameRules, actions: ActionList) -> int:
    return add_plan(actions, planner, seat, state, game)
