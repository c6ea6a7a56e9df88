"""What the critic is shown: all the hands. In search they are guessed."""

from typing import Annotated, Final

from sim.bits import at_least, bit_count, count_at, has_bit, largest_count, sets_of_size
from sim.cards import ACE, BIG_JOKER, NO_CARDS, SMALL_JOKER, cards_in, put, size_of
from sim.cards.dealer import MAX_SEATS
from sim.cards.plays import NOTHING
from sim.cards.ranks import strength, strongest, weakest
from sim.compiled import hot_rule, rule
from sim.compiled.records import Record
from sim.learning.inputs import Inputs, add_inputs, amount, category, count, flag
from sim.minds import PLAIN_SUIT_ORDER
from sim.players.probability import SURE
from variants.guandan.players.learned.counting import unanswerable
from variants.guandan.players.learned.inputs import kind_input, rank_input, size_input
from variants.guandan.players.learned.summary import ROLES, Summary, summarize
from variants.guandan.players.planner import Planner, reset
from variants.guandan.players.weights import Weights
from variants.guandan.rules.params import TEAMS, RoundRules, team_of
from variants.guandan.rules.plays import (
    BOMB,
    SMALLEST_BOMB,
    STRAIGHT_FLUSH,
    beating,
    bomb_tier,
    holding_of,
    is_bomb,
    playable,
)
from variants.guandan.rules.round import State, hand_of, is_in, seat_at, top_of

_SEAT_ROWS: Final = 64
END: Final = 32 + ROLES * _SEAT_ROWS  # of the first four seats' rows
_MORE_SEATS: Final = 512  # the first row of the others


class Critic(Record):
    """Its own plan of each hand, so that it disturbs no player's."""

    planners: Annotated[list[Planner], MAX_SEATS]
    summaries: Annotated[list[Summary], MAX_SEATS]
    best_bombs: Annotated[list[int], MAX_SEATS]  # as `_power` gives them


@rule
def reset_critic(critic: Critic, weights: Weights, seats: int) -> None:
    for seat in range(seats):
        critic.planners[seat].weights = weights
        reset(critic.planners[seat], PLAIN_SUIT_ORDER)
        put(critic.summaries[seat].hand, NO_CARDS)
        critic.best_bombs[seat] = 0


@hot_rule
def _power(kind: int, size: int, rank: int, rules: RoundRules) -> int:
    """Return a number that is higher for a better bomb."""
    return 16 * bomb_tier(kind, size, rules) + strength(rank, rules.level)


@rule
def _best_bomb(own: Summary, rules: RoundRules) -> int:
    holding = holding_of(cards_in(own.hand), rules.wild)
    most, best = largest_count(holding.counts), 0
    if most and most + holding.wilds >= SMALLEST_BOMB:
        best = _power(
            BOMB, most + holding.wilds, strongest(at_least(holding.counts, most), rules.level), rules
        )
    return max(best, _power(STRAIGHT_FLUSH, 5, 0, rules) if own.flushes else 0)


@rule
def _describe_seat(
    inputs: Inputs, row: int, seat: int, critic: Critic, state: State, rules: RoundRules
) -> None:
    table, own, level = state.table, critic.summaries[seat], rules.level
    top, holding = top_of(table), holding_of(hand_of(state, seat), rules.wild)
    bomb, their_bomb = critic.best_bombs[seat], 0
    with_one = with_two = with_three = 0  # the ranks of which a rival has so many loose cards
    for rival in range(team_of(seat + 1), table.seats, TEAMS):
        loose, their_bomb = critic.summaries[rival].loose, max(their_bomb, critic.best_bombs[rival])
        with_one, with_two = with_one | at_least(loose, 1), with_two | at_least(loose, 2)
        with_three |= at_least(loose, 3)
    has_top, singles = top.kind != NOTHING, sets_of_size(own.loose, 1)
    sure_singles = bit_count(sets_of_size(own.loose, 1) & unanswerable(with_one, level))
    sure_pairs = bit_count(sets_of_size(own.loose, 2) & unanswerable(with_two, level))
    sure_triples = bit_count(sets_of_size(own.loose, 3) & unanswerable(with_three, level))
    weak = own.plays - 2 * own.bombs - 2 * (sure_singles + sure_pairs + sure_triples)
    follows = (
        has_top
        and top.size <= 3
        and sets_of_size(own.loose, top.size) & beating(top.kind, top.size, top, rules) != 0
    )
    add_inputs(
        inputs,
        row + 2,
        (
            size_input(size_of(cards_in(own.hand))),
            amount(size_of(cards_in(own.hand)), 16),
            amount(own.worth, 300),
            category(own.plays - own.bombs, 9),
            amount(own.plays, 6),
            category(own.bombs, 5),
            category(weak + 2, 10),
            amount(own.doubt, 3 * SURE),
            count(own.flushes),
            count(bit_count(at_least(holding.counts, 5))),
            count(2 * holding.wilds),
            count(2 * count_at(holding.counts, BIG_JOKER)),
            count(2 * count_at(holding.counts, SMALL_JOKER)),
            count(count_at(holding.counts, level)),
            count(bit_count(singles)),
            count(bit_count(sets_of_size(own.loose, 2))),
            count(bit_count(sets_of_size(own.loose, 3))),
            count(sure_singles),
            count(sure_pairs),
            count(sure_triples),
            amount(ACE - strength(weakest(singles, level), level) if singles else 0, 8),
            flag(bomb > their_bomb),
            flag(has_top and table.maker == seat),
            flag(has_top and has_bit(table.done, seat)),
            flag(has_top and size_of(cards_in(own.hand)) == top.size),
            flag(follows),
            flag(has_top and playable(holding, top.kind, top.size, top, rules) != 0),
            flag(is_bomb(top.kind) and bomb > _power(top.kind, top.size, top.rank, rules)),
        ),
    )


@rule
def describe_hands(inputs: Inputs, critic: Critic, state: State, rules: RoundRules) -> None:
    table = state.table
    top = top_of(table)
    for seat in range(table.seats):
        own, hand = critic.summaries[seat], hand_of(state, seat)
        if cards_in(own.hand) != hand:
            summarize(own, critic.planners[seat], seat, hand, table, rules)
            critic.best_bombs[seat] = _best_bomb(own, rules)
    add_inputs(
        inputs,
        0,
        (
            kind_input(top.kind, True, rules),
            rank_input(top, rules),
            flag(state.tribute.due),
        ),
    )
    for steps in range(table.seats):
        seat = seat_at(table, table.seat, steps)
        row = END - (steps + 1) * _SEAT_ROWS if steps < ROLES else _MORE_SEATS + (steps - ROLES) * _SEAT_ROWS
        if is_in(table, seat):
            _describe_seat(inputs, row, seat, critic, state, rules)
        else:
            add_inputs(inputs, row, (category(int(table.order[0] == seat), 2),))
