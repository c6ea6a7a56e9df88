"""The planner's plan for a hand, spelt out as the plays that it stands for."""

from sim.bits import at_least, count_at, exactly, lowest_rank, only, ranks_among
from sim.cards import Cards, cards_in, minus
from sim.cards.plays import Play, Shape
from sim.cards.ranks import weakest
from sim.compiled import Kernel, rule
from sim.players.decision import ActionList, add_action, play_action
from sim.players.selection import gather
from variants.guandan.players.plan import by_rank, sequence_at, with_wilds
from variants.guandan.players.planner import Planner, update_plan
from variants.guandan.rules.params import GameRules, RoundRules, allows, round_rules
from variants.guandan.rules.plays import (
    BOMB,
    FULL_HOUSE,
    FULL_HOUSE_SIZE,
    SINGLE,
    SMALLEST_BOMB,
    holding_of,
    in_joker_bombs,
    joker_bomb,
    largest_set,
)
from variants.guandan.rules.round import State, hand_of
from variants.guandan.rules.selection import needs_of


@rule
def _next_shape(counts: int, carried: int, rules: RoundRules) -> tuple[Shape, int]:
    """Choose a play from these counts. Return its shape and, for a full house, a pair from `carried`."""
    if in_joker_bombs(counts, rules):
        return joker_bomb(in_joker_bombs(counts, rules), rules), 0
    if carried:
        triples = exactly(counts, 3) if allows(rules, BOMB) else at_least(counts, 3)
        triple = weakest(triples, rules.level)
        return Shape(FULL_HOUSE, triple, FULL_HOUSE_SIZE), weakest(carried, rules.level)
    rank = lowest_rank(ranks_among(counts))
    size = count_at(counts, rank)
    if size >= SMALLEST_BOMB and allows(rules, BOMB):
        return Shape(BOMB, rank, size), 0
    size = largest_set(size, rules)
    return Shape(SINGLE + size - 1, rank, size), 0


@rule
def _add_by_rank(actions: ActionList, rest: Cards, planner: Planner, rules: RoundRules) -> None:
    holding, evaluation = holding_of(rest, rules.wild), planner.evaluation
    counts = with_wilds(holding.counts, holding.wilds, evaluation, rules)
    loose = by_rank(holding.counts, holding.wilds, evaluation, rules, planner.weights).loose
    carried = exactly(counts, 2) & ~exactly(loose, 2)
    while counts:
        shape, pair = _next_shape(counts, carried, rules)
        needs = (
            3 * only(shape.rank) + 2 * only(pair)
            if shape.kind == FULL_HOUSE
            else needs_of(rest, shape, rules)
        )
        cards = gather(rest, needs, rules.wild, planner.suit_order)
        add_action(actions, play_action(Play(shape, cards)))
        rest, counts = minus(rest, cards), counts - needs
        carried &= exactly(counts, 2)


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
